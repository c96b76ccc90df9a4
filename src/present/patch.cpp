#include "present/patch.hpp"

#include <algorithm>

#include "read/paths.hpp"
#include "value/format.hpp"

namespace lamina {
namespace {

constexpr std::size_t patch_context = 3;

/// Lines of the old text that become one line, or none.
struct PatchBlock {
  std::uint32_t first_line;
  std::vector<std::string_view> before;  ///< with their ends
  std::string after;

  [[nodiscard]] bool changes() const { return before.size() != 1 || before.front() != after; }
};

std::vector<PatchBlock> blocks_of(const FixedFile& file) {
  const std::string_view text = file.source->text;
  std::vector<PatchBlock> blocks;
  std::uint32_t number = 1;
  for (std::size_t start = 0; start < text.size(); ++number) {
    const std::size_t end = std::min(text.find('\n', start), text.size() - 1) + 1;
    if (blocks.empty() || blocks.back().after.empty() || blocks.back().after.ends_with('\n'))
      blocks.push_back({number});
    blocks.back().before.push_back(text.substr(start, end - start));
    for (; start < end; ++start) {
      if (file.is_kept[start]) blocks.back().after += text[start];
    }
  }
  return blocks;
}

class FilePatch {
 public:
  FilePatch(const FixedFile& file, const ShowLine& show, Patch& patch)
      : source_(*file.source), blocks_(blocks_of(file)), show_(show), patch_(patch) {}

  void write(const std::string& name) {
    const bool is_relative = !name.starts_with('/');
    patch_.text += format("--- {0}{2}\n+++ {1}{2}\n", is_relative ? "a/" : "", is_relative ? "b/" : "", name);
    std::vector<bool> is_listed(blocks_.size());
    for (std::size_t at = 0; at < blocks_.size(); ++at) {
      if (!blocks_[at].changes()) continue;
      is_listed[at] = true;
      for (std::size_t step = 1; step <= std::min(patch_context, at) && is_open(at - step); ++step)
        is_listed[at - step] = true;
      for (std::size_t step = 1; step <= patch_context && is_open(at + step); ++step)
        is_listed[at + step] = true;
    }
    for (std::size_t begin = 0, end = 0; begin < blocks_.size(); begin = end + 1) {
      for (end = begin; end < blocks_.size() && is_listed[end];) ++end;
      if (end == begin) continue;
      write_hunk(std::span(blocks_).subspan(begin, end - begin));
      // A hunk with no line after its change is taken for the end of its file.
      if (end < blocks_.size() && blocks_[end - 1].changes()) patch_.hides_secrets = true;
    }
  }

 private:
  static std::string_view without_end(std::string_view line) {
    return line.substr(0, line.find_last_not_of("\r\n") + 1);
  }

  [[nodiscard]] std::string shown(std::string_view line) const {
    const std::string_view text = without_end(line);
    return show_(source_, text).text() + std::string(line.substr(text.size()));
  }

  [[nodiscard]] bool is_open(std::size_t block) const {
    return block < blocks_.size() && shown(blocks_[block].before.front()) == blocks_[block].before.front();
  }

  void add_line(std::string& lines, char sign, bool is_first, std::string_view line) const {
    lines += format("{}{}{}", sign, is_first && source_.had_byte_order_mark ? "\xEF\xBB\xBF" : "", line);
    if (!line.ends_with('\n')) lines += "\n\\ No newline at end of file\n";
  }

  void write_hunk(std::span<const PatchBlock> blocks) {
    const std::size_t old_start = blocks.front().first_line;
    const std::size_t new_start = old_start - lines_gone_;
    std::string lines;
    std::size_t old_count = 0;
    std::size_t new_count = 0;
    for (const PatchBlock& block : blocks) {
      const bool is_old_first = block.first_line == 1;
      const bool is_new_first = new_start + new_count == 1;
      // A byte order mark stays with whichever line comes first.
      const bool changes = block.changes() || (source_.had_byte_order_mark && is_old_first != is_new_first);
      bool is_hidden = false;
      for (std::uint32_t at = 0; at < block.before.size(); ++at, ++old_count) {
        const std::string line = shown(block.before[at]);
        is_hidden = is_hidden || line != block.before[at];
        add_line(lines, changes ? '-' : ' ', is_old_first && at == 0, line);
      }
      patch_.hides_secrets = patch_.hides_secrets || is_hidden;
      if (block.after.empty()) continue;
      if (changes) add_line(lines, '+', is_new_first, is_hidden ? "<hidden>\n" : block.after);
      ++new_count;
    }
    patch_.text += format("@@ -{},{} +{},{} @@\n{}", old_start, old_count,
                          new_start - (new_count == 0 ? 1 : 0), new_count, lines);
    lines_gone_ += old_count - new_count;
  }

  const Source& source_;
  std::vector<PatchBlock> blocks_;
  const ShowLine& show_;
  Patch& patch_;
  std::size_t lines_gone_ = 0;
};

}  // namespace

Patch to_patch(const std::vector<FixedFile>& files, const std::string& directory, const ShowLine& show) {
  Patch patch;
  const bool leaves_project =
      std::ranges::any_of(files, [](const FixedFile& file) { return file.source->name.starts_with("../"); });
  for (const FixedFile& file : files)
    FilePatch(file, show, patch)
        .write(leaves_project ? relative_path(file.real_path, directory) : file.source->name);
  return patch;
}

}  // namespace lamina
