#include "classroom/work/journal.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/file.h>

#include <nlohmann/json.hpp>

#include "judge/system/errors.h"
#include "judge/workspace/storage.h"
#include "report/json.h"

namespace pmpp::classroom {
namespace {

/// Null if the file is missing or damaged.
Json load_entry(const fs::path& file) {
  Json entry = fs::exists(file) ? Json::parse(read_file(file), nullptr, false) : Json();
  if (!entry.is_object() || !entry.contains("format")) return {};
  if (entry["format"] != JOURNAL_FORMAT) {
    throw SetupError(fmt::format("{} has format {}, and this version of pmpp reads format {}. Use another --out.",
                                 file.string(), entry["format"].dump(), JOURNAL_FORMAT));
  }
  return entry;
}

void store_entry(const fs::path& file, const Json& fields) {
  Json entry = {{"format", JOURNAL_FORMAT}};
  entry.update(fields);
  write_durably(file, json_text(entry));
}

Conditions load_conditions(const fs::path& folder) {
  const Json run = load_entry(folder / "run.json");
  if (!run.contains("seed") || !run.contains("on_gpu"))
    throw SetupError(fmt::format("{} is missing or damaged. Use another --out.", (folder / "run.json").string()));
  return {run["seed"], run["on_gpu"]};
}

std::optional<Task> load_task(const fs::path& file) {
  const Json entry = load_entry(file);
  if (entry.is_null()) return std::nullopt;
  return Task{entry.at("exercise"), entry.at("file"), entry.at("texts"), entry.value("timed_case", "")};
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

void Journal::add(const std::string& name, const Task& task) const {
  fs::remove(file(name, ".failure"));
  if (load_task(file(name, ".task")) == task) return;
  fs::remove(file(name, ".record"));
  store_entry(
      file(name, ".task"),
      {{"exercise", task.exercise}, {"file", task.file}, {"texts", task.texts}, {"timed_case", task.timed_case}});
}

Task Journal::task(const std::string& name) const {
  if (const std::optional<Task> task = load_task(file(name, ".task"))) return *task;
  throw SetupError(file(name, ".task").string() + " is missing or damaged");
}

void Journal::finish(const std::string& name, const Task& task, const Record& record, const Reports& reports) const {
  if (load_task(file(name, ".task")) != task) return;
  // The record comes last, since it says that the task is finished.
  write_durably(file(name, ".txt"), reports.text);
  write_durably(file(name, ".html"), reports.html);
  write_durably(file(name, ".json"), reports.json);
  Json goals = Json::object();
  for (const auto& [goal, met] : record.goals) goals[goal] = met ? Json(*met) : Json();
  Json speed;
  if (record.speed) {
    speed = {{"case", record.speed->shape},
             {"microseconds", record.speed->microseconds},
             {"tuned_microseconds", record.speed->tuned_microseconds}};
  }
  store_entry(file(name, ".record"), {{"version", PMPP_VERSION},
                                      {"verdict", name_of(record.verdict)},
                                      {"kind", record.kind},
                                      {"message", record.message},
                                      {"goals", goals},
                                      {"share_of_cases", record.share_of_cases},
                                      {"uses_library", record.uses_library},
                                      {"fingerprint", record.fingerprint},
                                      {"isolation", record.isolation},
                                      {"on_gpu_alone", record.on_gpu_alone},
                                      {"speed", speed}});
}

std::optional<Record> Journal::record(const std::string& name) const {
  const Json entry = load_entry(file(name, ".record"));
  if (entry.is_null()) return std::nullopt;
  const std::string verdict = entry.at("verdict");
  Record record{.verdict = verdict == name_of(Verdict::Pass)   ? Verdict::Pass
                           : verdict == name_of(Verdict::Fail) ? Verdict::Fail
                                                               : Verdict::Unsupported,
                .kind = entry.at("kind"),
                .message = entry.at("message"),
                .share_of_cases = entry.at("share_of_cases"),
                .uses_library = entry.at("uses_library"),
                .fingerprint = entry.at("fingerprint"),
                .isolation = entry.at("isolation"),
                .on_gpu_alone = entry.value("on_gpu_alone", false)};
  for (const auto& [goal, met] : entry.at("goals").items())
    record.goals[goal] = met.is_null() ? std::nullopt : std::optional(met.get<bool>());
  if (const Json speed = entry.value("speed", Json()); !speed.is_null())
    record.speed = {speed.at("case"), speed.at("microseconds"), speed.at("tuned_microseconds")};
  return record;
}

Reports Journal::reports(const std::string& name) const {
  return {read_file(file(name, ".txt")), read_file(file(name, ".html")), read_file(file(name, ".json"))};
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
