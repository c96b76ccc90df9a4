#pragma once

#include "frontends/salt/templates.hpp"

namespace lamina::salt {

/// Finds a tree's files, and reads each once: a plain one by itself, and a template through Salt. Any thread
/// may use it.
class SlsFiles {
 public:
  explicit SlsFiles(const Master& master) : master(master), templates_(master) {}

  /// A pillar's file by a name such as `users.ann`. Null if there is none.
  [[nodiscard]] std::shared_ptr<const Sls> find(std::string_view sls, const Origin& asked_at) const;
  /// By its name from the roots of its role. Null if there is none.
  [[nodiscard]] std::shared_ptr<const Sls> read(Sls::Role role, const std::string& name,
                                                const Origin& asked_at) const;
  [[nodiscard]] std::shared_ptr<const Rendered> render(const Sls& file,
                                                       const TemplateContext& context) const {
    return file.plain != nullptr ? file.plain : templates_.render(file, context);
  }
  /// A pillar's file that no host loads. Null for a template.
  [[nodiscard]] DocumentPtr read_if_plain(const FileName& file) const;

  const Master& master;

 private:
  [[nodiscard]] std::shared_ptr<const Sls> open(Sls::Role role, std::string name,
                                                std::shared_ptr<const Source> source) const;

  Templates templates_;
  mutable Memo<std::shared_ptr<const Sls>> by_sls_;
  mutable Memo<std::shared_ptr<const Sls>> by_name_;
};

}  // namespace lamina::salt
