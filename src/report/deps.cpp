#include "report/deps.hpp"

#include <unordered_set>

#include "value/build.hpp"

namespace lamina {
namespace {

class DependencyWorker final : public Worker {
 public:
  DependencyWorker(const Fleet& fleet, Dependencies& all, std::unordered_set<std::string>& listed)
      : fleet_(fleet), all_(all), listed_(listed) {}

  void work(std::size_t index) override {
    try {
      for (FileName& file : fleet_.own_files(index)) add(std::move(file));
      Selection selection = fleet_.model().select(fleet_.host(index));
      for (const Document* document : with_includes(selection.files)) {
        if (document->source != nullptr) add({document->source->name, document->source->path});
      }
      for (const Selection::Unreadable& file : selection.unreadable)
        add({file.source->name, file.source->path});
      if (!selection.errors.empty()) throw Failure(std::move(selection.errors));
    } catch (const Failure& failure) {
      own_.failures.add(index, failure);
    }
  }

  void publish() override {
    for (FileName& file : own_.files) {
      if (listed_.insert(file.path).second) all_.files.push_back(std::move(file));
    }
    all_.failures.take(own_.failures);
    own_ = {};
  }

 private:
  /// Standard input and options are no files.
  void add(FileName file) {
    if (!file.path.empty() && file.path != standard_input) own_.files.push_back(std::move(file));
  }

  const Fleet& fleet_;
  Dependencies& all_;
  std::unordered_set<std::string>& listed_;
  Dependencies own_;
};

}  // namespace

Dependencies dependencies(const Fleet& fleet, const Schedule& schedule) {
  Dependencies all;
  std::unordered_set<std::string> listed;
  run_in_order(fleet.size(), schedule,
               [&] { return std::make_unique<DependencyWorker>(fleet, all, listed); });
  return all;
}

}  // namespace lamina
