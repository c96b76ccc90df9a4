#include "read/json.hpp"

#include <rapidjson/error/en.h>
#include <rapidjson/reader.h>

#include <cctype>

#include "read/tree_builder.hpp"
#include "value/build.hpp"
#include "value/failure.hpp"
#include "value/format.hpp"
#include "value/key_path.hpp"
#include "value/limits.hpp"

namespace lamina {
namespace {

constexpr unsigned json_flags = rapidjson::kParseNumbersAsStringsFlag | rapidjson::kParseStopWhenDoneFlag;
constexpr std::string_view json_space = " \t\r\n";

/// RapidJSON works on a copy of its own StringStream, whose position a handler then cannot see.
struct JsonCursor : rapidjson::StringStream {
  JsonCursor(const Source& source, std::size_t offset) : rapidjson::StringStream(source.text.c_str()) {
    src_ += offset;
  }
};

std::size_t skip_over(const Source& source, std::size_t offset, std::string_view characters) {
  return std::min(source.text.find_first_not_of(characters, offset), source.text.size());
}

[[noreturn]] void fail_json(const Source& source, std::size_t offset, std::string problem) {
  const std::string_view rest = std::string_view(source.text).substr(std::min(offset, source.text.size()));
  std::string hint;
  if (rest.starts_with('}') || rest.starts_with(']')) hint = "JSON allows no comma after the last item";
  if (rest.starts_with('/') || rest.starts_with('#')) hint = "JSON has no comments; YAML has";
  if (rest.starts_with('\'')) hint = "JSON strings take double quotes";
  if (problem.ends_with('.')) problem.pop_back();
  problem[0] = static_cast<char>(std::tolower(problem[0]));
  fail("invalid JSON: " + problem, {origin_at(source, offset)}, hint);
}

template <typename Handler>
void read_json_value(const Source& source, JsonCursor& cursor, Handler& handler) {
  const rapidjson::ParseResult result = rapidjson::Reader().Parse<json_flags>(cursor, handler);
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

class JsonIndexer : public rapidjson::BaseReaderHandler<rapidjson::UTF8<>, JsonIndexer> {
 public:
  JsonIndexer(const Source& source, const JsonCursor& cursor)
      : source_(source), cursor_(cursor), locator_(source) {}

  bool Default() {
    last_end_ = cursor_.Tell();
    return true;
  }
  bool Key(const char* start, rapidjson::SizeType size, bool /*copy*/) {
    if (depth_ == 1) {
      const std::size_t offset = source_.text.find('"', last_end_);
      members.push_back({{start, size}, locator_.advance_to(offset), offset});
      reject_surrogates(members.back().key, members.back().origin);
    }
    return true;
  }
  bool StartObject() {
    if (++depth_ > limits::nesting) check_limits(0, 0, depth_, locator_.advance_to(cursor_.Tell() - 1));
    return Default();
  }
  bool EndObject(rapidjson::SizeType /*count*/) {
    --depth_;
    return Default();
  }
  bool StartArray() { return StartObject(); }
  bool EndArray(rapidjson::SizeType count) { return EndObject(count); }

  std::vector<JsonMember> members;

 private:
  const Source& source_;
  const JsonCursor& cursor_;
  Locator locator_;
  std::size_t last_end_ = 0;
  std::size_t depth_ = 0;
};
// NOLINTEND(readability-identifier-naming)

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

std::vector<JsonMember> index_json_objects(const Source& source) {
  check_utf8(source);
  JsonCursor cursor(source, 0);
  JsonIndexer indexer(source, cursor);
  for (std::size_t next = 0; (next = skip_over(source, cursor.Tell(), json_space)) < source.text.size();) {
    if (source.text[next] != '{')
      fail_json(source, next, "expected an object that maps each host to its facts");
    read_json_value(source, cursor, indexer);
  }
  return std::move(indexer.members);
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
