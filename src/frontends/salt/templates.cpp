#include "frontends/salt/templates.hpp"

#include <algorithm>
#include <charconv>
#include <iterator>
#include <map>

#include "frontends/salt/documents.hpp"
#include "frontends/salt/target.hpp"
#include "value/format.hpp"
#include "value/text.hpp"
#include "value/utf8.hpp"
#include "write/writer.hpp"

namespace lamina::salt {
namespace {

struct HostAnswer {
  std::optional<std::string> yaml;
  bool is_secret = false;
  std::vector<std::string> absent_grains;

  void add_to(std::string& key) const {
    for (const std::string& grain : absent_grains) key += format("?{}:{}", grain.size(), grain);
    key += yaml ? format("{}{}:{}", is_secret ? '!' : '+', yaml->size(), *yaml) : "-";
  }
};

/// For `grains` or `pillar`, with or without a key, and for `match` with a matcher and a target.
HostAnswer ask_host(const HelperProcess::Message& question, const TemplateContext& context,
                    const Master& master) {
  if (question.front() == "match" && question.size() == 3) {
    const Target target(question[2], question[1], {}, master.nodegroups,
                        master.loader.workspace().warnings());
    HostAnswer answer{target.matches(context.grains) ? "true" : "false"};
    if (target.doubt_with_only(context.grains) == nullptr) return answer;
    std::ranges::copy_if(target.grains(), std::back_inserter(answer.absent_grains),
                         [&](const std::string& grain) { return context.grains.find(grain) == nullptr; });
    return answer;
  }
  const bool is_of_grains = question.front() == "grains";
  const Node* value = is_of_grains ? &context.grains : context.pillar;
  if (value != nullptr && question.size() > 1) value = value->find(question[1]);
  HostAnswer answer;
  if (value != nullptr) answer = {to_flow(*value, Dialect::salt), holds_secret(*value)};
  if (is_of_grains && question.size() == 1) answer.absent_grains = {"*"};
  if (is_of_grains && value == nullptr) answer.absent_grains = {question[1]};
  return answer;
}

std::uint32_t to_count(std::string_view text) {
  std::uint32_t count = 0;
  std::from_chars(text.data(), text.data() + text.size(), count);
  return count;
}

}  // namespace

/// One rendering by the helper.
class Templates::Job {
 public:
  Job(const Templates& templates, const Sls& file, const TemplateContext& context, std::string key)
      : templates_(templates), file_(file), context_(context), key_(std::move(key)) {
    const DocumentPtr own =
        templates.inputs_.get(file.source->path, [&] { return as_read_by_template(*file.source); });
    note(file.name, own);
    start_ = {own->source.get(), file.renderers.template_at.line, file.renderers.template_at.column};
  }

  std::shared_ptr<const Rendered> run(const Message& request) {
    const Message last = templates_.helper_.run(
        request, [&](const Message& question) { return answer(question); }, start_);
    if (result_->errors.empty()) last.front() == "done" ? read_output(last) : read_failure(last);
    if (last.front() == "runaway") return templates_.runaways_.keep(file_.source->path, result_);
    const std::size_t bytes =
        result_->document != nullptr ? result_->document->arena->bytes() + last[1].size() : 0;
    templates_.forks_.keep(key_, std::make_shared<Fork>(Fork{.leaf = result_}), bytes);
    return result_;
  }

 private:
  void note(const std::string& name, const DocumentPtr& input) {
    if (sources_.try_emplace(name, input->source.get()).second) result_->inputs.push_back(input);
    is_secret_ = is_secret_ || input->source->is_secret;
  }

  /// A file that cannot be read fails the host, even if the template would go on without it.
  std::optional<Message> answer(const Message& question) {
    if (!result_->errors.empty()) return std::nullopt;
    try {
      if (question.front() == "file" && question.size() == 2) return file_text(question[1]);
      if (question.front() == "tree" && question.size() == 2) return tree(question[1] == "pillar");
      templates_.forks_.keep(key_, std::make_shared<Fork>(Fork{question}));
      return of_host(question);
    } catch (Failure& failure) {
      result_->errors = std::move(failure.diagnostics);
      for (Diagnostic& error : result_->errors) {
        if (error.places.empty() || error.places.front().source == nullptr) error.places = {start_};
      }
      return std::nullopt;
    }
  }

  std::optional<Message> of_host(const Message& question) {
    const HostAnswer answer = ask_host(question, context_, templates_.master_);
    answer.add_to(key_);
    std::ranges::copy(answer.absent_grains, std::back_inserter(result_->absent_grains));
    if (question.front() == "match" || question == Message{"grains", "id"}) result_->reads_id = true;
    if (!answer.yaml) return std::nullopt;
    is_secret_ = is_secret_ || answer.is_secret;
    if (question.front() == "grains" && question.size() > 1) result_->grains.push_back(question[1]);
    return Message{*answer.yaml};
  }

  std::optional<Message> file_text(const std::string& name) {
    const DocumentPtr input = templates_.input(file_.role, name, start_);
    if (input == nullptr) return std::nullopt;
    check_utf8(*input->source);
    note(name, input);
    return Message{input->source->text};
  }

  /// Salt's own functions read a copy of the roots, since the disk may hold another revision.
  [[nodiscard]] std::optional<Message> tree(bool of_pillar) const {
    const Master& master = templates_.master_;
    if (!master.trusts_templates) return std::nullopt;
    const Roots& roots = of_pillar ? master.pillar : master.states;
    Message files;
    for (const std::string& name : roots.names()) {
      const std::optional<FileName> file = roots.find(name);
      if (const auto source = file ? master.loader.workspace().read(*file, start_) : nullptr)
        files.insert(files.end(), {name, source->text});
    }
    return files;
  }

  [[nodiscard]] Origin origin_in(const std::string& name, std::uint32_t line) const {
    const auto found = sources_.find(name);
    return found != sources_.end() ? Origin{found->second, line} : Origin{start_.source};
  }

  /// A title, a hint, and then pairs of a file and a line, innermost first.
  void read_failure(const Message& message) {
    result_->has_stopped = true;
    Diagnostic& error = result_->errors.emplace_back(Diagnostic{.title = message[1], .hint = message[2]});
    for (std::size_t at = 3; at + 1 < message.size(); at += 2) {
      Origin origin = origin_in(message[at], to_count(message[at + 1]));
      const std::string_view line = origin.source->line(origin.line);
      const std::size_t start = std::min(line.find("{{"), line.find("{%"));
      origin.column = start != std::string_view::npos ? count_characters(line.substr(0, start)) + 1 : 1;
      (error.places.empty() ? error.places : error.included_from).emplace_back(origin);
    }
    if (error.places.empty()) error.places = {start_};
  }

  /// The text, then a file's index and a line for each of its lines, and then those files' names.
  void read_output(const Message& message) {
    const std::vector<std::string> numbers = split_words(message[2]);
    std::vector<Origin> lines;
    for (std::size_t at = 0; at + 1 < numbers.size(); at += 2) {
      const std::size_t name = 3 + std::size_t{to_count(numbers[at])};
      lines.push_back(origin_in(name < message.size() ? message[name] : "", to_count(numbers[at + 1])));
    }
    if (lines.empty()) result_->caveat = "a program makes this file's values, so their lines cannot be told";
    const Relocation relocate = [&](const Origin& in_output) {
      if (lines.empty() || in_output.line == 0) return Origin{start_.source};
      Origin origin = lines[std::min<std::size_t>(in_output.line, lines.size()) - 1];
      if (origin.line != 0) origin.column = in_output.column;
      return origin;
    };
    const auto output = std::make_shared<Source>(*start_.source);
    output->text = file_.renderers.is_json ? without_shebang(message[1]) : message[1];
    output->is_secret = is_secret_;
    try {
      auto document = std::make_shared<Document>(
          *read_document(templates_.master_.loader_for(file_.role == Sls::Role::settings), output,
                         file_.syntax(), relocate));
      const auto arena = std::const_pointer_cast<Arena>(document->arena);
      for (const DocumentPtr& input : result_->inputs) arena->keep(input);
      document->source = start_.source->shared_from_this();
      // Nobody wrote the output, so lint has no advice on how it is written.
      if (document->includes.empty()) document->written = result_->inputs.front()->written;
      for (Document::Include& include : document->includes)
        include = {relocate(include.at), include.document, relocate(include.named_at)};
      result_->set(std::move(document));
    } catch (Failure& failure) {
      result_->errors = std::move(failure.diagnostics);
    }
  }

  const Templates& templates_;
  const Sls& file_;
  const TemplateContext& context_;
  std::string key_;
  Origin start_;  ///< of the first thing that makes it a template
  std::map<std::string, const Source*> sources_;
  bool is_secret_ = false;  ///< it has read a secret, which any of its values may hold
  std::shared_ptr<Rendered> result_ = std::make_shared<Rendered>();
};

DocumentPtr Templates::input(Sls::Role role, const std::string& name, const Origin& asked_at) const {
  constexpr std::string_view file_server = "salt://";
  return inputs_.get(format("{}{}", static_cast<int>(role), name), [&]() -> DocumentPtr {
    const Workspace& workspace = master_.loader.workspace();
    const bool is_url = name.starts_with(file_server);
    const Roots& roots = role == Sls::Role::pillar && !is_url ? master_.pillar : master_.states;
    const std::optional<FileName> file = name.starts_with('/')
                                             ? workspace.locate(name)
                                             : roots.find(name.substr(is_url ? file_server.size() : 0));
    const auto source = file ? workspace.read(*file, asked_at) : nullptr;
    return source != nullptr ? as_read_by_template(*source) : nullptr;
  });
}

std::shared_ptr<const Rendered> Templates::recall(std::string key, const TemplateContext& context) const {
  while (const auto fork = forks_.find(key)) {
    if ((*fork)->leaf != nullptr) return (*fork)->leaf;
    ask_host((*fork)->question, context, master_).add_to(key);
  }
  return nullptr;
}

std::shared_ptr<const Rendered> Templates::render(const Sls& file, const TemplateContext& context) const {
  const std::string role = file.role == Sls::Role::pillar ? "pillar" : "settings";
  const std::string defaults = context.defaults != nullptr ? to_flow(*context.defaults, Dialect::salt) : "{}";
  const std::string key = format("{1}{0}{2}{0}{3}{0}{4}{0}", '\0', role, file.name, context.sls, defaults);
  if (auto known = recall(key, context)) return known;
  const std::lock_guard lock(mutex_);
  if (auto known = recall(key, context)) return known;
  if (auto known = runaways_.find(file.source->path)) return *known;
  check_utf8(*file.source);
  return Job(*this, file, context, key)
      .run({file.renderers.other.empty() ? "jinja" : file.renderers.other, file.source->text, role, file.name,
            file.source->path, std::string(context.sls), defaults});
}

}  // namespace lamina::salt
