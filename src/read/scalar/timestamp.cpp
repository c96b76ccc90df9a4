// Which texts the real readers take for dates and times. They go by shape, before asking a calendar.
#include "read/scalar.hpp"
#include "read/scalar/cursor.hpp"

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

}  // namespace

bool is_timestamp(std::string_view text, Dialect dialect) {
  if (dialect == Dialect::salt || dialect == Dialect::helm) return false;  // They leave them as strings.
  return is_date_alone(text, dialect) || is_date_and_time(text, dialect);
}

}  // namespace lamina
