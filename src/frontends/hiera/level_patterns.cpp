#include "frontends/hiera/level_patterns.hpp"

#include "frontends/hiera/glob.hpp"
#include "frontends/hiera/syntax.hpp"
#include "read/paths.hpp"

namespace lamina::hiera {
namespace {

/// lamina's own globs have no `**/`, so it is spelled out to this depth.
constexpr int spelled_depths = 6;

/// With `*` for each variable but `environment`.
std::string with_wildcards(std::string_view text, std::string_view environment, bool is_glob) {
  std::string pattern;
  while (!text.empty()) {
    const auto [literal, name] = take_piece(text);
    pattern += is_glob ? std::string(literal) : escape_glob(literal);
    if (name) pattern += name == "environment" || name == "::environment" ? escape_glob(environment) : "*";
  }
  return pattern;
}

void add_patterns(const Environment& environment, const Level& level, std::vector<std::string>& patterns) {
  const Environment::Folder datadir = environment.folder(level.datadir);
  if (!datadir.allowed) return;
  const std::string folder = with_wildcards(relative_path(datadir.path, environment.workspace().folder()),
                                            environment.name(), false);
  const bool is_glob = level.form == Level::Form::globs;
  for (const Node* written : level.templates) {
    const std::string name = with_wildcards(written->text(), environment.name(), is_glob);
    for (const std::string& choice : is_glob ? expand_braces(name, written->origin) : std::vector{name}) {
      std::string pattern = fold_path(join_path(folder, choice));
      const std::size_t deep = is_glob ? pattern.find("**/") : std::string::npos;
      if (deep != std::string::npos) pattern.erase(deep, 3);
      patterns.push_back(pattern);
      for (int depth = 0; deep != std::string::npos && depth < spelled_depths; ++depth)
        patterns.push_back(pattern.insert(deep, "*/"));
    }
  }
}

}  // namespace

std::vector<std::string> level_patterns(const Environment& environment) {
  std::vector<std::string> patterns;
  const auto add = [&](const Config& config) {
    for (const Level& level : config.hierarchy) add_patterns(environment, level, patterns);
    for (const Level& level : config.default_hierarchy) add_patterns(environment, level, patterns);
  };
  add(environment.config());
  for (const auto& [name, module] : environment.modules()) add(module.config);
  return patterns;
}

}  // namespace lamina::hiera
