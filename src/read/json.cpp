#include "read/json.hpp"

#include <rapidjson/error/en.h>
#include <rapidjson/reader.h>

#include <cctype>
#include <cstring>

#include "read/tree_builder.hpp"
#include "value/build.hpp"
#include "value/failure.hpp"
#include "value/format.hpp"
#include "value/key_path.hpp"

namespace lamina {
namespace {

constexpr unsigned json_flags = rapidjson::kParseNumbersAsStringsFlag | rapidjson::kParseStopWhenDoneFlag;
constexpr const char* json_space = " \t\r\n";

/// RapidJSON works on a copy of its own StringStream, whose position a handler then cannot see.
struct JsonCursor : rapidjson::StringStream {
  JsonCursor(const Source& source, std::size_t offset) : rapidjson::StringStream(source.text.c_str()) {
    src_ += offset;
  }
};

std::size_t skip_over(const Source& source, std::size_t offset, const char* characters) {
  return offset + std::strspn(&source.text[offset], characters);
}

[[noreturn]] void fail_json(const Source& source, std::size_t offset, std::string problem) {
  const std::string_view rest = std::string_view(source.text).substr(std::min(offset, source.text.size()));
  std::string hint;
  if (source.text.find('\0') != std::string::npos) hint = "the file holds NUL bytes; save it as UTF-8";
  const std::string_view before = std::string_view(source.text).substr(0, offset);
  const bool follows_comma = before.substr(0, before.find_last_not_of(json_space) + 1).ends_with(',');
  if (follows_comma && (rest.starts_with('}') || rest.starts_with(']')))
    hint = "JSON allows no comma after the last item";
  if (rest.starts_with('/') || rest.starts_with('#')) hint = "JSON has no comments; YAML has";
  if (rest.starts_with('\'')) hint = "JSON strings take double quotes";
  if (rest.starts_with("NaN") || rest.starts_with("Infinity")) hint = "JSON has no infinity and no NaN";
  if (problem.ends_with('.')) problem.pop_back();
  problem[0] = static_cast<char>(std::tolower(problem[0]));
  fail("invalid JSON: " + problem, {origin_at(source, offset)}, hint);
}

template <unsigned more_flags = 0, typename Handler>
void read_json_value(const Source& source, JsonCursor& cursor, Handler& handler) {
  const rapidjson::ParseResult result = rapidjson::Reader().Parse<json_flags | more_flags>(cursor, handler);
  if (result.IsError()) fail_json(source, result.Offset(), rapidjson::GetParseError_En(result.Code()));
}

// RapidJSON turns a lone `\udc00` into bytes that are not UTF-8.
void reject_surrogates(std::string_view text, const Origin& origin) {
  for (auto at = text.find('\xED'); at != std::string_view::npos; at = text.find('\xED', at + 1)) {
    if (static_cast<unsigned char>(text[at + 1]) >= 0xA0)
      fail("invalid JSON: a string holds half a surrogate pair", {origin});
  }
}

// NOLINTBEGIN(readability-identifier-naming): RapidJSON names a handler's functions.
class JsonBuilder : public rapidjson::BaseReaderHandler<rapidjson::UTF8<>, JsonBuilder> {
 public:
  JsonBuilder(Arena& arena, const Origin& start, const JsonCursor& cursor, const Syntax& syntax)
      : arena_(arena),
        source_(*start.source),
        cursor_(cursor),
        locator_(start, cursor.Tell()),
        last_end_(cursor.Tell()),
        tree_(arena, syntax),
        dialect_(syntax.dialect) {}

  bool Null() { return scalar(Kind::null, "null"); }
  bool Bool(bool value) { return scalar(Kind::boolean, value ? "true" : "false"); }
  bool RawNumber(const char* start, rapidjson::SizeType size, bool /*copy*/) {
    const std::string_view text(start, size);
    return scalar(text.find_first_of(".eE") == std::string_view::npos ? Kind::integer : Kind::real, text);
  }
  bool String(const char* start, rapidjson::SizeType size, bool /*copy*/) {
    return scalar(Kind::string, {start, size});
  }
  bool Key(const char* start, rapidjson::SizeType size, bool /*copy*/) {
    key_ = token_origin();
    reject_surrogates({start, size}, key_);
    tree_.add_key(make_key(arena_, {start, size}, key_));
    return true;
  }
  bool StartObject() { return open(); }
  bool StartArray() { return open(); }
  bool EndObject(rapidjson::SizeType /*count*/) { return close(tree_.close_mapping(open_origins_.back())); }
  bool EndArray(rapidjson::SizeType /*count*/) { return close(tree_.close_list(open_origins_.back())); }

  [[nodiscard]] const Node* root() const { return last_value_; }

 private:
  // A handler is called at the end of a token, so its start is found from the end of the one before.
  Origin token_origin() {
    return locator_.advance_to(skip_over(source_, std::exchange(last_end_, cursor_.Tell()), " \t\r\n,:"));
  }

  Origin value_origin() {
    if (key_.source == nullptr) return token_origin();
    last_end_ = cursor_.Tell();
    return std::exchange(key_, {});
  }

  bool scalar(Kind kind, std::string_view text) {
    Node* node = make_scalar(arena_, kind, text, value_origin());
    node->dialect = dialect_;
    reject_surrogates(text, node->origin);
    tree_.add_value(last_value_ = node);
    return true;
  }

  bool open() {
    tree_.open(open_origins_.emplace_back(value_origin()));
    return true;
  }

  bool close(const Node* node) {
    last_end_ = cursor_.Tell();
    open_origins_.pop_back();
    tree_.add_value(last_value_ = node);
    return true;
  }

  Arena& arena_;
  const Source& source_;
  const JsonCursor& cursor_;
  Locator locator_;
  std::size_t last_end_;
  TreeBuilder tree_;
  Dialect dialect_;
  Origin key_;
  std::vector<Origin> open_origins_;
  const Node* last_value_ = nullptr;
};

struct JsonText : rapidjson::BaseReaderHandler<rapidjson::UTF8<>, JsonText> {
  bool String(const char* start, rapidjson::SizeType size, bool /*copy*/) {
    text.assign(start, size);
    return true;
  }

  std::string text;
};
// NOLINTEND(readability-identifier-naming)

/// Finds the members of top-level objects. It skips a list or an object by its brackets alone, ten times
/// as fast as RapidJSON can check one, and leaves the check to whoever reads that member.
class JsonSkimmer {
 public:
  explicit JsonSkimmer(const Source& source) : source_(source), locator_(source) {}

  void each_member(const std::function<void(JsonMember)>& visit) {
    while (skip_space() < source_.text.size()) {
      object_start_ = at_;
      if (!take('{')) fail_json(source_, at_, "expected an object that maps each host to its facts");
      if (take('}')) continue;
      do {
        visit(member());
      } while (take(','));
      if (!take('}')) report_fault();
    }
  }

 private:
  std::size_t skip_space() { return at_ = skip_over(source_, at_, json_space); }

  bool take(char c) {
    if (source_.text[skip_space()] != c) return false;
    ++at_;
    return true;
  }

  JsonMember member() {
    const std::size_t offset = skip_space();
    if (source_.text[offset] != '"') report_fault();
    JsonMember member{read_scalar(), locator_.advance_to(offset), offset};
    reject_surrogates(member.key, member.origin);
    if (!take(':')) report_fault();
    if (take('{') || take('[')) {
      skip_to_closing_bracket();
    } else {
      read_scalar();
    }
    return member;
  }

  std::string read_scalar() {
    JsonCursor cursor(source_, at_);
    JsonText scalar;
    read_json_value(source_, cursor, scalar);
    at_ = cursor.Tell();
    return std::move(scalar.text);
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
  [[noreturn]] void report_fault() const {
    JsonCursor cursor(source_, object_start_);
    JsonText ignored;
    read_json_value<rapidjson::kParseIterativeFlag>(source_, cursor, ignored);
    fail_json(source_, at_, "expected a host's name and its facts");
  }

  const Source& source_;
  Locator locator_;
  std::size_t at_ = 0;
  std::size_t object_start_ = 0;
};

}  // namespace

const Node* parse_json(Arena& arena, const Source& source, const Syntax& syntax) {
  const Origin start{&source, 1, 1};
  if (skip_over(source, 0, json_space) == source.text.size())
    return make_scalar(arena, Kind::null, "", start);
  check_utf8(source);
  JsonCursor cursor(source, 0);
  JsonBuilder builder(arena, start, cursor, syntax);
  read_json_value(source, cursor, builder);
  if (const std::size_t next = skip_over(source, cursor.Tell(), json_space); next < source.text.size()) {
    fail_json(source, next, "more text follows the document");
  }
  return builder.root();
}

void index_json_objects(const Source& source, const std::function<void(JsonMember)>& visit) {
  check_utf8(source);
  JsonSkimmer(source).each_member(visit);
}

const Node* parse_json_member(Arena& arena, const Origin& origin, std::size_t offset, const Syntax& syntax) {
  const Source& source = *origin.source;
  const std::size_t start =
      offset + find_outside_quotes(std::string_view(source.text).substr(offset), ':') + 1;
  JsonCursor cursor(source, start);
  JsonBuilder builder(arena, Locator(origin, offset).advance_to(start), cursor, syntax);
  read_json_value(source, cursor, builder);
  return builder.root();
}

}  // namespace lamina
