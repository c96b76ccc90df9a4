#include "cli/terminal.hpp"

#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <cstdlib>

#include "os/descriptor.hpp"
#include "present/diagnostics.hpp"
#include "value/format.hpp"

namespace lamina {
namespace {

using Clock = std::chrono::steady_clock;

constexpr auto bar_delay = std::chrono::milliseconds(500);
constexpr auto bar_interval = std::chrono::milliseconds(100);
constexpr std::size_t bar_cells = 30;
constexpr std::string_view erase_line = "\r\x1b[K";

// Only the thread that is publishing touches this.
bool bar_is_shown = false;

std::string_view environment(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : "";
}

bool is_capable_terminal(int descriptor) { return isatty(descriptor) != 0 && environment("TERM") != "dumb"; }

bool wants_colour(int descriptor) {
  return is_capable_terminal(descriptor) && environment("NO_COLOR").empty();
}

void erase_bar() {
  if (std::exchange(bar_is_shown, false)) os::write_all(STDERR_FILENO, erase_line);
}

void draw_bar(std::size_t done, std::size_t total) {
  const std::size_t filled = bar_cells * done / total;
  std::string line = format("{}/{} hosts [{}{}]", done, total, std::string(filled, '#'),
                            std::string(bar_cells - filled, '-'));
  // A line that wraps could not be erased.
  winsize window{};
  if (ioctl(STDERR_FILENO, TIOCGWINSZ, &window) == 0 && window.ws_col > 0) {
    line.resize(std::min<std::size_t>(line.size(), window.ws_col - 1U));
  }
  os::write_all(STDERR_FILENO, format("{}{}", erase_line, line));
  bar_is_shown = true;
}

}  // namespace

bool Terminal::has_colour() const { return wants_colour(STDOUT_FILENO); }

bool print(std::string_view text) {
  if (bar_is_shown && isatty(STDOUT_FILENO) != 0) erase_bar();
  const std::error_code error = os::write_all(STDOUT_FILENO, text);
  if (error && error != std::errc::broken_pipe)
    fail(format("cannot write to standard output: {}", error.message()));
  return !error;
}

void print_aside(std::string_view text) {
  erase_bar();
  os::write_all(STDERR_FILENO, text);
}

void Terminal::show(std::span<const Diagnostic> diagnostics) {
  if (!diagnostics.empty()) print_aside(to_text(diagnostics, wants_colour(STDERR_FILENO)));
}

Schedule with_progress_bar(unsigned jobs) {
  if (!is_capable_terminal(STDERR_FILENO)) return {jobs, {}};
  return {jobs, [due = Clock::now() + bar_delay](std::size_t done, std::size_t total) mutable {
            if (done == total) {
              erase_bar();
            } else if (Clock::now() >= due) {
              due = Clock::now() + bar_interval;
              draw_bar(done, total);
            }
          }};
}

}  // namespace lamina
