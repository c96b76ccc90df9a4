#pragma once

#include <string>
#include <vector>

#include "merge/loader.hpp"
#include "model/inputs.hpp"

namespace lamina::factoring {

/// The flat files, in byte order of their hosts' names. Only their text is kept: as trees, a large fleet's
/// would not fit in memory. Any thread may use it.
class FlatHosts {
 public:
  /// A host is named by its file less the extension or, if all files have one name, by its folder.
  FlatHosts(const Loader& loader, const Inputs& inputs, const std::vector<std::string>& files);

  [[nodiscard]] const std::vector<std::string>& names() const { return names_; }
  [[nodiscard]] const Source& source(std::size_t host) const { return *sources_[host]; }
  /// A mapping. Fails if the file is no plain configuration.
  [[nodiscard]] Tree configuration(std::size_t host) const;

 private:
  const Loader& loader_;
  Syntax syntax_;
  std::vector<std::string> names_;
  std::vector<std::shared_ptr<const Source>> sources_;
};

}  // namespace lamina::factoring
