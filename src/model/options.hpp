#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "model/inputs.hpp"

namespace lamina {

/// One option of a front end, for the command line, `lamina.yaml` and the libraries alike.
struct FrontEndOption {
  /// `data` is any YAML, in a project file only.
  enum class Shape : std::uint8_t { flag, text, texts, data };
  enum class Scope : std::uint8_t {
    anywhere,
    caller,   ///< never in a project file, which a pull request may change
    one_key,  ///< the same, and only for the commands that take a KEY
  };

  std::string_view key;    ///< in a project file and the libraries: `skip_levels`
  std::string_view flag;   ///< `--skip-level`, or `-i,--inventory`; empty if the command line lacks it
  std::string_view value;  ///< for the help: `NAME`
  Shape shape = Shape::text;
  std::string_view help;
  std::string_view choices;  ///< `a|b|c`, if only those are allowed
  Scope scope = Scope::anywhere;

  [[nodiscard]] std::string_view long_flag() const { return flag.substr(flag.find(',') + 1); }
};

/// A file, and the line that names it, if any.
struct NamedFile {
  FileName file;
  Origin asked_at;
};

/// A text, and the line that gives it, if any.
struct NamedText {
  std::string text;
  Origin asked_at;
};

/// A file that a caller names: from `directory`, and free of the boundary. `-` is standard input.
FileName named_by_user(const Workspace& workspace, const std::string& directory, const std::string& name);

/// The same, for a part of the project. Each side of a diff of two folders takes its own.
FileName named_in_project(const Workspace& workspace, const Inputs& inputs, const std::string& name);

/// For a file that is missing: how `--map` could find it, if a line names it by an absolute path. Else empty.
std::string suggest_map(const Workspace& workspace, const NamedFile& missing);

/// Gives back a value that is among `a|b|c`, or fails.
const std::string& choose_among(std::string_view option, const std::string& value, std::string_view choices,
                                const Origin& at = {});

/// The values of a front end's options. Those that the caller gives replace the project file's.
class OptionValues {
 public:
  /// `project` is the project file's root, or null. Fails for a value of the wrong shape.
  OptionValues(std::span<const FrontEndOption> options, const Inputs& inputs, const Node* project,
               const Workspace& workspace);

  [[nodiscard]] bool flag(std::string_view key) const;
  [[nodiscard]] std::optional<std::string> text(std::string_view key) const;
  [[nodiscard]] std::vector<std::string> texts(std::string_view key) const;
  [[nodiscard]] std::vector<NamedText> named_texts(std::string_view key) const;
  /// The caller's names are as for named_in_project, and the project file's start from its folder.
  [[nodiscard]] std::optional<NamedFile> file(std::string_view key) const;
  [[nodiscard]] std::vector<NamedFile> files(std::string_view key) const;
  /// As the project file has it. Null if it is absent or null.
  [[nodiscard]] const Node* written(std::string_view key) const;

 private:
  struct Value {
    std::string_view key;
    std::string text;
    const Node* written = nullptr;  ///< null if the caller gave it
  };

  void read_written(const FrontEndOption& option);

  const Node* project_;
  const Workspace& workspace_;
  const Inputs& inputs_;
  std::vector<Value> values_;
};

}  // namespace lamina
