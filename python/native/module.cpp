// The module lamina._native. lamina/_native.pyi describes it.

#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include "api/access.hpp"
#include "convert.hpp"
#include "interruption.hpp"
#include "os/thread.hpp"
#include "request.hpp"
#include "value/limits.hpp"

namespace lamina::python {
namespace {

nb::object plain_data(const Value& value) {
  const nb::object construct = nb::module_::import_("lamina._tags").attr("construct");
  return to_python(ValueAccess::node(value), {construct});
}

[[noreturn]] void raise_error(const Error& error) {
  nb::list problems;
  for (const Problem& problem : error.problems()) problems.append(problem_to_python(problem));
  const std::optional<Value>& partial = error.partial();
  const nb::object type = nb::module_::import_("lamina._errors").attr("Error");
  PyErr_SetObject(type.ptr(), type(problems, partial ? plain_data(*partial) : nb::none()).ptr());
  throw nb::python_error();
}

/// Runs `work` without the GIL, and `convert` on its result with it.
template <typename Work, typename Convert>
nb::object answer_here(nb::handle request, const Work& work, const Convert& convert) {
  Interruption interruption(request.attr("cancelled"));
  try {
    try {
      Call call = read_request(request);
      call.request.is_cancelled = [&] { return interruption.is_wanted(); };
      return convert([&] {
        const nb::gil_scoped_release unlock;
        return work(call);
      }());
    } catch (const Error& error) {
      raise_error(error);
    } catch (const Cancelled&) {
      interruption.raise();
    }
  } catch (const Failure& failure) {  // from a conversion, either way
    raise_error(to_error(failure.diagnostics));
  }
}

/// The conversions recurse too, so on a small stack the whole call moves to another thread.
template <typename Work, typename Convert>
nb::object answer(nb::handle request, const Work& work, const Convert& convert) {
  if (os::has_enough_stack()) return answer_here(request, work, convert);
  const nb::gil_scoped_release unlock;
  return os::with_enough_stack([&] {
    const nb::gil_scoped_acquire lock;
    return answer_here(request, work, convert);
  });
}

nb::object describe_includes(const std::vector<DocumentPtr>& files) {
  nb::list result;
  for (const Document* document : with_includes(files)) {
    for (const auto& [written, path] : document->spellings)
      result.append(nb::make_tuple(to_python(document->source->path), to_python(written), to_python(path)));
  }
  return result;
}

nb::object render_for_borgmatic(nb::handle request, nb::handle construct) {
  std::vector<DocumentPtr> files;
  return answer(
      request, [&](const Call& call) { return call.render(files); },
      [&](const Value& value) {
        return nb::make_tuple(to_python(ValueAccess::node(value), {construct, true}),
                              describe_includes(files));
      });
}

void define_functions(nb::module_& module) {
  module.def("render_for_borgmatic", &render_for_borgmatic);
  module.def("ask", [](nb::handle request) {
    return answer(
        request, [](const Call& call) { return call.data(); },
        [](const std::optional<Value>& value) { return value ? plain_data(*value) : nb::none(); });
  });
  module.def("run", [](nb::handle request) {
    return answer(
        request, [](const Call& call) { return call.printed(); },
        [](const Printed& printed) {
          return nb::make_tuple(printed.status, to_python(printed.output), to_python(printed.messages));
        });
  });
  module.attr("version") = LAMINA_VERSION;
  module.attr("most_file_bytes") = limits::file_bytes;
}

}  // namespace
}  // namespace lamina::python

NB_MODULE(_native, module) { lamina::python::define_functions(module); }
