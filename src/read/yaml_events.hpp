#pragma once

#include "read/libyaml.hpp"
#include "read/parse.hpp"

namespace lamina {

/// A source's events, with their origins. Fails at a syntax error, and at text that libyaml would misread.
class YamlEvents : public Libyaml {
 public:
  explicit YamlEvents(const Source& source, const SourcePart& part = {});

  yaml_event_type_t next() {
    if (!advance()) report();
    return (*this)->type;
  }

  [[nodiscard]] Origin origin() const { return origin_of((*this)->start_mark); }

  [[nodiscard]] bool is_at_empty_scalar() const {
    const yaml_event_t& event = *operator->();
    return event.type == YAML_SCALAR_EVENT && event.data.scalar.length == 0 &&
           event.data.scalar.style == YAML_PLAIN_SCALAR_STYLE;
  }

  /// For a scalar that has a tag or an anchor.
  void check_properties();

 private:
  [[nodiscard]] Origin origin_of(const yaml_mark_t& mark) const {
    return {&source_, static_cast<std::uint32_t>(mark.line + first_line_),
            static_cast<std::uint32_t>(mark.column + (mark.line == 0 ? first_column_ : 1))};
  }

  void reject_inner_byte_order_marks() const;
  [[noreturn]] void report() const;

  const Source& source_;
  std::size_t offset_;
  std::size_t first_line_;
  std::size_t first_column_;
};

}  // namespace lamina
