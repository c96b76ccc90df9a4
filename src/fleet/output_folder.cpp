#include "fleet/output_folder.hpp"

#include <algorithm>

#include "fleet/folder_guard.hpp"
#include "fleet/private_files.hpp"
#include "read/paths.hpp"
#include "value/cancel.hpp"
#include "value/format.hpp"

namespace lamina {
namespace {

/// Rendering shows the guard what the picked hosts read. This has all hosts, with their own facts, do so.
void read_all_layers(const Fleet& fleet, const Schedule& schedule) {
  const HostSource& all = fleet.inventory();
  for_each_index(all.size(), schedule, [&](std::size_t index) {
    try {
      static_cast<void>(fleet.model().select(all.host(index)));
    } catch (const Failure&) {  // without facts it reads nothing
    }
  });
}

/// Whether a name leads downwards from a folder, and is the only name of what it leads to.
bool is_path_below(std::string_view name) {
  for (std::size_t slash = 0; (slash = name.find('/')) != std::string_view::npos;
       name.remove_prefix(slash + 1)) {
    if (!is_plain_file_name(name.substr(0, slash))) return false;
  }
  return is_plain_file_name(name);
}

struct ChangedFile {
  std::size_t host;
  PrivateFiles::Ticket ticket;  ///< unless it is only a check
};

/// What the workers of one update share.
struct FolderUpdate {
  const Fleet& fleet;
  const WriteOptions& options;
  std::string extension;
  bool check;
  const FolderGuard& guard;
  PrivateFiles& files;
  FolderReport report;
  std::vector<ChangedFile> changed;

  [[nodiscard]] std::string file_of(std::size_t host) const { return fleet.name(host) + extension; }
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
    if (is_rendered) succeeds([&] { store(index); });
  }

  void publish() override {
    FolderReport& report = update_.report;
    update_.changed.insert(update_.changed.end(), changed_.begin(), changed_.end());
    changed_.clear();
    report.unchanged += std::exchange(unpublished_.unchanged, 0);
    report.failures.take(unpublished_.failures);
  }

 private:
  void render(const Host& host) {
    const Tree tree = update_.fleet.render(host);
    writer_->clear();
    writer_->document(*tree.root);
  }

  void store(std::size_t host) {
    if (!is_path_below(update_.fleet.name(host))) {
      fail(format("the name `{}` is no path below the output folder", update_.fleet.name(host)), {},
           "run lamina from a folder that holds that file");
    }
    const std::string file = update_.file_of(host);
    if (update_.files.holds(file, writer_->text(), old_text_)) {
      ++unpublished_.unchanged;
      return;
    }
    changed_.push_back({host, update_.check ? 0 : update_.files.stage(file, writer_->text())});
  }

  FolderUpdate& update_;
  std::unique_ptr<Writer> writer_;
  std::string old_text_;
  FolderReport unpublished_;
  std::vector<ChangedFile> changed_;
};

/// One thread does it, since the system moves one file between folders at a time.
void move_into_place(FolderUpdate& update) {
  if (!update.check && !update.changed.empty()) update.files.sync();
  for (const auto& [host, ticket] : update.changed) {
    stop_if_cancelled();
    try {
      std::string file = update.file_of(host);
      if (!update.check) update.files.move(ticket, file);
      update.report.changed.push_back(std::move(file));
    } catch (const Failure& failure) {
      update.report.failures.add(host, failure);
    }
  }
}

std::vector<std::string> target_files(const Fleet& fleet, const std::string& extension) {
  std::vector<std::string> targets;
  for (std::size_t index = 0; index < fleet.size(); ++index) {
    const std::string host = fleet.name(index);
    if (is_path_below(host)) targets.push_back(host + extension);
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
  const std::string extension = options.format == Format::yaml ? ".yaml" : ".json";
  const std::vector<std::string> targets = target_files(fleet, extension);
  PrivateFiles files(guard_->folder(), name_, targets);
  FolderUpdate update{fleet, options, extension, check, *guard_, files};
  guard_->protect(fleet, targets);

  // A file that is replaced is lost, so every host, picked or not, must first show what it reads.
  const auto exists = [&](const std::string& file) { return files.had(file); };
  if ((overrides_facts_ || fleet.size() < fleet.inventory().size()) &&
      fleet.workspace().allows(guard_->folder()) && std::any_of(targets.begin(), targets.end(), exists)) {
    read_all_layers(fleet, schedule);
  }
  run_in_order(fleet.size(), schedule, [&] { return std::make_unique<FolderWorker>(update); });
  guard_->check();
  move_into_place(update);
  update.report.leftovers = leftover_files(update);
  return std::move(update.report);
}

}  // namespace lamina
