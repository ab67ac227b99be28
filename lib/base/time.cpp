#include "idemcat/time.hpp"

#include <algorithm>
#include <array>
#include <cctype>
#include <charconv>
#include <optional>
#include <span>
#include <sstream>

#include <date/date.h>

#include "base/fail.hpp"
#include "base/text.hpp"

namespace idemcat {
namespace {

using namespace std::chrono_literals;

struct Unit {
  std::string_view suffix;
  Duration length;
};

/// From the largest down. An ISO 8601 duration has the first two before its T and the rest after.
constexpr std::array<Unit, 6> kUnits{
    {{"w", 168h}, {"d", 24h}, {"h", 1h}, {"m", 1min}, {"s", 1s}, {"ms", 1ms}}};

constexpr Timestamp kYearZero = std::chrono::sys_days{std::chrono::year{0} / 1 / 1};

/// Sums terms such as `1h30m` or `1.5s`, whose units must come in the order of `units`.
std::optional<double> sumOfTerms(std::string_view text, std::span<const Unit> units) {
  double ms = 0;
  while (!text.empty()) {
    double count = 0;
    const auto [end, error] =
        std::from_chars(text.begin(), text.end(), count, std::chars_format::fixed);
    if (error != std::errc{} || std::isdigit(static_cast<unsigned char>(text.front())) == 0) {
      return std::nullopt;
    }
    text = {end, text.end()};
    const std::string_view suffix = text.substr(0, text.find_first_of("0123456789"));
    const auto unit = std::ranges::find(units, suffix, &Unit::suffix);
    if (unit == units.end()) {
      return std::nullopt;
    }
    ms += count * static_cast<double>(unit->length.count());
    text.remove_prefix(suffix.size());
    units = {unit + 1, units.end()};
  }
  return ms;
}

std::optional<double> isoDuration(std::string_view text) {
  const std::size_t split = text.find('t');
  if (text.empty() || split == text.size() - 1) {
    return std::nullopt;
  }
  const auto days = sumOfTerms(text.substr(0, split), std::span(kUnits).first(2));
  const auto time = split == std::string_view::npos
                        ? 0
                        : sumOfTerms(text.substr(split + 1), std::span(kUnits).subspan(2, 3));
  return days && time ? std::optional(*days + *time) : std::nullopt;
}

std::optional<Duration> durationIn(std::string_view text) {
  const std::string lower = lowerCase(text);
  if (lower == "forever") {
    return kForever;
  }
  if (text == "0") {
    return 0ms;
  }
  // Outside ISO 8601 the case counts: `5M` could as well be months.
  const auto ms = lower.starts_with('p') ? isoDuration(std::string_view(lower).substr(1))
                                         : sumOfTerms(text, kUnits);
  if (text.empty() || !ms) {
    return std::nullopt;
  }
  if (*ms >= static_cast<double>(toEpochMs(kEndOfTime))) {
    return kForever;
  }
  return std::chrono::round<Duration>(std::chrono::duration<double, std::milli>{*ms});
}

std::optional<Timestamp> timestampIn(std::string_view text) {
  std::int64_t ms = 0;
  if (const auto [end, error] = std::from_chars(text.begin(), text.end(), ms);
      error == std::errc{} && end == text.end()) {
    return fromEpochMs(ms);
  }
  // RFC 3339 also allows lower case, and a space for the T.
  std::string plain(text);
  std::ranges::transform(plain, plain.begin(),
                         [](unsigned char c) { return c == ' ' ? 'T' : std::toupper(c); });
  if (plain.ends_with('Z')) {
    plain.replace(plain.size() - 1, 1, "+00:00");
  }
  std::istringstream in(plain);
  date::sys_days day;
  std::chrono::nanoseconds timeOfDay{};
  std::chrono::minutes offset{};
  date::from_stream(in, "%FT", day);
  date::from_stream(in, "%T%Ez", timeOfDay, static_cast<std::string*>(nullptr), &offset);
  if (in.fail() || in.peek() != EOF) {
    return std::nullopt;
  }
  return day + std::chrono::floor<Duration>(timeOfDay) - offset;
}

}  // namespace

Timestamp systemNow() {
  return std::chrono::floor<Duration>(std::chrono::system_clock::now());
}

Timestamp expiryAfter(Timestamp now, Duration ttl) {
  return ttl >= kEndOfTime - now ? kEndOfTime : now + ttl;
}

Duration parseDuration(std::string_view text) {
  if (const std::optional<Duration> duration = durationIn(text)) {
    return *duration;
  }
  fail(ErrorCode::invalid,
       "\"{}\" is not a duration; write it like 200ms, 90s, 5m, 24h, 7d, PT5M or forever",
       abbreviate(text));
}

std::string formatDuration(Duration duration) {
  if (duration == kForever) {
    return "forever";
  }
  const auto units = std::span(kUnits).subspan(1);
  const auto unit = std::ranges::find_if(units, [&](Unit u) { return duration >= u.length; });
  if (unit == units.end()) {
    return "0s";
  }
  std::string text = fmt::format("{}{}", duration / unit->length, unit->suffix);
  if (const auto next = unit + 1; next != units.end() && duration % unit->length >= next->length) {
    text += fmt::format("{}{}", duration % unit->length / next->length, next->suffix);
  }
  return text;
}

Timestamp parseTimestamp(std::string_view text) {
  if (const std::optional<Timestamp> time = timestampIn(text)) {
    return *time;
  }
  fail(ErrorCode::invalid,
       "\"{}\" is not a time; write it like 2026-01-31T12:00:00Z, with its zone, or as epoch "
       "milliseconds",
       abbreviate(text));
}

Timestamp parseTime(std::string_view text, const Clock& now) {
  for (const std::string_view timeOfDay : {"", "T00:00:00Z"}) {
    if (const std::optional<Timestamp> time = timestampIn(std::string(text).append(timeOfDay))) {
      return *time;
    }
  }
  if (const std::optional<Duration> age = durationIn(text)) {
    const Timestamp present = now();
    return *age >= present - kYearZero ? kYearZero : present - *age;
  }
  fail(ErrorCode::invalid,
       "\"{}\" is not a time; write an age like 2h or 7d, a date like 2026-01-31, a time with its "
       "zone like 2026-01-31T12:00:00Z, or epoch milliseconds",
       abbreviate(text));
}

std::string formatTimestamp(Timestamp time) {
  if (time < kYearZero || time > kEndOfTime) {
    return std::to_string(toEpochMs(time));
  }
  const auto day = std::chrono::floor<std::chrono::days>(time);
  const std::chrono::year_month_day date{day};
  const std::chrono::hh_mm_ss clock{time - day};
  return fmt::format("{:04}-{:02}-{:02}T{:02}:{:02}:{:02}.{:03}Z", int{date.year()},
                     unsigned{date.month()}, unsigned{date.day()}, clock.hours().count(),
                     clock.minutes().count(), clock.seconds().count(), clock.subseconds().count());
}

}  // namespace idemcat
