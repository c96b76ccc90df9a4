#pragma once

#include <mutex>

#include "frontends/salt/helper_process.hpp"
#include "frontends/salt/sls.hpp"
#include "value/memo.hpp"

namespace lamina::salt {

/// Renders each template once for each set of answers to the questions that it asks. Any thread may use it.
///
/// A template learns of a host only by asking for one grain at a time, and what it asks next depends only on
/// the answers so far. So what is known of it is a decision tree, with an output at each leaf.
class Templates {
 public:
  explicit Templates(const Master& master) : master_(master), helper_(master) {}

  [[nodiscard]] std::shared_ptr<const Rendered> render(const Sls& file, const TemplateContext& context) const;

 private:
  using Message = HelperProcess::Message;
  struct Fork {
    Message question;
    std::shared_ptr<const Rendered> leaf;  ///< in place of a question
  };
  class Job;

  [[nodiscard]] std::shared_ptr<const Rendered> recall(std::string key, const TemplateContext& context) const;
  /// Null if there is no such file.
  [[nodiscard]] DocumentPtr input(Sls::Role role, const std::string& name, const Origin& asked_at) const;

  const Master& master_;
  mutable Memo<std::shared_ptr<const Fork>> forks_;         ///< by the job and the answers that lead to them
  mutable Memo<std::shared_ptr<const Rendered>> runaways_;  ///< by path: each try would take the whole limit
  mutable Memo<DocumentPtr> inputs_;
  mutable std::mutex mutex_;
  mutable HelperProcess helper_;
};

}  // namespace lamina::salt
