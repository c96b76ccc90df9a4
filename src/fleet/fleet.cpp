#include "fleet/fleet.hpp"

#include <algorithm>

#include "fleet/accepted.hpp"
#include "fleet/open_levels.hpp"
#include "fleet/path_map.hpp"
#include "fleet/picking.hpp"
#include "fleet/project_search.hpp"
#include "fleet/schemas.hpp"
#include "model/assignment.hpp"
#include "model/facts.hpp"
#include "model/inventory.hpp"
#include "model/shapes.hpp"
#include "read/git/checkout.hpp"
#include "read/paths.hpp"
#include "value/format.hpp"

namespace lamina {
namespace {

Loader::Options loader_options(const Inputs& inputs) {
  return {.decrypts = inputs.needs_plain_values, .guards_layers = inputs.side != Inputs::Side::old_of_diff};
}

std::shared_ptr<const FileSystem> files_around(const Inputs& inputs, const std::string& folder) {
  return inputs.shows_all_tracked ? files_of(inputs) : with_left_out(files_of(inputs), folder);
}

/// Then the facts that were given are one host's, and all that it has.
bool describes_one_host(const Inputs& inputs, const std::vector<LevelPath>& levels) {
  const auto gives_name = [&](const LevelPath::Part& part) {
    const std::string start = to_string(part.fact) + '=';
    return (part.holds == LevelPath::Holds::name || part.holds == LevelPath::Holds::short_name) &&
           std::ranges::any_of(inputs.facts,
                               [&](const std::string& fact) { return fact.starts_with(start); });
  };
  return !inputs.fact_files.empty() || std::ranges::any_of(levels, [&](const LevelPath& level) {
    return std::ranges::any_of(level.parts, gives_name);
  });
}

}  // namespace

Fleet::Fleet(const Inputs& inputs) : directory_(directory_of(inputs)), is_project_(inputs.files.empty()) {
  if (is_project_ && inputs.module)
    fail("--module needs the file or folder that holds the module's defaults");
  front_end_ = inputs.front_end ? &find_front_end(inputs, *inputs.front_end) : front_ends_of(inputs).front();
  is_project_ ? find_project_files(inputs) : find_files(inputs);
  check_accepted(*front_end_, inputs);
  if (const Node* setting = project_setting("secrets")) secret_patterns_ = read_secret_patterns(*setting);

  const Node* const project = project_document_ != nullptr ? project_document_->root : nullptr;
  const OptionValues options(front_end_->options, inputs, project, *workspace_);
  Opening opening{*loader_, inputs, options, marker_, project_document_};
  std::optional<NamedFile> inventory;
  if (project != nullptr) {
    opening.own_paths.push_back(project_document_->source->path);
    if (const Node* name = given_text(*project, "hosts")) {
      inventory = {workspace_->locate(expand_home(name->text())), name->origin};
      opening.own_paths.push_back(own_inventory_.emplace(inventory->file).path);
    }
  }
  if (inputs.inventory) {
    inventory = {opening.named_by_user(*inputs.inventory)};
    opening.own_paths.push_back(inventory->file.path);
  }
  SchemaRules schema_rules(opening);
  for (const SchemaRule& rule : schema_rules.all) {
    if (rule.file) opening.own_paths.push_back(rule.file->path);
  }
  model_ = front_end_->open(opening);
  needs_valid_hosts_ =
      !schema_rules.all.empty() && (inputs.needs_valid_hosts || inputs.side == Inputs::Side::new_of_diff);
  schemas_ = std::make_shared<const Schemas>(std::move(schema_rules), *loader_, *model_);
  if (needs_valid_hosts_) schemas_->compile_common();
  facts_format_ = model_->facts_format();
  open_inventory(opening, std::move(inventory));
  read_facts(inputs);
  if (lacks_facts()) tell_what_is_unknown();
}

void Fleet::find_files(const Inputs& inputs) {
  if (inputs.project || (!inputs.front_end && (inputs.inventory || inputs.picks_hosts()))) {
    fail("--project, --hosts, --host, --where and --all are for a project, but files were named", {},
         "give a stack of files its facts with --facts or --fact");
  }
  workspace_ =
      std::make_unique<Workspace>(files_around(inputs, directory_), directory_, std::vector<std::string>{});
  map_given_paths(*workspace_, inputs);
  loader_ = std::make_unique<Loader>(*workspace_, loader_options(inputs));
}

void Fleet::find_project_files(const Inputs& inputs) {
  const auto [folder, name] = find_project(inputs);
  workspace_ = std::make_unique<Workspace>(files_around(inputs, folder), folder,
                                           find_boundary(inputs, folder), inputs.is_secret_file);
  map_given_paths(*workspace_, inputs);
  loader_ = std::make_unique<Loader>(*workspace_, loader_options(inputs));
  if (name.empty()) return;

  const FileName file = workspace_->locate(name);
  if ((front_end_ = claiming_front_end(inputs, *loader_, file)) != nullptr) {
    marker_ = file;
  } else {
    project_document_ = loader_->require(file, {}, {});
    front_end_ = &declared_front_end(inputs, *project_document_->root);
    check_project_keys(*front_end_, *project_document_->root);
    map_written_paths(*workspace_, inputs, *project_document_->root);
    for (const std::string_view marker : front_end_->markers) {
      if (!marker_ && workspace_->exists(workspace_->locate(marker))) marker_ = workspace_->locate(marker);
    }
  }
  if (inputs.front_end && *inputs.front_end != front_end_->name)
    fail(format("{} is a project for {}, not for {}", file.name, front_end_->name, *inputs.front_end));
}

const Node* Fleet::project_setting(std::string_view key) const {
  return project_document_ != nullptr ? given(*project_document_->root, key) : nullptr;
}

void Fleet::open_inventory(const Opening& opening, std::optional<NamedFile> file) {
  const Inputs& inputs = opening.inputs;
  const std::string_view usual_folder = facts_format_.usual_folder;
  if (!own_inventory_ && !usual_folder.empty()) {
    own_inventory_ = workspace_->locate(usual_folder);
    if (!file && workspace_->exists(*own_inventory_)) file = {*own_inventory_};
  }
  const ProjectModel::Picks usual = model_->usual_picks();
  if (!inputs.picks_hosts() && !inputs.all_by_default && usual == ProjectModel::Picks::none) return;

  std::shared_ptr<const HostSource> hosts =
      file ? std::make_unique<Inventory>(*loader_, file->file, file->asked_at, facts_format_)
           : model_->own_hosts();
  if (hosts == nullptr && inputs.infers_hosts) infer_hosts(opening);
  if (inferred_ != nullptr) {
    const bool has_any = inputs.host ? inferred_->find(*inputs.host).has_value() : inferred_->size() > 0;
    if (has_any || (inputs.may_pick_none && inputs.picks_hosts())) hosts = inferred_;
  }
  const bool asks_if_listed = inputs.host && inputs.may_pick_none && inputs.side == Inputs::Side::only;
  if (hosts == nullptr && (!inputs.picks_hosts() || asks_if_listed)) return;
  if (hosts == nullptr) {
    std::string hint = usual_folder.empty()
                           ? "name one with `hosts:` in the project file, or with --hosts"
                           : format("put each host's facts in {}/, or name them with --hosts", usual_folder);
    if (inputs.host && inferred_ != nullptr && inferred_->size() > 0) {
      hint += "; `lamina hosts` lists those that have a file of their own";
    } else if (inputs.host && facts_format_.sets_id) {
      hint += format("; or give `--fact id={}` in place of --host", *inputs.host);
    }
    fail("the project has no inventory to pick hosts from", {}, hint);
  }
  inventory_ = std::move(hosts);
  pick(inputs);
}

void Fleet::pick(const Inputs& inputs) {
  picked_ = pick_hosts(*inventory_, inputs, model_->dialect());
  by_host_ = inputs.picks_hosts() ? !inputs.host : model_->usual_picks() != ProjectModel::Picks::the_only_one;
}

void Fleet::infer_hosts(const Opening& opening) {
  std::optional<std::vector<LevelPath>> levels = model_->levels();
  if (!levels || describes_one_host(opening.inputs, *levels)) return;
  std::vector<std::string> own_paths = opening.own_paths;
  if (marker_) own_paths.push_back(marker_->path);
  inferred_ = std::make_shared<InferredHosts>(*workspace_, *std::move(levels), own_paths);
}

void Fleet::also_infer(const Fleet& other, const Inputs& inputs) {
  if (!lacks_facts() || !other.lacks_facts() || other.inferred_->size() == 0) return;
  inferred_->add(*other.inferred_);
  inventory_ = inferred_;
  pick(inputs);
}

void Fleet::tell_what_is_unknown() {
  std::vector<Diagnostic> notices = OpenLevels(*this).notices();
  is_incomplete_ = !notices.empty();
  const std::string_view folder = facts_format_.usual_folder;
  if (inferred_->size() > 0 || !notices.empty()) {
    notices.push_back({.title = inferred_->size() > 0
                                    ? "hosts are inferred from file names, and unknown facts stay as written"
                                    : "facts are not known, and stay as written",
                       .hint = folder.empty() ? "`hosts:` or --hosts names an inventory"
                                              : format("save facts in {}/, or give some with --fact", folder),
                       .severity = Severity::notice});
  }
  for (Diagnostic& notice : notices) workspace_->warnings().add(std::move(notice));
}

void Fleet::read_facts(const Inputs& inputs) {
  for (const Input& input : inputs.fact_files) fact_files_.push_back(load_facts(input));
  for (const std::string& text : inputs.facts)
    fact_files_.push_back(load_assignment(
        *loader_, "--fact", text, false,
        {.dialect = model_->dialect(), .assumes_dialect = facts_format_.syntax.assumes_dialect}));
  for (const DocumentPtr& file : fact_files_) {
    const auto arena = std::make_shared<Arena>();
    arena->keep(file);
    const Node& root = fact_overrides_.size() < inputs.fact_files.size()
                           ? facts_format_.facts_in(*file->root, file->source.get(), loader_->guards_layers())
                           : *file->root;
    fact_overrides_.push_back({as_facts(*arena, root, file), arena});
  }
}

DocumentPtr Fleet::load_facts(const Input& input) const {
  if (input.data.root != nullptr) return document_of(input.name, input.data);
  const FileName file = named_by_user(*workspace_, directory_, input.name);
  const auto source = workspace_->read(file, {});
  if (source == nullptr) workspace_->fail_missing(file, {});
  Syntax syntax = facts_format_.syntax;
  if (holds_json_facts(*source)) syntax.notation = Syntax::Notation::json;
  return loader_->load(source, syntax);
}

void Fleet::also_pick(const Fleet& other) {
  if (!picked_) return;
  for (std::size_t index = 0; index < other.size(); ++index) {
    if (const auto found = inventory_->find(other.name(index))) picked_->push_back(*found);
  }
  std::sort(picked_->begin(), picked_->end());
  picked_->erase(std::unique(picked_->begin(), picked_->end()), picked_->end());
}

std::string Fleet::name(std::size_t index) const {
  return picked_ ? inventory_->name((*picked_)[index]) : "";
}

Host Fleet::host(std::size_t index) const {
  if (picked_ && !facts_format_.names_are_paths && !is_plain_file_name(name(index))) {
    fail(format("the host's name `{}` is not one plain file name", name(index)), {},
         "a name holds no `/`, and is not empty, `.` or `..`");
  }
  return picked_ ? with_given_facts(inventory_->host((*picked_)[index])) : nameless_host();
}

std::vector<Host> Fleet::sample_hosts() const {
  std::vector<Host> hosts = inferred_ != nullptr ? inferred_->siblings() : std::vector<Host>{};
  const HostNames names(model_->sample_names());
  for (std::size_t index = 0; index < names.size(); ++index) hosts.push_back(names.host(index));
  for (Host& host : hosts) host = with_given_facts(std::move(host));
  return hosts;
}

Host Fleet::with_given_facts(Host host) const {
  const bool is_listed = host.facts.root != nullptr;
  if (!is_listed && !fact_files_.empty()) host.record = fact_files_.front()->root;
  for (const DocumentPtr& file : fact_files_) {
    if (!file->includes.empty()) host.including_files.push_back(file);
  }
  if (is_listed && fact_overrides_.empty()) return host;
  if (is_listed) host.merged_facts.push_back(host.facts.root);
  const auto arena = std::make_shared<Arena>();
  arena->keep(host.facts.arena);
  const Node* facts = is_listed ? host.facts.root : make_mapping(*arena, {});
  for (const Tree& overrides : fact_overrides_) {
    arena->keep(overrides.arena);
    host.merged_facts.push_back(overrides.root);
    facts = override_facts(*arena, *facts, *overrides.root);
  }
  host.facts = {is_listed && facts_format_.sets_id ? with_id(*arena, *facts, host.name) : facts, arena};
  return host;
}

void Fleet::try_to_render(const Host& host, const Selection& selection) const {
  if (needs_valid_hosts_ || !model_->is_sure_to_render(host, selection))
    static_cast<void>(validated(host, model_->render_selected(host, selection)));
}

Tree Fleet::validated(const Host& host, Tree tree) const {
  // What is not known may be just what the schema asks for.
  if (needs_valid_hosts_ && !is_incomplete_) schemas_->require_valid(host, tree);
  return tree;
}

std::vector<FileName> Fleet::own_files(std::size_t index) const {
  std::vector<FileName> files;
  const auto add = [&](const std::vector<DocumentPtr>& documents) {
    for (const Document* document : with_includes(documents)) {
      if (!document->source->path.empty()) files.push_back({document->source->name, document->source->path});
    }
  };
  if (project_document_ != nullptr) add({project_document_});
  if (marker_) files.push_back(*marker_);
  if (picked_) {
    for (FileName& file : inventory_->files((*picked_)[index])) files.push_back(std::move(file));
  }
  add(fact_files_);
  for (FileName& file : schemas_->files([&] { return host(index); })) files.push_back(std::move(file));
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
