#pragma once

#include <functional>
#include <memory>
#include <string>

namespace lamina {

/// Something that was made from one file or folder, and from nothing else that can change.
template <typename T>
struct Made {
  std::shared_ptr<const T> value;
  std::size_t bytes = 0;  ///< roughly. With 0, it is not remembered
};

/// What this process last made under `key`, if that was of this version; else what `make` gives. Any thread
/// may call it, before or after a fork. It remembers 128 MiB, besides the largest thing.
std::shared_ptr<const void> recall(const std::string& key, const std::string& version,
                                   const std::function<Made<void>()>& make);

}  // namespace lamina
