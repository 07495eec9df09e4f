#include <fmt/format.h>
#include <sys/wait.h>

#include <mutex>

#include "base/errors.h"
#include "base/installation.h"
#include "base/text.h"
#include "classroom/isolation/isolation.h"
#include "classroom/isolation/view.h"
#include "classroom/work/executors.h"
#include "judge/catalog/inputs.h"
#include "judge/devices/gpu.h"

namespace pmpp::classroom {
namespace {

/// The judge has limits of its own, which add up to far less.
constexpr Seconds TASK_LIMIT{3600};

std::string why_unfinished(const Finished& finished) {
  if (finished.timed_out) return "the check had not ended after an hour";
  if (WIFSIGNALED(finished.status)) return fmt::format("the check was ended by signal {}", WTERMSIG(finished.status));
  const std::string said = trim(finished.output.substr(0, 2000));
  return said.empty() ? "the check left no result" : said.substr(said.starts_with("pmpp: ") ? 6 : 0);
}

void run_task(const Journal& journal, const std::string& name, const Isolation& isolation) {
  // A process that is killed cannot tidy up, so its temporary files lie within a folder of ours.
  const TemporaryFolder temporary;
  if (isolation.as_nobody) fs::permissions(temporary.path(), fs::perms::others_exec, fs::perm_options::add);
  const Finished finished =
      run_command({.arguments = {pmpp_program(), "grade-task", journal.folder(), name, std::string(isolation.name)},
                   .variables = {{"TMPDIR", temporary.path()}}},
                  TASK_LIMIT);
  throw_if_interrupted();
  if (!journal.record(name)) journal.note_failure(name, why_unfinished(finished));
}

}  // namespace

Executor local_executor(int jobs, const std::string& wish) {
  return [=](const Journal& journal, const TaskNames& names, const TasksEnded& ended) {
    if (names.empty()) return;
    if (journal.conditions().on_gpu && !find_gpu().problem.empty())
      throw SetupError("cannot use a GPU: " + find_gpu().problem);
    const Isolation& isolation = find_isolation(wish, journal.conditions().on_gpu);
    require_hidden(journal.folder(), "everyone's work");
    require_hidden(TemporaryFolder().path(), "everyone's temporary files");
    // A file that is being timed has the GPU to itself.
    const int at_once = journal.task(names.front()).needs_the_gpu_alone() ? 1 : jobs;
    std::mutex mutex;
    std::size_t count = 0;
    in_parallel(std::ssize(names), at_once, [&](Index i) {
      throw_if_interrupted();
      run_task(journal, names[i], isolation);
      const std::scoped_lock lock(mutex);
      ended(++count);
    });
  };
}

}  // namespace pmpp::classroom
