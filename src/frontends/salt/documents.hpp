#pragma once

#include <functional>

#include "merge/loader.hpp"

namespace lamina::salt {

/// Gives the origin in a template of one in its output.
using Relocation = std::function<Origin(const Origin& in_output)>;

/// Parses an `.sls` or settings file's text, which holds no template. GPG messages become secret. With a
/// relocation, which may be empty, values and failures point to the template.
DocumentPtr read_document(const Loader& loader, const std::shared_ptr<const Source>& source,
                          const Syntax& syntax, const Relocation& relocate);

/// A file that a template reads, and which lint therefore leaves alone.
DocumentPtr as_read_by_template(const Source& file);

}  // namespace lamina::salt
