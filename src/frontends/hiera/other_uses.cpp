#include "frontends/hiera/other_uses.hpp"

#include <algorithm>

#include "frontends/hiera/glob.hpp"
#include "frontends/hiera/level_paths.hpp"
#include "frontends/hiera/lookup_options.hpp"
#include "value/format.hpp"

namespace lamina::hiera {
namespace {

bool asks_for_unique(const Node& rule) {
  const Node* merge = rule.find("merge");
  if (merge != nullptr && merge->is_mapping()) merge = merge->find("strategy");
  return merge != nullptr && merge->is_scalar() && merge->text() == "unique";
}

/// What the brackets that open at the start of the text hold.
std::string_view arguments_at(std::string_view text) {
  std::size_t depth = 0;
  for (std::size_t at = 0; at < text.size(); ++at) {
    if (text[at] == '(') ++depth;
    if (text[at] == ')' && --depth == 0) return text.substr(0, at);
  }
  return text;
}

/// Every word in a call that merges, since a key may be quoted or bare, and come by position or by name.
void add_merged(std::string_view manifest, std::string_view strategy, std::unordered_set<std::string>& keys) {
  constexpr std::string_view between_words = " \t\r\n,()[]{}'\"=>";
  for (const std::string_view call : {"lookup(", "hiera_array(", "hiera_include(", "hiera_hash("}) {
    if (call != "lookup(" && strategy != (call == "hiera_hash(" ? "hash" : "unique")) continue;
    for (auto at = manifest.find(call); at != std::string_view::npos; at = manifest.find(call, at)) {
      std::string_view arguments = arguments_at(manifest.substr(at + call.size() - 1));
      at += call.size() - 1 + std::max<std::size_t>(arguments.size(), 1);
      if (call == "lookup(" && arguments.find(strategy) == std::string_view::npos) continue;
      while (!arguments.empty()) {
        const std::string_view word = arguments.substr(0, arguments.find_first_of(between_words));
        keys.emplace(word);
        arguments.remove_prefix(std::min(word.size() + 1, arguments.size()));
      }
    }
  }
}

}  // namespace

bool OtherUses::may_set(const Provider::Gap& gap, std::string_view key) const {
  return gap.level == nullptr || files_in(gap)->set.has(key);
}

bool OtherUses::may_collect(std::span<const Provider::Gap> gaps, std::string_view key) const {
  const auto asks = [&](const Provider::Gap& gap) {
    return gap.level != nullptr && files_in(gap)->collected.has(key);
  };
  if (std::ranges::any_of(gaps, asks)) return true;
  return manifests().collected.has(key);
}

bool OtherUses::may_merge(std::string_view key) const {
  return manifests().collected.has(key) || manifests().merged.has(key);
}

std::shared_ptr<const OtherUses::Files> OtherUses::files_in(const Provider::Gap& gap) const {
  return files_.get(format("{} {}", static_cast<const void*>(gap.level), gap.written->text()), [&] {
    const auto files = std::make_shared<Files>();
    try {
      read_files(*gap.level, *gap.written, *files);
    } catch (const Failure&) {
      files->set.are_all = files->collected.are_all = true;
    }
    return std::shared_ptr<const Files>(files);
  });
}

void OtherUses::read_files(const Level& level, const Node& written, Files& files) const {
  for (const std::string& glob : globs_anywhere(environment_, level, written)) {
    for (const FileName& file : environment_.workspace().glob(glob, {})) {
      const DataFilePtr data = environment_.data(file.path, level.backend, {}, Arena::Use::once);
      if (data == nullptr) continue;
      for (const Entry& entry : data->root->entries()) files.set.names.emplace(entry.key->text());
      const Node* options = data->root->find(options_name);
      if (options == nullptr || !options->is_mapping()) continue;
      for (const auto& [key, rule] : options->entries()) {
        if (!asks_for_unique(*rule)) continue;
        files.collected.names.emplace(key->text());
        files.collected.are_all = files.collected.are_all || key->text().starts_with('^');
      }
    }
  }
}

const OtherUses::Manifests& OtherUses::manifests() const {
  const std::lock_guard lock(mutex_);
  if (of_manifests_) return *of_manifests_;
  const Workspace& workspace = environment_.workspace();
  Manifests keys;
  try {
    for (const std::string& path : ruby_glob(workspace, environment_.root(), "**/*.pp", FileKind::file, {})) {
      const auto manifest = workspace.read(workspace.locate(path), {});
      if (manifest == nullptr) continue;
      add_merged(manifest->text, "unique", keys.collected.names);
      for (const std::string_view strategy : {"hash", "deep"})
        add_merged(manifest->text, strategy, keys.merged.names);
    }
  } catch (const Failure&) {
    keys.collected.are_all = true;
  }
  return of_manifests_.emplace(std::move(keys));
}

}  // namespace lamina::hiera
