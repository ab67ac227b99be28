#include <string>
#include <utility>
#include <vector>

#include "base/fail.hpp"
#include "base/text.hpp"
#include "cli/input.hpp"
#include "cli/options.hpp"
#include "idemcat/window.hpp"
#include "model/json/json_reader.hpp"
#include "output/json_writer.hpp"

namespace idemcat::app {
namespace {

using model::Json;

constexpr std::size_t kMaxEncodeInput = std::size_t{64} << 20U;
constexpr std::string_view kEncodeExpects =
    R"(expected the output of `decode --json`, or an array of {"key": UUID, "expiry_ms": NUMBER})";

/// Turns the elements of the input, which are all windows or all entries, into windows.
class Encoding {
 public:
  explicit Encoding(Console& console) : console_(console) {}

  void add(const Json& element) {
    if (!element.contains("entries")) {
      addEntry(element);
    } else if (!entries_.empty()) {
      fail(ErrorCode::invalid, "a window among entries; {}", kEncodeExpects);
    } else {
      addWindow(element);
    }
    if (!entries_.empty() && !windows_.empty()) {
      fail(ErrorCode::invalid, "an entry among windows; {}", kEncodeExpects);
    }
  }

  std::vector<std::string> finish() {
    if (windows_.empty()) {
      closeWindow();
    }
    return std::move(windows_);
  }

 private:
  void addWindow(const Json& window) {
    const Json& entries = window.at("entries");
    if (!entries.is_array()) {
      fail(ErrorCode::invalid, "\"entries\" must be an array");
    }
    for (const Json& entry : entries) {
      addEntry(entry);
    }
    if (!window.value("error", Json()).is_null()) {
      warn("was damaged; only the entries that could be read are in it");
    }
    closeWindow();
  }

  void addEntry(const Json& entry) {
    try {
      entries_.push_back(entryFrom(entry));
    } catch (Error& error) {
      error.addContext(fmt::format("entry {}", entries_.size() + 1));
      throw;
    }
  }

  WindowEntry entryFrom(const Json& entry) {
    if (!entry.contains("key") || !entry.at("key").is_string()) {
      fail(ErrorCode::invalid, "no \"key\" with a UUID as text; {}", kEncodeExpects);
    }
    if (!entry.contains("expiry_ms")) {
      fail(ErrorCode::invalid, "no \"expiry_ms\"; {}", kEncodeExpects);
    }
    const Timestamp expiry = fromEpochMs(model::integerFrom(entry.at("expiry_ms"), "expiry_ms"));
    timesDiffer_ = timesDiffer_ || (entry.contains("expires_at") &&
                                    entry.at("expires_at") != formatTimestamp(expiry));
    return {Key::parse(entry.at("key").get_ref<const std::string&>()), expiry};
  }

  void closeWindow() {
    DecodedWindow window{std::exchange(entries_, {}), std::nullopt};
    if (std::exchange(timesDiffer_, false)) {
      warn("has an expires_at that differs from its expiry_ms; only expiry_ms counts");
    }
    if (window.repeatsKey()) {
      warn("repeats a key; every copy is kept");
    }
    if (window.entries.size() > kMaxLiveKeys) {
      warn(fmt::format("has more keys than the {} that may be live at once", kMaxLiveKeys));
    }
    windows_.push_back(encodeWindow(std::move(window.entries)));
  }

  void warn(std::string_view what) {
    console_.warn(fmt::format("window {} {}", windows_.size() + 1, what));
  }

  Console& console_;
  std::vector<std::string> windows_;
  /// Of the window being read.
  std::vector<WindowEntry> entries_;
  bool timesDiffer_ = false;
};

void addNextElement(model::JsonReader& reader, Encoding& encoding) {
  if (reader.peek() != '{') {
    const std::string_view rest = reader.rest().substr(0, reader.rest().find('\n'));
    fail(ErrorCode::invalid, "line {}: {} where an object should start; {}", reader.line(),
         rest.empty() ? "nothing" : fmt::format("\"{}\"", abbreviate(rest, 20)), kEncodeExpects);
  }
  const std::size_t line = reader.line();
  const Json element = reader.next();
  try {
    encoding.add(element);
  } catch (Error& error) {
    error.addContext(fmt::format("line {}", line));
    throw;
  }
}

/// An array of objects or, as `jq '.[]'` leaves them, the objects alone.
std::vector<std::string> encodeAll(std::string_view text, Console& console) {
  model::JsonReader reader(text);
  Encoding encoding(console);
  if (!reader.accept('[')) {
    do {
      addNextElement(reader, encoding);
    } while (reader.peek() != '\0');
  } else if (!reader.accept(']')) {
    do {
      addNextElement(reader, encoding);
    } while (reader.accept(','));
    if (!reader.accept(']')) {
      fail(ErrorCode::invalid, "line {}: expected , or ] after an element", reader.line());
    }
  }
  if (reader.peek() != '\0') {
    fail(ErrorCode::invalid, "line {}: more text follows the array", reader.line());
  }
  return encoding.finish();
}

void runEncode(const Arguments& arguments, Console& console) {
  Input input(arguments.text("file").value_or("-"));
  const std::string text = input.readAll(kMaxEncodeInput);
  std::vector<std::string> windows;
  try {
    windows = encodeAll(text, console);
  } catch (Error& error) {
    error.addContext(input.name());
    throw;
  }
  if (console.json()) {
    const auto asObject = [](const std::string& each) { return JsonObject().set("window", each); };
    console.line(JsonValue::array(windows, asObject).text());
    return;
  }
  for (const std::string& each : windows) {
    console.line(each);
  }
}

}  // namespace

Command encodeCommand() {
  return {
      .summary = "Make the IS1 window that Polaris would write for some keys",
      .details =
          "Reads the output of decode --json, or an array of {key, expiry_ms}, from --file "
          "or standard input. Prints one window a line, and needs no store.",
      .options = {kFileOption},
      .examples = {R"(echo '[{"key": "bb1ad573-19b8-7cd8-a8fb-0e6f684df992", )"
                   R"("expiry_ms": 1767225924254}]' | idemcat encode)"},
      .run = runEncode,
  };
}

}  // namespace idemcat::app
