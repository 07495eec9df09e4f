#include "classroom/work/journal.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/file.h>

#include <nlohmann/json.hpp>

#include "base/errors.h"
#include "base/storage.h"
#include "classroom/work/entries.h"

namespace pmpp::classroom {
namespace {

Conditions load_conditions(const fs::path& folder) {
  const Json run = load_entry(folder / "run.json");
  if (!run.contains("seed") || !run.contains("on_gpu"))
    throw SetupError(fmt::format("{} is missing or damaged. Use another --out.", (folder / "run.json").string()));
  return {run["seed"], run["on_gpu"]};
}

std::optional<Task> load_task(const fs::path& file) {
  const Json entry = load_entry(file);
  return entry.is_null() ? std::nullopt : std::optional(task_from(entry));
}

}  // namespace

Journal::Journal(const fs::path& folder) : folder_(fs::absolute(folder)), conditions_(load_conditions(folder)) {}

Journal::Journal(const fs::path& folder, std::optional<std::uint64_t> seed, std::optional<bool> on_gpu)
    : folder_(fs::absolute(folder)) {
  fs::create_directories(folder / "tasks");
  lock_ = Descriptor(open((folder / "lock").c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0666));
  // Some cluster file systems have no locks at all, which is no reason to stop.
  if (flock(lock_.get(), LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK)
    throw SetupError("another pmpp grade is writing to " + folder.parent_path().string());
  if (!fs::exists(folder / "run.json"))
    store_entry(folder / "run.json", {{"seed", seed.value_or(random_seed())}, {"on_gpu", on_gpu.value_or(false)}});
  conditions_ = load_conditions(folder);
  if (seed.value_or(conditions_.seed) != conditions_.seed ||
      on_gpu.value_or(conditions_.on_gpu) != conditions_.on_gpu) {
    throw SetupError(
        fmt::format("the marks in {} come from --seed {} --device {}. To grade in another way, use another --out.",
                    folder.parent_path().string(), conditions_.seed, conditions_.on_gpu ? "gpu" : "emulator"));
  }
}

bool Journal::add(const std::string& name, Task task) const {
  const std::optional<Task> before = load_task(file(name, ".task"));
  if (before && before->tooling.is_private && !task.tooling.is_private)
    throw SetupError("this folder's marks are for a private exercise called " + task.exercise +
                     ", not the workbook's. Set PMPP_EXERCISES as it was then, or use another --out");
  fs::remove(file(name, ".failure"));
  if (before && task.tooling.gpu.empty()) task.tooling.gpu = before->tooling.gpu;
  if (before == task) return false;
  store_entry(file(name, ".task"), json_of(task));
  return before && before->texts == task.texts && fs::exists(file(name, ".record"));
}

std::vector<std::string> Journal::names() const {
  std::vector<std::string> names;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder_ / "tasks")) {
    if (entry.path().extension() == ".task") names.push_back(entry.path().stem());
  }
  return names;
}

Task Journal::task(const std::string& name) const {
  if (const std::optional<Task> task = load_task(file(name, ".task"))) return *task;
  throw SetupError(file(name, ".task").string() + " is missing or damaged");
}

void Journal::finish(const std::string& name, const Task& task, const Record& record, const Reports& reports) const {
  if (load_task(file(name, ".task")) != task) return;
  // The record goes first and comes last, since it says that the reports are this task's.
  fs::remove(file(name, ".record"));
  write_durably(file(name, ".txt"), reports.text);
  write_durably(file(name, ".html"), reports.html);
  write_durably(file(name, ".json"), reports.json);
  write_file(ptx_file(name), reports.ptx);
  Json entry = json_of(record);
  entry.update({{"version", PMPP_VERSION}, {"task", digest_of(json_text(json_of(task)))}});
  store_entry(file(name, ".record"), entry);
}

std::optional<Record> Journal::record(const std::string& name) const {
  const Json entry = load_entry(file(name, ".record"));
  const std::optional<Task> task = entry.is_null() ? std::nullopt : load_task(file(name, ".task"));
  if (!task || entry.value("task", "") != digest_of(json_text(json_of(*task)))) return std::nullopt;
  return record_from(entry);
}

Reports Journal::reports(const std::string& name) const {
  return {read_file(file(name, ".txt")), read_file(file(name, ".html")), read_file(file(name, ".json")),
          fs::exists(ptx_file(name)) ? read_file(ptx_file(name)) : ""};
}

Published Journal::published() const {
  const Json entry = load_entry(folder_ / "published.json");
  return entry.is_null() ? Published() : entry.at("exercises").get<Published>();
}

void Journal::note_published(const Published& published) const {
  store_entry(folder_ / "published.json", {{"exercises", published}});
}

void Journal::note_failure(const std::string& name, const std::string& why) const {
  store_entry(file(name, ".failure"), {{"why", why}});
}

std::string Journal::failure(const std::string& name) const {
  const Json entry = load_entry(file(name, ".failure"));
  return entry.is_null() ? "" : entry.value("why", "");
}

}  // namespace pmpp::classroom
