#include "frontends/helm/misspelled_keys.hpp"

#include <algorithm>
#include <array>
#include <cctype>

#include "model/doubtful_keys.hpp"
#include "value/format.hpp"
#include "value/suggest.hpp"
#include "value/text.hpp"

namespace lamina::helm {
namespace {

constexpr std::size_t deepest_template = 8;

bool is_in_word(char letter) {
  return std::isalnum(static_cast<unsigned char>(letter)) != 0 || letter == '_' || letter == '-';
}

/// Adds the words that may name a key: `word:` in a comment, and else `.word` or `"word`.
void add_words(std::string_view text, bool is_comment, std::unordered_set<std::string>& words) {
  for (std::string_view::iterator end = text.begin(); end != text.end();) {
    const std::string_view::iterator start = std::find_if(end, text.end(), is_in_word);
    end = std::find_if_not(start, text.end(), is_in_word);
    const bool follows = start != text.begin() && (start[-1] == '.' || start[-1] == '"');
    if (is_comment ? end != text.end() && *end == ':' : follows) words.emplace(start, end);
  }
}

void add_template_words(const ChartFolder& folder, std::size_t depth,
                        std::unordered_set<std::string>& words) {
  for (const auto& [name, kind] : folder.list()) {
    if (const auto file = kind == FileKind::file ? folder.read(name) : nullptr)
      add_words(file->text, false, words);
    if (kind == FileKind::folder && depth < deepest_template)
      add_template_words(folder.folder(name), depth + 1, words);
  }
}

/// A key that the user sets too is a sibling.
const Node* find_meant(const Node& key, const Node& mapping, const Node& defaults) {
  const std::string typed = in_lower_case(key.text());
  for (const Entry& entry : defaults.entries()) {
    const std::string known = in_lower_case(entry.key->text());
    if (mapping.find(*entry.key) == nullptr && (typed == known || is_likely_slip(typed, known)))
      return entry.key;
  }
  return nullptr;
}

}  // namespace

/// Many keys are only in a comment, in the schema or in a template, which may be a library chart's.
const MisspelledKeys::Words& MisspelledKeys::words_of(const Chart& chart) {
  if (const auto known = words_.find(&chart); known != words_.end()) return known->second;
  Words words;
  if (chart.values != nullptr) {
    for (const std::string_view line : split(chart.values->source->text, '\n'))
      add_words(line.substr(std::min(line.find('#'), line.size())), true, words);
  }
  if (const auto schema = chart.folder.read("values.schema.json")) add_words(schema->text, false, words);
  add_template_words(chart.folder.folder("templates"), 0, words);
  for (const auto& subchart : chart.subcharts)
    add_template_words(subchart->folder.folder("templates"), 0, words);
  return words_[&chart] = std::move(words);
}

void MisspelledKeys::visit(const Release& release, const Node& mapping, const Node& defaults,
                           const Part& owner, KeyPath& path) {
  if (std::ranges::find(release.unknown, path) != release.unknown.end()) return;
  for (const auto& [key, value] : mapping.entries()) {
    path.push_back({std::string(name_of(*key))});
    const auto part = std::ranges::find(owner.parts, path, &Part::at);
    const Node* known = defaults.find(*key);
    const auto is_at_or_below = [&](const KeyPath& other) { return leads_to(path, other); };
    const auto mentions_key = [&](const Part* outer) {
      return leads_to(outer->at, path) && words_of(*outer->chart).contains(path.back().key);
    };
    const bool is_known = known != nullptr || std::ranges::any_of(release.switches, is_at_or_below) ||
                          std::ranges::any_of(release.unknown, is_at_or_below);
    const Node* meant = is_known ? nullptr : find_meant(*key, mapping, defaults);
    const std::tuple place(key->origin.source->name, key->origin.line, key->origin.column,
                           key->origin.line > 0 ? "" : to_string(path));
    const std::string as_path = is_known ? "" : path_as_key_message(*key, defaults, false);
    if (!as_path.empty()) {
      verdicts_.try_emplace(place, make_finding(path_as_key_rule, key->origin, as_path));
    } else if (known != nullptr && known->is_mapping() && known->size > 0 && value->is_mapping() &&
               value->size == 0) {
      verdicts_.try_emplace(place, make_finding(empty_override_rule, key->origin,
                                                empty_override_message(to_string(path), *known, false)));
    } else if (meant != nullptr && std::ranges::none_of(release.parts, mentions_key)) {
      verdicts_.try_emplace(place, make_finding(misspelled_key_rule, key->origin,
                                                format("the chart `{}` has no `{}`; did you mean `{}`?",
                                                       owner.chart->name, to_string(path), name_of(*meant))));
    } else if (is_known || meant != nullptr) {
      verdicts_[place].reset();
    }
    // A global may be for any chart.
    if (known != nullptr && known->is_mapping() && value->is_mapping() && key->text() != "global")
      visit(release, *value, *known, part != owner.parts.end() ? *part : owner, path);
    path.pop_back();
  }
}

void MisspelledKeys::add(const Selection& selection) {
  const Release& release = release_of(selection);
  const std::vector<const Node*> layers = values_of(selection.layers);
  // The plain merge has the keys whose default is null, and Helm's has the imported ones.
  const auto defaults_below = [&](std::size_t layer) {
    Arena& arena = *selection.arena;
    return merge_given(arena, std::array{stages_of(selection)[layer - 1],
                                         merge_given(arena, std::span(layers).first(layer))});
  };
  const Part& top = release.top;
  const Node* defaults = defaults_below(top.layer + 1);
  const std::lock_guard lock(mutex_);
  KeyPath path;
  for (const Node* layer : std::span(layers).subspan(top.layer + 1))
    visit(release, *layer, *defaults, top, path);

  // A chart that wraps others is their user.
  if (top.parts.empty() || top.chart->folder.is_archived()) return;
  defaults = defaults_below(top.layer);
  for (const Part& inner : top.parts) {
    const Node* given = layers[top.layer]->find(inner.key);
    const Node* known = defaults->find(inner.key);
    path = inner.at;
    if (given != nullptr && given->is_mapping() && known != nullptr && known->is_mapping())
      visit(release, *given, *known, inner, path);
  }
}

std::vector<Diagnostic> MisspelledKeys::findings() const {
  const std::lock_guard lock(mutex_);
  std::vector<Diagnostic> findings;
  for (const auto& [place, finding] : verdicts_) {
    if (finding) findings.push_back(*finding);
  }
  return findings;
}

}  // namespace lamina::helm
