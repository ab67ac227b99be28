#include "model/json/json_reader.hpp"

#include <algorithm>
#include <iterator>
#include <string>
#include <utility>
#include <vector>

#include "base/fail.hpp"
#include "base/text.hpp"

namespace idemcat::model {
namespace {

/// An iterator that advances a pointer of its owner's, who thus sees how far the parser has read.
struct SharedCursor {
  using iterator_category = std::input_iterator_tag;
  using value_type = char;
  using difference_type = std::ptrdiff_t;
  using pointer = const char*;
  using reference = const char&;

  const char** at;

  reference operator*() const { return **at; }
  SharedCursor& operator++() {
    ++*at;
    return *this;
  }
  bool operator==(const SharedCursor& other) const { return *at == *other.at; }
};

/// The parser's complaint, without its own idea of the position and its echo of the input.
std::string syntaxProblem(std::string_view message) {
  if (message.find("ill-formed UTF-8") != std::string_view::npos) {
    return "the text is not valid UTF-8; convert it to UTF-8";
  }
  message = message.substr(0, message.find("; last read"));
  const std::size_t dash = message.find(" - ");
  message.remove_prefix(dash != std::string_view::npos ? dash + 3 : message.find(' ') + 1);
  return "not valid JSON: " + abbreviate(message, 160);
}

/// Builds a value from the parser's events, whose names the library fixes. The library's own
/// builder lets a repeated field win, and with a callback takes quadratic time on long arrays.
class StrictBuilder {
 public:
  StrictBuilder(Json& root, std::size_t maxDepth) : slot_(&root), maxDepth_(maxDepth) {}

  /// Why the parser was stopped.
  [[nodiscard]] const std::string& problem() const { return problem_; }

  bool null() { return put(nullptr); }
  bool boolean(bool value) { return put(value); }
  bool number_integer(std::int64_t value) { return put(value); }
  bool number_unsigned(std::uint64_t value) { return put(value); }
  bool number_float(double value, const std::string& /*text*/) { return put(value); }
  bool string(std::string& value) { return put(value); }
  bool binary(Json::binary_t& value) { return put(value); }
  bool start_object(std::size_t /*size*/) { return open(Json::value_t::object); }
  bool start_array(std::size_t /*size*/) { return open(Json::value_t::array); }
  bool end_object() { return close(); }
  bool end_array() { return close(); }

  bool key(std::string& name) {
    const auto [field, isNew] = open_.back()->get_ref<Json::object_t&>().try_emplace(name);
    slot_ = &field->second;
    return isNew || stop(fmt::format("the field \"{}\" is repeated; keep one", abbreviate(name)));
  }

  bool parse_error(std::size_t /*byte*/, const std::string& /*token*/,
                   const Json::exception& error) {
    return stop(syntaxProblem(error.what()));
  }

 private:
  Json& nextSlot() {
    return !open_.empty() && open_.back()->is_array() ? open_.back()->emplace_back() : *slot_;
  }

  bool put(Json value) {
    nextSlot() = std::move(value);
    return true;
  }

  bool open(Json::value_t kind) {
    if (open_.size() == maxDepth_) {
      return stop(fmt::format("the JSON is nested more than {} deep", maxDepth_));
    }
    open_.push_back(&(nextSlot() = Json(kind)));
    return true;
  }

  bool close() {
    open_.pop_back();
    return true;
  }

  bool stop(std::string problem) {
    problem_ = std::move(problem);
    return false;
  }

  Json* slot_;
  std::vector<Json*> open_;
  std::size_t maxDepth_;
  std::string problem_;
};

bool looksLikeUtf16(std::string_view text) {
  return text.starts_with("\xFF\xFE") || text.starts_with("\xFE\xFF") ||
         (text.size() >= 2 && (text[0] == '\0') != (text[1] == '\0'));
}

}  // namespace

JsonReader::JsonReader(std::string_view text, std::size_t maxDepth)
    : at_(text.data()), end_(at_ + text.size()), maxDepth_(maxDepth), counted_(at_) {
  if (looksLikeUtf16(text)) {
    fail(ErrorCode::invalid, "the text is UTF-16 or UTF-32; save it as UTF-8");
  }
  // The parser would take a NUL for the end of the text.
  if (const std::size_t nul = text.find('\0'); nul != std::string_view::npos) {
    at_ += nul;
    fail(ErrorCode::invalid, "line {}: a NUL byte, which JSON cannot hold; is this a text file?",
         line());
  }
}

char JsonReader::peek() {
  while (at_ != end_) {
    if (*at_ == ' ' || *at_ == '\n' || *at_ == '\r' || *at_ == '\t') {
      ++at_;
    } else if (rest().starts_with(kByteOrderMark)) {
      at_ += kByteOrderMark.size();  // Files joined with `cat` keep their marks.
    } else {
      return *at_;
    }
  }
  return '\0';
}

bool JsonReader::accept(char punctuation) {
  if (peek() != punctuation) {
    return false;
  }
  ++at_;
  return true;
}

Json JsonReader::next() {
  return read(false);
}

Json JsonReader::last() {
  try {
    return read(true);
  } catch (Error& error) {
    error.addContext(fmt::format("line {}", line()));
    throw;
  }
}

std::size_t JsonReader::line() {
  line_ += std::count(counted_, at_, '\n');
  counted_ = at_;
  return line_;
}

Json JsonReader::read(bool toEnd) {
  Json value;
  StrictBuilder builder(value, maxDepth_);
  if (!Json::sax_parse(SharedCursor{&at_}, SharedCursor{&end_}, &builder,
                       Json::input_format_t::json, toEnd)) {
    // The fault is at the last character read, which may be the one that ends its line.
    at_ -= at_ != counted_ ? 1 : 0;
    throw Error(ErrorCode::invalid, builder.problem());
  }
  return value;
}

}  // namespace idemcat::model
