#include "frontends/salt/sls_files.hpp"

#include "frontends/salt/documents.hpp"
#include "frontends/salt/parts.hpp"
#include "read/paths.hpp"
#include "value/format.hpp"
#include "value/text.hpp"

namespace lamina::salt {
namespace {

std::shared_ptr<const Rendered> read_plain(const Loader& loader, const Sls& file) {
  auto rendered = std::make_shared<Rendered>();
  std::shared_ptr<const Source> source = file.source;
  if (file.renderers.is_json) {
    auto json = std::make_shared<Source>(*source);
    json->text = without_shebang(source->text);
    json->is_generated = true;
    source = std::move(json);
  }
  try {
    rendered->set(read_document(loader, source, file.syntax(), {}));
  } catch (Failure& failure) {
    rendered->errors = std::move(failure.diagnostics);
  }
  return rendered;
}

}  // namespace

Syntax Sls::syntax() const {
  return {.dialect = Dialect::salt,
          .foreign_tags = role == Role::pillar,
          .notation = renderers.is_json ? Syntax::Notation::json : Syntax::Notation::yaml};
}

void Rendered::set(DocumentPtr read) {
  document = std::move(read);
  const Node* values =
      without_key(*std::const_pointer_cast<Arena>(document->arena), *document->root, "include");
  if (values->is_mapping() && values->size > 0) own = values;
}

const Document& Rendered::use(Chooser& chooser) const {
  for (const DocumentPtr& input : inputs) chooser.note_read(input);
  if (Caveats* doubts = doubts_of(chooser.selection);
      doubts != nullptr && doubts->lacks_id && (reads_id || (doubts->lacks_grains && !absent_grains.empty())))
    doubts->note_read_in_part(inputs);
  if (document == nullptr) throw Failure(errors);
  if (!absent_grains.empty()) {
    Caveats& caveats = caveats_of(chooser.selection);
    caveats.absent_grains.insert(caveats.absent_grains.end(), absent_grains.begin(), absent_grains.end());
    caveats.askers.insert(caveats.askers.end(), inputs.begin(), inputs.end());
  }
  chooser.note_read(document);
  if (chooser.explains) {
    for (const std::string& grain : grains)
      chooser.selection.questions.push_back({grain, {}, true, Selection::Question::Form::table});
  }
  return *document;
}

std::shared_ptr<const Sls> SlsFiles::open(Sls::Role role, std::string name,
                                          std::shared_ptr<const Source> source) const {
  const bool is_settings = role == Sls::Role::settings;
  const auto file = std::make_shared<Sls>(Sls{role, std::move(name), std::move(source)});
  Renderers& renderers = file->renderers;
  renderers = is_settings ? settings_renderers(*file->source) : sls_renderers(*file->source, master.renderer);
  if (renderers.has_jinja && master.has_own_jinja_syntax) renderers.template_at = {file->source.get(), 1, 1};
  if (!renderers.is_template()) file->plain = read_plain(master.loader_for(is_settings), *file);
  return file;
}

DocumentPtr SlsFiles::read_if_plain(const FileName& file) const {
  const auto source = master.loader.workspace().read(file, {});
  const auto plain = source != nullptr ? open(Sls::Role::pillar, file.name, source)->plain : nullptr;
  if (plain != nullptr && plain->document == nullptr) throw Failure(plain->errors);
  return plain != nullptr ? plain->document : nullptr;
}

std::shared_ptr<const Sls> SlsFiles::find(std::string_view sls, const Origin& asked_at) const {
  return by_sls_.get(sls, [&] {
    const std::string path = replaced(sls, ".", "/");
    const auto file = read(Sls::Role::pillar, path + ".sls", asked_at);
    return file != nullptr ? file : read(Sls::Role::pillar, path + "/init.sls", asked_at);
  });
}

std::shared_ptr<const Sls> SlsFiles::read(Sls::Role role, const std::string& name,
                                          const Origin& asked_at) const {
  const std::string key = format("{}{}", static_cast<int>(role), name);
  if (auto known = by_name_.find(key)) return *known;
  const bool is_pillar = role == Sls::Role::pillar;
  const std::optional<FileName> found = (is_pillar ? master.pillar : master.states).find(name);
  const auto source = found ? master.loader.workspace().read(*found, asked_at) : nullptr;
  if (source == nullptr) return by_name_.keep(key, nullptr);

  const auto file = open(role, fold_path(name), source);
  const bool is_parsed = file->plain != nullptr && file->plain->document != nullptr;
  return by_name_.keep(key, file,
                       source->text.size() + (is_parsed ? file->plain->document->arena->bytes() : 0));
}

}  // namespace lamina::salt
