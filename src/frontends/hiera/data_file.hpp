#pragma once

#include <memory>
#include <vector>

#include "merge/loader.hpp"

namespace lamina::hiera {

enum class Backend : std::uint8_t { yaml, json, eyaml };

/// A file as Puppet's readers give it to Hiera: tags are applied, symbol keys are strings, and other keys
/// are spelled as Ruby spells them. `ENC[...]` strings are marked secret.
struct DataFile {
  /// What is known of one of the root's entries, so that hosts need not look.
  struct Traits {
    bool interpolates = false;       ///< it holds `%{`
    const Failure* fault = nullptr;  ///< why looking it up fails, as it does for a Ruby symbol

    void check() const {
      if (fault != nullptr) throw Failure(*fault);
    }
  };

  DocumentPtr document;
  std::shared_ptr<const Arena> arena;  ///< keeps the document alive too
  const Node* root = nullptr;          ///< a mapping
  std::vector<Traits> traits;          ///< for each of the root's entries
  /// What Puppet refuses the whole file for, such as a date. The root then only tells what is secret.
  std::vector<Diagnostic> errors;

  void check() const {
    if (!errors.empty()) throw Failure(errors);
  }
};

using DataFilePtr = std::shared_ptr<const DataFile>;

/// Null if there is no such file. Fails if it does not parse.
DataFilePtr read_data_file(const Loader& loader, const FileName& name, Backend backend, bool is_strict,
                           const Origin& asked_at, Arena::Use use = Arena::Use::shared);

}  // namespace lamina::hiera
