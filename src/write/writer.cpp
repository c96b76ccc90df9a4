#include "write/writer.hpp"

#include "write/tree_writer.hpp"

namespace lamina {

template <typename Write>
void TreeWriter::all_or_nothing(Write write) {
  const std::size_t start = out_.size();
  cache_.start_document();
  try {
    write();
  } catch (...) {
    out_.truncate(start);
    throw;
  }
}

void TreeWriter::document(const Node& root) {
  all_or_nothing([&] { put_document(root); });
}

void TreeWriter::host(std::string_view name, const Node& root) {
  all_or_nothing([&] { put_host(name, root); });
}

std::unique_ptr<Writer> make_writer(const WriteOptions& options) {
  return options.format == Format::yaml ? make_yaml_writer(options) : make_json_writer(options);
}

std::string to_text(const Node& root, const WriteOptions& options) {
  const std::unique_ptr<Writer> writer = make_writer(options);
  writer->document(root);
  return std::string(writer->text());
}

}  // namespace lamina
