#include "web/desk.h"

#include <future>
#include <nlohmann/json.hpp>

#include "base/text.h"
#include "course/editing.h"
#include "course/guidance.h"
#include "course/overview.h"
#include "course/profiling.h"
#include "course/reading.h"
#include "judge/focus.h"
#include "report/html/page.h"
#include "report/json.h"
#include "report/trace.h"

namespace pmpp::web {
namespace {

Response as_json(const Json& json, int status = 200) { return {status, "application/json", json_text(json)}; }

Json text_json(const WorkText& work) { return {{"text", work.text}, {"digest", work.digest}}; }

std::vector<std::string> emulated_cases(const NamedExercise& exercise) {
  std::vector<std::string> names = exercise.cases.required;
  names.insert(names.end(), exercise.cases.large.begin(), exercise.cases.large.end());
  return names;
}

Json help_json(const Study& study, const Result& result) {
  const std::optional<Passage> passage = passage_for(study.catalog, result);
  if (!passage) return {};
  return {{"page", "chapters/" + passage->exercise->chapter + "/README.md"}, {"heading", passage->heading}};
}

}  // namespace

Desk::Desk(Catalog catalog, const std::string& first, Progress::Warn warn)
    : catalog_(std::move(catalog)), warn_(std::move(warn)) {
  if (!first.empty()) first_ = study().named_or_unfinished(first).name;
}

Response Desk::answer(const std::string& action, const Request& request) const {
  const std::string asked = request.method + " " + action;
  if (asked == "GET list") return list();
  const NamedExercise& exercise = exercise_named(catalog_, request.parameter("exercise"));
  // This also refuses a file that leads out of the workspace, before anything else can read it.
  const WorkText work = open_work(workspace_, exercise);
  if (asked == "GET text") return as_json(text_json(work));
  if (asked == "GET open") return open(exercise);
  if (asked == "POST save") return save(exercise, request);
  if (asked == "POST check") return check(exercise.name);
  if (asked == "POST hint") return hint(exercise.name);
  if (asked == "POST profile") return profile(exercise.name);
  if (asked == "POST replay") return replay(exercise, request);
  return {.status = 404, .body = "There is no such action.\n"};
}

Response Desk::list() const {
  Json json = Json::parse(overview_json(overview_of(study())));
  if (!first_.empty()) json["next"] = first_;
  return as_json(json);
}

Response Desk::open(const NamedExercise& exercise) const {
  std::vector<std::string> hints = hints_for(exercise);
  const std::size_t total = hints.size();
  hints.resize(std::min<std::size_t>(total, study().progress->of(exercise).hints));
  return as_json({{"file", exercise.starter()},
                  {"task", "chapters/" + exercise.chapter + "/" + exercise.name + ".md"},
                  {"lesson", "chapters/" + exercise.chapter + "/README.md"},
                  {"hints", {{"shown", hints}, {"total", total}}},
                  {"cases", emulated_cases(exercise)},
                  {"isStarter", is_untouched(workspace_, exercise)}});
}

Response Desk::save(const NamedExercise& exercise, const Request& request) const {
  const auto [now, set_aside] = save_work(workspace_, exercise, valid_utf8(request.body), request.parameter("digest"));
  Json json = text_json(now);
  json["setAside"] = set_aside ? Json(set_aside->lexically_relative(workspace_.root)) : Json();
  return as_json(json);
}

Response Desk::check(const std::string& name) const {
  Study own = study();
  const NamedExercise& exercise = exercise_named(own.catalog, name);
  const FileToCheck file = work_to_check(own, exercise);
  // The replay is asked for as soon as the verdict is there, and should not have to wait for the compiler.
  std::future<void> prepared = std::async(std::launch::async, [&] { prepare_trace(file.source, exercise); });
  const Result result = check_file(own, file, options_for({}));
  prepared.get();
  const NextStep step = step_after(own, exercise, result);
  const bool can_replay_failure = std::ranges::count(emulated_cases(exercise), result.failed_case) > 0;
  return as_json({{"result", to_json(result)},
                  {"text", file.source.text},
                  {"help", help_json(own, result)},
                  {"next", step.next != nullptr ? Json(step.next->name) : Json()},
                  {"replayCase", can_replay_failure ? result.failed_case : small_case(exercise)}});
}

Response Desk::hint(const std::string& name) const {
  Study own = study();
  const Hints hints = take_hints(own, exercise_named(own.catalog, name), 0);
  return as_json({{"shown", hints.shown}, {"total", hints.total}});
}

Response Desk::profile(const std::string& name) const {
  Study own = study();
  const FileToCheck file = work_to_check(own, exercise_named(own.catalog, name));
  const ProfileResult result = profile_file(own, file, timing::goal_gpu(), options_for({}));
  return {.body = profile_page({result}, {file.command})};
}

Response Desk::replay(const NamedExercise& exercise, const Request& request) const {
  Focus focus{.with_others = true};
  if (const std::string block = request.parameter("block"); !block.empty()) focus.block = place_named("block", block);
  const std::uint64_t seed = std::strtoull(request.parameter("seed").c_str(), nullptr, 10);
  const std::string name = replace_all(request.parameter("case"), " ", "");
  return {.type = "application/octet-stream",
          .body = replay_bytes(trace(read_work(workspace_, exercise), exercise, name, seed, focus))};
}

}  // namespace pmpp::web
