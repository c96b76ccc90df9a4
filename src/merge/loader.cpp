#include "merge/loader.hpp"

#include <algorithm>
#include <cerrno>

#include "merge/compose.hpp"
#include "merge/document_cache.hpp"
#include "merge/sops.hpp"
#include "read/paths.hpp"
#include "read/renderers.hpp"
#include "read/tree_builder.hpp"
#include "read/yaml.hpp"
#include "value/build.hpp"
#include "value/format.hpp"

namespace lamina {
namespace {

std::string cache_key(const FileName& file, const Syntax& syntax, bool as_text) {
  std::string key;
  key.reserve(file.name.size() + file.path.size() + sizeof syntax + 2);
  key.append(syntax.as_key()).append(1, static_cast<char>(as_text));
  return key.append(file.name).append(1, '\0').append(file.path);
}

const Node* text_of(Arena& arena, const Source& source) {
  try {
    check_utf8(source);
  } catch (Failure& failure) {
    // No excerpt: nothing in such a file says whether it is secret.
    Place& place = failure.diagnostics.front().places.front();
    const auto name_only = make_source(source.name, "", source.path);
    place = Place({name_only.get(), place.origin.line, place.origin.column});
    throw;
  }
  std::string_view text = source.text;
  if (text.ends_with('\n')) text.remove_suffix(text.ends_with("\r\n") ? 2 : 1);
  Node* string = make_string(arena, text, {&source, 1, 1});
  inherit_secrecy(*string);
  return string;
}

}  // namespace

/// One file on the chain of includes that is being composed.
class Loader::Loading final : public Includes {
 public:
  struct Request {
    const FileName& file;
    const Syntax& syntax;
    Origin asked_at;
    Loading* includer = nullptr;
    std::size_t depth = 0;  ///< at which its value will stand
    bool as_text = false;
  };

  Loading(const Loader& loader, const Request& request) : loader_(loader), request_(request) {}

  DocumentPtr from_cache() {
    const std::string key = cache_key(request_.file, request_.syntax, request_.as_text);
    return loader_.cache_->get(key, [&] {
      DocumentCache::Outcome outcome;
      outcome.document =
          loader_.workspace_.recall<Document>(request_.file, key, [&] { return load_into(outcome); });
      return outcome;
    });
  }

  [[nodiscard]] std::shared_ptr<const Source> read() const {
    auto source = loader_.workspace_.read(request_.file, request_.asked_at);
    if (source != nullptr && !request_.as_text && source->name.ends_with(".sls"))
      reject_template(sls_renderers(*source));
    return source;
  }

  DocumentPtr build(std::shared_ptr<const Source> source, Arena::Use use, const SourcePart* part = nullptr) {
    document_ = std::make_shared<Document>();
    document_->arena = arena_ = std::make_shared<Arena>(use);
    arena_->keep(source);
    document_->source = std::move(source);
    const Source& text = *document_->source;
    document_->written = request_.as_text  ? text_of(*arena_, text)
                         : part != nullptr ? parse_yaml(*arena_, text, request_.syntax, *part)
                                           : parse(*arena_, text, request_.syntax);
    if (is_sops_file(*document_->written)) {
      document_->stands_alone = false;
      arena_->keep(document_->source = as_sops_source(text));
      document_->written =
          read_sops_file(*arena_, *document_->source, request_.syntax, loader_.options_.decrypts);
    }
    try {
      document_->root = compose(*arena_, *document_->written, request_.syntax, *this);
    } catch (Failure& failure) {
      add_include_chains(failure, {document_});
      throw;
    }
    return document_;
  }

  std::vector<FileName> find(std::string_view written, const Origin& at) override {
    document_->stands_alone = false;
    std::vector<FileName> files = search(written, at);
    for (const FileName& file : files) document_->spellings.push_back({written, file.path});
    return files;
  }

  const Node* value(const IncludedFile& included, std::size_t depth) override {
    return include({included.file, request_.syntax, included.named_at, this, request_.depth + depth},
                   included.at);
  }

  const Node* text(const IncludedFile& included) override {
    return include({included.file, request_.syntax, included.named_at, this, 0, true}, included.at);
  }

  [[nodiscard]] std::size_t count() const override { return document_->includes.size(); }

  void blame(Failure& failure, std::size_t first, std::span<const Origin> merged) const override {
    const auto part = std::make_shared<Document>(*document_);
    auto& includes = part->includes;
    // The earlier ones stay as a last resort, for what an alias brought.
    std::rotate(includes.begin(), includes.begin() + static_cast<std::ptrdiff_t>(first), includes.end());
    std::stable_partition(includes.begin(), includes.end(), [&](const Document::Include& include) {
      return std::find(merged.begin(), merged.end(), include.at) != merged.end();
    });
    add_include_chains(failure, {part});
  }

 private:
  Made<Document> load_into(DocumentCache::Outcome& outcome) {
    auto source = read();
    if (source == nullptr) return {};
    outcome.bytes = source->text.size();
    try {
      const DocumentPtr document = build(std::move(source), Arena::Use::shared);
      outcome.bytes += document->arena->bytes();
      return {document, document->stands_alone ? outcome.bytes : 0};
    } catch (Failure& failure) {
      if (blames_includers_) throw;
      outcome.failure = std::move(failure);
      return {};
    }
  }

  [[nodiscard]] std::vector<FileName> search(std::string_view written, const Origin& at) const {
    const Workspace& workspace = loader_.workspace_;
    constexpr std::string_view file_server = "salt://";
    std::vector<FileName> starts = loader_.options_.include_roots;
    const bool is_url = !starts.empty() && written.starts_with(file_server);
    const std::string name = is_url ? std::string(written.substr(file_server.size())) : expand_home(written);
    if (starts.empty()) starts.emplace_back();
    if (!is_url)
      starts.insert(request_.syntax.dialect == Dialect::borgmatic ? starts.end() : starts.begin(),
                    request_.file);
    Diagnostic missing{
        .title = format("cannot find the included file {}", written), .places = {at}, .error_number = ENOENT};
    const std::string folder(fixed_folder_of(name));
    bool has_folder = !loader_.guards_layers();
    for (const FileName& beside : starts) {
      if (is_glob(written)) {
        std::vector<FileName> files = workspace.glob(name, beside, at);
        if (files.empty()) {
          workspace.reject_broken_folder(workspace.locate(name, beside), at);
          has_folder = has_folder || workspace.has_folder(workspace.locate(join_path(folder, "."), beside));
          continue;
        }
        std::erase_if(files, [&](const FileName& file) { return file.path == request_.file.path; });
        return files;
      }
      FileName file = workspace.locate(name, beside);
      if (workspace.exists(file)) return {std::move(file)};
      workspace.reject_broken_folder(file, at);
      const std::string note = "tried " + file.name;
      if (missing.notes.empty() || missing.notes.back() != note) missing.notes.push_back(note);
    }
    missing.hint = workspace.suggest_map(is_glob(written) ? folder : name, request_.file);
    if (!is_glob(written)) fail(std::move(missing));
    if (!has_folder) {
      workspace.fail_missing_folder(
          workspace.locate(folder, request_.file), at,
          missing.hint.empty()
              ? "create it, or remove the include; git keeps a folder only if it holds a file"
              : missing.hint);
    }
    return {};
  }

  const Node* include(const Request& request, const Origin& at) {
    if (!request.as_text) check_chain(request);
    DocumentPtr document;
    try {
      document = Loading(loader_, request).from_cache();
    } catch (Failure& failure) {
      for (Diagnostic& error : failure.diagnostics) {
        const auto is_this_line = [&](const Place& place) {
          return place.origin.source == request.asked_at.source;
        };
        if (std::none_of(error.places.begin(), error.places.end(), is_this_line))
          error.included_from.emplace_back(request.asked_at);
      }
      throw;
    }
    if (document == nullptr)
      fail(format("cannot find the included file {}", request.file.name), {request.asked_at});
    if (!request.as_text)
      document_->include_depth = std::max(document_->include_depth, document->include_depth + 1);
    if (document_->include_depth > limits::chain) fail_long_chain(request.asked_at);
    arena_->keep(document->arena);
    document_->includes.push_back({at, document, request.asked_at});
    return document->root;
  }

  // These checks bound the recursion. What they find is no fault of the files on the way, which are
  // therefore not remembered as failing.
  void check_chain(const Request& request) {
    std::size_t length = 0;
    bool is_cycle = false;
    for (const Loading* link = this; link != nullptr && !is_cycle; link = link->request_.includer, ++length) {
      is_cycle = link->request_.file.path == request.file.path;
    }
    if (!is_cycle && length <= limits::chain && request.depth <= limits::nesting) return;
    for (Loading* link = this; link != nullptr; link = link->request_.includer)
      link->blames_includers_ = true;
    check_limits(0, 0, request.depth, request.asked_at);
    if (!is_cycle) fail_long_chain(request.asked_at);

    std::vector<Place> places;
    for (const Request* step = &request; places.size() < length; step = &step->includer->request_) {
      places.emplace(places.begin(), step->asked_at, "includes " + step->file.name);
    }
    fail("the includes form a cycle", std::move(places));
  }

  [[noreturn]] static void fail_long_chain(const Origin& at) {
    fail(format("a chain of includes is longer than the limit of {}", limits::chain), {at});
  }

  const Loader& loader_;
  Request request_;
  std::shared_ptr<Arena> arena_;
  std::shared_ptr<Document> document_;
  bool blames_includers_ = false;
};

Loader::Loader(const Workspace& workspace, Options options)
    : workspace_(workspace), options_(std::move(options)), cache_(std::make_unique<DocumentCache>()) {}

Loader::~Loader() = default;

DocumentPtr document_of(const std::string& name, const Tree& data) {
  const Source* source = data.root->origin.source;
  return std::make_shared<Document>(
      Document{source != nullptr ? source->shared_from_this() : make_source(name, ""), data.arena, data.root,
               data.root});
}

DocumentPtr Loader::load(const FileName& file, const Syntax& syntax, const Origin& asked_at,
                         Arena::Use use) const {
  Loading loading(*this, {file, syntax, asked_at});
  if (use == Arena::Use::shared) return loading.from_cache();
  auto source = loading.read();
  return source != nullptr ? loading.build(std::move(source), use) : nullptr;
}

DocumentPtr Loader::require(const FileName& file, const Syntax& syntax, const Origin& asked_at) const {
  DocumentPtr document = load(file, syntax, asked_at);
  if (document == nullptr) workspace_.fail_missing(file, asked_at);
  return document;
}

DocumentPtr Loader::load(std::shared_ptr<const Source> source, const Syntax& syntax) const {
  const FileName file{source->name, source->path};
  return Loading(*this, {file, syntax}).build(std::move(source), Arena::Use::shared);
}

DocumentPtr Loader::load(std::shared_ptr<const Source> source, const Syntax& syntax,
                         const SourcePart& part) const {
  const FileName file{source->name, source->path};
  return Loading(*this, {file, syntax}).build(std::move(source), Arena::Use::once, &part);
}

}  // namespace lamina
