#include <algorithm>
#include <utility>

#include <unistd.h>

#include "base/fail.hpp"
#include "base/text.hpp"
#include "cli/input.hpp"
#include "cli/options.hpp"
#include "output/decode_output.hpp"
#include "window/find/window_finder.hpp"

namespace idemcat::app {
namespace {

/// One run of `decode`: prints what it finds, and then turns the totals into the exit code.
class Decoding {
 public:
  Decoding(const Arguments& arguments, Console& console)
      : key_(keyFrom(arguments)),
        mustBeLive_(arguments.has("live")),
        at_(timeFrom(arguments, "at", systemNow).value_or(systemNow())),
        output_(console, at_, arguments.has("explain")) {}

  void scan(window::TextSource source) {
    window::WindowFinder finder(std::move(source));
    while (const std::optional<window::FoundWindow> found = finder.next()) {
      report(*found);
    }
    output_.finish();
  }

  /// `source` names what was scanned, and `hint` ends the message if it held no window.
  void conclude(std::string_view source, std::string_view hint) const {
    if (windows_ == 0) {
      fail(ErrorCode::notFound,
           "no window in {}; expected IS1 and base64url (IS1OikK...), alone or inside other text{}",
           source, hint);
    }
    if (damaged_ > 0) {
      fail(ErrorCode::damaged, "{} of {} damaged ({}){}; --explain shows the bytes", damaged_,
           counted(windows_, "window"), firstDamage_, keyVerdictBesideDamage());
    }
    if (key_ && !lastExpiry_) {
      fail(ErrorCode::notFound,
           "key {} is not in the {} read; writers drop expired keys, so this is no proof that it "
           "never was",
           key_->toString(), counted(windows_, "window"));
    }
    if (key_ && mustBeLive_ && *lastExpiry_ <= at_) {
      fail(ErrorCode::notFound, "key {} is not live: it expired at {}", key_->toString(),
           formatTimestamp(*lastExpiry_));
    }
  }

 private:
  void report(const window::FoundWindow& found) {
    const DecodedWindow decoded = decodeWindow(found.text);
    ++windows_;
    if (decoded.damage && damaged_++ == 0) {
      firstDamage_ = fmt::format("line {}: {}", found.line, decoded.damage->describe());
    }
    if (!key_) {
      output_.add(found, decoded, decoded.entries);
      return;
    }
    std::vector<WindowEntry> matches;
    for (const WindowEntry& entry : decoded.entries) {
      if (entry.key == *key_) {
        matches.push_back(entry);
        lastExpiry_ = std::max(lastExpiry_.value_or(entry.expiry), entry.expiry);
      }
    }
    if (!matches.empty() || decoded.damage) {
      output_.add(found, decoded, matches);
    }
  }

  [[nodiscard]] std::string_view keyVerdictBesideDamage() const {
    if (!key_) {
      return "";
    }
    return lastExpiry_ ? "; the key was found" : "; the key may be in what cannot be read";
  }

  std::optional<Key> key_;
  bool mustBeLive_;
  Timestamp at_;
  DecodeOutput output_;
  std::size_t windows_ = 0;
  std::size_t damaged_ = 0;
  std::string firstDamage_;
  /// The latest expiry seen for the key.
  std::optional<Timestamp> lastExpiry_;
};

void decodeArgument(Decoding& decoding, const std::string& text) {
  std::string_view rest = text;
  decoding.scan([&rest] { return std::exchange(rest, {}); });
  const bool namesFile = access(text.c_str(), F_OK) == 0;
  decoding.conclude(fmt::format("\"{}\"", abbreviate(text)),
                    namesFile ? "; to read the file of that name, use --file" : "");
}

void decodeFile(Decoding& decoding, const std::string& path, Console& console) {
  Input input(path);
  if (path == "-" && Console::canAsk()) {
    console.note("paste text that holds windows, then press Ctrl-D");
  }
  bool sawNul = false;
  decoding.scan([&] {
    console.flush();
    const std::string_view piece = input.next();
    sawNul = sawNul || piece.find('\0') != std::string_view::npos;
    return piece;
  });
  decoding.conclude(input.name(), sawNul ? "; this is binary, compressed or UTF-16, so turn it "
                                           "into plain UTF-8 text first"
                                         : "");
}

void runDecode(const Arguments& arguments, Console& console) {
  arguments.excludes("file", {"WINDOW"});
  arguments.needs("live", {"key", "key-from"});
  Decoding decoding(arguments, console);
  if (const std::string text = arguments.text("WINDOW").value_or("-"); text != "-") {
    decodeArgument(decoding, text);
  } else {
    decodeFile(decoding, arguments.text("file").value_or("-"), console);
  }
}

}  // namespace

Command decodeCommand() {
  return {
      .summary = "Show the keys in IS1 windows, found in any text",
      .details =
          "Reads WINDOW, --file or standard input, and needs no store. The text may be a "
          "bare window, a wrapped one, psql output, CSV, JSON, a dump or a log. With a key, "
          "only the windows that hold it are shown. Exits 7 if any window is damaged, else "
          "3 if there is no window or the key is not found.",
      .operands = {{.name = "WINDOW",
                    .help = "A window, or text that holds some",
                    .optional = true,
                    .mayBeEmpty = true}},
      .options = {kFileOption,
                  kAtOption,
                  kKeyOption,
                  kKeyFromOption,
                  kLiveOption,
                  {"explain", "", "Also dump each window's bytes, token by token"}},
      .examples =
          {"idemcat decode IS1OikKAfj6gGtjYmIxYWQ1NzMtMTliOC03Y2Q4LWE4ZmItMGU2ZjY4NGRmOTky"
           "gGUlAU1dW3lUvPv5",
           "echo '{\"polaris-idempotency-keys\": \"IS1OikKAfj5\"}' | idemcat decode --explain"},
      .run = runDecode,
  };
}

}  // namespace idemcat::app
