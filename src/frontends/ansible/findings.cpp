#include "frontends/ansible/findings.hpp"

#include <algorithm>

#include "frontends/ansible/text.hpp"
#include "read/paths.hpp"
#include "read/scalar/numeral.hpp"
#include "value/format.hpp"
#include "value/suggest.hpp"

namespace lamina::ansible {
namespace {

constexpr std::size_t most_suggestions = 200;

class IgnoredSearch {
 public:
  IgnoredSearch(const Layout& layout, const OtherUses& uses)
      : layout_(layout), workspace_(layout.files.workspace()), uses_(uses) {}

  /// `owners` are all the groups or all the hosts, in byte order.
  void search(const VarsFolder& vars, std::span<const std::string_view> owners, std::string_view noun) {
    for (const FolderEntry& entry : vars.entries()) {
      const std::string& name = entry.name;
      if (is_no_data(name)) continue;
      const FileName file = workspace_.locate_in(vars.folder(), name);
      const auto is_known = [&](std::string_view owner) {
        return std::binary_search(owners.begin(), owners.end(), owner);
      };
      const std::string_view owner = is_known(name) ? std::string_view(name) : vars.owner_of(name);
      const std::string_view stem = std::string_view(name).substr(0, name.size() - extension_of(name).size());
      if (is_known(owner)) {
        search_owner(vars, owner, noun == "group");
      } else if (is_known(stem) && entry.kind != FileKind::folder && looks_like_data(extension_of(name))) {
        add(ignored_file, file,
            format("Ansible reads no `{}` file here; write it as YAML, and name it {}.yml",
                   extension_of(name), stem));
      } else if (!layout_.lacks_hosts &&
                 std::ranges::none_of(owners, [&](auto one) { return is_within(one, name); })) {
        const std::string hint = findings.size() < most_suggestions ? suggestion(owner, owners) : "";
        add("unused-file", file,
            format(
                "the inventory has no {} `{}`, so Ansible never reads this; correct its name, or delete it{}",
                noun, owner, hint.empty() ? "" : format(" ({})", hint)));
      }
    }
  }

  std::vector<Diagnostic> findings;

 private:
  static bool looks_like_data(std::string_view extension) {
    constexpr auto extensions = std::to_array<std::string_view>({".yml", ".yaml", ".json", ".ini", ".toml"});
    return std::ranges::any_of(extensions, [&](auto one) { return equals_in_any_case(extension, one); });
  }

  /// Hosts are often numbered, and a neighbour of one that has gone is no misspelling of it.
  static std::string suggestion(std::string_view name, std::span<const std::string_view> owners) {
    const auto without_digits = [](std::string_view text) {
      std::string rest(text);
      std::erase_if(rest, [](char c) { return c >= '0' && c <= '9'; });
      return rest;
    };
    for (const std::string_view owner : owners) {
      if (owner.substr(0, owner.find('.')) == name) return format("did you mean `{}`?", owner);
      if (without_digits(owner) == without_digits(name)) return {};
    }
    return did_you_mean(name, owners);
  }

  void search_owner(const VarsFolder& vars, std::string_view owner, bool is_group) {
    std::vector<VarsFolder::Passed> passed;
    try {
      for (const FileName& file : vars.files_for(owner, &passed)) {
        if (is_group) search_priority(file, owner);
      }
    } catch (const Failure&) {  // NOLINT(bugprone-empty-catch): its hosts fail, and say why
    }
    for (const auto& [file, instead] : passed) {
      add(ignored_file, file,
          instead.empty()
              ? "Ansible reads no folder with a dot in its name here; rename it, or delete it"
              : format(
                    "Ansible reads only {}, which lies beside it; move these variables there, or delete them",
                    instead));
    }
  }

  void search_priority(const FileName& file, std::string_view group) {
    const DocumentPtr document = layout_.files.load(file);
    const Node* priority = document->root->find(priority_variable);
    if (priority == nullptr) return;
    findings.push_back(make_finding(
        ignored_priority, priority->origin,
        format("`{}` orders groups only if the inventory itself sets it; move it to the `vars` of {} there",
               priority_variable, group)));
  }

  void add(std::string_view rule, const FileName& file, std::string message) {
    if (!uses_.may_use(file.path) && !uses_.is_link_target(file.path))
      findings.push_back(make_finding(rule, place_in(file.name, 1, 1), std::move(message)));
  }

  const Layout& layout_;
  const Workspace& workspace_;
  const OtherUses& uses_;
};

}  // namespace

std::vector<Diagnostic> find_ignored(const Layout& layout, const OtherUses& uses) {
  std::vector<std::string_view> groups;
  std::vector<std::string_view> hosts;
  for (const Group& group : layout.groups.groups()) groups.emplace_back(group.name);
  for (const Member& host : layout.groups.hosts()) hosts.emplace_back(host.name);
  std::sort(groups.begin(), groups.end());
  IgnoredSearch search(layout, uses);
  for (const Base& base : layout.bases) {
    search.search(base.group_vars, groups, "group");
    search.search(base.host_vars, hosts, "host");
  }
  return std::move(search.findings);
}

}  // namespace lamina::ansible
