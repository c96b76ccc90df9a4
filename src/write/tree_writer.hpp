#pragma once

#include "write/buffer.hpp"
#include "write/text_cache.hpp"
#include "write/writer.hpp"

namespace lamina {

/// What the YAML and JSON writers have in common.
class TreeWriter : public Writer {
 public:
  explicit TreeWriter(const WriteOptions& options) : options_(options) {}

  void document(const Node& root) final;
  void host(std::string_view name, const Node& root) final;
  [[nodiscard]] std::string_view text() const final { return out_.text(); }
  void clear() final { out_.truncate(0); }

 protected:
  virtual void put_document(const Node& root) = 0;
  virtual void put_host(std::string_view name, const Node& root) = 0;

  WriteOptions options_;
  Buffer out_;
  TextCache cache_;

 private:
  template <typename Write>
  void all_or_nothing(Write write);
};

std::unique_ptr<Writer> make_yaml_writer(const WriteOptions& options);
std::unique_ptr<Writer> make_json_writer(const WriteOptions& options);

}  // namespace lamina
