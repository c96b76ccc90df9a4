#include "secrets/outline.hpp"

#include <algorithm>
#include <array>
#include <unordered_map>

#include "read/libyaml.hpp"
#include "value/failure.hpp"
#include "value/limits.hpp"
#include "value/suggest.hpp"

namespace lamina {
namespace {

constexpr std::size_t most_outlined_items = 300'000;
constexpr std::size_t most_excerpt_work = 96 * limits::mebibyte;

Outline::Tag classify_tag(std::string_view tag) {
  static constexpr auto naming =
      std::to_array<std::string_view>({"!include", "!text", "!secret:text", "!ref", "!required"});
  static constexpr auto harmless = std::to_array<std::string_view>(
      {"!", "!include", "!retain", "!append", "!prepend", "!omit", "!delete", "!merge", "!required"});
  if (tag == "!format") return Outline::Tag::format;
  if (std::find(naming.begin(), naming.end(), tag) != naming.end()) return Outline::Tag::names;
  if (tag.empty() || tag.starts_with("!merge:") ||
      std::find(harmless.begin(), harmless.end(), tag) != harmless.end()) {
    return Outline::Tag::other;
  }
  if (is_secret_name(tag)) return Outline::Tag::secret;
  const bool is_known = tag.starts_with("tag:yaml.org,2002:") || tag.starts_with("!ruby/") ||
                        !did_you_mean(tag, harmless).empty();
  return is_known ? Outline::Tag::other : Outline::Tag::secret;
}

/// Past the tag and the anchor that a node's text starts with.
std::size_t skip_properties(std::string_view text, TextSpan span, int count) {
  text = text.substr(0, span.end);
  std::size_t at = span.begin;
  for (; count > 0; --count) at = text.find_first_not_of(" \t\r\n", text.find_first_of(" \t\r\n", at));
  return std::min(at, span.end);
}

class Outliner {
 public:
  Outliner(const Source& source, Outline& outline)
      : source_(source),
        outline_(outline),
        events_(std::string_view(source.text).substr(source.value_offset)) {}

  /// False at an error or a limit.
  bool run() {
    while (events_.advance()) {
      if (open_.size() > limits::nesting || outline_.items.size() > most_outlined_items) return false;
      const auto& data = events_->data;
      switch (events_->type) {
        case YAML_SCALAR_EVENT:
          add_scalar();
          break;
        case YAML_ALIAS_EVENT:
          add_alias();
          break;
        case YAML_SEQUENCE_START_EVENT:
          open_.push_back({add(Outline::Form::list, data.sequence_start.tag, data.sequence_start.anchor)});
          break;
        case YAML_MAPPING_START_EVENT:
          open_.push_back({add(Outline::Form::mapping, data.mapping_start.tag, data.mapping_start.anchor)});
          break;
        case YAML_SEQUENCE_END_EVENT:
        case YAML_MAPPING_END_EVENT:
          open_.pop_back();
          break;
        case YAML_STREAM_END_EVENT:
          return true;
        default:
          break;
      }
    }
    return false;
  }

 private:
  struct Open {
    std::size_t item;
    std::size_t children = 0;
    std::size_t key = Outline::none;
  };

  std::size_t add(Outline::Form form, const yaml_char_t* tag_text, const yaml_char_t* anchor) {
    const std::string_view tag = yaml_text(tag_text);
    const std::string_view typed = events_.typed();
    const std::size_t begin = typed.data() - source_.text.data();
    const std::size_t id = outline_.items.size();
    Outline::Item& item = outline_.items.emplace_back();
    item.form = form;
    item.tag = classify_tag(tag);
    item.is_include = tag == "!include" || tag == "!text" || tag == "!secret:text";
    item.whole = {begin, begin + typed.size()};
    item.content =
        skip_properties(source_.text, item.whole, (tag.empty() ? 0 : 1) + (anchor != nullptr ? 1 : 0));
    if (anchor != nullptr) anchors_[std::string(yaml_text(anchor))] = id;
    if (!open_.empty()) attach(id, open_.back());
    if (tag == "!secret:text" || item.tag == Outline::Tag::secret) note_tagged(id);
    return id;
  }

  void attach(std::size_t id, Open& parent) {
    Outline::Item& item = outline_.items[id];
    item.parent = parent.item;
    item.index = parent.children++;
    if (outline_.items[parent.item].form != Outline::Form::mapping) return;
    item.is_key = item.index % 2 == 0;
    if (item.is_key) {
      parent.key = id;
    } else {
      item.key = parent.key;
    }
  }

  void note_tagged(std::size_t id) {
    const std::size_t key = outline_.items[id].key;
    if (key != Outline::none) outline_.tagged_names.insert(outline_.items[key].text);
  }

  void add_scalar() {
    const auto& data = events_->data.scalar;
    Outline::Item& item = outline_.items[add(Outline::Form::scalar, data.tag, data.anchor)];
    item.text.assign(reinterpret_cast<const char*>(data.value), data.length);
    item.is_bare = data.style == YAML_PLAIN_SCALAR_STYLE;
    if (item.is_key && item.tag == Outline::Tag::secret) outline_.tagged_names.insert(item.text);
    note_pair(item);
  }

  void add_alias() {
    const std::size_t id = add(Outline::Form::alias, nullptr, nullptr);
    const auto anchor = anchors_.find(std::string(yaml_text(events_->data.alias.anchor)));
    if (anchor == anchors_.end()) return;
    Outline::Item& item = outline_.items[id];
    item.anchor = anchor->second;
    item.text = outline_.items[item.anchor].text.substr(0, 256);  // enough for a name
    // One inside its own anchor is an error, and following it would never end.
    if (std::ranges::none_of(open_, [&](const Open& outer) { return outer.item == item.anchor; }))
      outline_.aliases.emplace(item.anchor, id);
    note_pair(item);
  }

  void note_pair(const Outline::Item& value) {
    if (value.key == Outline::none || outline_.items[value.key].text != "name") return;
    const Outline::Tag tag = value.anchor != Outline::none ? outline_.items[value.anchor].tag : value.tag;
    const bool is_computed = tag == Outline::Tag::format || tag == Outline::Tag::names;
    PairName& name = outline_.items[value.parent].name;
    name = std::max(name, is_computed ? PairName::computed : pair_name(value.text));
  }

  const Source& source_;
  Outline& outline_;
  Libyaml events_;
  std::vector<Open> open_;
  std::unordered_map<std::string, std::size_t> anchors_;
};

/// By its text alone, for the part of a file that could not be parsed.
void find_tagged_names(std::string_view text, Outline& outline) {
  constexpr std::string_view tag = "!secret";
  for (std::size_t at = text.find(tag); at != std::string_view::npos; at = text.find(tag, at + 1)) {
    const std::size_t end = text.substr(0, at).find_last_not_of(" \t\r\n:\"'") + 1;
    const std::string_view before = text.substr(0, end).substr(end - std::min<std::size_t>(end, 256));
    outline.tagged_names.emplace(before.substr(before.find_last_of(" \t\r\n{,\"'") + 1));
  }
}

}  // namespace

Outline make_outline(const Source& source) {
  const std::string_view text = source.text;
  Outline outline;
  try {
    if (source.value_offset > 0) outline.prefix = parse_key_path(text.substr(0, source.value_offset - 1));
    if (source.name == "--set-string") {
      outline.items.push_back({.whole = {source.value_offset, text.size()},
                               .content = source.value_offset,
                               .text = std::string(text.substr(source.value_offset))});
      outline.is_complete = true;
    } else if (text.size() <= most_outlined_bytes) {
      outline.is_complete = Outliner(source, outline).run();
    }
  } catch (const Failure&) {
    outline.is_complete = false;
  }
  if (!outline.is_complete && text.size() <= most_outlined_bytes) find_tagged_names(text, outline);
  return outline;
}

const Outline& Outlines::of(const Source& source) {
  const std::lock_guard lock(mutex_);
  const auto [entry, is_new] = outlines_.try_emplace(source.shared_from_this());
  if (is_new) entry->second = make_outline(source);
  return entry->second;
}

Cursor Outlines::top_of(const std::string& name, const SecretMap& map) {
  const std::lock_guard lock(mutex_);
  const auto [entry, is_new] = tops_.try_emplace(name);
  if (is_new) entry->second = map.locate_file(name);
  return entry->second;
}

bool Outlines::spend(std::size_t bytes) {
  const std::lock_guard lock(mutex_);
  return std::exchange(spent_, spent_ + bytes) < most_excerpt_work;
}

}  // namespace lamina
