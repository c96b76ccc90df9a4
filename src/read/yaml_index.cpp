#include "read/yaml_index.hpp"

#include <algorithm>
#include <array>

#include "read/libyaml.hpp"
#include "read/scalar.hpp"
#include "read/yaml.hpp"
#include "value/cancel.hpp"
#include "value/limits.hpp"

namespace lamina {
namespace {

enum class Byte : std::uint8_t { plain, opens, odd };

/// Only what `opens` can start something that outlasts its line, or reaches another entry. An `odd` one may
/// be a part of a line end, of a byte order mark, or of no text at all.
constexpr std::array<Byte, 256> byte_kinds = [] {
  std::array<Byte, 256> kinds{};
  for (std::size_t byte = 0; byte < kinds.size(); ++byte)
    kinds.at(byte) = (byte < ' ' && byte != '\t') || byte >= 0x7F ? Byte::odd : Byte::plain;
  for (const char c : std::string_view("\"'[{*!")) kinds.at(static_cast<unsigned char>(c)) = Byte::opens;
  return kinds;
}();

bool is_blank_byte(char c) { return c == ' ' || c == '\t'; }

/// Past the quote that closes the one at `at`, or npos.
std::size_t past_quoted(std::string_view line, std::size_t at) {
  const char quote = line[at];
  for (++at; at < line.size(); ++at) {
    if (line[at] == quote) {
      if (quote == '"' || line.substr(at + 1, 1) != "'") return at + 1;
      ++at;
    } else if (line[at] == '\\' && quote == '"') {
      ++at;
    }
  }
  return std::string_view::npos;
}

/// Whether a line that starts outside quotes and brackets surely ends so, with no alias and no tag.
bool is_closed(std::string_view line) {
  std::size_t depth = 0;
  bool starts_token = true;
  for (std::size_t at = 0; at < line.size(); ++at) {
    const char c = line[at];
    const bool ends_word = at + 1 == line.size() || is_blank_byte(line[at + 1]);
    if (is_blank_byte(c)) continue;
    if (c == '#' && (at == 0 || is_blank_byte(line[at - 1]))) break;
    if (starts_token && std::string_view("*&!?#").find(c) != std::string_view::npos) return false;
    if (c == '"' || c == '\'') {
      if (!starts_token && depth > 0) return false;
      if (starts_token && (at = past_quoted(line, at)) == std::string_view::npos) return false;
      at -= starts_token ? 1 : 0;
      starts_token = false;
    } else if ((c == '[' || c == '{') && (starts_token || depth > 0)) {
      ++depth;
      starts_token = true;
    } else if ((c == ']' || c == '}') && depth > 0) {
      --depth;
      starts_token = false;
    } else if (c == ':') {
      starts_token = ends_word || depth > 0;
      if (!ends_word && depth > 0 && byte_kinds.at(static_cast<unsigned char>(line[at + 1])) == Byte::opens)
        return false;
    } else {
      starts_token = (c == ',' && depth > 0) || (c == '-' && starts_token && ends_word);
    }
  }
  return depth == 0;
}

bool parses_alone(std::string_view entry) {
  Libyaml events(entry);
  for (std::size_t depth = 0;
       events.advance() && events->type != YAML_ALIAS_EVENT && depth <= limits::nesting;) {
    if (events->type == YAML_STREAM_END_EVENT) return true;
    if (events->type == YAML_SCALAR_EVENT && yaml_text(events->data.scalar.tag) == "!delete") return false;
    if (events->type == YAML_SEQUENCE_START_EVENT || events->type == YAML_MAPPING_START_EVENT) ++depth;
    if (events->type == YAML_SEQUENCE_END_EVENT || events->type == YAML_MAPPING_END_EVENT) --depth;
  }
  return false;
}

/// The key that starts a line, if it is a string that reads as it is written.
std::optional<std::string_view> simple_key(std::string_view line, Dialect dialect) {
  const bool is_quoted = line.front() == '"' || line.front() == '\'';
  std::size_t end = is_quoted ? past_quoted(line, 0) : line.find(": ");
  if (end == std::string_view::npos) end = line.size() - 1;
  const std::string_view key = is_quoted ? line.substr(1, end - 2) : line.substr(0, end);
  const std::string_view rest = line.substr(end);
  if (key.empty() || end >= longest_simple_key || (rest != ":" && !rest.starts_with(": ")))
    return std::nullopt;
  if (key.find_first_of(" \t\"'\\") != std::string_view::npos) return std::nullopt;
  if (is_quoted) return key != "<<" ? std::optional(key) : std::nullopt;
  const bool is_word = std::string_view("-?:,[]{}&*!|>%@`<.").find(key.front()) == std::string_view::npos;
  return is_word && classify_plain(key, dialect) == Kind::string ? std::optional(key) : std::nullopt;
}

class YamlSkimmer {
 public:
  YamlSkimmer(const Source& source, Dialect dialect) : text_(source.text), dialect_(dialect) {}

  bool skim() {
    for (std::uint32_t number = 1; at_ < text_.size(); ++number) {
      const std::size_t end = std::min(text_.find('\n', at_), text_.size());
      std::string_view line = text_.substr(at_, end - at_);
      if (line.ends_with('\r')) line.remove_suffix(1);
      if (!take_line(line, number)) return false;
      at_ = end + 1;
    }
    at_ = text_.size();
    return end_member();
  }

  std::vector<YamlMember> members;

 private:
  bool take_line(std::string_view line, std::uint32_t number) {
    if (line.empty()) return true;
    unsigned kinds = 0;
    for (const char c : line) kinds |= static_cast<unsigned>(byte_kinds[static_cast<unsigned char>(c)]);
    if ((kinds & static_cast<unsigned>(Byte::odd)) != 0) {
      for (const std::string_view odd : {"\r", "\u0085", "\u2028", "\u2029", "\uFEFF"}) {
        if (line.find(odd) != std::string_view::npos) return false;
      }
    }
    if (members.empty()) {
      const std::size_t first = line.find_first_not_of(' ');
      if (first == std::string_view::npos || line[first] == '#') return true;
      if (line == "---") return !std::exchange(has_document_start_, true);
      if (first > 0) return false;
    }
    if (line.front() != ' ' && line.front() != '#') {
      const std::optional<std::string_view> key = simple_key(line, dialect_);
      if (!key || !end_member()) return false;
      members.push_back({*key, {at_, 0, number}});
    }
    if ((kinds & static_cast<unsigned>(Byte::opens)) != 0 && !is_in_doubt_) is_in_doubt_ = !is_closed(line);
    return true;
  }

  bool end_member() {
    stop_if_cancelled();
    if (members.empty()) return true;
    SourcePart& part = members.back().part;
    part.size = at_ - part.offset;
    return !std::exchange(is_in_doubt_, false) || parses_alone(text_.substr(part.offset, part.size));
  }

  std::string_view text_;
  Dialect dialect_;
  std::size_t at_ = 0;
  bool has_document_start_ = false;
  bool is_in_doubt_ = false;  ///< whether the last member ends where the next line without an indent starts
};

}  // namespace

std::optional<std::vector<YamlMember>> index_yaml_mapping(const Source& source, Dialect dialect) {
  check_utf8(source);
  YamlSkimmer skimmer(source, dialect);
  if (!skimmer.skim() || skimmer.members.empty()) return std::nullopt;
  return std::move(skimmer.members);
}

}  // namespace lamina
