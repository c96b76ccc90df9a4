#include "interruption.hpp"

#include "convert.hpp"

namespace lamina::python {

bool Interruption::is_wanted() {
  const Clock::time_point now = Clock::now();
  const bool asks_signals = std::this_thread::get_id() == caller_ && now >= signals_due_;
  const bool asks_caller = !check_.is_none() && now >= check_due_.load();
  if (is_wanted_ || !(asks_signals || asks_caller)) return is_wanted_;
  if (asks_signals) signals_due_ = now + interval;
  if (asks_caller) check_due_ = now + interval;
  const nb::gil_scoped_acquire lock;
  try {
    if (asks_signals && PyErr_CheckSignals() != 0) throw nb::python_error();
    if (asks_caller && nb::bool_(check_())) is_wanted_ = true;
  } catch (const nb::python_error&) {
    raised_ = std::current_exception();
    is_wanted_ = true;
  }
  return is_wanted_;
}

void Interruption::raise() const {
  if (raised_) std::rethrow_exception(raised_);
  PyErr_SetNone(nb::module_::import_("lamina._errors").attr("Cancelled").ptr());
  throw nb::python_error();
}

}  // namespace lamina::python
