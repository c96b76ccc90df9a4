#include "edit/factor/flat_hosts.hpp"

#include <algorithm>
#include <map>
#include <optional>

#include "model/options.hpp"
#include "value/build.hpp"
#include "value/format.hpp"
#include "write/writer.hpp"

namespace lamina::factoring {
namespace {

std::string_view stem_of(std::string_view path) {
  const std::string_view name = base_name(path);
  for (const std::string_view extension : {".yaml", ".yml", ".json", ".sls"}) {
    if (name.ends_with(extension)) return name.substr(0, name.size() - extension.size());
  }
  return name;
}

const Node& first_tagged(const Node& node) {
  for (std::size_t at = 0; node.is_collection() && at < node.size; ++at) {
    if (node.child(at)->has(holds_steering | holds_deferred)) return first_tagged(*node.child(at));
  }
  return node;
}

/// With JSON's numbers as a layer will spell them: to YAML 1.1, `1e5` is a string.
const Node* respelled(Arena& arena, const Node& node, Dialect dialect) {
  if (node.kind == Kind::real && node.style == Style::made) {
    Node* number = make_scalar(arena, Kind::real, to_flow(node, dialect), node.origin);
    number->flags = node.flags;
    return number;
  }
  std::optional<Draft> copy;
  for (std::size_t at = 0; node.is_collection() && at < node.size; ++at) {
    const Node* child = respelled(arena, *node.child(at), dialect);
    if (child == node.child(at)) continue;
    if (!copy) copy.emplace(arena, node);
    (node.is_list() ? copy->items()[at] : copy->entries()[at].value) = child;
  }
  return copy ? copy->seal() : &node;
}

}  // namespace

FlatHosts::FlatHosts(const Loader& loader, const Inputs& inputs, const std::vector<std::string>& files)
    : loader_(loader), syntax_{inputs.dialect.value_or(Dialect::yaml)} {
  const Workspace& workspace = loader.workspace();
  const bool have_one_name = files.size() > 1 && std::ranges::all_of(files, [&](const std::string& file) {
                               return base_name(file) == base_name(files.front());
                             });
  std::map<std::string, std::shared_ptr<const Source>> by_name;
  for (const std::string& written : files) {
    const FileName file = named_by_user(workspace, directory_of(inputs), written);
    if (workspace.has_folder(file)) {
      fail(format("`factor` takes a file for each host, but {} is a folder", file.name), {},
           format("name the files in it, as in `{}`", join_path(file.name, "*.yaml")));
    }
    const std::string name(have_one_name ? base_name(folder_of(file.path)) : stem_of(file.name));
    if (!is_plain_file_name(name)) fail(format("the name of {} gives no name for a host", file.name));
    std::shared_ptr<const Source> source = workspace.read(file, {});
    if (source == nullptr) workspace.fail_missing(file, {});
    if (const auto [first, is_new] = by_name.try_emplace(name, std::move(source)); !is_new) {
      fail(format("{} and {} are both for the host `{}`", first->second->name, file.name, name), {},
           "a host is named by its file, less the extension");
    }
  }
  if (by_name.size() < 2) fail("`factor` needs the files of at least two hosts");
  for (auto& [name, source] : by_name) {
    names_.push_back(name);
    sources_.push_back(std::move(source));
  }
}

Tree FlatHosts::configuration(std::size_t host) const {
  const DocumentPtr file = loader_.load(sources_[host], syntax_);
  const Node& root = *file->root;
  const auto arena = std::make_shared<Arena>();
  arena->keep(file);
  if (root.is_blank()) return {make_mapping(*arena, {}), arena};
  if (!root.is_mapping())
    fail(format("a host's file must hold a mapping, but this is {}", describe(root)), {root.origin});
  if (file->source->is_generated || file->source->is_secret)
    fail(format("{} is encrypted, and its values cannot be moved", file->source->name));
  if (root.has(holds_steering | holds_deferred)) {
    fail("a flat file holds plain values, but this has a tag for layers", {first_tagged(root).origin},
         "write it out first with `lamina render`");
  }
  return {respelled(*arena, root, syntax_.dialect), arena};
}

}  // namespace lamina::factoring
