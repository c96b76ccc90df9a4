#include "fleet/fleet.hpp"

#include <algorithm>

#include "fleet/picking.hpp"
#include "fleet/project_search.hpp"
#include "model/assignment.hpp"
#include "model/facts.hpp"
#include "model/rule_layers.hpp"
#include "model/settings.hpp"
#include "frontends/native/stacks.hpp"
#include "read/json.hpp"
#include "read/paths.hpp"
#include "value/format.hpp"

namespace lamina {
namespace {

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

Fleet::Fleet(const Inputs& inputs) : directory_(directory_of(inputs)) {
  if (inputs.files.empty() && inputs.module)
    fail("--module needs the file or folder that holds the module's defaults");
  inputs.files.empty() ? open_project(inputs) : open_files(inputs);
  if (!is_hiera_ && has_hiera_options(inputs.hiera))
    fail("--environment, --merge and --skip-level are for a hiera.yaml");
  read_facts(inputs);
}

void Fleet::open_files(const Inputs& inputs) {
  if (inputs.project || inputs.inventory || inputs.picks_hosts()) {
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
  model_ = inputs.module ? stack_settings(*inputs.module, std::move(files), std::move(rules),
                                              workspace_->warnings())
                             : stack_files(std::move(files), std::move(rules));
}

void Fleet::open_project(const Inputs& inputs) {
  const std::string path = find_project_file(inputs);
  const std::string folder(folder_of(path));
  workspace_ = std::make_unique<Workspace>(files_of(inputs), folder, find_boundary(inputs, folder),
                                           inputs.is_secret_file);
  loader_ = std::make_unique<Loader>(*workspace_);
  const FileName& file = project_file_.emplace(workspace_->locate(base_name(path)));
  is_hiera_ = is_hiera_file(*loader_, file);
  std::optional<FileName> hosts;
  if (inputs.inventory) hosts = named_by_user(*inputs.inventory);
  is_hiera_ ? open_hiera_project(inputs, file, hosts) : open_lamina_project(inputs, file, hosts);
}

void Fleet::open_hiera_project(const Inputs& inputs, const FileName& file,
                               const std::optional<FileName>& hosts) {
  if (!inputs.assignments.empty() || inputs.lists ||
      inputs.dialect.value_or(Dialect::puppet) != Dialect::puppet)
    fail(
        "--set, --set-string, --lists and --dialect do not apply to a hiera.yaml, which follows Puppet's "
        "rules");
  model_ = open_hiera(*loader_, file, inputs.hiera);
  own_inventory_ = workspace_->locate("facts");
  open_inventory(inputs, hosts || !workspace_->exists(*own_inventory_) ? hosts : own_inventory_, {});
}

void Fleet::open_lamina_project(const Inputs& inputs, const FileName& file,
                                const std::optional<FileName>& hosts) {
  project_document_ = loader_->require(file, {}, {});
  ProjectFile project = read_project_file(*project_document_->root);
  ignored_lint_rules_ = project.ignored_lint_rules;
  if (project.hosts != nullptr) own_inventory_ = workspace_->locate(expand_home(project.hosts->text()));
  std::vector<std::string> own_paths{file.path};
  for (const std::optional<FileName>& inventory : {hosts, own_inventory_}) {
    if (inventory) own_paths.push_back(inventory->path);
  }
  model_ = open_layers(
      *loader_, project_document_, std::move(project.layers), std::move(own_paths),
      layering(inputs, project.dialect.value_or(Dialect::yaml), project.lists.value_or(Lists::replace)));
  if (hosts || project.hosts == nullptr) return open_inventory(inputs, hosts, {});
  open_inventory(inputs, own_inventory_, project.hosts->origin);
}

void Fleet::open_inventory(const Inputs& inputs, const std::optional<FileName>& file,
                           const Origin& asked_at) {
  if (!inputs.picks_hosts() && !(inputs.all_by_default && file)) return;
  if (!file) {
    fail("the project has no inventory to pick hosts from", {},
         is_hiera_ ? "put each host's facts in facts/, or name them with --hosts"
                   : "name one with `hosts:` in the project file, or with --hosts");
  }
  inventory_ = Inventory(*loader_, *file, asked_at, model_->dialect(),
                         is_hiera_ ? Inventory::Flavour::puppet : Inventory::Flavour::lamina);
  picked_ = pick_hosts(inventory_, inputs, model_->dialect());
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
    fact_files_.push_back(load_assignment(*loader_, "--fact", text, false, model_->dialect()));
  for (const DocumentPtr& file : fact_files_) {
    const auto arena = std::make_shared<Arena>();
    arena->keep(file);
    const Node& root = fact_overrides_.size() < inputs.fact_files.size()
                           ? unwrap_facts(*file->root, is_hiera_)
                           : *file->root;
    fact_overrides_.push_back({as_facts(*arena, root, file), arena});
  }
}

DocumentPtr Fleet::load_facts(const Input& input) const {
  if (input.data.root != nullptr) return document_of(input.name, input.data);
  const FileName file = named_by_user(input.name);
  const auto source = workspace_->read(file, {});
  if (source == nullptr) workspace_->fail_missing(file, {});
  const Syntax syntax{model_->dialect(), is_hiera_};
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
  const auto note_file = [&](const DocumentPtr& file) {
    if (file != nullptr && !file->includes.empty()) host.including_files.push_back(file);
  };
  std::for_each(fact_files_.begin(), fact_files_.end(), note_file);
  if (picked_) {
    if (!is_plain_file_name(host.name)) {
      fail(format("the host's name `{}` is not one plain file name", host.name), {},
           "a name holds no `/`, and is not empty, `.` or `..`");
    }
    DocumentPtr file;
    host.facts = inventory_.facts((*picked_)[index], file);
    note_file(file);
    host.inventory = inventory_.yaml_root();
    if (fact_overrides_.empty()) return host;
    host.merged_facts.push_back(host.facts.root);
  }
  const auto arena = std::make_shared<Arena>();
  arena->keep(host.facts.arena);
  const Node* facts = picked_ ? host.facts.root : make_mapping(*arena, {});
  for (const Tree& overrides : fact_overrides_) {
    arena->keep(overrides.arena);
    host.merged_facts.push_back(overrides.root);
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

bool can_open(const Inputs& inputs) {
  try {
    static_cast<void>(Fleet(inputs));
    return true;
  } catch (const Failure&) {
    return false;
  }
}

}  // namespace lamina
