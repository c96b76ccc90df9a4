#include "frontends/salt/findings.hpp"

#include <algorithm>
#include <map>

#include "report/lint/rules.hpp"
#include "value/format.hpp"

namespace lamina::salt {
namespace {

class UseSurvey {
 public:
  UseSurvey(const SlsFiles& files, const TopFiles& tops) : files_(files), tops_(tops) {}

  /// False if the host fails.
  bool add(const Host& host) {
    Chooser chooser(host, files_.master.rules, false);
    const auto top = tops_.of(chooser);
    knows_all_uses_ = knows_all_uses_ && !top->has_other_environments;
    std::vector<const TopFile::Rule*> matching;
    for (const TopFile::Rule& rule : top->rules) {
      const bool matches = rule.target.matches(chooser.facts);
      if (matches) matching.push_back(&rule);
      if (rule.written->origin.source->is_generated) continue;
      TargetUse& use = targets_.try_emplace(rule.written, TargetUse{top, &rule}).first->second;
      use.is_matched = use.is_matched || matches;
    }
    load(*top, matching, chooser);
    return chooser.selection.errors.empty();
  }

  std::vector<Diagnostic> findings(const Host& any_host) {
    std::vector<Diagnostic> found;
    for (const auto& [written, use] : targets_) {
      if (use.is_matched) continue;
      found.push_back(
          make_finding(rule::unused_branch, written->origin,
                       "no host matches this target; correct it, or add its hosts to the inventory"));
      // Its files are needed as soon as a host does match.
      Chooser chooser(any_host, files_.master.rules, false);
      load(*use.top, {&use.rule, 1}, chooser);
      knows_all_uses_ = knows_all_uses_ && chooser.selection.errors.empty();
    }
    if (!knows_all_uses_) return found;
    for (const std::string& name : files_.master.pillar.names()) {
      const std::optional<FileName> file =
          name.ends_with(".sls") ? files_.master.pillar.find(name) : std::nullopt;
      if (!file || used_.contains(real_path(file->path))) continue;
      found.push_back(make_finding(
          rule::unused_file, place_in(file->name, 1, 1),
          has_templates_
              ? "no host loads this file; name it in the top file, or delete it unless a template may name it"
              : "no host loads this file; name it in the top file or in an `include`, or delete it"));
    }
    return found;
  }

 private:
  struct TargetUse {
    std::shared_ptr<const TopFile> top;
    const TopFile::Rule* rule;
    bool is_matched = false;
  };

  [[nodiscard]] std::string real_path(const std::string& path) const {
    std::error_code ignored;
    return files_.master.loader.workspace().files().real_path(path, ignored);
  }

  void load(const TopFile& top, std::span<const TopFile::Rule* const> rules, Chooser& chooser) {
    static_cast<void>(compile_pillar(files_, top, rules, chooser));
    for (const DocumentPtr& file : chooser.selection.files) {
      if (seen_.insert(file->source->path).second) used_.insert(real_path(file->source->path));
      has_templates_ = has_templates_ || file->source->is_generated;
    }
  }

  const SlsFiles& files_;
  const TopFiles& tops_;
  std::map<const Node*, TargetUse> targets_;
  std::set<std::string> seen_;
  std::set<std::string> used_;  ///< the same, with links resolved
  bool knows_all_uses_ = true;
  bool has_templates_ = false;
};

}  // namespace

std::vector<Diagnostic> find_unused(const SlsFiles& files, const TopFiles& tops, const HostSource& hosts) {
  UseSurvey survey(files, tops);
  try {
    for (std::size_t index = 0; index < hosts.size(); ++index) {
      if (!survey.add(hosts.host(index))) return {};
    }
    return hosts.size() > 0 ? survey.findings(hosts.host(0)) : std::vector<Diagnostic>{};
  } catch (const Failure&) {
    return {};  // The host says why.
  }
}

}  // namespace lamina::salt
