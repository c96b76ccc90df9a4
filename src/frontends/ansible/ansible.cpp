#include "frontends/ansible/ansible.hpp"

#include <algorithm>
#include <array>
#include <mutex>

#include "frontends/ansible/findings.hpp"
#include "frontends/ansible/jinja.hpp"
#include "frontends/ansible/other_vars.hpp"
#include "frontends/ansible/precedence.hpp"
#include "read/paths.hpp"
#include "value/format.hpp"
#include "value/text.hpp"

namespace lamina::ansible {
namespace {

using Shape = FrontEndOption::Shape;

constexpr auto markers = std::to_array<std::string_view>({"ansible.cfg"});
constexpr auto signs = std::to_array<std::string_view>({"group_vars", "host_vars"});
constexpr auto options = std::to_array<FrontEndOption>({
    {"inventory", "-i,--inventory", "PATH", Shape::texts, "An inventory source, in place of ansible.cfg's"},
    {"playbook_dir", "--playbook-dir", "DIR", Shape::text,
     "The playbooks' folder, if it is not the project's"},
    {"skip", "--skip", "NAME", Shape::texts, "Go on without this script, plugin, source or file"},
    {"skip_vaults", "--skip-vaults", "", Shape::flag, "Go on without the files that are encrypted"},
    {"vault_password_file", "--vault-password-file", "FILE", Shape::text,
     "Let ansible-vault read them with this password", "", FrontEndOption::Scope::caller},
});

/// Ansible sets these itself, and `ansible-inventory` leaves them out even where a file sets them.
constexpr std::string_view internal_variables =
    "ansible_async_path ansible_collection_name ansible_config_file ansible_dependent_role_names "
    "ansible_diff_mode ansible_facts ansible_forks ansible_inventory_sources ansible_limit "
    "ansible_play_batch ansible_play_hosts ansible_play_hosts_all ansible_play_role_names "
    "ansible_playbook_python ansible_role_name ansible_role_names ansible_run_tags ansible_skip_tags "
    "ansible_verbosity ansible_version group_names groups hostvars inventory_dir inventory_file "
    "inventory_hostname inventory_hostname_short play_hosts playbook_dir role_name role_names role_path "
    "role_uuid";

/// Each host's facts are `id` and `groups`.
class Members final : public HostSource {
 public:
  explicit Members(const Groups& groups) : groups_(groups) {}

  [[nodiscard]] std::size_t size() const override { return groups_.hosts().size(); }
  [[nodiscard]] const std::string& name(std::size_t index) const override {
    return groups_.hosts()[index].name;
  }

  [[nodiscard]] Host host(std::size_t index) const override {
    const auto arena = std::make_shared<Arena>();
    std::vector<const Node*> names;
    for (const std::string& group : groups_.names_of_groups(groups_.hosts()[index]))
      names.push_back(make_string(*arena, group));
    const std::array facts{Entry{make_key(*arena, "id"), make_string(*arena, name(index))},
                           Entry{make_key(*arena, "groups"), make_list(*arena, names)}};
    return {name(index), {make_mapping(*arena, facts), arena}};
  }

  [[nodiscard]] std::vector<FileName> files(std::size_t /*index*/) const override {
    std::vector<FileName> files;
    for (const DocumentPtr& file : groups_.files()) {
      if (!file->source->path.empty()) files.push_back({file->source->name, file->source->path});
    }
    return files;
  }

  [[nodiscard]] std::string_view advice_on_others() const override {
    return "for a group, give `--where groups=NAME`";
  }

 private:
  const Groups& groups_;
};

class AnsibleProject final : public Layered {
 public:
  AnsibleProject(std::unique_ptr<const Layout> layout, bool needs_plain_values)
      : Layered({Dialect::ansible, layout->settings.merges_hashes ? Rules::merging : Rules::replacing}),
        layout_(std::move(layout)),
        needs_plain_values_(needs_plain_values) {}

  [[nodiscard]] std::unique_ptr<HostSource> own_hosts() const override {
    return std::make_unique<Members>(layout_->groups);
  }

  [[nodiscard]] std::vector<std::string> patterns() const override {
    std::vector<std::string> globs;
    for (const Base& base : layout_->bases) {
      for (const VarsFolder* vars : {&base.group_vars, &base.host_vars}) {
        for (const std::string_view files : {"*", "*/*"})
          globs.push_back(join_path(escape_glob(vars->folder().name), files));
      }
    }
    for (const auto& [file, asked_at] : layout_->sources) {
      if (layout_->files.workspace().has_folder(file))
        globs.push_back(join_path(escape_glob(file.name), "*"));
    }
    return globs;
  }

  /// Ansible passes over files with other endings, and a source in a folder is read for every host.
  [[nodiscard]] DocumentPtr read_unloaded(const FileName& file) const override {
    const bool is_of_vars = file.name.find("_vars/") != std::string::npos;
    const std::string_view extension = extension_of(file.name);
    const bool is_data =
        extension.empty() || std::ranges::count(layout_->settings.vars_extensions, extension) > 0;
    if (!is_of_vars || !is_data || is_no_data(base_name(file.name))) return nullptr;
    DocumentPtr document = layout_->files.without_password().load(file, Arena::Use::once);
    return is_vault(*document->source) ? nullptr : document;
  }

  /// A line of an inventory may also be what makes a host or a group, and hosts that are not known may need
  /// any line.
  [[nodiscard]] bool is_vendored(const std::string& path) const override {
    const std::vector<DocumentPtr>& sources = layout_->groups.files();
    return layout_->lacks_hosts || other_uses().may_use(path) || other_uses().is_contested(path) ||
           std::ranges::any_of(sources, [&](auto& file) { return file->source->path == path; });
  }

  [[nodiscard]] bool is_read_directly(const std::string& path) const override {
    return other_uses().may_name(path);
  }

  [[nodiscard]] std::vector<FileName> stray_files() const override { return layout_->stray_files(); }
  [[nodiscard]] std::vector<UnseenLayer> unseen_layers() const override { return find_other_vars(*layout_); }

  [[nodiscard]] std::vector<std::string> groups_of(const Host& host) const override {
    const Member* member = layout_->groups.find_host(host.name);
    return member != nullptr ? layout_->groups.names_of_groups(*member) : std::vector<std::string>{};
  }

  [[nodiscard]] bool may_have_unreadable() const override { return true; }
  [[nodiscard]] bool finds_unused_files() const override { return true; }
  [[nodiscard]] std::vector<Diagnostic> findings(const HostSource& /*hosts*/) const override {
    if (layout_->lacks_hosts) {
      layout_->files.workspace().warnings().add(
          {.title = "a source of hosts and groups is left out, so lint calls no line dead and no file unused",
           .severity = Severity::notice});
    }
    return find_ignored(*layout_, other_uses());
  }

  [[nodiscard]] std::vector<KeyPath> mentions(const Node& text) const override {
    return is_template(text) ? jinja_names(text.text()) : std::vector<KeyPath>{};
  }

  /// A secret's source is hidden on every host, so `hostvars` counts here. As a mention it would mislead.
  [[nodiscard]] std::optional<Reference> reads(const Node& placeholder) const override {
    if (!is_template(placeholder)) return std::nullopt;
    const std::vector<KeyPath> keys = jinja_names(placeholder.text(), true);
    if (keys.empty()) return std::nullopt;
    return Reference{keys.front()};
  }

  [[nodiscard]] bool is_template(const Node& text) const override {
    const auto holds = [&](std::string_view opener) {
      return text.text().find(opener) != std::string_view::npos;
    };
    return (text.tag().empty() || text.tag() == "!!str") && (holds("{{") || holds("{%"));
  }

 private:
  void choose(Chooser& chooser) const override {
    chooser.attempt([&] {
      const Member* host = layout_->groups.find_host(chooser.host.name);
      // Without a host there are still the layers that every host gets.
      if (chooser.host.name.empty() && chooser.explains)
        return choose_layers(*layout_, {.groups = {Groups::all}}, needs_plain_values_, chooser);
      if (chooser.host.name.empty())
        fail("no host is picked", {}, "give --host NAME, --where groups=GROUP or --all");
      if (host == nullptr) fail(format("Ansible's inventory has no host `{}`", chooser.host.name));
      choose_layers(*layout_, *host, needs_plain_values_, chooser);
    });
  }

  const Node* finish(Arena& arena, const Node& folded, const Host& /*host*/,
                     const Selection& /*selection*/) const override {
    static const std::vector<std::string_view> names = split(internal_variables, ' ');
    const Node* result = &folded;
    for (const std::string_view name : names) result = without_key(arena, *result, name);
    return result;
  }

  /// Made late, since it reads every playbook.
  const OtherUses& other_uses() const {
    const std::lock_guard lock(mutex_);
    return other_uses_ ? *other_uses_ : other_uses_.emplace(*layout_);
  }

  std::unique_ptr<const Layout> layout_;
  bool needs_plain_values_;
  mutable std::mutex mutex_;
  mutable std::optional<OtherUses> other_uses_;
};

std::unique_ptr<ProjectModel> open_ansible(const Opening& opening) {
  return std::make_unique<AnsibleProject>(std::make_unique<Layout>(opening),
                                          opening.inputs.needs_plain_values);
}

}  // namespace

constinit const FrontEnd front_end{.name = "ansible",
                                   .markers = markers,
                                   .signs = signs,
                                   .options = options,
                                   .lint_rules = lint_rules,
                                   .plain_files = markers,
                                   .open = open_ansible};

}  // namespace lamina::ansible
