#include "lamina/load.hpp"

#include "api/access.hpp"
#include "api/call.hpp"

namespace lamina {

Value load(const std::vector<std::string>& files, const Options& options) {
  if (files.empty())
    throw to_error({Diagnostic{.title = "no file to load", .hint = "for a project, use Project"}});
  Call call = to_call(options);
  for (const std::string& file : files) call.request.inputs.files.push_back(to_file_input(file));
  return call.data().value();
}

Value load_settings(const std::string& module, const std::string& defaults,
                    const std::vector<std::string>& pillars, const Options& options) {
  Call call = to_call(options);
  call.request.inputs.module = module;
  call.request.inputs.files.push_back(to_file_input(defaults));
  for (const std::string& pillar : pillars) call.request.inputs.files.push_back(to_file_input(pillar));
  return call.data().value();
}

}  // namespace lamina
