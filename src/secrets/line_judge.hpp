#pragma once

#include <mutex>

#include "secrets/layer_walk.hpp"

namespace lamina {

/// Says which scalars of a file may be shown in its lines. It reads no file itself: it selects the hosts that
/// have the file once more, and judges each scalar at every key path where their layers put it. What it has
/// not seen there, as in a file that does not load, stays hidden. Any thread may use it.
class LineJudge {
 public:
  explicit LineJudge(const Knowledge* knowledge);
  /// Where no project could be opened.
  explicit LineJudge(const Inputs& inputs);

  /// What to hide of a line, up to the offset `until`. For `is_plain`, see Place::holds_no_data.
  std::vector<TextSpan> mask(const Source& source, TextSpan line, std::uint32_t number, std::size_t until,
                             bool is_plain = false);
  bool is_open(const Source& source, std::string_view scalar);
  bool is_open(const Source& source, std::uint32_t line);
  /// Whether all of a file may be shown, its comments too.
  bool has_no_secret(const Source& source);

  /// Finding a line takes time in proportion to its offset. Counts that, and is false once thousands of
  /// messages about a huge file have used up what is fair.
  bool spend(std::size_t bytes);

 private:
  /// True for what is secret nowhere.
  struct Verdicts {
    std::unordered_map<std::size_t, bool> scalars;  ///< by the hash of their text
    std::unordered_map<std::uint32_t, bool> lines;
  };

  [[nodiscard]] bool is_without_data(const Source& source, bool is_plain) const;
  const Verdicts& study(const Source& source);
  void judge(const LayerWalk::Stop& stop);
  Verdicts& verdicts_of(const Source& source);

  const Knowledge nothing_{};
  const Knowledge& known_;
  std::vector<std::string_view> plain_files_;
  std::mutex mutex_;
  LayerWalk walk_{known_};
  std::set<Knowledge::Reader> walked_;
  std::set<std::string> studied_;
  bool gave_up_ = false;
  std::size_t spent_ = 0;
  std::size_t searched_bytes_ = 0;  ///< of one host's layers
  /// By name and text, since a file may be read again, and the sides of a diff share names.
  std::map<std::pair<std::string, std::size_t>, Verdicts> files_;
  std::map<std::shared_ptr<const Source>, Verdicts*> by_source_;
  std::map<const Verdicts*, bool> without_secrets_;
};

}  // namespace lamina
