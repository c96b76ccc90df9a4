#include "frontends/native/native.hpp"

#include <array>

#include "frontends/native/stacks.hpp"
#include "model/assignment.hpp"
#include "model/rule_layers.hpp"
#include "model/shapes.hpp"
#include "model/trial.hpp"
#include "read/renderers.hpp"
#include "read/scalar.hpp"

namespace lamina {
namespace {

class NativeProject final : public Layered {
 public:
  NativeProject(const Opening& opening, const Node& layers, Layering layering)
      : Layered(std::move(layering)), layers_(opening, layers, syntax()) {}

  [[nodiscard]] std::optional<std::vector<LevelPath>> levels() const override { return layers_.levels(); }
  [[nodiscard]] DocumentPtr read_unloaded(const FileName& file) const override {
    return layers_.read_unloaded(file);
  }
  [[nodiscard]] bool is_sure_to_render(const Host& host, const Selection& selection) const override {
    return trial_.passes(host, selection);
  }
  [[nodiscard]] bool is_decided_by_selection() const override { return true; }

 private:
  void choose(Chooser& chooser) const override { layers_.choose(chooser); }

  RuleLayers layers_;
  Trial trial_;
};

/// The caller's choices win over the project's.
Layering layering_of(const Opening& opening, std::optional<Dialect> dialect, std::optional<Lists> lists) {
  const Inputs& inputs = opening.inputs;
  if (inputs.dialect) dialect = inputs.dialect;
  if (inputs.lists) lists = inputs.lists;
  if (!dialect) dialect = inputs.usual_dialect;
  Layering layering{.dialect = dialect.value_or(Dialect::yaml), .assumes_dialect = !dialect};
  if (lists == Lists::append) layering.rules = Rules::appending_patch;
  if (!lists && dialect == Dialect::borgmatic) layering.rules = Rules::wary_patch;
  for (const auto& [text, is_string] : inputs.assignments) {
    layering.assignments.push_back(load_assignment(opening.loader, is_string ? "--set-string" : "--set", text,
                                                   is_string, layering.syntax()));
  }
  return layering;
}

std::unique_ptr<ProjectModel> open_stack(const Opening& opening) {
  const Inputs& inputs = opening.inputs;
  const Workspace& workspace = opening.loader.workspace();
  Layering layering = layering_of(opening, inputs.module ? std::optional(Dialect::salt) : std::nullopt, {});
  NamedFiles files;
  if (const auto& [name, data] = inputs.module_base; data.root != nullptr)
    files.base = document_of(name, data);
  for (const Input& input : inputs.files) {
    DocumentPtr& document = files.documents.emplace_back();
    try {
      if (input.data.root != nullptr) {
        document = document_of(input.name, input.data);
      } else {
        const bool is_defaults = inputs.module && files.documents.size() == 1;
        const FileName file = opening.named_by_user(input.name);
        DocumentPtr read = opening.loader.require(
            is_defaults ? find_settings_file(workspace, file, {}) : file, layering.syntax(), {});
        if (inputs.module && !workspace.files().renders_settings())
          reject_template(is_defaults ? settings_renderers(*read->source) : sls_renderers(*read->source));
        document = std::move(read);
      }
    } catch (const Failure& failure) {
      files.errors.insert(files.errors.end(), failure.diagnostics.begin(), failure.diagnostics.end());
    }
  }
  if (!inputs.module) return stack_files(std::move(files), std::move(layering));
  return stack_settings(*inputs.module, std::move(files), std::move(layering), workspace.warnings());
}

std::unique_ptr<ProjectModel> open_native(const Opening& opening) {
  if (!opening.inputs.files.empty()) return open_stack(opening);
  if (opening.project_file == nullptr) fail("there is no lamina.yaml here or above");
  const Node& root = *opening.project_file->root;
  std::optional<Dialect> dialect;
  if (const Node* name = given_text(root, "dialect")) {
    expect_word(*name, "dialect", {"yaml", "borgmatic", "salt", "puppet"});
    dialect = parse_dialect(name->text());
  }
  std::optional<Lists> lists;
  if (const Node* name = given_text(root, "lists")) {
    expect_word(*name, "rule for lists", {"replace", "append"});
    lists = name->text() == "append" ? Lists::append : Lists::replace;
  }
  const Node* layers = root.find("layers");
  if (layers == nullptr) {
    fail("a project file needs `layers`", {root.origin},
         "list its files, lowest first: `layers: [common.yaml]`");
  }
  return std::make_unique<NativeProject>(opening, *layers, layering_of(opening, dialect, lists));
}

constexpr std::array native_options{FrontEndOption{.key = "layers", .shape = FrontEndOption::Shape::data},
                                    FrontEndOption{.key = "dialect", .shape = FrontEndOption::Shape::data},
                                    FrontEndOption{.key = "lists", .shape = FrontEndOption::Shape::data}};

}  // namespace

constinit const FrontEnd native_front_end{.name = "lamina",
                                          .options = native_options,
                                          .takes_files = true,
                                          .takes_assignments = true,
                                          .takes_rules = true,
                                          .open = open_native};

}  // namespace lamina
