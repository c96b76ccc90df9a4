#include "frontends/hiera/data_file.hpp"

#include "frontends/hiera/psych.hpp"
#include "frontends/hiera/ruby.hpp"
#include "frontends/hiera/syntax.hpp"
#include "value/build.hpp"
#include "value/format.hpp"

namespace lamina::hiera {
namespace {

/// Psych counts UTF-8's mark as an indent, which ends the document at the second key, or spoils a `---`.
void check_byte_order_mark(const Workspace& workspace, const Source& source, Backend backend) {
  std::error_code error;
  const bool is_utf8 = workspace.files()
                           .read(source.path, limits::file_bytes, FileSystem::Access::anything, error)
                           .starts_with("\xEF\xBB\xBF");
  const std::string_view first_line = strip(source.line(1));
  const bool may_be_indented =
      first_line.empty() || first_line.starts_with('#') || first_line.starts_with('{');
  if (is_utf8 && may_be_indented && backend != Backend::json) return;
  fail("Puppet refuses this file, or loses keys from it, since it starts with a byte order mark",
       {Origin{&source}}, "save it as UTF-8 without one");
}

}  // namespace

DataFilePtr read_data_file(const Loader& loader, const FileName& name, Backend backend, bool is_strict,
                           const Origin& asked_at, Arena::Use use) {
  const Syntax syntax{.dialect = Dialect::puppet,
                      .foreign_tags = true,
                      .notation = backend == Backend::json ? Syntax::Notation::json : Syntax::Notation::yaml};
  auto file = std::make_shared<DataFile>();
  file->document = loader.load(name, syntax, asked_at, use);
  if (!file->document) return nullptr;
  const auto arena = std::make_shared<Arena>(use);
  arena->keep(file->document);
  file->arena = arena;

  const Node& root = *file->document->root;
  const Origin whole{file->document->source.get()};
  file->root = root.is_mapping() ? &root : make_mapping(*arena, {}, whole);
  try {
    file->root = as_ruby_reads(*arena, *file->root, file->traits);
    if (whole.source->had_byte_order_mark) check_byte_order_mark(loader.workspace(), *whole.source, backend);
    check_loadable(*file->document->written);
    if (!root.is_mapping() && backend == Backend::json)
      fail(format("Hiera data must be a mapping, not {}", describe(root)), {whole});
    if (!root.is_mapping() && !is_falsy(root) && is_strict) {
      fail({.title = format("Hiera data must be a mapping, not {}", describe(root)),
            .places = {whole},
            .notes = {"Puppet 8 fails here; `--puppet 7` takes nothing from the file"}});
    }
  } catch (Failure& failure) {
    file->errors = std::move(failure.diagnostics);
    file->traits.resize(file->root->size);
  }
  if (file->errors.empty() && !root.is_mapping() && !root.is_null()) {
    loader.workspace().warnings().add(
        {format("this file holds {}, not a mapping, so Puppet takes nothing from it", describe(root)),
         {whole}});
  }
  return file;
}

}  // namespace lamina::hiera
