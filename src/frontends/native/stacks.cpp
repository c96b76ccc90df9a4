#include "frontends/native/stacks.hpp"

#include "model/settings.hpp"

namespace lamina {
namespace {

class FileStack final : public Layered {
 public:
  FileStack(NamedFiles files, Layering layering, bool is_lone)
      : Layered(std::move(layering)), files_(std::move(files)), is_lone_(is_lone) {}

 private:
  void choose(Chooser& chooser) const override {
    Selection& selection = chooser.selection;
    selection.errors = files_.errors;
    for (const DocumentPtr& file : files_.documents) {
      if (file == nullptr) continue;
      if (is_lone_) {
        chooser.note_read(file);
        chooser.add({.operand = {file->root, Rules::base}, .file = file});
        chooser.attempt([&] { reject_idle_tags(*file->root); });
      } else {
        chooser.attempt([&] { chooser.add_file(file); });
      }
      if (&file == &files_.documents.front() && !selection.layers.empty())
        selection.layers.front().operand.rules = Rules::base;
    }
  }

  NamedFiles files_;
  bool is_lone_;
};

class SettingsStack final : public Layered {
 public:
  SettingsStack(const std::string& module, NamedFiles files, Layering layering, Warnings& warnings)
      : Layered(std::move(layering)), files_(std::move(files)) {
    for (const DocumentPtr& file : files_.documents) {
      if (file == nullptr) continue;
      const bool is_pillar = &file != &files_.documents.front();
      try {
        settings_.emplace_back(
            SettingsFile(file, is_pillar ? std::optional(module) : std::nullopt, {}, dialect(), warnings),
            is_pillar ? "it is in the pillar" : "it is in the defaults");
      } catch (Failure& failure) {
        add_include_chains(failure, {file});
        files_.errors.insert(files_.errors.end(), failure.diagnostics.begin(), failure.diagnostics.end());
      }
    }
  }

 private:
  void choose(Chooser& chooser) const override {
    chooser.selection.errors = files_.errors;
    if (files_.base != nullptr) {
      chooser.add_file(files_.base);
      chooser.selection.layers.front().operand.rules = Rules::base;
    }
    for (const auto& [settings, role] : settings_) settings.choose(chooser, role);
  }

  NamedFiles files_;
  std::vector<std::pair<SettingsFile, std::string>> settings_;
};

}  // namespace

std::unique_ptr<ProjectModel> stack_files(NamedFiles files, Layering layering) {
  const bool is_lone = files.documents.size() == 1 && layering.assignments.empty();
  return std::make_unique<FileStack>(std::move(files), std::move(layering), is_lone);
}

std::unique_ptr<ProjectModel> stack_settings(const std::string& module, NamedFiles files, Layering layering,
                                             Warnings& warnings) {
  return std::make_unique<SettingsStack>(module, std::move(files), std::move(layering), warnings);
}

}  // namespace lamina
