#include "classroom/work/examine.h"

#include <dlfcn.h>
#include <sys/stat.h>

#include <cstdlib>
#include <nlohmann/json.hpp>

#include "base/installation.h"
#include "classroom/isolation/ward.h"
#include "classroom/isolation/warden.h"
#include "classroom/work/judging.h"
#include "classroom/work/tooling.h"
#include "course/targets.h"

namespace pmpp::classroom {
namespace {

void lay_out_texts(const Task& task, const fs::path& folder, const Isolation& isolation) {
  const mode_t mask = umask(022);
  for (const auto& [path, text] : task.texts) {
    fs::create_directories((folder / path).parent_path());
    write_file(folder / path, text);
  }
  umask(mask);
  if (isolation.as_nobody) fs::permissions(folder, fs::perms::others_exec, fs::perm_options::add);
}

fs::path loaded_file(const NamedExercise& exercise) {
  Dl_info module{};
  return dladdr(reinterpret_cast<void*>(exercise.trial), &module) != 0 ? module.dli_fname : "";
}

std::string module_of(const NamedExercise& exercise) {
  if (fs::exists(loaded_file(exercise))) return read_file(loaded_file(exercise));
  // A private exercise's module is in a file only once it comes from a cache, and this machine's did not keep it.
  const TemporaryFolder cache;
  setenv("PMPP_CACHE", cache.path().c_str(), 1);
  load_catalog();
  return read_file(loaded_file(exercise_named(load_catalog(), exercise.name)));
}

CheckOptions options_for(const Conditions& conditions) {
  return {.device = conditions.on_gpu ? DeviceChoice::Gpu : DeviceChoice::Emulator, .seed = conditions.seed};
}

std::pair<Record, Reports> check_as_warden(const Task& task, const Ward& ward, const Conditions& conditions,
                                           const Isolation& isolation) {
  Json question = json_of(task);
  question.update({{"seed", conditions.seed}, {"on_gpu", conditions.on_gpu}});
  const Json answer = ask_ward(ward, isolation, question);
  return {record_from(answer.at("record")),
          {answer.at("text"), answer.at("html"), answer.at("json"), answer.at("ptx")}};
}

}  // namespace

void examine(const Journal& journal, const std::string& name, const Catalog& catalog, const Isolation& isolation) {
  const Task task = journal.task(name);
  const NamedExercise& exercise = exercise_named(catalog, task.exercise);
  const Conditions& conditions = journal.conditions();
  require_tooling(task.tooling, exercise);
  const TemporaryFolder own;
  lay_out_texts(task, own.path(), isolation);
  std::pair<Record, Reports> done;
  if (!task.needs_the_gpu_alone()) {
    const Ward ward{JUDGE_COMMAND, module_of(exercise), own.path(), conditions.on_gpu};
    done = check_as_warden(task, ward, conditions, isolation);
  } else {
    // Timing emulates nothing, and builds the tuned solution, which a confined judge must not see.
    CheckOptions options = options_for(conditions);
    options.confine = confinement(isolation, own.path());
    fs::current_path(own.path());
    done = time_task(task, exercise, options);
  }
  done.first.isolation = isolation.name;
  journal.finish(name, task, done.first, done.second);
}

void judge_in_sandbox(const fs::path& own_folder) {
  fs::current_path(own_folder);
  work_as_ward([](const Json& question, const NamedExercise& exercise) -> Json {
    const Task task = task_from(question);
    const auto carry_out = task.is_weighed ? weigh_task : task.predicted_for.empty() ? check_task : predict_task;
    const auto [record, reports] = carry_out(task, exercise, options_for({question.at("seed"), question.at("on_gpu")}));
    return {{"record", json_of(record)},
            {"text", reports.text},
            {"html", reports.html},
            {"json", reports.json},
            {"ptx", reports.ptx}};
  });
}

}  // namespace pmpp::classroom
