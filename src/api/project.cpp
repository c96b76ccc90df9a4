#include "lamina/project.hpp"

#include "api/access.hpp"
#include "api/call.hpp"
#include "read/paths.hpp"

namespace lamina {
namespace {

NamedOptions picking(const std::optional<std::string>& host) {
  return host ? NamedOptions{{"host", *host}} : NamedOptions{};
}

NamedOptions picking(const Project::Where& where, NamedOptions options = {}) {
  for (const std::string& condition : where) options.emplace_back("where", condition);
  return options;
}

NamedOptions picking_all(const Project::Where& where) {
  return where.empty() ? NamedOptions{{"all", ""}} : picking(where);
}

std::vector<std::string> texts_of(const std::optional<Value>& list) {
  std::vector<std::string> texts;
  if (!list) return texts;
  for (const Value& item : list->items()) texts.emplace_back(item.text());
  return texts;
}

}  // namespace

/// What a project's calls share.
struct Project::Setup {
  Call shared;
  NamedOptions options;

  [[nodiscard]] Call call(std::string_view command, const std::vector<std::string>& operands,
                          NamedOptions more) const {
    Call result = shared;
    more.insert(more.begin(), options.begin(), options.end());
    result.set_command(command, operands, more);
    return result;
  }

  [[nodiscard]] Value ask(std::string_view command, const std::vector<std::string>& operands,
                          NamedOptions more) const {
    return call(command, operands, std::move(more)).data().value();
  }
};

Project::Project(const std::string& path, const ProjectOptions& options) {
  Setup setup{to_call(options.common), options.named};
  setup.shared.request.schedule.jobs = options.jobs;
  Inputs& inputs = setup.shared.request.inputs;
  if (options.files.empty()) inputs.project = path;
  for (const std::string& file : options.files) inputs.files.push_back(to_file_input(file));
  inputs.front_end = options.as;
  inputs.inventory = options.hosts;
  inputs.allowed = options.allow;
  inputs.directory = throwing_errors(working_directory);  // so that a later change of it is harmless
  if (options.environment) setup.options.emplace_back("environment", *options.environment);
  for (const std::string& level : options.skip_levels) setup.options.emplace_back("skip_levels", level);
  setup_ = std::make_shared<const Setup>(std::move(setup));
}

std::vector<std::string> Project::hosts(const Where& where, const std::vector<std::string>& loading) const {
  NamedOptions options;
  for (const std::string& file : loading) options.emplace_back("loading", file);
  return texts_of(setup_->call("hosts", {}, picking(where, options)).data());
}

Value Project::render(const std::optional<std::string>& host) const {
  return setup_->ask("render", {}, picking(host));
}

Value Project::render_all(const Where& where) const { return setup_->ask("render", {}, picking_all(where)); }

Value Project::write(const std::string& folder, const Where& where, const NamedOptions& options) const {
  NamedOptions all = picking_all(where);
  all.emplace_back("out", folder);
  all.insert(all.end(), options.begin(), options.end());
  return setup_->ask("render", {}, all);
}

Value Project::get(const std::string& key, const std::optional<std::string>& host) const {
  return setup_->ask("get", {key}, picking(host));
}

Value Project::explain(const std::string& key, const std::optional<std::string>& host) const {
  return setup_->ask("explain", {key}, picking(host));
}

std::vector<std::string> Project::deps(const std::optional<std::string>& host) const {
  return texts_of(setup_->ask("deps", {}, picking(host)));
}

Value Project::query(const std::string& key, const Where& where) const {
  return setup_->ask("query", {key}, picking(where));
}

Value Project::compare(const std::string& left_host, const std::string& right_host) const {
  return setup_->ask("compare", {left_host, right_host}, {});
}

Value Project::diff(const std::optional<std::string>& old_side, const std::optional<std::string>& new_side,
                    const Where& where) const {
  std::vector<std::string> sides{old_side.value_or("HEAD")};
  if (new_side) sides.push_back(*new_side);
  return setup_->ask("diff", sides, picking(where));
}

Value Project::check(const std::optional<std::string>& schema, const Where& where) const {
  return setup_->ask("check", {},
                     picking(where, schema ? NamedOptions{{"schema", *schema}} : NamedOptions{}));
}

Value Project::schema(const Where& where) const { return setup_->ask("schema", {}, picking(where)); }

Value Project::lint(const std::vector<std::string>& ignored_rules, const Where& where) const {
  NamedOptions options;
  for (const std::string& rule : ignored_rules) options.emplace_back("ignore", rule);
  return setup_->ask("lint", {}, picking(where, options));
}

Value Project::fix(const Where& where, const NamedOptions& options) const {
  NamedOptions all = picking(where, options);
  all.emplace_back("fix", "");
  return setup_->ask("lint", {}, all);
}

Value factor(const std::vector<std::string>& files, const std::string& folder, const NamedOptions& options) {
  NamedOptions all = options;
  all.emplace_back("out", folder);
  Call call = to_call({});
  call.set_command("factor", files, all);
  return call.data().value();
}

Printed Project::run(const std::string& command, const std::vector<std::string>& operands,
                     const NamedOptions& options) const {
  return setup_->call(command, operands, options).printed();
}

}  // namespace lamina
