#include "frontends/borgmatic/jobs.hpp"

#include <algorithm>
#include <array>

#include "read/paths.hpp"
#include "value/format.hpp"

namespace lamina::borgmatic {
namespace {

constexpr auto usual_places =
    std::to_array<std::string_view>({"config.yaml", "borgmatic/config.yaml", "borgmatic.d"});
constexpr auto jobs_in_a_folder = std::to_array<std::string_view>({"*.yaml", "*.yml", ".*.yaml", ".*.yml"});

class JobSearch {
 public:
  explicit JobSearch(const Opening& opening) : opening_(opening), workspace_(opening.loader.workspace()) {}

  Jobs run() {
    const std::vector<Input>& inputs = opening_.inputs.files;
    const std::vector<NamedText> globs = opening_.options.named_texts("jobs");
    if (!inputs.empty() && !globs.empty()) fail("both FILEs and `--job` name jobs", {}, "give one of them");
    jobs_.is_lone = inputs.size() == 1;
    for (const Input& input : inputs) add_input(input);
    for (const auto& [glob, asked_at] : globs) {
      if (add_fitting(glob, asked_at) > 0 || !opening_.loader.guards_layers()) continue;
      const std::string folder(is_glob(glob) ? fixed_folder_of(glob) : glob);
      fail(format("no job fits `{}`", glob), {asked_at},
           glob.starts_with('/') ? workspace_.suggest_map(folder, workspace_.locate("."))
                                 : "it starts from the project's folder");
    }
    if (inputs.empty() && globs.empty()) add_usual();
    name_all();
    return std::move(jobs_);
  }

 private:
  void add_input(const Input& input) {
    if (input.data.root != nullptr) return add({{input.name}, {}, document_of(input.name, input.data)});
    const FileName file = opening_.named_by_user(input.name);
    if (workspace_.files().kind(file.path) != FileKind::folder) return add({file});
    jobs_.is_lone = false;
    bool has_job = false;
    for (const auto& [name, kind] : workspace_.list(file, {})) {
      if (kind == FileKind::folder || !(name.ends_with(".yaml") || name.ends_with(".yml"))) continue;
      add({opening_.named_by_user(join_path(input.name, name))});
      has_job = true;
    }
    if (!has_job) fail(format("the folder {} holds no job: no file in it ends in .yaml or .yml", file.name));
    add_folder_patterns(escape_glob(file.name));
  }

  /// A glob may fit jobs, and folders of them.
  std::size_t add_fitting(const std::string& glob, const Origin& asked_at) {
    const std::size_t first = jobs_.patterns.size();
    jobs_.patterns.push_back(expand_home(glob));
    if (!glob.ends_with(".yaml") && !glob.ends_with(".yml")) add_folder_patterns(expand_home(glob));
    std::size_t count = 0;
    for (const std::string& pattern : std::span(jobs_.patterns).subspan(first)) {
      for (FileName& file : workspace_.glob(pattern, asked_at)) {
        if (std::ranges::count(opening_.own_paths, file.path) != 0) continue;
        add({std::move(file), asked_at});
        ++count;
      }
    }
    return count;
  }

  void add_folder_patterns(const std::string& folder) {
    for (const std::string_view names : jobs_in_a_folder) jobs_.patterns.push_back(join_path(folder, names));
  }

  void add_usual() {
    for (const std::string_view place : usual_places) add_fitting(std::string(place), {});
    if (!by_file_.empty() || !opening_.loader.guards_layers()) return;
    fail("there is no job in config.yaml, borgmatic/config.yaml or borgmatic.d", {},
         "name the jobs as FILEs, with `--job GLOB`, or with `jobs: [GLOB]` in lamina.yaml");
  }

  void add(const Job& job) { by_file_.try_emplace(job.file.name, job); }

  /// `a.yaml` and `a.yml` are two jobs, which keep their extensions.
  void name_all() {
    const auto stem = [](const std::string& file) {
      return file.substr(0, file.size() - extension_of(file).size());
    };
    std::map<std::string, std::size_t> namesakes;
    for (const auto& [file, job] : by_file_) ++namesakes[stem(file)];
    for (auto& [file, job] : by_file_)
      jobs_.by_name.try_emplace(namesakes[stem(file)] == 1 ? stem(file) : file, std::move(job));
  }

  const Opening& opening_;
  const Workspace& workspace_;
  std::map<std::string, Job> by_file_;
  Jobs jobs_;
};

}  // namespace

Jobs find_jobs(const Opening& opening) { return JobSearch(opening).run(); }

}  // namespace lamina::borgmatic
