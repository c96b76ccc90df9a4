#include "lamina/load.hpp"

#include <cstdio>

#include "api/access.hpp"
#include "api/options.hpp"

namespace lamina {

Call to_call(const Options& options) {
  Call call{.show_secrets = options.show_secrets, .on_warning = options.on_warning};
  if (!call.on_warning)
    call.on_warning = [](const Problem& warning) { (void)std::fputs((warning.text + '\n').c_str(), stderr); };
  call.inputs.dialect = options.dialect;
  call.inputs.lists = options.lists;
  call.inputs.facts = options.facts;
  for (const std::string& assignment : options.set) call.inputs.assignments.push_back({assignment});
  for (const std::string& file : options.fact_files) call.inputs.fact_files.push_back(to_file_input(file));
  return call;
}

Value load(const std::vector<std::string>& files, const Options& options) {
  if (files.empty())
    throw to_error_without_excerpts(
        Failure({Diagnostic{.title = "no file to load", .hint = "for a project, use Project"}}));
  Call call = to_call(options);
  for (const std::string& file : files) call.inputs.files.push_back(to_file_input(file));
  return call.render();
}

Value load_settings(const std::string& module, const std::string& defaults,
                    const std::vector<std::string>& pillars, const Options& options) {
  Call call = to_call(options);
  call.inputs.module = module;
  call.inputs.files.push_back(to_file_input(defaults));
  for (const std::string& pillar : pillars) call.inputs.files.push_back(to_file_input(pillar));
  return call.render();
}

}  // namespace lamina
