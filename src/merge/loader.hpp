#pragma once

#include <memory>
#include <vector>

#include "read/parse.hpp"
#include "read/workspace.hpp"

namespace lamina {

/// A file, composed with all that it includes.
struct Document {
  struct Include {
    Origin at;
    std::shared_ptr<const Document> document;  ///< for `!text`, its root is the string
    Origin named_at;                           ///< the same, but for a name on a line of its own
  };

  /// An included file's name as written, and the path that it led to.
  struct Spelling {
    std::string_view written;
    std::string path;
  };

  std::shared_ptr<const Source> source;
  std::shared_ptr<const Arena> arena;  ///< keeps the source and the included files' nodes alive
  const Node* written = nullptr;       ///< as parsed
  const Node* root = nullptr;          ///< composed
  std::vector<Include> includes;
  std::size_t include_depth = 0;  ///< the longest chain of includes that starts here
  std::vector<Spelling> spellings;
  bool stands_alone = true;  ///< it depends on nothing but its file's bytes
};

class DocumentCache;
using DocumentPtr = std::shared_ptr<const Document>;

/// Reads, parses and composes each file once for a run, however many hosts and threads ask for it.
/// What it remembers is bounded. Make a new one to see files that have changed.
class Loader {
 public:
  struct Options {
    bool decrypts = false;  ///< sops files, whose values otherwise stay encrypted
    /// Whether what looks like a layer gone missing is an error. The old side of a diff is past mending.
    bool guards_layers = true;
    /// Salt's file roots. Includes start beside these, and not in the workspace's folder; `salt://` does so
    /// only.
    std::vector<FileName> include_roots;
  };

  Loader(const Workspace& workspace, Options options);
  explicit Loader(const Workspace& workspace) : Loader(workspace, Options{}) {}
  Loader(const Loader&) = delete;
  Loader& operator=(const Loader&) = delete;
  ~Loader();

  /// Null if there is no such file. Pass Use::once for a file that only one host can want.
  DocumentPtr load(const FileName& file, const Syntax& syntax, const Origin& asked_at,
                   Arena::Use use = Arena::Use::shared) const;
  /// The same, but a missing file is an error.
  DocumentPtr require(const FileName& file, const Syntax& syntax, const Origin& asked_at) const;
  /// Composes text that is no file. Its includes are looked for in the workspace's folder.
  DocumentPtr load(std::shared_ptr<const Source> source, const Syntax& syntax) const;
  /// Composes some lines of a YAML source, for one host.
  DocumentPtr load(std::shared_ptr<const Source> source, const Syntax& syntax, const SourcePart& part) const;

  [[nodiscard]] const Workspace& workspace() const { return workspace_; }
  [[nodiscard]] bool guards_layers() const { return options_.guards_layers; }

 private:
  class Loading;

  const Workspace& workspace_;
  Options options_;
  std::unique_ptr<DocumentCache> cache_;
};

/// Data that a program gives, as if it were a file of this name.
DocumentPtr document_of(const std::string& name, const Tree& data);

/// These documents and all that they include, each once, in the order in which they were read.
std::vector<const Document*> with_includes(const std::vector<DocumentPtr>& documents);

/// Fills in `included_from` for places in files that these documents include.
void add_include_chains(Failure& failure, const std::vector<DocumentPtr>& documents);

}  // namespace lamina
