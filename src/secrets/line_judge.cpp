#include "secrets/line_judge.hpp"

#include <algorithm>

#include "fleet/project_search.hpp"
#include "read/glob.hpp"
#include "read/paths.hpp"
#include "secrets/line_mask.hpp"
#include "value/limits.hpp"

namespace lamina {
namespace {

constexpr std::size_t most_excerpt_work = 96 * limits::mebibyte;
/// An error must come quickly.
constexpr std::size_t most_judged_values = 300'000;
constexpr std::size_t most_searched_bytes = limits::mebibyte;

template <typename Key>
bool is_true(const std::unordered_map<Key, bool>& verdicts, Key key) {
  const auto found = verdicts.find(key);
  return found != verdicts.end() && found->second;
}

}  // namespace

LineJudge::LineJudge(const Knowledge* knowledge)
    : known_(knowledge != nullptr ? *knowledge : nothing_), plain_files_{project_file_name} {
  for (const Fleet* fleet : known_.fleets) {
    std::ranges::copy(fleet->front_end().plain_files, std::back_inserter(plain_files_));
    if (fleet->project_document() != nullptr)
      plain_files_.emplace_back(fleet->project_document()->source->name);
  }
}

LineJudge::LineJudge(const Inputs& inputs) : known_(nothing_), plain_files_{project_file_name} {
  for (const FrontEnd* front_end : front_ends_of(inputs))
    std::ranges::copy(front_end->plain_files, std::back_inserter(plain_files_));
}

LineJudge::Verdicts& LineJudge::verdicts_of(const Source& source) {
  Verdicts*& verdicts = by_source_[source.shared_from_this()];
  if (verdicts == nullptr) verdicts = &files_[{source.name, std::hash<std::string>{}(source.text)}];
  return *verdicts;
}

void LineJudge::judge(const LayerWalk::Stop& stop) {
  const Node& node = stop.node;
  if (node.origin.source == nullptr || stop.above == nullptr) return;
  Verdicts& verdicts = verdicts_of(*node.origin.source);
  bool& is_line_open = verdicts.lines.try_emplace(node.origin.line, true).first->second;
  const Position& position = walk_.position_of(stop);
  is_line_open &= position.secrecy() < Secrecy::suspect;
  if (node.is_collection()) return;
  const std::string_view text = node.text();
  // What a scalar gives away by its own shape is hidden when its line is.
  const bool is_plain_place = position.secrecy() == Secrecy::none && position.arguments.empty();
  if (!is_plain_place || text.find('{') != std::string_view::npos) searched_bytes_ += text.size();
  if (searched_bytes_ > most_searched_bytes) return;
  bool is_open = is_plain_place || node.kind == Kind::required ||
                 hide_spans(text, position.secrets_of(node)) == hide_spans(text, find_secrets(text));
  // In an error, what looks like a placeholder may be a part of a password that was misread.
  if (node.kind == Kind::string && text.find('{') != std::string_view::npos)
    is_open = is_open && find_secret_placeholders(text, position.secrecy()).empty();
  verdicts.scalars.try_emplace(std::hash<std::string_view>{}(text), true).first->second &= is_open;
  is_line_open &= is_open;
}

const LineJudge::Verdicts& LineJudge::study(const Source& source) {
  const auto walk = [&](const Node* root, bool is_fact) {
    gave_up_ =
        gave_up_ || (root != nullptr && (root->values > most_judged_values ||
                                         !walk_.run(*root, is_fact, [&](const auto& stop) { judge(stop); })));
  };
  const auto readers = known_.readers.find(source.name);
  if (readers != known_.readers.end() && studied_.insert(source.name).second) {
    for (const Knowledge::Reader& reader : readers->second) {
      if (gave_up_ || searched_bytes_ > most_searched_bytes || !walked_.insert(reader).second) continue;
      searched_bytes_ = 0;
      try {
        const Host host = reader.fleet->host(reader.host);
        if (reader.is_of_facts) walk(host.facts.root, true);
        const Selection selection = reader.is_of_facts ? Selection() : reader.fleet->model().select(host);
        for (const Layer& layer : selection.layers) walk(layer.operand.value, false);
        for (const Node* tree : selection.untaken) walk(tree, false);
      } catch (const Failure&) {
        gave_up_ = true;  // The files have changed since.
      }
    }
  }
  static const Verdicts none;
  gave_up_ = gave_up_ || searched_bytes_ > most_searched_bytes;
  return gave_up_ || readers == known_.readers.end() ? none : verdicts_of(source);
}

bool LineJudge::is_without_data(const Source& source, bool is_plain) const {
  return !source.is_secret && !known_.readers.contains(source.name) &&
         (is_plain || std::ranges::any_of(plain_files_, [&](std::string_view glob) {
            return glob == source.name || matches_text(glob, base_name(source.name));
          }));
}

std::vector<TextSpan> LineJudge::mask(const Source& source, TextSpan line, std::uint32_t number,
                                      std::size_t until, bool is_plain) {
  const std::lock_guard lock(mutex_);
  const Verdicts& verdicts = study(source);
  const bool holds_no_data = is_without_data(source, is_plain);
  const LineFacts facts{.is_loaded = verdicts.lines.contains(number),
                        .is_secret_key =
                            [&](std::string_view key) {
                              if (holds_no_data && key == "secrets") return false;
                              return judge_name(key) >= Secrecy::suspect ||
                                     known_.tagged_keys.contains(key) || known_.stray_keys.contains(key);
                            },
                        .is_open =
                            [&](std::string_view scalar) {
                              return holds_no_data ||
                                     is_true(verdicts.scalars, std::hash<std::string_view>{}(scalar));
                            }};
  line.begin = std::clamp(source.value_offset, line.begin, line.end);
  return mask_line(source.text, line, until, facts);
}

bool LineJudge::is_open(const Source& source, std::string_view scalar) {
  const std::lock_guard lock(mutex_);
  return is_true(study(source).scalars, std::hash<std::string_view>{}(scalar)) &&
         find_secrets(scalar).empty();
}

bool LineJudge::is_open(const Source& source, std::uint32_t line) {
  const std::lock_guard lock(mutex_);
  return is_true(study(source).lines, line) ||
         (is_without_data(source, false) && find_secrets(source.line(line)).empty());
}

bool LineJudge::has_no_secret(const Source& source) {
  const std::lock_guard lock(mutex_);
  const Verdicts& verdicts = study(source);
  const auto [known, is_new] = without_secrets_.try_emplace(&verdicts);
  if (is_new) {
    known->second = !verdicts.lines.empty() &&
                    std::ranges::all_of(verdicts.lines, [](const auto& line) { return line.second; }) &&
                    source.text.find("!secret") == std::string::npos && find_secrets(source.text).empty();
  }
  return known->second;
}

bool LineJudge::spend(std::size_t bytes) {
  const std::lock_guard lock(mutex_);
  return std::exchange(spent_, spent_ + bytes) < most_excerpt_work;
}

}  // namespace lamina
