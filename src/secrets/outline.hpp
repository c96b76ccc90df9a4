#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "secrets/map.hpp"
#include "secrets/text.hpp"
#include "value/key_path.hpp"
#include "value/limits.hpp"

namespace lamina {

/// An error must come quickly, and its file has been parsed once already.
inline constexpr std::size_t most_outlined_bytes = 8 * limits::mebibyte;

/// Where each node of a source is written, and under which key. A tree will not do for excerpts: it keeps
/// no extents, and most files that are in error have none.
struct Outline {
  static constexpr std::size_t none = SIZE_MAX;

  enum class Form : std::uint8_t { scalar, alias, list, mapping };
  enum class Tag : std::uint8_t {
    other,
    secret,  ///< or an unknown tag, which may be a misspelt `!secret` or a bare password
    format,
    names,  ///< `!include`, `!text`, `!ref` or `!required`, whose argument is no data
  };

  struct Item {
    Form form = Form::scalar;
    Tag tag = Tag::other;
    bool is_key = false;
    bool is_include = false;
    PairName name = PairName::absent;  ///< of a mapping
    bool is_bare = false;              ///< a plain scalar
    std::size_t parent = none;
    std::size_t key = none;     ///< the item of its key, in a mapping
    std::size_t index = 0;      ///< in a list
    std::size_t anchor = none;  ///< of an alias
    TextSpan whole;             ///< of a scalar or an alias; for a collection, only its start
    std::size_t content = 0;    ///< where it starts, after its tag and anchor
    std::string text;           ///< a scalar's value
  };

  std::vector<Item> items;                          ///< in written order
  std::multimap<std::size_t, std::size_t> aliases;  ///< from an anchor's item to those of its aliases
  std::set<std::string, std::less<>> tagged_names;  ///< keys that are tagged `!secret`
  /// For `--set KEY=VALUE` and its like: the key.
  KeyPath prefix;

  /// False if the source does not parse, or is too large to go through again.
  bool is_complete = false;
};

Outline make_outline(const Source& source);

/// Outlines each source once, however many messages quote it. Any thread may use it.
class Outlines {
 public:
  const Outline& of(const Source& source);
  /// SecretMap::locate_file, remembered. The map must be finished.
  Cursor top_of(const std::string& name, const SecretMap& map);

  /// Finding a line takes time in proportion to its offset. Counts that, and is false once thousands of
  /// messages about a huge file have used up what is fair.
  bool spend(std::size_t bytes);

 private:
  std::mutex mutex_;
  std::map<std::shared_ptr<const Source>, Outline> outlines_;
  std::map<std::string, Cursor> tops_;
  std::size_t spent_ = 0;
};

}  // namespace lamina
