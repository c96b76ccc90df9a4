#pragma once

#include <set>
#include <vector>

#include "secrets/outline.hpp"
#include "secrets/secrets.hpp"

namespace lamina {

/// Says how secret the items of one source are.
///
/// In a file that is a layer, a key path is the configuration's. In any other it is not known, and a key is
/// taken for secret if its name is the last of a tagged path.
class OutlineJudge {
 public:
  /// Secrets must not be shown. The diagnostic names other files whose tags count.
  OutlineJudge(const Source& source, const Diagnostic& diagnostic, const Secrets& secrets);

  [[nodiscard]] const Outline& outline() const { return outline_; }
  [[nodiscard]] bool is_all_secret() const { return top_.is_secret(); }
  void make_all_secret() { top_.secrecy = Secrecy::tagged; }
  [[nodiscard]] bool is_tagged_name(std::string_view key) const;

  /// Where the item is written, or where an alias puts it.
  Cursor judge(std::size_t id);

 private:
  /// `below` leads on from the item, innermost first.
  Cursor judge(std::size_t id, std::vector<std::size_t>& below);
  Cursor enter(const Cursor& outer, const Outline::Item& item);
  [[nodiscard]] PairName pair_name_in(const Outline::Item& mapping) const;
  [[nodiscard]] bool is_merge_list(std::size_t id) const;

  const SecretMap& map_;
  Outlines& outlines_;
  const Outline& outline_;
  bool is_placed_ = false;
  bool is_loaded_ = false;
  Cursor top_;
  std::set<const Outline*> unlearnt_;
  std::size_t followed_ = 0;
  Arena arena_;
};

}  // namespace lamina
