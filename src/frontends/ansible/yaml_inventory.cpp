#include "frontends/ansible/yaml_inventory.hpp"

#include "read/python.hpp"
#include "value/build.hpp"
#include "value/format.hpp"

namespace lamina::ansible {
namespace {

class YamlInventoryReader {
 public:
  YamlInventoryReader(Groups& groups, Warnings& warnings) : groups_(groups), warnings_(warnings) {}

  /// Nothing if Ansible would pass it over.
  std::optional<std::size_t> read_group(const Node& name, const Node& content) {
    if (!content.is_mapping() && !content.is_null()) {
      warn(name,
           format("Ansible passes over this group, since it is {} and not a mapping", describe(content)));
      return std::nullopt;
    }
    const std::size_t group = groups_.add_group(name_in(name, "a group"));
    if (content.is_null()) return group;
    for (const auto& [key, value] : content.entries()) {
      const std::string_view section = key->text();
      if (section != "vars" && section != "children" && section != "hosts") {
        if (!value->is_null())
          warn(*key, "Ansible passes over this key: a group has only `hosts`, `vars` and `children`");
      } else if (!value->is_null()) {
        read_section(group, section, as_mapping(section, *value));
      }
    }
    return group;
  }

 private:
  void read_section(std::size_t group, std::string_view section, const Node& content) {
    if (section == "vars") return groups_.add_variables(group, content);
    for (const auto& [name, value] : content.entries()) {
      if (section == "hosts") {
        read_hosts(group, *name, *value);
        continue;
      }
      std::optional<std::size_t> child = read_group(*name, *value);
      if (!child) child = groups_.find_group(name->text());
      if (!child)
        fail(format("a group must be a mapping or empty, but this is {}", describe(*value)), {name->origin});
      groups_.add_child(group, *child, name->origin);
    }
  }

  void read_hosts(std::size_t group, const Node& pattern, const Node& variables) {
    if (!variables.is_mapping() && is_truthy(&variables)) {
      fail(format("a host's variables must be a mapping, but this is {}", describe(variables)),
           {variables.origin}, "write each as `key: value`, on a line of its own below the host");
    }
    groups_.add_hosts(group, expand_host_pattern(name_in(pattern, "a host"), pattern.origin),
                      is_truthy(&variables) ? &variables : nullptr, pattern.origin);
  }

  /// A string stands for a mapping with that one key.
  const Node& as_mapping(std::string_view section, const Node& value) {
    if (value.is_mapping()) return value;
    if (value.kind != Kind::string) {
      fail(format("`{}` must be a mapping, but this is {}", section, describe(value)), {value.origin},
           value.is_list() ? "write `name:` for each, and not `- name`" : "");
    }
    Arena& arena = *groups_.arena();
    const Entry only{make_key(arena, value.text(), value.origin),
                     make_scalar(arena, Kind::null, "null", value.origin)};
    return *make_mapping(arena, {&only, 1}, value.origin);
  }

  static std::string_view name_in(const Node& key, std::string_view what) {
    if (key.kind != Kind::string)
      fail(format("the name of {} must be a string, but this is {}", what, describe(key)), {key.origin},
           "quote it");
    if (key.size == 0) fail(format("the name of {} cannot be empty", what), {key.origin});
    return key.text();
  }

  // The place is in the title, since an excerpt would make it more than one line.
  void warn(const Node& at, std::string_view text) {
    warnings_.add({format("{}: {}", to_string(at.origin), text)});
  }

  Groups& groups_;
  Warnings& warnings_;
};

}  // namespace

void read_yaml_inventory(const DocumentPtr& file, Groups& groups, Warnings& warnings) {
  groups.start_file(file);
  YamlInventoryReader reader(groups, warnings);
  for (const auto& [name, content] : file->root->entries()) reader.read_group(*name, *content);
}

}  // namespace lamina::ansible
