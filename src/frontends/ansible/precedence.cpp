#include "frontends/ansible/precedence.hpp"

#include <algorithm>

#include "model/joined_layers.hpp"
#include "read/python.hpp"
#include "value/format.hpp"

namespace lamina::ansible {
namespace {

class Precedence {
 public:
  Precedence(const Layout& layout, const Member& host, bool needs_plain_values, Chooser& chooser)
      : layout_(layout),
        host_(host),
        needs_plain_values_(needs_plain_values),
        chooser_(chooser),
        memberships_(layout.groups.with_ancestors(host.groups)) {}

  void choose() {
    const std::span<const Membership> all = std::span(memberships_).first(1);
    const std::span<const Membership> others = std::span(memberships_).subspan(1);
    const std::vector<Tier>& tiers = layout_.settings.precedence;
    for (auto tier = tiers.begin(); tier != tiers.end(); ++tier) {
      const auto comes_later = [&](Tier other) {
        return std::find(tier + 1, tiers.end(), other) != tiers.end();
      };
      switch (*tier) {
        case Tier::all_inline:
          add_inline(all);
          break;
        case Tier::groups_inline:
          add_inline(others);
          break;
        case Tier::all_inventory:
          add_groups(inventory_bases(comes_later(Tier::all_playbook)), all);
          break;
        case Tier::all_playbook:
          add_groups(layout_.playbook_bases, all);
          break;
        case Tier::groups_inventory:
          add_groups(inventory_bases(comes_later(Tier::groups_playbook)), others);
          break;
        case Tier::groups_playbook:
          add_groups(layout_.playbook_bases, others);
          break;
      }
    }
    together([&] { add_inline(host_.variables, {}); });
    add_host(inventory_bases(true));
    add_host(layout_.playbook_bases);
  }

 private:
  using Bases = std::vector<const Base*>;

  /// Ansible reads a folder twice if it is the playbooks' too, but only the later time counts.
  [[nodiscard]] Bases inventory_bases(bool playbooks_follow) const {
    Bases bases = layout_.inventory_bases;
    if (playbooks_follow && !bases.empty()) std::erase(bases, layout_.playbook_bases.front());
    return bases;
  }

  void add_inline(std::span<const Membership> memberships) {
    together([&] {
      for (const Membership& membership : memberships) {
        const std::vector<Inline>& variables = layout_.groups.groups()[membership.group].variables;
        if (!variables.empty()) together([&] { add_inline(variables, reason(membership)); });
      }
    });
  }

  void add_inline(const std::vector<Inline>& all, const std::string& reason) {
    for (const auto& [variables, index] : all) {
      const DocumentPtr& file = layout_.groups.files()[index];
      const std::vector<DocumentPtr>& read = chooser_.selection.files;
      if (std::find(read.begin(), read.end(), file) == read.end()) chooser_.note_read(file);
      chooser_.add({.operand = {variables, chooser_.rules},
                    .file = file,
                    .reason = reason,
                    .arena = layout_.groups.arena()});
    }
  }

  void add_groups(const Bases& bases, std::span<const Membership> memberships) {
    for_each_together(bases, [&](const Base& base) {
      for (const Membership& membership : memberships) {
        const std::vector<FileName>& files = base.files_by_group[membership.group];
        if (!files.empty()) add_files(files, Arena::Use::shared, reason(membership));
      }
    });
  }

  void add_host(const Bases& bases) {
    if (host_.name.empty()) return;
    for_each_together(bases, [&](const Base& base) {
      chooser_.attempt([&] { add_files(base.host_vars.files_for(host_.name), Arena::Use::once, {}); });
    });
  }

  void add_files(const std::vector<FileName>& files, Arena::Use use, const std::string& reason) {
    has_named_vault_ = false;
    for (const FileName& file : files) chooser_.attempt([&] { add_file(file, use, reason); });
  }

  void add_file(const FileName& name, Arena::Use use, const std::string& reason) {
    const DocumentPtr file = layout_.omissions.has(name.name) ? nullptr : layout_.files.load(name, use);
    if (file != nullptr && !is_vault(*file->source))
      return is_truthy(file->root) ? chooser_.add_file(file, reason) : chooser_.note_read(file);

    // Reports take a file that is left out for one that cannot be read, since it may override all the same.
    const bool is_left_out = file == nullptr || layout_.omissions.vaults;
    if (needs_plain_values_ && !is_left_out && !std::exchange(has_named_vault_, true)) {
      fail(format("{} is encrypted, and may set any variable", name.name), {},
           "give `--vault-password-file FILE`, or go on without encrypted files with `--skip-vaults`");
    }
    if (needs_plain_values_) return;
    Selection& selection = chooser_.selection;
    selection.unreadable.push_back(
        {file != nullptr ? file->source : bytes_of(name), selection.layers.size(), reason});
  }

  /// Of a file that is left out, so that a diff sees it change. Empty if it may not even be read.
  [[nodiscard]] std::shared_ptr<const Source> bytes_of(const FileName& file) const {
    std::shared_ptr<const Source> source;
    try {
      source = layout_.files.workspace().read(file, {});
    } catch (const Failure&) {  // NOLINT(bugprone-empty-catch): that may be why it is left out
    }
    return source != nullptr ? source : make_source(file.name, "", file.path);
  }

  /// "web1 is in eu, a child of prod".
  [[nodiscard]] std::string reason(const Membership& membership) const {
    if (!chooser_.explains) return {};
    if (membership.group == Groups::all) return "every host is in all";
    const std::vector<Group>& groups = layout_.groups.groups();
    std::string way;
    const Membership* step = &membership;
    while (step->child) {
      way.insert(0, ", a child of " + groups[step->group].name);
      step = &*std::find_if(memberships_.begin(), memberships_.end(),
                            [&](auto& one) { return one.group == step->child; });
    }
    const std::int64_t priority = groups[membership.group].priority;
    return format("{} is in {}{}{}", host_.name, groups[step->group].name, way,
                  priority != 1 ? format(", whose priority is {}", priority) : "");
  }

  template <typename Add>
  void for_each_together(const Bases& bases, const Add& add) {
    together([&] {
      for (const Base* base : bases) together([&] { add(*base); });
    });
  }

  /// Ansible merges the layers that `add` gives with each other, and only then with those below.
  template <typename Add>
  void together(const Add& add) {
    Selection& selection = chooser_.selection;
    const std::size_t start = selection.layers.size();
    add();
    const std::span<const Layer> added = std::span(selection.layers).subspan(start);
    if (chooser_.rules != Rules::merging || start == 0 || !is_cut(added)) return;
    selection.layers[start] = join_layers(*selection.arena, added);
    selection.layers.resize(start + 1);
    for (Selection::Unreadable& vault : selection.unreadable)
      vault.layers_below = std::min(vault.layers_below, start + 1);
  }

  const Layout& layout_;
  const Member& host_;
  bool needs_plain_values_;
  Chooser& chooser_;
  std::vector<Membership> memberships_;
  bool has_named_vault_ = false;  ///< of this group or host: one error is enough for a folder of them
};

}  // namespace

void choose_layers(const Layout& layout, const Member& host, bool needs_plain_values, Chooser& chooser) {
  chooser.selection.arena->keep(layout.groups.arena());
  Precedence(layout, host, needs_plain_values, chooser).choose();
}

}  // namespace lamina::ansible
