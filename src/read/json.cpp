#include "read/json.hpp"

#include <optional>
#include <utility>
#include <vector>

#include "read/json_tokens.hpp"
#include "read/tree_builder.hpp"
#include "value/build.hpp"

namespace lamina {
namespace {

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
  // From the source, since the cursor may have hidden digits.
  bool RawNumber(const char* /*start*/, rapidjson::SizeType /*size*/, bool /*copy*/) {
    const std::size_t start = token_start();
    const std::string_view text(&source_.text[start], cursor_.Tell() - start);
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
  [[nodiscard]] std::size_t token_start() const { return skip_over(source_, last_end_, " \t\r\n,:"); }

  Origin token_origin() {
    const Origin origin = locator_.advance_to(token_start());
    last_end_ = cursor_.Tell();
    return origin;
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
    inherit_secrecy(*node);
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

// NOLINTEND(readability-identifier-naming)

/// Nothing at a number that is too large for this cursor.
template <typename Cursor>
std::optional<JsonValue> build_json(Arena& arena, const Origin& start, std::size_t offset,
                                    const Syntax& syntax) {
  Cursor cursor(*start.source, offset);
  JsonBuilder builder(arena, start, cursor, syntax);
  const rapidjson::ParseResult result = read_json_value(cursor, builder);
  if (result.Code() == rapidjson::kParseErrorNumberTooBig) return std::nullopt;
  check_json(*start.source, result);
  return JsonValue{builder.root(), cursor.Tell()};
}

}  // namespace

JsonValue parse_json_value(Arena& arena, const Origin& start, std::size_t offset, const Syntax& syntax) {
  if (const auto value = build_json<JsonCursor>(arena, start, offset, syntax)) return *value;
  return build_json<DigitHidingCursor>(arena, start, offset, syntax).value();
}

const Node* parse_json(Arena& arena, const Source& source, const Syntax& syntax) {
  const Origin start{&source, 1, 1};
  if (skip_over(source, 0, json_space) == source.text.size())
    return make_scalar(arena, Kind::null, "", start);
  check_utf8(source);
  const JsonValue value = parse_json_value(arena, start, 0, syntax);
  if (const std::size_t next = skip_over(source, value.end, json_space); next < source.text.size())
    fail_json(source, next, "more text follows the document");
  return value.root;
}

}  // namespace lamina
