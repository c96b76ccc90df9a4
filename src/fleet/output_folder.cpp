#include "fleet/output_folder.hpp"

#include <algorithm>

#include "fleet/folder_guard.hpp"
#include "fleet/private_files.hpp"
#include "read/paths.hpp"
#include "value/format.hpp"

namespace lamina {
namespace {

/// Has each host read its files, for the guard to see: those of the inventory, then the picked ones if their
/// facts differ.
void read_all_layers(const Fleet& fleet, bool overrides_facts, const Schedule& schedule) {
  const HostSource& all = fleet.inventory();
  for_each_index(all.size() + (overrides_facts ? fleet.size() : 0), schedule, [&](std::size_t index) {
    try {
      const Host host = index < all.size() ? all.host(index) : fleet.host(index - all.size());
      static_cast<void>(fleet.model().select(host));
    } catch (const Failure&) {  // without facts it reads nothing
    }
  });
}

/// What the workers of one update share.
struct FolderUpdate {
  const Fleet& fleet;
  const WriteOptions& options;
  std::string extension;
  bool check;
  const FolderGuard& guard;
  PrivateFiles& files;
  FolderReport report;
};

class FolderWorker final : public Worker {
 public:
  explicit FolderWorker(FolderUpdate& update) : update_(update), writer_(make_writer(update.options)) {}

  void work(std::size_t index) override {
    const auto succeeds = [&](const auto& step) {
      try {
        step();
        return true;
      } catch (const Failure& failure) {
        unpublished_.failures.add(index, failure);
        return false;
      }
    };
    const bool is_rendered = succeeds([&] { render(update_.fleet.host(index)); });
    update_.guard.check();
    if (is_rendered) succeeds([&] { store(update_.fleet.name(index) + update_.extension); });
  }

  void publish() override {
    FolderReport& report = update_.report;
    for (std::string& file : unpublished_.changed) report.changed.push_back(std::move(file));
    unpublished_.changed.clear();
    report.unchanged += std::exchange(unpublished_.unchanged, 0);
    report.failures.take(unpublished_.failures);
  }

 private:
  void render(const Host& host) {
    const Tree tree = update_.fleet.model().render(host);
    writer_->clear();
    writer_->document(*tree.root);
  }

  void store(std::string file) {
    if (update_.files.holds(file, writer_->text(), old_text_)) {
      ++unpublished_.unchanged;
      return;
    }
    if (!update_.check) update_.files.replace(file, writer_->text());
    unpublished_.changed.push_back(std::move(file));
  }

  FolderUpdate& update_;
  std::unique_ptr<Writer> writer_;
  std::string old_text_;
  FolderReport unpublished_;
};

std::vector<std::string> target_files(const FolderUpdate& update) {
  std::vector<std::string> targets;
  for (std::size_t index = 0; index < update.fleet.size(); ++index) {
    const std::string host = update.fleet.name(index);
    if (is_plain_file_name(host)) targets.push_back(host + update.extension);
  }
  return targets;
}

std::vector<std::string> leftover_files(const FolderUpdate& update) {
  std::vector<std::string> leftovers;
  for (const std::string& file : update.files.found()) {
    if (!file.ends_with(update.extension) || update.guard.was_read(file)) continue;
    const std::string_view host(file.data(), file.size() - update.extension.size());
    if (!update.fleet.inventory().find(host)) leftovers.push_back(file);
  }
  return leftovers;
}

}  // namespace

OutputFolder::OutputFolder(std::string name, Inputs& inputs)
    : name_(std::move(name)),
      overrides_facts_(!inputs.facts.empty() || !inputs.fact_files.empty()),
      guard_(std::make_shared<FolderGuard>(files_of(inputs), join_path(directory_of(inputs), name_), name_)) {
  inputs.file_system = guard_;
}

FolderReport OutputFolder::update(const Fleet& fleet, const WriteOptions& options, bool check,
                                  const Schedule& schedule) {
  PrivateFiles files(guard_->folder(), name_);
  FolderUpdate update{fleet, options, options.format == Format::yaml ? ".yaml" : ".json",
                      check, *guard_, files};
  const std::vector<std::string> targets = target_files(update);
  guard_->protect(fleet, targets);

  // A file that is replaced is lost, so every host, picked or not, must first show what it reads. A new file
  // can be taken back, which saves that pass for an empty folder.
  const auto exists = [&](const std::string& file) { return files.had(file); };
  if (fleet.workspace().allows(guard_->folder()) && std::any_of(targets.begin(), targets.end(), exists)) {
    read_all_layers(fleet, overrides_facts_, schedule);
    guard_->check();
  }
  try {
    run_in_order(fleet.size(), schedule, [&] { return std::make_unique<FolderWorker>(update); });
  } catch (const Failure&) {
    if (!check) {
      for (const std::string& file : targets) files.remove_if_new(file);
    }
    throw;
  }
  update.report.leftovers = leftover_files(update);
  return std::move(update.report);
}

}  // namespace lamina
