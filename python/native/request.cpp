#include "request.hpp"

#include "convert.hpp"
#include "file_server.hpp"
#include "read/scalar.hpp"
#include "value/format.hpp"

namespace lamina::python {
namespace {

std::optional<std::string> read_name(nb::handle name) {
  return name.is_none() ? std::nullopt : std::optional(path_from_python(name));
}

std::vector<std::string> read_names(nb::handle names) {
  std::vector<std::string> result;
  for (const nb::handle name : names) result.push_back(path_from_python(name));
  return result;
}

/// A path, or a `Data`.
Input read_input(nb::handle input) {
  if (!PyTuple_Check(input.ptr())) return to_file_input(path_from_python(input));
  const std::string name = path_from_python(input.attr("name"));
  return {name, from_python(input.attr("value"), name)};
}

std::vector<Input> read_inputs(nb::handle inputs) {
  std::vector<Input> result;
  for (const nb::handle input : inputs) result.push_back(read_input(input));
  return result;
}

std::optional<Dialect> read_dialect(const std::optional<std::string>& name) {
  if (!name) return std::nullopt;
  if (const std::optional<Dialect> dialect = parse_dialect(*name)) return dialect;
  fail(format("unknown dialect `{}`", *name), {}, "use yaml, borgmatic, salt or puppet");
}

std::optional<Lists> read_lists(const std::optional<std::string>& name) {
  if (!name) return std::nullopt;
  if (*name == "replace") return Lists::replace;
  if (*name == "append") return Lists::append;
  fail(format("unknown value of `lists`: `{}`", *name), {}, "use replace or append");
}

nb::object text_or_none(const std::string& text) { return text.empty() ? nb::none() : to_python(text); }

nb::object number_or_none(std::int64_t number) { return number == 0 ? nb::none() : nb::cast(number); }

}  // namespace

Call read_request(nb::handle request) {
  Call call;
  Inputs& inputs = call.request.inputs;
  inputs.files = read_inputs(request.attr("files"));
  inputs.module = read_name(request.attr("module"));
  if (const nb::object base = request.attr("module_base"); !base.is_none())
    inputs.module_base = read_input(base);
  inputs.dialect = read_dialect(read_name(request.attr("dialect")));
  inputs.lists = read_lists(read_name(request.attr("lists")));
  inputs.fact_files = read_inputs(request.attr("fact_files"));
  inputs.project = read_name(request.attr("project"));
  inputs.inventory = read_name(request.attr("inventory"));
  inputs.allowed = read_names(request.attr("allowed"));
  inputs.front_end = read_name(request.attr("front_end"));
  inputs.usual_dialect = read_dialect(read_name(request.attr("usual_dialect")));
  inputs.host = read_name(request.attr("host"));
  inputs.directory = read_name(request.attr("directory")).value_or("");
  if (const nb::object server = request.attr("file_server"); !server.is_none())
    inputs.file_system = serve_files(server);

  call.request.show_secrets = request.attr("show_secrets").is(Py_True);
  if (!nb::try_cast(request.attr("jobs"), call.request.schedule.jobs))
    fail("`jobs` must be a positive integer");
  call.on_warning = [request](const Problem& warning) {
    const nb::gil_scoped_acquire lock;
    request.attr("on_warning")(problem_to_python(warning));
  };
  std::map<std::string, std::string> texts;
  for (const nb::handle file : request.attr("overlay")) {
    const auto bytes = nb::cast<nb::bytes>(file[1]);
    texts[path_from_python(file[0])].assign(bytes.c_str(), bytes.size());
  }
  call.set_overlay(texts);
  NamedOptions options;
  for (const nb::handle option : request.attr("options"))
    options.emplace_back(path_from_python(option[0]), path_from_python(option[1]));
  call.set_command(path_from_python(request.attr("command")), read_names(request.attr("operands")), options);
  return call;
}

nb::object problem_to_python(const Problem& problem) {
  nb::list hosts;
  for (const std::string& host : problem.hosts) hosts.append(to_python(host));
  const Location& at = problem.location;
  return nb::module_::import_("lamina._errors")
      .attr("Problem")(to_python(problem.title), text_or_none(at.file), number_or_none(at.line),
                       number_or_none(at.column), text_or_none(problem.hint), hosts, to_python(problem.text),
                       number_or_none(problem.cause.value()));
}

}  // namespace lamina::python
