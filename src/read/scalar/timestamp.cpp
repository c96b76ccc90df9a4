// Which texts the real readers take for dates and times. They go by shape, before asking a calendar.
#include <charconv>
#include <chrono>

#include "read/scalar.hpp"
#include "read/scalar/cursor.hpp"
#include "value/format.hpp"

namespace lamina {
namespace {

bool take_date(ScalarCursor& cursor) {
  return cursor.take_digits(4, 4) && cursor.take('-') && cursor.take_digits(1, 2) && cursor.take('-') &&
         cursor.take_digits(1, 2);
}

bool ends_after_any_zone(ScalarCursor cursor, Dialect dialect) {
  if (cursor.at_end()) return true;
  cursor.take_run_of(" \t");
  if (cursor.take('Z')) return cursor.at_end();
  if (!cursor.take_one_of("-+")) return false;
  const bool is_psych = dialect == Dialect::puppet;
  if (is_psych && cursor.take_digits(3, 4)) return cursor.at_end();
  if (!cursor.take_digits(1, 2)) return false;
  if (cursor.take(':') && !cursor.take_digits(2, 2) && !is_psych) return false;
  return cursor.at_end();
}

bool is_date_and_time(std::string_view text, Dialect dialect) {
  ScalarCursor cursor(text);
  if (dialect == Dialect::puppet) cursor.take('-');
  const bool has_clock = take_date(cursor) && (cursor.take_one_of("Tt") || cursor.take_run_of(" \t")) &&
                         cursor.take_digits(1, 2) && cursor.take(':') && cursor.take_digits(2, 2) &&
                         cursor.take(':') && cursor.take_digits(2, 2);
  if (!has_clock) return false;
  if (cursor.take('.')) cursor.take_digits();
  return ends_after_any_zone(cursor, dialect);
}

bool is_date_alone(std::string_view text, Dialect dialect) {
  ScalarCursor cursor(text);
  if (!take_date(cursor) || !cursor.at_end()) return false;
  if (dialect != Dialect::puppet) return text.size() == std::string_view("2024-01-31").size();
  const std::size_t last_dash = text.rfind('-');
  const std::string_view month = text.substr(5, last_dash - 5);
  const std::string_view day = text.substr(last_dash + 1);
  return (month.size() == 1 || month <= "12") && (day.size() == 1 || day <= "31");
}

/// The next digits, after whatever comes before them. 0 if there are none.
unsigned take_next_number(std::string_view& rest) {
  rest.remove_prefix(std::min(rest.find_first_of("0123456789"), rest.size()));
  unsigned number = 0;
  rest.remove_prefix(std::from_chars(rest.data(), rest.data() + rest.size(), number).ptr - rest.data());
  return number;
}

}  // namespace

std::optional<std::string> iso_timestamp(std::string_view timestamp) {
  std::string_view rest = timestamp;
  const unsigned year = take_next_number(rest);
  const unsigned month = take_next_number(rest);
  const unsigned day = take_next_number(rest);
  const std::chrono::year_month_day date{std::chrono::year(static_cast<int>(year)), std::chrono::month(month),
                                         std::chrono::day(day)};
  if (year == 0 || !date.ok()) return std::nullopt;
  std::string text = format("{:04}-{:02}-{:02}", year, month, day);
  if (rest.empty()) return text;

  const unsigned hour = take_next_number(rest);
  const unsigned minute = take_next_number(rest);
  const unsigned second = take_next_number(rest);
  if (hour > 23 || minute > 59 || second > 59) return std::nullopt;
  text += format("T{:02}:{:02}:{:02}", hour, minute, second);
  if (rest.starts_with('.')) {
    const std::string_view fraction =
        rest.substr(1, rest.find_first_not_of("0123456789", 1) - 1).substr(0, 6);
    if (fraction.find_first_not_of('0') != std::string_view::npos) text += format(".{:0<6}", fraction);
  }
  const std::size_t zone = rest.find_first_of("Z+-");
  if (zone == std::string_view::npos) return text;
  rest.remove_prefix(zone);
  const bool is_behind = rest.starts_with('-');
  unsigned offset = take_next_number(rest) * 60;
  offset += take_next_number(rest);
  if (offset >= 24 * 60) return std::nullopt;
  return format("{}{}{:02}:{:02}", text, is_behind && offset > 0 ? '-' : '+', offset / 60, offset % 60);
}

bool is_timestamp(std::string_view text, Dialect dialect) {
  if (dialect == Dialect::salt || dialect == Dialect::helm) return false;  // They leave them as strings.
  return is_date_alone(text, dialect) || is_date_and_time(text, dialect);
}

}  // namespace lamina
