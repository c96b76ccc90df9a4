#include "frontends/borgmatic/installed_schema.hpp"

#include "frontends/borgmatic/upgrade.hpp"
#include "os/program.hpp"
#include "read/paths.hpp"
#include "value/build.hpp"
#include "value/format.hpp"

namespace lamina::borgmatic {
namespace {

/// From the folder above `bin`, in a virtual environment and in each distribution's layout.
constexpr std::string_view schema_glob = "lib*/python3*/*-packages/borgmatic/config/schema.yaml";
constexpr std::string_view schema_hint = "name borgmatic's config/schema.yaml with `--schema FILE`";

DocumentPtr load_installed() {
  const std::optional<std::string> program = os::find_program("borgmatic");
  if (!program) fail("borgmatic is not on PATH, so its schema cannot be found", {}, std::string(schema_hint));
  // From the disk, whichever revision is read.
  const Workspace workspace(disk(), "/", {});
  std::error_code error;
  const std::string real = disk()->real_path(*program, error);
  const std::vector<FileName> files =
      workspace.glob(join_path(escape_glob(folder_of(folder_of(real))), schema_glob), {});
  if (files.empty()) fail(format("there is no schema beside {}", *program), {}, std::string(schema_hint));
  DocumentPtr schema = Loader(workspace).require(files.back(), {.dialect = Dialect::borgmatic}, {});
  if (find_path(*schema->root, parse_key_path("properties.commands")) == nullptr)
    fail(format("{} is older than borgmatic 2.0, so its schema does not fit these jobs", *program));
  return schema;
}

/// borgmatic checks each repository's options as if they were the job's, and adds InfluxDB's `format`
/// afterwards.
const Node* fitted(Arena& arena, const Node& schema) {
  Fold fold(arena, &schema);
  const auto set = [&](std::string_view path, const Node* value) {
    fold.add({nest_under(arena, parse_key_path(path), value, schema.origin), Rules::merging});
  };
  const Node* const anything = make_scalar(arena, Kind::boolean, "true", schema.origin);
  const Node& options = *schema.find("properties");
  if (options.find("influxdb_databases") != nullptr)
    set("properties.influxdb_databases.items.properties.format", anything);
  // Where it is still a boolean, the word that a job's `true` becomes would be refused.
  if (find_path(options, parse_key_path("statistics.enum")) == nullptr)
    set("properties.statistics", anything);

  const Node* own = find_path(options, parse_key_path("repositories.items.properties"));
  const Node* is_open = find_path(options, parse_key_path("repositories.items.additionalProperties"));
  if (own == nullptr || is_open == nullptr || is_open->text() != "true") return fold.result();
  Draft shared(arena, options);
  for (const std::string_view option : upgraded_options()) shared.set(make_key(arena, option), anything);
  for (const auto& [option, its_schema] : own->entries()) shared.set(option, its_schema);
  set("properties.repositories.items.properties", shared.seal());
  set("properties.repositories.items.additionalProperties",
      make_scalar(arena, Kind::boolean, "false", schema.origin));
  return fold.result();
}

}  // namespace

DocumentPtr find_installed_schema(Warnings& warnings) {
  try {
    const DocumentPtr schema = load_installed();
    const auto arena = std::make_shared<Arena>();
    arena->keep(schema);
    return document_of(schema->source->name, {fitted(*arena, *schema->root), arena});
  } catch (const Failure& failure) {
    warnings.add(failure.diagnostics.front());
    return nullptr;
  }
}

}  // namespace lamina::borgmatic
