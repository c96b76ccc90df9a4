#include "frontends/helm/chart_folder.hpp"

#include <algorithm>

#include "read/archive.hpp"
#include "read/encoding.hpp"
#include "read/glob.hpp"
#include "read/paths.hpp"
#include "value/build.hpp"
#include "value/format.hpp"
#include "value/text.hpp"

namespace lamina::helm {
namespace {

void note_opaque(const Source& file, ChartFolder::Reading& reading) {
  const auto arena = std::make_shared<Arena>(Arena::Use::shared);
  const auto name_only = make_source(file.name, "", file.path);
  arena->keep(name_only);
  reading.files.push_back(
      document_of(file.name, {make_scalar(*arena, Kind::null, "", {name_only.get()}), arena}));
}

/// A rule with no slash is for a name in any folder.
bool fits_rule(std::string_view rule, std::string_view path) {
  if (rule.find('/') == std::string_view::npos) path = base_name(path);
  if (rule.starts_with('/')) rule.remove_prefix(1);
  return std::ranges::equal(split(rule, '/'), split(path, '/'), matches_file_name);
}

}  // namespace

ChartFolder::ChartFolder(const Loader& loader, FileName chart, const Origin& asked_at, Reading& reading)
    : loader_(&loader), name_(std::move(chart)) {
  const Workspace& workspace = loader.workspace();
  if (workspace.files().kind(name_.path) == FileKind::folder) {
    ignore_file_ = workspace.read(locate(".helmignore"), asked_at);
    if (ignore_file_ != nullptr) note_opaque(*ignore_file_, reading);
    return;
  }
  const auto archive = workspace.read(name_, asked_at);
  if (archive == nullptr)
    workspace.fail_missing(name_, asked_at, "a chart is a folder or a .tgz; `helm pull` downloads one");
  if (!with_other_yaml_ending(name_.name).empty()) {
    fail(format("expected a chart, but {} is a YAML file", name_.name), {asked_at},
         "name the chart's folder or its .tgz first, and then the values files");
  }
  unpack(*archive, asked_at, reading);
}

void ChartFolder::unpack(const Source& archive, const Origin& asked_at, Reading& reading) {
  if (!is_archived()) note_opaque(archive, reading);
  const auto members = std::make_shared<Members>();
  for (auto& [stored, bytes] : unpack_tgz(archive, reading.bytes_left, asked_at)) {
    std::string name = stored;
    std::ranges::replace(name, '\\', '/');
    // Helm drops the first folder, whatever it is called.
    const std::size_t slash = name.find('/');
    name = slash != std::string::npos ? fold_path(std::string_view(name).substr(slash + 1)) : "";
    if (name.empty() || name == "." || name.starts_with('/') || name.starts_with(".."))
      fail(format("{} holds a file outside its chart's folder: {}", archive.name, stored), {asked_at});
    (*members)[name] = std::move(bytes);
  }
  members_ = members;
  inside_.clear();
}

ChartFolder ChartFolder::folder(std::string_view name) const {
  ChartFolder inner = *this;
  inner.name_ = locate(name);
  inner.inside_ = join_path(inside_, name);
  return inner;
}

ChartFolder ChartFolder::archive(std::string_view name, Reading& reading) const {
  ChartFolder inner = folder(name);
  const auto source = read(name);
  if (source == nullptr) loader_->workspace().fail_missing(inner.name_, {});
  inner.unpack(*source, {}, reading);
  return inner;
}

FileName ChartFolder::locate(std::string_view name) const {
  if (is_archived()) return {join_path(name_.name, name)};
  return loader_->workspace().locate_in(name_, name);
}

bool ChartFolder::is_ignored(std::string_view name, FileKind kind) const {
  if (is_archived() || ignore_file_ == nullptr) return false;
  const std::string path = join_path(inside_, name);
  return std::ranges::any_of(split(ignore_file_->text, '\n'), [&](std::string_view rule) {
    rule = trimmed(rule);
    if (rule.empty() || rule.starts_with('#')) return false;
    // Unlike git's, `!` ignores all else.
    const bool is_negated = rule.starts_with('!');
    if (is_negated) rule.remove_prefix(1);
    const bool wants_folder = rule.ends_with('/');
    if (wants_folder) rule.remove_suffix(1);
    return ((!wants_folder || kind == FileKind::folder) && fits_rule(rule, path)) != is_negated;
  });
}

std::vector<FolderEntry> ChartFolder::list() const {
  std::vector<FolderEntry> entries;
  if (is_archived()) {
    const std::string prefix = inside_.empty() ? "" : inside_ + '/';
    for (auto at = members_->lower_bound(prefix); at != members_->end() && at->first.starts_with(prefix);
         ++at) {
      const std::size_t slash = at->first.find('/', prefix.size());
      std::string name = at->first.substr(prefix.size(), slash - prefix.size());
      if (entries.empty() || entries.back().name != name)
        entries.push_back({std::move(name), slash != std::string::npos ? FileKind::folder : FileKind::file});
    }
    std::ranges::sort(entries, {}, &FolderEntry::name);
  } else {
    entries = loader_->workspace().list(name_, {});
    std::erase_if(entries, [&](const FolderEntry& entry) { return is_ignored(entry.name, entry.kind); });
  }
  return entries;
}

std::shared_ptr<const Source> ChartFolder::read(std::string_view name) const {
  if (is_ignored(name, FileKind::file)) return nullptr;
  if (!is_archived()) return loader_->workspace().read(locate(name), {});
  const auto member = members_->find(join_path(inside_, name));
  if (member == members_->end()) return nullptr;
  const auto source = make_source(locate(name).name, member->second);
  source->is_generated = true;
  return source;
}

DocumentPtr ChartFolder::load(std::string_view name, const Syntax& syntax) const {
  if (!is_archived())
    return is_ignored(name, FileKind::file) ? nullptr : loader_->load(locate(name), syntax, {});
  const auto source = read(name);
  return source != nullptr ? loader_->load(source, syntax) : nullptr;
}

}  // namespace lamina::helm
