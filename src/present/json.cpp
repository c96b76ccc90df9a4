#include "present/json.hpp"

#include "value/build.hpp"

namespace lamina {
namespace {

constexpr std::size_t fewest_values_written_at_once = 4096;

}  // namespace

void write_json(const Node& report, Dialect dialect, const Sink& sink) {
  const std::unique_ptr<Writer> writer = make_writer({Format::json, dialect});
  if (!report.is_list() || report.size == 0) {
    writer->document(report);
    sink(writer->text());
    return;
  }
  constexpr std::string_view list_end = "\n]\n";
  for (std::size_t begin = 0, end = 0; begin < report.size; begin = end) {
    for (std::size_t values = 0; end < report.size && values < fewest_values_written_at_once; ++end)
      values += report.child(end)->values;
    Arena arena;
    writer->clear();
    writer->document(*make_list(arena, report.items().subspan(begin, end - begin)));
    // Each part is written as a list, and loses the brackets where it meets another.
    std::string_view text = writer->text();
    if (begin > 0) text.remove_prefix(1);
    if (end < report.size) text.remove_suffix(list_end.size());
    if ((begin > 0 && !sink(",")) || !sink(text)) return;
  }
}

}  // namespace lamina
