#include "fleet/path_map.hpp"

#include "model/options.hpp"
#include "model/shapes.hpp"
#include "value/format.hpp"

namespace lamina {
namespace {

/// Else all that is looked for there would be missing, which some programs pass over.
void map_to_existing(Workspace& workspace, const std::string& path, const FileName& target, const Origin& at,
                     bool must_exist) {
  if (must_exist && workspace.files().kind(target.path) == FileKind::missing)
    fail(format("{} is mapped to {}, which does not exist", path, target.name), {at});
  workspace.map(path, target);
}

}  // namespace

MappedPath parse_mapped_path(const std::string& text) {
  const std::size_t equals = text.find('=');
  const std::string path = expand_home(text.substr(0, equals));
  if (equals == std::string::npos || equals + 1 == text.size() || !path.starts_with('/')) {
    fail(format("`--map` takes an absolute path and where it is found, not `{}`", text), {},
         "write `--map /etc/borgmatic=DIR`");
  }
  return {path, expand_home(text.substr(equals + 1))};
}

void map_given_paths(Workspace& workspace, const Inputs& inputs) {
  for (const std::string& text : inputs.mapped) {
    const auto [path, target] = parse_mapped_path(text);
    map_to_existing(workspace, path, named_in_project(workspace, inputs, target), {},
                    inputs.side != Inputs::Side::old_of_diff);
  }
}

void map_written_paths(Workspace& workspace, const Inputs& inputs, const Node& project_file) {
  const Node* paths = given(project_file, "map");
  if (paths == nullptr) return;
  expect_shape(paths->is_mapping(), *paths, "`map`", "a mapping such as `{/etc/borgmatic: .}`");
  for (const auto& [key, target] : paths->entries()) {
    const std::string path = expand_home(key->text());
    if (!path.starts_with('/')) fail("a key of `map` must be an absolute path", {key->origin});
    expect_shape(target->is_scalar() && !target->is_null() && target->size > 0, *target, "a value of `map`",
                 "the name of a folder");
    map_to_existing(workspace, path, workspace.locate_unmapped(expand_home(target->text())), target->origin,
                    inputs.side != Inputs::Side::old_of_diff);
  }
}

}  // namespace lamina
