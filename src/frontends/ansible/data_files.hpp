#pragma once

#include <optional>

#include "merge/document_cache.hpp"
#include "merge/loader.hpp"

namespace lamina::ansible {

/// Whether the file is a vault: encrypted as a whole.
bool is_vault(const Source& source);

/// Reads YAML and JSON as Ansible does. Any thread may use it.
class DataFiles {
 public:
  DataFiles(const Loader& loader, bool rejects_duplicate_keys, std::optional<std::string> password_file)
      : loader_(loader),
        syntax_{.dialect = Dialect::ansible,
                .notation = Syntax::Notation::json_if_valid,
                .rejects_repeated_keys = rejects_duplicate_keys},
        password_file_(std::move(password_file)) {}

  /// A vault stays one unless there is a password. Fails if there is no such file.
  [[nodiscard]] DocumentPtr load(const FileName& file, Arena::Use use = Arena::Use::shared) const;
  [[nodiscard]] DocumentPtr parse(std::shared_ptr<const Source> source) const;
  /// The source itself, unless it is a vault and there is a password. Then each value in it is secret.
  [[nodiscard]] std::shared_ptr<const Source> decrypted(std::shared_ptr<const Source> source) const;

  [[nodiscard]] DataFiles without_password() const {
    return {loader_, syntax_.rejects_repeated_keys, std::nullopt};
  }
  [[nodiscard]] const Workspace& workspace() const { return loader_.workspace(); }

 private:
  const Loader& loader_;
  Syntax syntax_;
  std::optional<std::string> password_file_;
  mutable DocumentCache vaults_;  ///< each is decrypted once
};

}  // namespace lamina::ansible
