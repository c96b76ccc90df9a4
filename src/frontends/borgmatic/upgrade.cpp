#include "frontends/borgmatic/upgrade.hpp"

#include <algorithm>
#include <array>

#include "model/shapes.hpp"
#include "read/equality.hpp"
#include "read/glob.hpp"
#include "read/paths.hpp"
#include "read/python.hpp"
#include "read/scalar.hpp"
#include "value/format.hpp"
#include "value/text.hpp"

namespace lamina::borgmatic {
namespace {

using Pair = std::pair<std::string_view, std::string_view>;

constexpr auto sections =
    std::to_array<std::string_view>({"location", "storage", "retention", "consistency", "output", "hooks"});

/// An old option, and the item of `commands` that it becomes.
struct CommandHook {
  std::string_view option;
  std::string_view event;
  std::array<std::string_view, 4> when;
};

constexpr auto command_hooks = std::to_array<CommandHook>({
    {"before_actions", "repository"},
    {"after_actions", "repository"},
    {"before_backup", "action", {"create"}},
    {"after_backup", "action", {"create"}},
    {"before_prune", "action", {"prune"}},
    {"after_prune", "action", {"prune"}},
    {"before_compact", "action", {"compact"}},
    {"after_compact", "action", {"compact"}},
    {"before_check", "action", {"check"}},
    {"after_check", "action", {"check"}},
    {"before_extract", "action", {"extract"}},
    {"after_extract", "action", {"extract"}},
    {"on_error", "error", {"create", "prune", "compact", "check"}},
    {"before_everything", "everything", {"create"}},
    {"after_everything", "everything", {"create"}},
});

constexpr auto renamed_options = std::to_array<Pair>(
    {{"numeric_owner", "numeric_ids"}, {"bsd_flags", "flags"}, {"remote_rate_limit", "upload_rate_limit"}});
/// Each was a string, which is now at this key of a mapping.
constexpr auto monitoring_hooks = std::to_array<Pair>(
    {{"healthchecks", "ping_url"}, {"cronitor", "ping_url"}, {"pagerduty", "integration_key"}});
constexpr std::string_view local_scheme = "file://";
constexpr auto repository_schemes =
    std::to_array<std::string_view>({"ssh://", "sftp://", "rclone:", "s3:", "b2:"});

PathStep named(std::string_view key) { return {std::string(key)}; }
bool is_string(const Node* value) { return value != nullptr && value->kind == Kind::string; }

/// As Python's `value in (True, False)`, which 0 and 1 are too.
bool is_switch(const Node* value) {
  return value != nullptr && (value->kind == Kind::boolean ||
                              (value->is_number() && (to_double(*value) == 0 || to_double(*value) == 1)));
}

class Upgrading {
 public:
  Upgrading(Arena& arena, const Node& job, const std::string& directory)
      : arena_(arena), job_(arena, job), directory_(directory) {}

  Upgraded run() {
    require_agreement("prefix", "location", "consistency");
    require_agreement("umask", "storage", "hooks");
    for (const std::string_view section : sections) lift(section);
    for (const CommandHook& hook : command_hooks) add_command(hook);
    upgrade_forms();
    upgrade_statistics();
    upgrade_bootstrap();
    for (const auto& [old_name, name] : renamed_options) {
      if (const Node* value = take(old_name, std::not_fn(&Node::is_null)))
        put({named(old_name)}, name, value);
    }
    upgrade_repositories();
    require_checked_repositories();
    change_items("influxdb_databases", [&](const Node& database, std::size_t) {
      return with(database, "format", make_string(arena_, "directory", database.origin));
    });
    return {job_.seal(), std::move(moves_)};
  }

 private:
  [[nodiscard]] const Node* find(std::string_view option) const { return job_.node()->find(option); }
  void set(std::string_view option, const Node* value) {
    job_.set(make_key(arena_, option, value->origin), value);
  }

  /// Removes an option. Gives its value, if that counts.
  template <typename Counts>
  const Node* take(std::string_view option, const Counts& counts) {
    const Node* value = find(option);
    if (value == nullptr) return nullptr;
    job_.find(*make_key(arena_, option))->value = nullptr;
    if (counts(value)) return value;
    moves_.push_back({{named(option)}, {}, value});
    return nullptr;
  }

  void put(KeyPath from, std::string_view option, const Node* value) {
    moves_.push_back({std::move(from), {named(option)}, value, find(option)});
    set(option, value);
  }

  /// A copy of a mapping, with one key set. Anything else is left for the schema to refuse.
  const Node* with(const Node& mapping, std::string_view key, const Node* value) {
    if (!mapping.is_mapping()) return &mapping;
    Draft result(arena_, mapping);
    result.set(make_key(arena_, key, value->origin), value);
    return result.seal();
  }

  /// Puts the value at `path` one step further down, inside a new list or mapping.
  const Node* wrap(const KeyPath& path, const Node* value, const PathStep& step) {
    moves_.push_back({path, path, value});
    moves_.back().to.push_back(step);
    if (step.index) return make_list(arena_, {&value, 1}, value->origin);
    return nest_under(arena_, {&step, 1}, value, value->origin);
  }

  /// `change` may give null, to drop an item.
  template <typename Change>
  void change_items(std::string_view option, const Change& change) {
    const Node* list = find(option);
    if (list == nullptr || !list->is_list()) return;
    Draft result(arena_, *list);
    for (std::size_t index = 0; index < list->size; ++index)
      result.items()[index] = change(*list->child(index), index);
    set(option, result.seal());
  }

  void require_agreement(std::string_view option, std::string_view first, std::string_view second) const {
    const Node* one = find_path(*job_.node(), KeyPath{named(first), named(option)});
    const Node* other = find_path(*job_.node(), KeyPath{named(second), named(option)});
    if (!is_truthy(one) || !is_truthy(other) || value_key(*one) == value_key(*other)) return;
    fail(format("borgmatic has one `{}`, but `{}` and `{}` give it different values", option, first, second),
         {one->origin, other->origin}, "keep one of the two");
  }

  void lift(std::string_view name) {
    if (find(name) == nullptr || find(name)->is_null()) return;
    const Node* section = take(name, is_truthy);
    if (section == nullptr) return;
    expect_shape(section->is_mapping(), *section, format("the section `{}`", name), "a mapping");
    for (const auto& [key, value] : section->entries())
      put({named(name), named(key->text())}, key->text(), value);
    moves_.push_back({{named(name)}, {}, section});
  }

  void add_command(const CommandHook& hook) {
    const Node* run = take(hook.option, is_truthy);
    if (run == nullptr) return;
    const Origin& at = run->origin;
    Draft command(arena_, Kind::mapping, at);
    command.add(make_key(arena_, hook.option.starts_with("before") ? "before" : "after", at),
                make_string(arena_, hook.event, at));
    Draft when(arena_, Kind::list, at);
    for (const std::string_view action : hook.when) {
      if (!action.empty()) when.push_back(make_string(arena_, action, at));
    }
    if (when.node()->size > 0) command.add(make_key(arena_, "when", at), when.node());
    command.add(make_key(arena_, "run", at), run);

    const Node& others = find("commands") != nullptr ? *find("commands") : *make_list(arena_, {}, at);
    expect_shape(others.is_list(), others, "`commands`", "a list");
    moves_.push_back({{named(hook.option)}, {named("commands"), {.index = others.size}, named("run")}, run});
    Draft commands(arena_, others);
    commands.push_back(command.node());
    set("commands", commands.node());
  }

  void upgrade_forms() {
    const auto wrap_string = [&](std::string_view option, const PathStep& step) {
      if (is_string(find(option))) set(option, wrap({named(option)}, find(option), step));
    };
    wrap_string("exclude_if_present", {.index = 0});
    for (const auto& [option, key] : monitoring_hooks) wrap_string(option, named(key));
    const Node* checks = find("checks");
    if (checks == nullptr || !is_string(find_step(*checks, {.index = 0}))) return;
    change_items("checks", [&](const Node& check, std::size_t index) {
      return wrap({named("checks"), {.index = index}}, &check, named("name"));
    });
  }

  void upgrade_statistics() {
    const auto word = [&](const Node* is_on, std::string_view on) {
      return make_string(arena_, is_truthy(is_on) ? on : "none", is_on->origin);
    };
    if (is_switch(find("statistics"))) set("statistics", word(find("statistics"), "standard"));
    if (is_switch(find("quick_statistics")))
      put({named("quick_statistics")}, "statistics", word(take("quick_statistics", is_switch), "quick"));
  }

  void upgrade_bootstrap() {
    constexpr std::string_view option = "store_config_files";
    if (find("bootstrap") == nullptr)
      set("bootstrap", make_mapping(arena_, {}, {job_.node()->origin.source}));
    if (find(option) == nullptr || find(option)->is_null()) return;
    const Node& bootstrap = *find("bootstrap");
    expect_shape(bootstrap.is_mapping(), bootstrap, "`bootstrap`", "a mapping");
    const Node* value = take(option, std::not_fn(&Node::is_null));
    moves_.push_back({{named(option)}, {named("bootstrap"), named(option)}, value, bootstrap.find(option)});
    set("bootstrap", with(bootstrap, option, value));
  }

  void upgrade_repositories() {
    std::size_t kept = 0;
    change_items("repositories", [&](const Node& written, std::size_t index) -> const Node* {
      const KeyPath from{named("repositories"), {.index = index}};
      const Node& repository = is_string(&written) ? *wrap(from, &written, named("path")) : written;
      const Node* path = repository.find("path");
      if (repository.is_mapping() && (path == nullptr || path->is_null())) {
        moves_.push_back({from, {}, &written});
        return nullptr;
      }
      if (kept != index) moves_.push_back({from, {from.front(), {.index = kept}}, &written});
      ++kept;
      const std::string text = is_string(path) ? repository_path(path->text()) : "";
      if (text.empty() || text == path->text()) return &repository;
      Node* rewritten = make_string(arena_, text, path->origin);
      rewritten->flags |= path->flags & (secret | holds_marks);
      if (path->expression() != nullptr) rewritten->extra = path->extra;
      return with(repository, "path", rewritten);
    });
  }

  void require_checked_repositories() const {
    const Node* names = find("check_repositories");
    const Node* repositories = find("repositories");
    if (names == nullptr || !names->is_list() || repositories == nullptr || !repositories->is_list()) return;
    const auto place = [&](std::string_view path) {
      if (path.starts_with(local_scheme)) return repository_path(path);
      return path.find(':') == std::string_view::npos ? fold_path(join_path(directory_, path))
                                                      : std::string(path);
    };
    const auto fit = [](std::string_view one, std::string_view other) {
      return matches_text(one, other) || matches_text(other, one);
    };
    for (const Node* name : names->items()) {
      const auto is_named = [&](const Node* repository) {
        const Node* label = repository->find("label");
        const Node* path = repository->find("path");
        return (is_string(label) && fit(name->text(), label->text())) ||
               (is_string(path) && fit(place(name->text()), place(path->text())));
      };
      if (is_string(name) && std::ranges::none_of(repositories->items(), is_named))
        fail("`check_repositories` names a repository that the job lacks", {name->origin},
             "give its path or its label");
    }
  }

  [[nodiscard]] std::string repository_path(std::string_view path) const {
    if (path.starts_with(local_scheme))
      return fold_path(join_path(directory_, path.substr(local_scheme.size())));
    const auto starts = [&](std::string_view scheme) { return path.starts_with(scheme); };
    if (path.find(':') == std::string_view::npos || std::ranges::any_of(repository_schemes, starts))
      return std::string(path);
    return "ssh://" + replaced(replaced(replaced(path, ":~", "/~"), ":/", "/"), ":", "/./");
  }

  Arena& arena_;
  Draft job_;
  const std::string& directory_;
  std::vector<Move> moves_;
};

}  // namespace

Upgraded upgrade(Arena& arena, const Node& job, const std::string& directory) {
  return Upgrading(arena, job, directory).run();
}

std::vector<std::string_view> upgraded_options() {
  std::vector<std::string_view> options{"exclude_if_present", "checks", "statistics", "quick_statistics",
                                        "store_config_files"};
  options.insert(options.end(), sections.begin(), sections.end());
  for (const CommandHook& hook : command_hooks) options.push_back(hook.option);
  for (const auto& [old_name, name] : renamed_options) options.push_back(old_name);
  for (const auto& [option, key] : monitoring_hooks) options.push_back(option);
  return options;
}

}  // namespace lamina::borgmatic
