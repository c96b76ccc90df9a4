#include "fleet/fleet.hpp"

#include <algorithm>

#include "fleet/picking.hpp"
#include "layers/assignment.hpp"
#include "layers/facts.hpp"
#include "layers/project.hpp"
#include "layers/settings.hpp"
#include "layers/stacks.hpp"
#include "read/json.hpp"
#include "read/paths.hpp"
#include "value/format.hpp"

namespace lamina {
namespace {

std::shared_ptr<const FileSystem> files_of(const Inputs& inputs) {
  return inputs.file_system ? inputs.file_system : disk();
}

std::string real_folder(const FileSystem& files, const std::string& folder, std::string_view shown) {
  std::error_code error;
  std::string real = files.real_path(folder, error);
  if (error) fail(format("cannot open the folder {}: {}", shown, error.message()));
  return real;
}

std::string directory_of(const Inputs& inputs) {
  return inputs.directory.empty() ? working_directory() : inputs.directory;
}

std::optional<std::string> project_file_in(const FileSystem& files, const std::string& folder) {
  for (const std::string_view name : {"lamina.yaml", "hiera.yaml"}) {
    if (std::string path = join_path(folder, name); files.kind(path) == FileKind::file) return path;
  }
  return std::nullopt;
}

bool picks_hosts(const Inputs& inputs) { return inputs.host || inputs.all || !inputs.where.empty(); }

bool has_hiera_options(const HieraOptions& options) {
  return options.environment || options.merge || !options.skipped_levels.empty();
}

DocumentPtr document_of(const std::string& name, const Tree& data) {
  const Source* source = data.root->origin.source;
  return std::make_shared<Document>(
      Document{source != nullptr ? source->shared_from_this() : make_source(name, ""), data.arena, data.root,
               data.root});
}

}  // namespace

std::string find_project_file(const Inputs& inputs) {
  const auto files = files_of(inputs);
  if (inputs.project) {
    const std::string path = join_path(directory_of(inputs), *inputs.project);
    const FileKind kind = files->kind(path);
    if (kind == FileKind::missing) fail(format("there is no project at {}", *inputs.project));
    if (kind == FileKind::file)
      return join_path(real_folder(*files, std::string(folder_of(path)), *inputs.project), base_name(path));
    if (auto file = project_file_in(*files, real_folder(*files, path, *inputs.project))) return *file;
    fail(format("the folder {} has neither lamina.yaml nor hiera.yaml", *inputs.project));
  }
  for (std::string folder = directory_of(inputs);; folder = std::string(folder_of(folder))) {
    if (const auto file = project_file_in(*files, folder))
      return join_path(real_folder(*files, folder, folder), base_name(*file));
    if (folder == "/" || folder.empty()) break;
  }
  fail("there is no lamina.yaml or hiera.yaml here or above", {},
       "name the files to read, or a project with --project");
}

Fleet::Fleet(const Inputs& inputs) : directory_(directory_of(inputs)) {
  if (inputs.files.empty() && inputs.module)
    fail("--module needs the file or folder that holds the module's defaults");
  inputs.files.empty() ? open_project(inputs) : open_files(inputs);
  if (!is_hiera_ && has_hiera_options(inputs.hiera))
    fail("--environment, --merge and --skip-level are for a hiera.yaml");
  read_facts(inputs);
}

void Fleet::open_files(const Inputs& inputs) {
  if (inputs.project || inputs.inventory || picks_hosts(inputs)) {
    fail("--project, --hosts, --host, --where and --all are for a project, but files were named", {},
         "give a stack of files its facts with --facts or --fact");
  }
  workspace_ = std::make_unique<Workspace>(files_of(inputs), directory_, std::vector<std::string>{});
  loader_ = std::make_unique<Loader>(*workspace_);
  Layering rules = layering(inputs, inputs.module ? Dialect::salt : Dialect::yaml, Lists::replace);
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
        const FileName file = named_by_user(input.name);
        document = loader_->require(is_defaults ? find_settings_file(*workspace_, file, {}) : file,
                                    {rules.dialect}, {});
      }
    } catch (const Failure& failure) {
      files.errors.insert(files.errors.end(), failure.diagnostics.begin(), failure.diagnostics.end());
    }
  }
  hierarchy_ = inputs.module ? stack_settings(*inputs.module, std::move(files), std::move(rules),
                                              workspace_->warnings())
                             : stack_files(std::move(files), std::move(rules));
}

void Fleet::open_project(const Inputs& inputs) {
  const auto files = files_of(inputs);
  const std::string path = find_project_file(inputs);
  const std::string folder(folder_of(path));
  std::vector<std::string> boundary{find_work_tree(*files, folder).value_or(folder)};
  for (const std::string& allowed : inputs.allowed)
    boundary.push_back(real_folder(*files, join_path(directory_, allowed), allowed));
  workspace_ = std::make_unique<Workspace>(files, folder, std::move(boundary));
  loader_ = std::make_unique<Loader>(*workspace_);
  const FileName& file = project_file_.emplace(workspace_->locate(base_name(path)));
  is_hiera_ = file.name.starts_with("hiera");
  std::optional<FileName> hosts;
  if (inputs.inventory) hosts = named_by_user(*inputs.inventory);

  if (is_hiera_) {
    if (!inputs.assignments.empty() || inputs.lists ||
        inputs.dialect.value_or(Dialect::puppet) != Dialect::puppet) {
      fail(
          "--set, --set-string, --lists and --dialect do not apply to a hiera.yaml, which follows Puppet's "
          "rules");
    }
    hierarchy_ = open_hiera(*loader_, file, inputs.hiera);
    if (const FileName usual = workspace_->locate("facts"); !hosts && workspace_->exists(usual))
      hosts = usual;
    return open_inventory(inputs, hosts, {});
  }
  project_document_ = loader_->require(file, {}, {});
  ProjectFile project = read_project_file(*project_document_->root);
  ignored_lint_rules_ = project.ignored_lint_rules;
  const bool names_hosts = !hosts && project.hosts != nullptr;
  if (names_hosts) hosts = workspace_->locate(expand_home(project.hosts->text()));
  hierarchy_ = open_layers(
      *loader_, project_document_, std::move(project.layers), {file.path, hosts ? hosts->path : ""},
      layering(inputs, project.dialect.value_or(Dialect::yaml), project.lists.value_or(Lists::replace)));
  open_inventory(inputs, hosts, names_hosts ? project.hosts->origin : Origin{});
}

void Fleet::open_inventory(const Inputs& inputs, const std::optional<FileName>& file,
                           const Origin& asked_at) {
  if (!picks_hosts(inputs) && !(inputs.all_by_default && file)) return;
  if (!file) {
    fail("the project has no inventory to pick hosts from", {},
         is_hiera_ ? "put each host's facts in facts/, or name them with --hosts"
                   : "name one with `hosts:` in the project file, or with --hosts");
  }
  inventory_ = Inventory(*loader_, *file, asked_at, hierarchy_->dialect(),
                         is_hiera_ ? Inventory::Flavour::puppet : Inventory::Flavour::lamina);
  picked_ = pick_hosts(inventory_, inputs, hierarchy_->dialect());
  by_host_ = !inputs.host;
}

Layering Fleet::layering(const Inputs& inputs, Dialect usual_dialect, Lists usual_lists) const {
  Layering layering{inputs.dialect.value_or(usual_dialect), inputs.lists.value_or(usual_lists)};
  for (const auto& [text, is_string] : inputs.assignments) {
    layering.assignments.push_back(
        load_assignment(*loader_, is_string ? "--set-string" : "--set", text, is_string, layering.dialect));
  }
  return layering;
}

void Fleet::read_facts(const Inputs& inputs) {
  for (const Input& input : inputs.fact_files) fact_files_.push_back(load_facts(input));
  for (const std::string& text : inputs.facts)
    fact_files_.push_back(load_assignment(*loader_, "--fact", text, false, hierarchy_->dialect()));
  for (const DocumentPtr& file : fact_files_) {
    const auto arena = std::make_shared<Arena>();
    arena->keep(file);
    const Node& root = fact_overrides_.size() < inputs.fact_files.size()
                           ? unwrap_facts(*file->root, is_hiera_)
                           : *file->root;
    fact_overrides_.push_back({as_facts(*arena, root), arena});
  }
}

DocumentPtr Fleet::load_facts(const Input& input) const {
  if (input.data.root != nullptr) return document_of(input.name, input.data);
  const FileName file = named_by_user(input.name);
  const auto source = workspace_->read(file, {});
  if (source == nullptr) workspace_->fail_missing(file, {});
  const Syntax syntax{hierarchy_->dialect(), is_hiera_};
  if (!holds_json_facts(*source)) return loader_->load(source, syntax);
  const auto arena = std::make_shared<Arena>();
  arena->keep(source);
  return document_of(file.name, {parse_json(*arena, *source, syntax), arena});
}

FileName Fleet::named_by_user(const std::string& name) const {
  if (name == "-") return {"<stdin>", std::string(standard_input), true};
  const bool is_from_here = !is_project() || name.starts_with('/');
  FileName file = workspace_->locate(is_from_here ? name : join_path(directory_, name));
  if (!is_from_here && file.name.starts_with('/')) file.name = relative_path(file.name, workspace_->folder());
  file.named_by_user = true;
  return file;
}

void Fleet::also_pick(const Fleet& other) {
  if (!picked_) return;
  for (std::size_t index = 0; index < other.size(); ++index) {
    if (const auto found = inventory_.find(other.name(index))) picked_->push_back(*found);
  }
  std::sort(picked_->begin(), picked_->end());
  picked_->erase(std::unique(picked_->begin(), picked_->end()), picked_->end());
}

std::string Fleet::name(std::size_t index) const { return picked_ ? inventory_.name((*picked_)[index]) : ""; }

Host Fleet::host(std::size_t index) const {
  Host host{name(index)};
  if (picked_) {
    if (!is_plain_file_name(host.name)) {
      fail(format("the host's name `{}` is not one plain file name", host.name), {},
           "a name holds no `/`, and is not empty, `.` or `..`");
    }
    host.facts = inventory_.facts((*picked_)[index]);
    if (fact_overrides_.empty()) return host;
  }
  const auto arena = std::make_shared<Arena>();
  arena->keep(host.facts.arena);
  const Node* facts = picked_ ? host.facts.root : make_mapping(*arena, {});
  for (const Tree& overrides : fact_overrides_) {
    arena->keep(overrides.arena);
    facts = override_facts(*arena, *facts, *overrides.root);
  }
  host.facts = {picked_ && !is_hiera_ ? with_id(*arena, *facts, host.name) : facts, arena};
  return host;
}

std::vector<FileName> Fleet::own_files(std::size_t index) const {
  std::vector<FileName> files;
  const auto add = [&](const std::vector<DocumentPtr>& documents) {
    for (const Document* document : with_includes(documents)) {
      if (!document->source->path.empty()) files.push_back({document->source->name, document->source->path});
    }
  };
  if (project_document_ != nullptr) {
    add({project_document_});
  } else if (project_file_) {
    files.push_back(*project_file_);
  }
  if (picked_) {
    for (FileName& file : inventory_.files((*picked_)[index])) files.push_back(std::move(file));
  }
  add(fact_files_);
  return files;
}

}  // namespace lamina
