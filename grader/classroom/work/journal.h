/// @file
/// The folder in which a run keeps what is to be checked and what has been, so that it can be resumed or rescored.
/// Each task has files of its own, each written in one step, so that any number of processes can share it.
#pragma once

#include "judge/check.h"

namespace pmpp::classroom {

inline constexpr int JOURNAL_FORMAT = 1;

/// What is the same for the whole class.
struct Conditions {
  std::uint64_t seed = 0;
  bool on_gpu = false;
};

/// One file to check, or to time.
struct Task {
  std::string exercise;
  std::string file;
  SourceTexts texts;         ///< of the file and its headers
  std::string timed_case{};  ///< the benchmark shape at which to time it, in place of a check

  bool operator==(const Task&) const = default;
};

/// Medians from one run on one GPU.
struct Speed {
  std::string shape;
  double microseconds = 0;
  double tuned_microseconds = 0;
};

/// What scoring needs of a Result. It holds nothing that depends on the rubric.
struct Record {
  Verdict verdict = Verdict::Pass;
  std::string kind{};  ///< of the finding that decided the verdict
  std::string message{};
  std::map<std::string, std::optional<bool>> goals{};
  double share_of_cases = 0;  ///< of those that the emulator runs, that passed before one failed
  bool uses_library = false;
  std::string fingerprint{};  ///< of its compiled kernels
  std::string isolation{};
  bool on_gpu_alone = false;     ///< it passed with none of the emulator's checks
  std::optional<Speed> speed{};  ///< of a timed task. If that has none, `message` says why.
};

/// The whole Result in each of its forms, which are large, and are read for one student at a time.
struct Reports {
  std::string text{};
  std::string html{};
  std::string json = "{}";
};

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

  /// If another task had this name, its record is dropped.
  void add(const std::string& name, const Task& task) const;
  Task task(const std::string& name) const;

  /// Does nothing if the task has changed since it was read.
  void finish(const std::string& name, const Task& task, const Record& record, const Reports& reports) const;
  /// Nothing if it is not finished, or its file is damaged.
  std::optional<Record> record(const std::string& name) const;
  /// Of a task that is finished.
  Reports reports(const std::string& name) const;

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
