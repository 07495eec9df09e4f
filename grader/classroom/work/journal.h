/// @file
/// The folder in which a run keeps what is to be checked and what has been, so that it can be resumed or rescored.
/// Each task has files of its own, each written in one step, so that any number of processes can share it.
#pragma once

#include "classroom/work/task.h"

namespace pmpp::classroom {

/// The names of published solutions, by exercise and by the fingerprint of their compiled kernels.
using Published = std::map<std::string, std::map<std::string, std::string>>;

class Journal {
 public:
  /// Opens one that exists.
  explicit Journal(const fs::path& folder);
  /// Starts one, or resumes it, and keeps other runs out while it lives. What is not given is as it was recorded.
  /// Throws SetupError if what is given is not.
  Journal(const fs::path& folder, std::optional<std::uint64_t> seed, std::optional<bool> on_gpu);

  const fs::path& folder() const { return folder_; }
  const Conditions& conditions() const { return conditions_; }

  /// A task that names no GPU takes that of the one before it, so that marks can be rescored where there is none.
  /// Throws SetupError if the workbook's exercise would take the place of a private one with its name.
  /// Says whether that makes a result out of date, although its file is the same.
  bool add(const std::string& name, Task task) const;
  /// The task is then to be done again.
  void forget_result(const std::string& name) const { fs::remove(file(name, ".record")); }
  Task task(const std::string& name) const;
  /// Of every task that was ever added.
  std::vector<std::string> names() const;

  /// Does nothing if the task has changed since it was read.
  void finish(const std::string& name, const Task& task, const Record& record, const Reports& reports) const;
  /// Nothing if it is not finished, its file is damaged, or the task has changed in any way since.
  std::optional<Record> record(const std::string& name) const;
  /// Of a task that is finished.
  Reports reports(const std::string& name) const;

  /// It need not exist.
  fs::path ptx_file(const std::string& name) const { return file(name, ".ptx"); }

  Published published() const;
  void note_published(const Published& published) const;

  /// Why the grader could not finish a task. The next run tries it again.
  void note_failure(const std::string& name, const std::string& why) const;
  std::string failure(const std::string& name) const;

 private:
  fs::path file(const std::string& name, const char* ending) const { return folder_ / "tasks" / (name + ending); }

  fs::path folder_;
  Conditions conditions_;
  Descriptor lock_;
};

}  // namespace pmpp::classroom
