#pragma once

#include "report/message.hpp"

namespace lamina {

/// One of a diagnostic's places, with its source line shortened around the caret and its secrets hidden.
Message::Excerpt make_excerpt(const Place& place, const Diagnostic& diagnostic, const Secrets& secrets);

/// The place alone.
Message::Excerpt without_text(const Place& place);

}  // namespace lamina
