#pragma once

#include "model/hosts.hpp"
#include "model/selection.hpp"
#include "secrets/redactor.hpp"

namespace lamina {

/// Words about one of a host's layers, which may be printed. They may quote the facts that chose it, so only
/// a ReasonRedactor makes one.
class Reason {
 public:
  Reason() = default;

  [[nodiscard]] const std::string& text() const { return text_; }
  bool operator==(const Reason&) const = default;

 private:
  friend class ReasonRedactor;
  explicit Reason(std::string text) : text_(std::move(text)) {}

  std::string text_;
};

class ReasonRedactor {
 public:
  ReasonRedactor(const Host& host, const Selection& selection, const Redactor& secrets);

  [[nodiscard]] Reason redact(std::string_view words) const {
    return Reason(replace_spans(words, secret_answers_.find_in(words), hidden_text));
  }

 private:
  SoughtTexts secret_answers_{1};
};

}  // namespace lamina
