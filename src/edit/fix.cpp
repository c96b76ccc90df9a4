#include "edit/fix.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <set>

#include "edit/outsiders.hpp"
#include "edit/signature.hpp"
#include "os/replace.hpp"
#include "read/overlay.hpp"
#include "read/syntax_map.hpp"
#include "report/lint/other_uses.hpp"
#include "value/format.hpp"

namespace lamina {
namespace {

std::string bytes_with_mark(const Source& source, std::string_view text) {
  return format("{}{}", source.had_byte_order_mark ? "\xEF\xBB\xBF" : "", text);
}

/// False for a file that is not UTF-8, and for one that cannot be read again, such as a pipe.
bool is_as_read(const FileSystem& files, const std::string& real_path, const Source& source) {
  std::error_code error;
  const std::string bytes = files.read(real_path, limits::file_bytes, FileSystem::Access::strict, error);
  return !error && bytes == bytes_with_mark(source, source.text);
}

/// Deletes ranges of the file's present text.
void apply_deletions(FixedFile& file, const std::vector<TextEdit>& edits) {
  auto edit = edits.begin();
  std::size_t present = 0;
  for (auto&& is_kept : file.is_kept) {
    if (!is_kept) continue;
    while (edit != edits.end() && edit->end <= present) ++edit;
    is_kept = edit == edits.end() || present < edit->begin;
    ++present;
  }
}

class Fixer {
 public:
  Fixer(const Inputs& inputs, const LintOptions& options) : inputs_(inputs), options_(options) {
    options_.lists_dead_lines = true;
    inputs_.all_by_default = true;
    inputs_.file_system = files_of(inputs);
  }

  Fixes run() {
    do {
      fixes_.remaining = lint(seeing(files_), options_);
      fixes_.remaining.workings.reset();
    } while (fix_some());
    for (auto& [path, file] : files_) {
      if (std::find(file.is_kept.begin(), file.is_kept.end(), false) != file.is_kept.end())
        fixes_.files.push_back(std::move(file));
    }
    std::ranges::sort(fixes_.files, {}, [](const FixedFile& file) { return file.source->name; });
    return std::move(fixes_);
  }

 private:
  using Files = std::map<std::string, FixedFile>;  ///< by real path
  struct Candidate {
    std::string path;
    std::size_t member;
    bool takes_parents = true;
  };

  [[nodiscard]] Inputs seeing(const Files& files) const {
    FileTexts texts;
    for (const auto& [path, file] : files) texts[path] = file.bytes();
    Inputs inputs = inputs_;
    if (!texts.empty()) inputs.file_system = overlay(inputs.file_system, texts);
    return inputs;
  }

  [[nodiscard]] Inputs with_every_host(const Files& files) const {
    Inputs inputs = seeing(files);
    inputs.host.reset();
    inputs.where.clear();
    return inputs;
  }

  [[nodiscard]] FleetSignature sign(const Files& files) const {
    Inputs inputs = with_every_host(files);
    FleetSignature signature = sign_fleet(inputs, options_.schedule);
    if (usual_) {
      Inputs usual = *usual_;
      usual.file_system = std::move(inputs.file_system);
      for (auto& host : sign_fleet(usual, options_.schedule)) signature.push_back(std::move(host));
    }
    return signature;
  }

  bool fix_some() {
    fixes_.spared = fixes_.shared = fixes_.telling = 0;
    if (fixes_.remaining.dead_lines.empty()) return false;
    const std::vector<Candidate> candidates = find_candidates();
    if (candidates.empty()) return false;
    if (!signature_) signature_ = sign({});
    accepted_.clear();
    accept_what_is_safe(candidates);
    fixes_.settled += accepted_.size();
    files_ = after(accepted_);
    return !accepted_.empty();
  }

  std::vector<Candidate> find_candidates() {
    const Fleet fleet(with_every_host(files_));
    const Outsiders outsiders(fleet, options_.schedule);
    usual_ = audit::as_project_says(fleet, with_every_host({}));
    maps_.clear();
    std::vector<Candidate> candidates;
    for (const DeadLine& line : fixes_.remaining.dead_lines) {
      const std::shared_ptr<const Source>& source = line.file->source;
      std::error_code error;
      const std::string path =
          source->path.empty() ? "" : inputs_.file_system->real_path(source->path, error);
      if (error || path.empty() ||
          !(files_.contains(path) || is_as_read(*inputs_.file_system, path, *source)))
        continue;
      if (outsiders.might_need(line)) {
        ++fixes_.spared;
        continue;
      }
      if (line.has_other_use || line.moves_key) {
        ++(line.has_other_use ? fixes_.shared : fixes_.telling);
        continue;
      }
      try {
        const std::optional<std::size_t> member =
            maps_.try_emplace(path, source).first->second.find(line.member);
        if (!member) continue;
        files_.try_emplace(path, FixedFile{source, path, std::vector(source->text.size(), true)});
        candidates.push_back({path, *member});
      } catch (const Failure&) {
        continue;  // It is no YAML, as an INI inventory is not.
      }
    }
    return candidates;
  }

  [[nodiscard]] Files after(const std::vector<Candidate>& candidates) const {
    std::map<std::string, std::array<std::set<std::size_t>, 2>> members;
    for (const auto& [path, member, takes_parents] : candidates)
      members[path].at(takes_parents ? 1 : 0).insert(member);
    Files files = files_;
    for (const auto& [path, sets] : members) {
      const SyntaxMap& map = maps_.at(path);
      std::set<std::size_t> all = map.with_emptied_parents(sets[1]);
      all.insert(sets[0].begin(), sets[0].end());
      apply_deletions(files.at(path), map.deletions(all));
    }
    return files;
  }

  bool try_to_accept(std::span<const Candidate> more) {
    std::vector<Candidate> all = accepted_;
    all.insert(all.end(), more.begin(), more.end());
    if (sign(after(all)) != signature_) return false;
    accepted_ = std::move(all);
    return true;
  }

  /// Two findings may each be true and depend on each other, so a batch that fails is halved.
  void accept_what_is_safe(std::span<const Candidate> batch) {
    if (try_to_accept(batch)) return;
    if (batch.size() == 1) {
      const Candidate leaving_brackets{batch.front().path, batch.front().member, false};
      if (!try_to_accept({&leaving_brackets, 1})) ++fixes_.telling;
      return;
    }
    accept_what_is_safe(batch.first(batch.size() / 2));
    accept_what_is_safe(batch.subspan(batch.size() / 2));
  }

  Inputs inputs_;
  LintOptions options_;
  Fixes fixes_;
  Files files_;
  std::optional<Inputs> usual_;  ///< the run without the options that replace its project's settings
  std::optional<FleetSignature> signature_;  ///< before any edit
  std::map<std::string, SyntaxMap> maps_;    ///< of the files as this round found them
  std::vector<Candidate> accepted_;          ///< in this round
};

}  // namespace

std::string FixedFile::text() const {
  std::string kept;
  for (std::size_t at = 0; at < is_kept.size(); ++at) {
    if (is_kept[at]) kept += source->text[at];
  }
  return kept;
}

std::string FixedFile::bytes() const { return bytes_with_mark(*source, text()); }

std::vector<TextEdit> FixedFile::edits() const {
  std::vector<TextEdit> all;
  for (std::size_t at = 0; at < is_kept.size(); ++at) {
    if (is_kept[at]) continue;
    if (all.empty() || all.back().end != at) all.push_back({source, at, at});
    ++all.back().end;
  }
  return all;
}

Fixes plan_fixes(const Inputs& inputs, const LintOptions& options) { return Fixer(inputs, options).run(); }

void write_fixes(const Fixes& fixes) {
  for (const FixedFile& file : fixes.files) {
    if (!is_as_read(*disk(), file.real_path, *file.source))
      fail(format("{} is not as it was read, so no file was changed", file.source->name));
  }
  for (const FixedFile& file : fixes.files) {
    try {
      os::replace_file(file.real_path, file.bytes());
    } catch (const std::system_error& error) {
      fail({.title = format("cannot write {}: {}", file.source->name, error.code().message()),
            .hint = &file != &fixes.files.front()
                        ? "the files before it were fixed; run `lamina diff` to check them"
                        : "",
            .error_number = error.code().value()});
    }
  }
}

}  // namespace lamina
