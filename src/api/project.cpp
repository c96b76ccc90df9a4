#include "lamina/project.hpp"

#include "api/access.hpp"
#include "api/call.hpp"
#include "read/paths.hpp"

namespace lamina {

/// What a project's calls share.
struct Project::Setup {
  Call call;

  [[nodiscard]] Call on(const std::optional<std::string>& host) const {
    Call picking = call;
    picking.inputs.host = host;
    return picking;
  }

  [[nodiscard]] Call on(const Where& where) const {
    Call picking = call;
    picking.inputs.where = where;
    return picking;
  }
};

Project::Project(const std::string& path, const ProjectOptions& options) {
  Call call = to_call(options.common);
  call.schedule.jobs = options.jobs;
  call.inputs.project = path;
  call.inputs.inventory = options.hosts;
  call.inputs.allowed = options.allow;
  if (options.environment) call.inputs.options.push_back({"environment", *options.environment});
  for (const std::string& level : options.skip_levels) call.inputs.options.push_back({"skip_levels", level});
  call.inputs.directory = throwing_errors(working_directory);  // so that a later change of it is harmless
  setup_ = std::make_shared<const Setup>(Setup{std::move(call)});
}

std::vector<std::string> Project::hosts(const Where& where) const {
  return setup_->on(where).hosts().value_or(std::vector<std::string>{});
}

Value Project::render(const std::optional<std::string>& host) const { return setup_->on(host).render(); }

Value Project::render_all(const Where& where) const {
  Call call = setup_->on(where);
  call.inputs.all = where.empty();
  return call.render();
}

Value Project::explain(const std::string& key, const std::optional<std::string>& host) const {
  return setup_->on(host).explain(key);
}

Value Project::query(const std::string& key, const Where& where) const {
  return setup_->on(where).query(key);
}

Value Project::diff(const std::optional<std::string>& old_side, const std::optional<std::string>& new_side,
                    const Where& where) const {
  return setup_->on(where).diff(old_side, new_side);
}

Value Project::lint(const std::vector<std::string>& ignored_rules, const Where& where) const {
  return setup_->on(where).lint(ignored_rules);
}

}  // namespace lamina
