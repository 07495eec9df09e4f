/// @file
/// Ways to get a journal's tasks done. Each task has a process of its own, so that none can end the run or leave memory
/// behind in it.
#pragma once

#include "classroom/work/journal.h"

namespace pmpp::classroom {

using TaskNames = std::vector<std::string>;
/// Hears how many of the tasks have ended, from one thread at a time.
using TasksEnded = std::function<void(std::size_t)>;
/// The tasks are all of one stage. When it returns, each has a record or a failure.
using Executor = std::function<void(const Journal&, const TaskNames&, const TasksEnded&)>;

/// `isolation` is a wish, as for `find_isolation`.
Executor local_executor(int jobs, const std::string& isolation);

struct SlurmOptions {
  std::string isolation = "auto";
  std::optional<int> most_at_once{};
  std::vector<std::string> sbatch_options{};
};

/// Submits job arrays and waits for them. The journal and this program must have the same paths on every node.
/// Throws SetupError for an option of sbatch that would get in its way.
Executor slurm_executor(const SlurmOptions& options);
/// What one element of such an array does. `list` is a file that `slurm_executor` wrote.
void run_slurm_batch(const Journal& journal, const fs::path& list, std::size_t index, const std::string& isolation);

}  // namespace pmpp::classroom
