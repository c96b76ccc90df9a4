#include "edit/factor/factor.hpp"

#include <algorithm>
#include <set>

#include "edit/factor/flat_hosts.hpp"
#include "edit/factor/levels.hpp"
#include "edit/factor/patch.hpp"
#include "fleet/fleet.hpp"
#include "fleet/map_hosts.hpp"
#include "fleet/path_map.hpp"
#include "fleet/private_files.hpp"
#include "model/facts.hpp"
#include "model/inventory.hpp"
#include "read/overlay.hpp"
#include "read/scalar.hpp"
#include "report/diff/result_comparer.hpp"
#include "value/build.hpp"
#include "value/detach.hpp"
#include "value/format.hpp"
#include "write/writer.hpp"

namespace lamina {
namespace factoring {
namespace {

std::size_t count_lines(std::string_view text) {
  return count_bytes(text, '\n') + (text.empty() || text.ends_with('\n') ? 0 : 1);
}

const Workspace& mapped(Workspace& workspace, const Inputs& inputs) {
  map_given_paths(workspace, inputs);
  return workspace;
}

class Factoring {
 public:
  Factoring(const Inputs& inputs, const std::vector<std::string>& files, const std::string& folder,
            const Schedule& schedule)
      : inputs_(inputs),
        folder_(folder),
        schedule_(schedule),
        dialect_(inputs.dialect.value_or(Dialect::yaml)),
        workspace_(files_of(inputs), directory_of(inputs), {}),
        loader_(mapped(workspace_, inputs)),
        flat_(loader_, inputs, files) {}

  Factored run() {
    std::vector<Level> candidates = read_facts();
    Sharing sharing(catalogue_, read_rows());
    const Plan plan = plan_layers(sharing, std::move(candidates), flat_.names());
    write_shared_layers(plan);
    write_inventory(plan);
    write_project_file(plan);
    write_own_files();
    refuse_to_overwrite();
    prove();
    for (const auto& [file, text] : result_.files) result_.lines += count_lines(text);
    result_.flat_files = flat_.names().size();
    for (std::size_t host = 0; host < flat_.names().size(); ++host)
      result_.flat_lines += count_lines(flat_.source(host).text);
    return std::move(result_);
  }

 private:
  template <typename Result>
  void for_each_host(const std::function<Result(std::size_t)>& work,
                     const std::function<void(Result&)>& take) {
    const FailureLog failures = map_hosts<Result>(flat_.names().size(), schedule_, work, take);
    std::vector<Diagnostic> errors;
    for (const FailureLog::Group& group : failures.groups()) errors.push_back(group.diagnostic);
    if (!errors.empty()) throw Failure(std::move(errors));
  }

  std::vector<Level> read_facts() {
    if (!inputs_.inventory) return {};
    const FileName file = named_by_user(workspace_, directory_of(inputs_), *inputs_.inventory);
    inventory_.emplace(loader_, file, Origin{}, FactsFormat{{dialect_}, unwrap_grains});
    FactLevels levels;
    for (std::uint32_t host = 0; host < flat_.names().size(); ++host) levels.add(host, *facts_of(host).root);
    return levels.usable(flat_.names().size());
  }

  [[nodiscard]] Tree facts_of(std::size_t host) const {
    const std::string& name = flat_.names()[host];
    const std::optional<std::size_t> index = inventory_.value().find(name);
    if (!index) {
      fail(format("the inventory has no host `{}`, for {}", name, flat_.source(host).name), {},
           "a host is named by its file, less the extension");
    }
    return inventory_.value().host(*index).facts;
  }

  std::vector<Row> read_rows() {
    using Read = std::pair<Tree, std::vector<Leaf>>;
    std::vector<Row> rows;
    for_each_host<Read>(
        [&](std::size_t host) {
          const Tree tree = flat_.configuration(host);
          return Read(tree, leaves_of(*tree.root));
        },
        [&](const Read& read) { rows.push_back(catalogue_.add(read.second, flat_.names()[rows.size()])); });
    catalogue_.apply_formats(rows);
    return rows;
  }

  [[nodiscard]] std::string text_of(const SharedLayer& layer) const {
    Arena arena;
    std::map<PathId, const Node*> values;
    for (const auto& [path, setting] : layer.settings) {
      const Node& value = *catalogue_.node(setting.value);
      const Node* patch = setting.appends ? appending(arena, value)
                                          : patch_between(arena, catalogue_.node(setting.below), value);
      if (patch != nullptr) values[path] = patch;
    }
    return values.empty() ? "" : to_text(*catalogue_.nest(arena, values), {.dialect = dialect_});
  }

  void write_shared_layers(const Plan& plan) {
    result_.files["common.yaml"] = text_of(plan.common);
    for (const Level& level : plan.levels) {
      for (std::size_t at = 0; at < level.groups.size(); ++at) {
        if (level.layers[at].settings.empty()) continue;
        result_.files[format("{}/{}.yaml", to_string(level.fact), level.groups[at].name)] =
            text_of(level.layers[at]);
      }
    }
  }

  /// Each host has a line, with the facts that choose its layers.
  void write_inventory(const Plan& plan) {
    Arena arena;
    std::vector<const Node*> facts(flat_.names().size(), make_mapping(arena, {}));
    const auto give = [&](std::size_t host, const KeyPath& name, const Node* value) {
      facts[host] = override_facts(arena, *facts[host], *nest_under(arena, name, value, {}));
    };
    for (const Level& level : plan.levels) {
      std::vector<std::vector<const Node*>> groups(facts.size());
      for (std::size_t at = 0; plan.has_found_groups && at < level.groups.size(); ++at) {
        if (level.layers[at].settings.empty()) continue;
        for (const std::uint32_t host : level.groups[at].hosts)
          groups[host].push_back(make_string(arena, level.groups[at].name));
      }
      for (std::size_t host = 0; host < facts.size(); ++host) {
        const Node* value = make_list(arena, groups[host]);
        if (!plan.has_found_groups) {
          const Tree all = facts_of(host);
          DetachedCopies copies;
          if (const Node* own = find_path(*all.root, level.fact)) value = detach(arena, *own, copies);
        }
        give(host, level.fact, value);
      }
    }
    std::string& text = result_.files["hosts.yaml"];
    for (std::size_t host = 0; host < facts.size(); ++host)
      text += format("{}: {}\n", to_flow(*make_string(arena, flat_.names()[host]), dialect_),
                     to_flow(*facts[host], dialect_));
  }

  void write_project_file(const Plan& plan) {
    result_.layers = {"common.yaml"};
    for (const Level& level : plan.levels)
      result_.layers.push_back(format("{0}/${{fact:{0}}}.yaml", to_string(level.fact)));
    result_.layers.emplace_back("hosts/${fact:id}.yaml");
    std::string& text = result_.files["lamina.yaml"] = "hosts: hosts.yaml\n";
    if (inputs_.dialect) text += format("dialect: {}\nlists: replace\n", to_string(dialect_));
    text += "layers:\n";
    for (const std::string& layer : result_.layers) text += format("  - {}\n", layer);
  }

  [[nodiscard]] std::string path_of(const std::string& file) const {
    return fold_path(join_path(join_path(directory_of(inputs_), folder_), file));
  }

  /// The project so far, among what its folder holds already.
  [[nodiscard]] Fleet open_project() const {
    FileTexts texts;
    for (const auto& [file, text] : result_.files) texts[path_of(file)] = text;
    return Fleet(
        {.project = path_of("lamina.yaml"), .all = true, .file_system = overlay(files_of(inputs_), texts)});
  }

  void write_own_files() {
    refuse_to_overwrite();
    const Fleet shared = open_project();
    std::size_t done = 0;
    for_each_host<std::string>(
        [&](std::size_t host) {
          const Tree wanted = flat_.configuration(host);
          const Tree below = shared.model().render(shared.host(host));
          Arena arena;
          const Node* layer = layer_between(arena, *below.root, *wanted.root);
          return layer != nullptr ? to_text(*layer, {.dialect = dialect_}) : "";
        },
        [&](std::string& text) {
          const std::string& name = flat_.names()[done++];
          if (!text.empty()) result_.files[format("hosts/{}.yaml", name)] = std::move(text);
        });
  }

  void refuse_to_overwrite() const {
    for (const auto& [file, text] : result_.files) {
      if (!workspace_.exists({file, path_of(file)})) continue;
      fail(format("{} exists already, and nothing was written", fold_path(join_path(folder_, file))), {},
           "give --out a new folder");
    }
  }

  void prove() {
    const Fleet project = open_project();
    for_each_host<std::size_t>(
        [&](std::size_t host) {
          const Tree rendered = project.model().render(project.host(host));
          const Tree wanted = flat_.configuration(host);
          const std::set<std::string> keys = differing_keys(rendered.root, wanted.root);
          if (keys.empty()) return host;
          fail(format("layers cannot give `{}` as {} has it, and nothing was written", *keys.begin(),
                      flat_.source(host).name),
               {},
               workspace_.has_folder({folder_, path_of(".")})
                   ? format("see that {} holds no other layers, or leave this file out", folder_)
                   : "leave this file out");
        },
        [](std::size_t /*host*/) {});
  }

  const Inputs& inputs_;
  const std::string& folder_;
  const Schedule& schedule_;
  Dialect dialect_;
  Workspace workspace_;
  Loader loader_;
  FlatHosts flat_;
  std::optional<Inventory> inventory_;
  Catalogue catalogue_;
  Factored result_;
};

}  // namespace
}  // namespace factoring

Factored plan_project(const Inputs& inputs, const std::vector<std::string>& flat_files,
                      const std::string& folder, const Schedule& schedule) {
  return factoring::Factoring(inputs, flat_files, folder, schedule).run();
}

void write_project(const Inputs& inputs, const Factored& project, const std::string& folder) {
  PrivateFiles files(fold_path(join_path(directory_of(inputs), folder)), folder, {});
  std::vector<PrivateFiles::Ticket> tickets;
  tickets.reserve(project.files.size());
  for (const auto& [name, text] : project.files) tickets.push_back(files.stage(name, text));
  files.sync();
  auto ticket = tickets.begin();
  for (const auto& [name, text] : project.files) files.move(*ticket++, name);
}

}  // namespace lamina
