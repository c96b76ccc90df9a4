#include "report/deps.hpp"

#include <algorithm>
#include <unordered_map>
#include <unordered_set>

#include "read/paths.hpp"

namespace lamina {
namespace {

/// What is known of one host's files, even if it fails.
void add_files_of_host(const Fleet& fleet, std::size_t index, Dependencies& to) {
  const auto add = [&](FileName file) {
    // Standard input and options are no files.
    if (!file.path.empty() && file.path != standard_input) to.files.push_back(std::move(file));
  };
  try {
    for (FileName& file : fleet.own_files(index)) add(std::move(file));
    Selection selection = fleet.model().select(fleet.host(index));
    for (const Document* document : with_includes(selection.files)) {
      if (document->source != nullptr) add({document->source->name, document->source->path});
    }
    for (const Selection::Unreadable& file : selection.unreadable)
      add({file.source->name, file.source->path});
    for (const Diagnostic& error : selection.errors) {
      for (const Place& place : error.places) {
        if (const Source* source = place.origin.source) add({source->name, source->path});
      }
    }
    if (!selection.errors.empty()) throw Failure(std::move(selection.errors));
  } catch (const Failure& failure) {
    to.failures.add(index, failure);
  }
}

class DependencyWorker final : public Worker {
 public:
  DependencyWorker(const Fleet& fleet, Dependencies& all, std::unordered_set<std::string>& listed)
      : fleet_(fleet), all_(all), listed_(listed) {}

  void work(std::size_t index) override { add_files_of_host(fleet_, index, own_); }

  void publish() override {
    for (FileName& file : own_.files) {
      if (listed_.insert(file.path).second) all_.files.push_back(std::move(file));
    }
    all_.failures.take(own_.failures);
    own_ = {};
  }

 private:
  const Fleet& fleet_;
  Dependencies& all_;
  std::unordered_set<std::string>& listed_;
  Dependencies own_;
};

class ReaderFinder final : public Worker {
 public:
  ReaderFinder(const Fleet& fleet, const std::vector<std::string>& wanted, Readers& all)
      : fleet_(fleet), wanted_(wanted), all_(all) {}

  void work(std::size_t index) override {
    own_.files.clear();
    add_files_of_host(fleet_, index, own_);
    if (std::ranges::any_of(own_.files, [&](const FileName& file) { return is_wanted(file.path); }))
      hosts_.push_back(index);
  }

  void publish() override {
    for (const std::size_t host : std::exchange(hosts_, {})) all_.hosts.push_back(fleet_.name(host));
    all_.failures.take(own_.failures);
  }

 private:
  bool is_wanted(const std::string& path) {
    const auto [verdict, is_new] = verdicts_.try_emplace(path);
    if (!is_new) return verdict->second;
    std::error_code ignored;
    const std::string target = fleet_.workspace().files().real_path(path, ignored);
    return verdict->second = std::ranges::any_of(wanted_, [&](const std::string& wanted) {
             return is_within(path, wanted) || is_within(target, wanted);
           });
  }

  const Fleet& fleet_;
  const std::vector<std::string>& wanted_;
  Readers& all_;
  Dependencies own_;
  std::vector<std::size_t> hosts_;
  std::unordered_map<std::string, bool> verdicts_;
};

/// A link to a file stands for itself: other hosts may read its target without it.
std::string path_of_wanted(const Workspace& workspace, const std::string& name,
                           const std::string& directory) {
  for (const std::string& folder : {directory, workspace.folder()}) {
    const FileName file = workspace.locate(join_path(folder, name));
    std::error_code ignored;
    if (workspace.has_folder(file)) return workspace.files().real_path(file.path, ignored);
    if (workspace.exists(file)) return file.path;
  }
  workspace.fail_missing(workspace.locate(join_path(directory, name)), {});
}

}  // namespace

Readers find_readers(const Fleet& fleet, const std::vector<std::string>& names, const std::string& directory,
                     const Schedule& schedule) {
  std::vector<std::string> wanted;
  wanted.reserve(names.size());
  for (const std::string& name : names) wanted.push_back(path_of_wanted(fleet.workspace(), name, directory));
  Readers readers;
  run_in_order(fleet.size(), schedule,
               [&] { return std::make_unique<ReaderFinder>(fleet, wanted, readers); });
  return readers;
}

Dependencies dependencies(const Fleet& fleet, const Schedule& schedule) {
  Dependencies all;
  std::unordered_set<std::string> listed;
  run_in_order(fleet.size(), schedule,
               [&] { return std::make_unique<DependencyWorker>(fleet, all, listed); });
  return all;
}

}  // namespace lamina
