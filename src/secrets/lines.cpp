#include <algorithm>
#include <unordered_map>

#include "fleet/project_search.hpp"
#include "read/glob.hpp"
#include "read/paths.hpp"
#include "secrets/layer_walk.hpp"
#include "secrets/line_mask.hpp"
#include "secrets/redactor.hpp"

namespace lamina {

/// Says which scalars of a file may be shown in its lines. It reads no file itself: it selects the hosts that
/// have the file once more, and judges each scalar at every key path where their layers put it. What it has
/// not seen there, as in a file that does not load, stays hidden.
class Redactor::Lines {
 public:
  /// True for what is secret nowhere.
  struct Verdicts {
    std::unordered_map<std::size_t, bool> scalars;  ///< by the hash of their text
    std::unordered_map<std::uint32_t, bool> lines;
    std::optional<bool> is_all_open;
  };

  explicit Lines(const Knowledge& known) : known_(known) {
    for (const Fleet* fleet : known.fleets) {
      std::ranges::copy(fleet->front_end().plain_files, std::back_inserter(plain_files));
      if (const Document* project = fleet->project_document())
        plain_files.emplace_back(project->source->name);
    }
  }

  Verdicts& study(const Source& source) {
    const auto readers = readers_of(source);
    if (studied_.insert(source.name).second) {
      for (const auto& [name, reader] : readers) {
        if (is_complete_ && walked_.insert(reader).second) judge_host(reader);
      }
    }
    return is_complete_ && !readers.empty() ? verdicts_of(source) : unknown_;
  }

  bool holds_no_data(const Source& source, bool is_plain) {
    const auto fits = [&](auto glob) {
      return glob == source.name || matches_text(glob, base_name(source.name));
    };
    return !source.is_secret && readers_of(source).empty() &&
           (is_plain || std::ranges::any_of(plain_files, fits));
  }

  TextSpans mask(const Source& source, std::string_view line, std::uint32_t number, std::size_t until,
                 bool is_plain) {
    const Verdicts& verdicts = study(source);
    is_plain = holds_no_data(source, is_plain);
    const auto is_secret_key = [&](std::string_view key) {
      return (!is_plain || key != "secrets") &&
             (judge_name(key) >= Secrecy::suspect || known_.tagged_keys.contains(key) ||
              known_.stray_keys.contains(key));
    };
    const auto is_open = [&](std::string_view scalar) {
      const auto verdict = verdicts.scalars.find(std::hash<std::string_view>{}(scalar));
      return is_plain || (verdict != verdicts.scalars.end() && verdict->second);
    };
    // An option's YAML starts after its key.
    const TextSpan span = span_in(source.text, line);
    const std::size_t skipped = std::clamp(source.value_offset, span.begin, span.end) - span.begin;
    TextSpans spans = mask_line(std::string_view(source.text).substr(0, span.begin + skipped),
                                line.substr(skipped), until - std::min(until, skipped),
                                {verdicts.lines.contains(number), is_secret_key, is_open});
    for (TextSpan& hidden : spans) hidden = {hidden.begin + skipped, hidden.end + skipped};
    return spans;
  }

  std::mutex mutex;
  std::vector<std::string_view> plain_files{project_file_name};
  std::size_t bytes_sought = 0;  ///< to find lines

 private:
  // An error must come quickly.
  static constexpr std::size_t most_values_of_a_layer = 300'000;
  static constexpr std::size_t most_searched_bytes_of_a_host = limits::mebibyte;

  std::span<const decltype(Knowledge::readers)::value_type> readers_of(const Source& source) {
    if (readers_.empty()) std::ranges::sort(readers_ = known_.readers);
    const auto [first, last] = std::equal_range(
        readers_.begin(), readers_.end(), std::pair(mixed_hash(0, source.name), Knowledge::Reader()),
        [](auto& one, auto& other) { return one.first < other.first; });
    return {first, last};
  }

  /// By name and text, since a file may be read again, and the sides of a diff share names.
  Verdicts& verdicts_of(const Source& source) {
    Verdicts*& verdicts = by_source_[source.shared_from_this()];
    if (verdicts == nullptr) verdicts = &files_[mixed_hash(mixed_hash(0, source.name), source.text)];
    return *verdicts;
  }

  void judge_host(const Knowledge::Reader& reader) {
    std::size_t searched = 0;
    const auto judge = [&](const LayerWalk::Stop& stop) {
      const Node& node = stop.node;
      if (node.origin.source == nullptr || stop.above == nullptr || !is_complete_) return;
      Verdicts& verdicts = verdicts_of(*node.origin.source);
      const Position& position = walk_.position_of(stop);
      bool is_open = true;
      if (!node.is_collection()) {
        // What a scalar gives away by its own shape is hidden when its line is. What looks like a placeholder
        // may be a part of a password that was misread.
        const bool is_guessed = position.secrecy() != Secrecy::none || !position.arguments.empty();
        const bool is_template = node.kind == Kind::string && node.text().find('{') != std::string_view::npos;
        if (is_guessed || is_template)
          is_complete_ &= (searched += node.size) <= most_searched_bytes_of_a_host;
        is_open = is_complete_ &&
                  (!is_template || find_secret_placeholders(node.text(), position.secrecy()).empty()) &&
                  (node.kind == Kind::required || !position.hides_more_of(node));
        verdicts.scalars.try_emplace(std::hash<std::string_view>{}(node.text()), true).first->second &=
            is_open;
      }
      verdicts.lines.try_emplace(node.origin.line, true).first->second &=
          is_open && position.secrecy() < Secrecy::suspect;
    };
    const auto walk = [&](const Node* root, bool is_fact) {
      if (root != nullptr && (root->values > most_values_of_a_layer || !walk_.run(*root, is_fact, judge)))
        is_complete_ = false;
    };
    try {
      const Host host = reader.first->host(reader.second);
      const Selection selection = reader.first->model().select(host);
      walk(host.facts.root, true);
      for (const Layer& layer : selection.layers) walk(layer.operand.value, false);
      for (const Node* tree : selection.untaken) walk(tree, false);
    } catch (const Failure&) {
      is_complete_ = false;  // The files have changed since.
    }
  }

  const Knowledge& known_;
  LayerWalk walk_{known_};
  decltype(Knowledge::readers) readers_;  ///< sorted
  std::set<Knowledge::Reader> walked_;
  std::set<std::string> studied_;
  bool is_complete_ = true;
  Verdicts unknown_;
  std::map<std::uint64_t, Verdicts> files_;
  std::map<std::shared_ptr<const Source>, Verdicts*> by_source_;
};

Redactor::Redactor(std::shared_ptr<const Knowledge> knowledge)
    : hides_(knowledge != nullptr),
      knowledge_(hides_ ? std::move(knowledge) : std::make_shared<Knowledge>()),
      lines_(std::make_shared<Lines>(*knowledge_)) {}

Diagnostic Redactor::quote(Diagnostic diagnostic) const {
  // A longer chain of includes goes without its other lines, and so do thousands of messages about a huge
  // file.
  constexpr std::size_t most_lines = 20;
  constexpr std::size_t most_bytes_sought = 96 * limits::mebibyte;
  const std::lock_guard lock(lines_->mutex);
  std::erase_if(diagnostic.places, [](const Place& place) { return place.source == nullptr; });
  for (Place& place : std::span(diagnostic.places).first(std::min(diagnostic.places.size(), most_lines))) {
    place.excerpt = {};
    if (place.origin.line == 0 || lines_->bytes_sought >= most_bytes_sought) continue;
    const std::string_view line = place.source->line(place.origin.line);
    lines_->bytes_sought += line.empty() ? place.source->text.size() : span_in(place.source->text, line).end;
    if (line.empty()) continue;
    place.excerpt = Excerpt(line, place.origin.column, [&](std::size_t until) {
      return hides_ ? lines_->mask(*place.source, line, place.origin.line, until, place.holds_no_data)
                    : TextSpans();
    });
  }
  return diagnostic;
}

std::vector<Diagnostic> Redactor::quote_unloaded(const Failure& failure, const Inputs& inputs, bool show) {
  const Redactor ignorant(show ? nullptr : std::make_shared<Knowledge>());
  for (const FrontEnd* front_end : front_ends_of(inputs))
    std::ranges::copy(front_end->plain_files, std::back_inserter(ignorant.lines_->plain_files));
  std::vector<Diagnostic> errors = failure.diagnostics;
  for (Diagnostic& error : errors) error = ignorant.quote(std::move(error));
  return errors;
}

Excerpt Redactor::quote_line(const Source& source, std::string_view line) const {
  const std::lock_guard lock(lines_->mutex);
  Lines::Verdicts& verdicts = lines_->study(source);
  if (!verdicts.is_all_open) {
    verdicts.is_all_open =
        !verdicts.lines.empty() && source.text.find("!secret") == std::string::npos &&
        std::ranges::all_of(verdicts.lines, [](const auto& each) { return each.second; }) &&
        find_secrets(source.text).empty();
  }
  if (!hides_ || *verdicts.is_all_open) return Excerpt(std::string(line));
  const std::uint32_t number = origin_at(source, span_in(source.text, line).begin).line;
  return Excerpt(replace_spans(line, lines_->mask(source, line, number, line.size(), false), hidden_text));
}

bool Redactor::may_be_secret(const Place& place) const {
  const std::lock_guard lock(lines_->mutex);
  const auto& lines = lines_->study(*place.source).lines;
  if (const auto verdict = lines.find(place.origin.line); verdict != lines.end()) return !verdict->second;
  return hides_ && (!lines_->holds_no_data(*place.source, false) ||
                    !find_secrets(place.source->line(place.origin.line)).empty());
}

}  // namespace lamina
