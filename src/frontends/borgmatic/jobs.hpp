#pragma once

#include <map>

#include "model/front_end.hpp"

namespace lamina::borgmatic {

struct Job {
  FileName file;
  Origin asked_at;
  DocumentPtr data;  ///< if a program gave it in place of a file
};

struct Jobs {
  std::map<std::string, Job> by_name;  ///< a job's path, less the extension
  std::vector<std::string> patterns;   ///< the globs that found them
  bool is_lone = false;                ///< one file was named, and nothing else
};

/// The files and folders that were named, or else the project's `jobs`, or else borgmatic's usual places in
/// the project's folder. Fails if one that was named holds no job.
Jobs find_jobs(const Opening& opening);

}  // namespace lamina::borgmatic
