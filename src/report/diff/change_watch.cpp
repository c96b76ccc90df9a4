#include "report/diff/change_watch.hpp"

#include <algorithm>
#include <mutex>

namespace lamina {

ChangeWatch::ChangeWatch(std::shared_ptr<const FileSystem> now, std::shared_ptr<const FileSystem> then,
                         std::function<bool(const std::string& path)> is_shared)
    : now_(std::move(now)), then_(std::move(then)), is_shared_(std::move(is_shared)) {}

void ChangeWatch::expect(bool agrees) const {
  if (!agrees) has_given_up_ = true;
}

std::string ChangeWatch::read(const std::string& path, std::size_t limit, Access access,
                              std::error_code& error) const {
  std::string bytes = now_->read(path, limit, access, error);
  if (has_given_up_ || (!error && is_shared_(path))) return bytes;
  std::error_code old_error;
  const bool is_same = then_->read(path, limit, access, old_error) == bytes;
  expect(error == old_error);
  if (is_same) return bytes;
  const std::lock_guard lock(mutex_);
  changed_.try_emplace(path, false);
  return bytes;
}

std::string ChangeWatch::real_path(const std::string& path, std::error_code& error) const {
  std::string real = now_->real_path(path, error);
  if (has_given_up_) return real;
  std::error_code old_error;
  expect(then_->real_path(path, old_error) == real && error == old_error);
  if (error || real == path) return real;
  const std::lock_guard lock(mutex_);
  link_targets_.try_emplace(path, real);
  return real;
}

std::vector<FolderEntry> ChangeWatch::list(const std::string& folder, std::error_code& error) const {
  std::vector<FolderEntry> entries = now_->list(folder, error);
  if (has_given_up_) return entries;
  std::error_code old_error;
  std::vector<FolderEntry> old_entries = then_->list(folder, old_error);
  for (auto* listing : {&entries, &old_entries}) {
    if (!std::ranges::is_sorted(*listing, {}, &FolderEntry::name))
      std::ranges::sort(*listing, {}, &FolderEntry::name);
  }
  expect(error == old_error && std::ranges::equal(entries, old_entries, [](auto& one, auto& other) {
           return one.name == other.name && one.kind == other.kind;
         }));
  return entries;
}

FileKind ChangeWatch::kind(const std::string& path) const {
  const FileKind kind = now_->kind(path);
  if (!has_given_up_) expect(then_->kind(path) == kind);
  return kind;
}

bool ChangeWatch::has_changed(const std::string& path) {
  const std::shared_lock lock(mutex_);
  auto found = changed_.find(path);
  if (const auto link = link_targets_.find(path); found == changed_.end() && link != link_targets_.end())
    found = changed_.find(link->second);
  if (found != changed_.end()) found->second = true;
  return found != changed_.end();
}

bool ChangeWatch::has_changed(const Host& host, const Selection& selection) {
  bool any = false;
  for_each_file(host, selection, [&](const Source& file) { any = has_changed(file.path) || any; });
  return any;
}

void ChangeWatch::check_accounts() {
  const std::shared_lock lock(mutex_);
  expect(std::ranges::all_of(changed_, [](const auto& file) { return file.second.load(); }));
}

void for_each_file(const Host& host, const Selection& selection,
                   const std::function<void(const Source&)>& visit) {
  const auto offer = [&](const Source* file) {
    if (file != nullptr) visit(*file);
  };
  offer((host.record != nullptr ? host.record : host.facts.root)->origin.source);
  for (const std::vector<DocumentPtr>* files : {&selection.files, &host.including_files}) {
    if (std::ranges::all_of(*files, [](const DocumentPtr& file) { return file->includes.empty(); })) {
      for (const DocumentPtr& file : *files) offer(file->source.get());
    } else {
      for (const Document* file : with_includes(*files)) offer(file->source.get());
    }
  }
  for (const Selection::Unreadable& file : selection.unreadable) offer(file.source.get());
  for (const Diagnostic& error : selection.errors) {
    for (const Place& place : error.places) offer(place.source.get());
  }
}

}  // namespace lamina
