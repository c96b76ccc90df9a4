#include "read/json_index.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <optional>
#include <utility>
#include <vector>

#include "read/json.hpp"
#include "read/json_tokens.hpp"
#include "value/build.hpp"
#include "value/failure.hpp"
#include "value/format.hpp"
#include "value/key_path.hpp"
#include "value/limits.hpp"

namespace lamina {
namespace {

/// Keeps the last string, and stops at the limit on nesting.
// NOLINTBEGIN(readability-identifier-naming): RapidJSON names a handler's functions.
struct JsonChecker : rapidjson::BaseReaderHandler<rapidjson::UTF8<>, JsonChecker> {
  bool String(const char* start, rapidjson::SizeType size, bool /*copy*/) {
    text.assign(start, size);
    return true;
  }
  bool StartArray() { return ++depth <= limits::nesting; }
  bool StartObject() { return StartArray(); }
  bool EndArray(rapidjson::SizeType /*count*/) {
    --depth;
    return true;
  }
  bool EndObject(rapidjson::SizeType count) { return EndArray(count); }

  std::string text;
  std::size_t depth = 0;
};
// NOLINTEND(readability-identifier-naming)

/// A line of `salt --batch`, with the names of minions between its two ends.
struct SaltRemark {
  std::string_view start;
  std::string_view end;
};

constexpr std::array salt_remarks{SaltRemark{"Executing run on ['", "']"},
                                  SaltRemark{"Minion '", "' failed to respond to job sent"},
                                  SaltRemark{"Minion ", " did not respond. No job will be sent."}};

std::string_view first_line_of(std::string_view text) { return text.substr(0, text.find_first_of("\r\n")); }

/// None unless the line is one of those.
std::vector<std::string_view> minions_named_in(std::string_view line) {
  constexpr std::string_view between = "', '";
  std::vector<std::string_view> names;
  for (const auto& [start, end] : salt_remarks) {
    if (!line.starts_with(start) || !line.substr(start.size()).ends_with(end)) continue;
    for (line = line.substr(start.size(), line.size() - start.size() - end.size()); !line.empty();) {
      names.push_back(line.substr(0, line.find(between)));
      line.remove_prefix(std::min(line.size(), names.back().size() + between.size()));
    }
    break;
  }
  return names;
}

/// Finds the members of top-level objects. It skips a list or an object by its brackets alone, ten times
/// as fast as RapidJSON can check one, and leaves the check to whoever reads that member.
class JsonSkimmer {
 public:
  JsonSkimmer(const Source& source, std::string_view name_field)
      : source_(source), name_field_(name_field), locator_(source) {}

  void each_member(const std::function<void(JsonMember)>& visit) {
    while (skip_space() < source_.text.size()) {
      if (source_.text[at_] != '{' && take_salt_remark()) continue;
      object_start_ = at_;
      if (name_field_.empty() || !take('[')) {
        object(visit, false);
      } else if (!take(']')) {
        do {
          object(visit, true);
        } while (take(','));
        if (!take(']')) report_fault();
      }
    }
    for (const auto& [name, minion] : awaited_) {
      if (!minion.has_come) visit({name, minion.named_at, no_json_value});
    }
  }

 private:
  struct Awaited {
    Origin named_at;
    bool has_come = false;
  };

  void object(const std::function<void(JsonMember)>& visit, bool is_record) {
    const std::size_t start = skip_space();
    const Origin origin = locator_.advance_to(start);
    if (!take('{')) fail_json(source_, at_, "expected an object that maps each host to its facts");
    std::vector<JsonMember> members;
    record_name_.reset();
    if (!take('}')) {
      do {
        if (JsonMember found = member(); !is_about_salt_job(found)) members.push_back(std::move(found));
      } while (take(','));
      if (!take('}')) report_fault();
    }
    if (record_name_) return visit({*record_name_, origin, start});
    if (is_record) fail(format("this record has no `{}`", name_field_), {origin});
    for (JsonMember& found : members) {
      if (!awaited_.empty()) awaited_[found.key].has_come = true;
      visit(std::move(found));
    }
  }

  bool take_salt_remark() {
    const std::string_view line = first_line_of(std::string_view(source_.text).substr(at_));
    const std::vector<std::string_view> names = minions_named_in(line);
    if (names.empty()) return false;
    for (const std::string_view name : names) awaited_[std::string(name)].named_at = locator_.advance_to(at_);
    at_ += line.size();
    return true;
  }

  /// A batch puts these beside each minion. A host of such a name has a mapping or null.
  [[nodiscard]] bool is_about_salt_job(const JsonMember& last) const {
    const char end = source_.text[at_ - 1];
    return (last.key == "retcode" && end >= '0' && end <= '9') || (last.key == "jid" && end == '"');
  }

  std::size_t skip_space() { return at_ = skip_over(source_, at_, json_space); }

  bool take(char c) {
    if (source_.text[skip_space()] != c) return false;
    ++at_;
    return true;
  }

  JsonMember member() {
    const std::size_t offset = skip_space();
    if (source_.text[offset] != '"') report_fault();
    JsonMember member{read_value(), locator_.advance_to(offset), offset};
    reject_surrogates(member.key, member.origin);
    if (!take(':')) report_fault();
    if (take('{') || take('[')) {
      skip_to_closing_bracket();
    } else if (!name_field_.empty() && member.key == name_field_ && source_.text[at_] == '"') {
      record_name_ = read_value();
    } else {
      read_value();
    }
    return member;
  }

  /// Passes a value, and returns its text if it is a string.
  std::string read_value() {
    DigitHidingCursor cursor(source_, at_);
    JsonChecker checker;
    const rapidjson::ParseResult result = read_json_value(cursor, checker);
    if (checker.depth > limits::nesting)
      check_limits(0, 0, checker.depth, origin_at(source_, cursor.Tell() - 1));
    check_json(source_, result);
    at_ = cursor.Tell();
    return std::move(checker.text);
  }

  void skip_to_closing_bracket() {
    const std::string& text = source_.text;
    std::size_t quotes = 0;
    for (std::size_t depth = 1; depth > 0;) {
      const std::size_t passed = std::strcspn(&text[at_], "{}[]\\");
      quotes += count_bytes({&text[at_], passed}, '"');
      const char stop = text[at_ += passed];
      if (stop == '\0' || (stop == '\\' && text[++at_] == '\0')) report_fault();
      if (quotes % 2 == 0 && stop != '\\') depth = stop == '{' || stop == '[' ? depth + 1 : depth - 1;
      ++at_;
    }
  }

  // The fault may lie in a member that was skipped.
  [[noreturn]] void report_fault() {
    const std::size_t noticed_at = std::exchange(at_, object_start_);
    read_value();
    fail_json(source_, noticed_at, "expected a host's name and its facts");
  }

  const Source& source_;
  std::string_view name_field_;
  std::optional<std::string> record_name_;
  Locator locator_;
  std::size_t at_ = 0;
  std::size_t object_start_ = 0;
  std::map<std::string, Awaited> awaited_;
};

}  // namespace

bool starts_with_salt_remark(std::string_view text) { return !minions_named_in(first_line_of(text)).empty(); }

void index_json_objects(const Source& source, std::string_view name_field,
                        const std::function<void(JsonMember)>& visit) {
  check_utf8(source);
  JsonSkimmer(source, name_field).each_member(visit);
}

const Node* parse_json_member(Arena& arena, const Origin& origin, std::size_t offset, const Syntax& syntax) {
  if (offset == no_json_value) fail("there are no facts: the minion did not return", {origin});
  const std::string_view member = std::string_view(origin.source->text).substr(offset);
  const std::size_t start = offset + (member.starts_with('{') ? 0 : find_outside_quotes(member, ':') + 1);
  return parse_json_value(arena, Locator(origin, offset).advance_to(start), start, syntax).root;
}

}  // namespace lamina
