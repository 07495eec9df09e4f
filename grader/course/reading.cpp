#include "course/reading.h"

#include <algorithm>
#include <set>

#include "base/files.h"
#include "base/text.h"

namespace pmpp {
namespace {

void add_passages(const std::string& lesson, const NamedExercise& exercise, std::vector<Passage>& found) {
  std::string heading;
  bool in_code = false;
  for (const std::string& line : split(lesson, '\n')) {
    in_code = in_code != line.starts_with("```");
    if (in_code) continue;
    if (line.starts_with('#')) heading = trim(line.substr(std::min(line.find_first_not_of('#'), line.size())));
    const std::string comment = between(line, "<!--", "-->");
    const std::string verb = trim(comment.substr(0, comment.find(':')));
    if (verb != "explains" && verb != "touches on") continue;
    for (const std::string& topic : split(comment.substr(comment.find(':') + 1), ','))
      found.push_back({trim(topic), heading, verb == "explains", &exercise});
  }
}

std::string topic_of(const Result& result) {
  const auto error = std::ranges::find_if(result.findings, &Finding::fails);
  if (error != result.findings.end()) return std::string(name_of(error->kind));
  const auto missed = std::ranges::find_if(result.goals, [](const GoalResult& goal) { return goal.met == false; });
  return missed == result.goals.end() ? "" : missed->limiter.empty() ? missed->name : missed->limiter;
}

}  // namespace

std::vector<std::string> hints_in(std::string_view page) {
  const auto take_until = [&](std::string_view mark) {
    const std::string_view taken = page.substr(0, page.find(mark));
    page.remove_prefix(std::min(taken.size() + mark.size(), page.size()));
    return taken;
  };
  std::vector<std::string> hints;
  for (take_until("<summary>"); !page.empty(); take_until("<summary>")) {
    const bool is_hint = trim(take_until("</summary>")).starts_with("Hint");
    std::string body = trim(take_until("</details>"));
    if (is_hint && !body.empty()) hints.push_back(std::move(body));
  }
  return hints;
}

std::vector<std::string> hints_for(const NamedExercise& exercise) {
  return fs::exists(exercise.task()) ? hints_in(decode_text(read_file(exercise.task()))) : std::vector<std::string>();
}

std::vector<Passage> passages(const Catalog& catalog) {
  std::vector<Passage> found;
  std::set<fs::path> read;
  for (const NamedExercise& exercise : catalog.all()) {
    const fs::path lesson = exercise.task().replace_filename("README.md");
    if (read.insert(lesson).second && fs::is_regular_file(lesson))
      add_passages(decode_text(read_file(lesson)), exercise, found);
  }
  return found;
}

std::optional<Passage> passage_for(const Catalog& catalog, const Result& result) {
  return passage_on(catalog, topic_of(result), result.chapter);
}

std::optional<Passage> passage_on(const Catalog& catalog, std::string_view topic, const std::string& chapter) {
  std::optional<Passage> own;
  std::optional<Passage> general;
  for (const Passage& passage : passages(catalog)) {
    if (passage.topic != topic) continue;
    if (passage.exercise->chapter == chapter && passage.is_for_every_chapter) return passage;
    if (passage.exercise->chapter == chapter && !own) own = passage;
    if (passage.is_for_every_chapter && !general) general = passage;
  }
  return own ? own : general;
}

}  // namespace pmpp
