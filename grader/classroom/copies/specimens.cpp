#include "classroom/copies/specimens.h"

#include <fmt/format.h>

#include "classroom/intake/choice.h"
#include "classroom/words.h"
#include "classroom/work/fingerprint.h"
#include "judge/compile/recipe.h"

namespace pmpp::classroom {
namespace {

/// Some ten times the longest solution. The rest of a file is not compared.
constexpr std::size_t MAX_SPECIMEN_BYTES = 100 << 10;

std::string with_headers(const std::string& file, const SourceTexts& texts) {
  std::string whole = texts.at(file);
  for (const auto& [path, text] : texts) {
    if (path != file && whole.size() < MAX_SPECIMEN_BYTES) whole += fmt::format("\n// ---- {}\n{}", path, text);
  }
  return clipped(whole, MAX_SPECIMEN_BYTES);
}

}  // namespace

Specimens handed_in_specimens(const ClassMarks& marks, const Journal& journal) {
  Specimens specimens;
  std::map<std::string, std::size_t> places;
  for (const StudentMark& student : marks.students) {
    for (const ExerciseMark& one : student.exercises) {
      if (one.task.empty()) continue;
      std::vector<Specimen>& files = specimens[one.exercise];
      const auto [place, is_new] = places.emplace(one.task, files.size());
      if (is_new) {
        const Task task = journal.task(one.task);
        files.push_back({student.group.empty() ? student.name : student.group, with_headers(task.file, task.texts),
                         one.record ? journal.ptx_file(one.task) : fs::path()});
      }
      files[place->second].ids.push_back(student.id);
    }
  }
  return specimens;
}

void add_published_specimens(const NamedExercise& exercise, const Journal& journal, std::vector<Specimen>& specimens) {
  for (const char* variant : PUBLISHED_VARIANTS) {
    const fs::path file = exercise.solution(variant);
    if (fs::exists(file))
      specimens.push_back(
          {"the solution " + file.filename().string(), read_source(file).text, published_ptx_file(file, journal)});
  }
}

void add_past_specimens(const fs::path& past, const Catalog& catalog, Specimens& specimens) {
  if (fs::exists(past / "state/run.json")) {
    const Journal journal(past / "state");
    const std::vector<std::string> unsorted = journal.names();
    for (const std::string& name : std::set(unsorted.begin(), unsorted.end())) {
      const Task task = journal.task(name);
      if (task.is_weighed || !task.timed_case.empty() || !specimens.contains(task.exercise)) continue;
      specimens[task.exercise].push_back({fmt::format("{} in {}", name.substr(0, name.find('.')), shown_path(past)),
                                          with_headers(task.file, task.texts), journal.ptx_file(name)});
    }
    return;
  }
  const TemporaryFolder store;
  for (const Entry& file : list_download(past, store.path())) {
    for (const std::string& exercise : exercises_answered({file}, catalog)) {
      if (specimens.contains(exercise))
        specimens[exercise].push_back(
            {fmt::format("{} in {}", file.path, shown_path(past)), clipped(file.text(), MAX_SPECIMEN_BYTES)});
    }
  }
}

std::vector<std::string> given_code(const NamedExercise& exercise) {
  std::vector<std::string> pieces = {starter_text(exercise)};
  for (const fs::path& page : {exercise.task(), exercise.task().replace_filename("README.md")}) {
    bool in_code = false;
    for (const std::string& line : split(fs::exists(page) ? read_source(page).text : "", '\n')) {
      if (trim(line).starts_with("```")) {
        in_code = !in_code;
        if (in_code) pieces.emplace_back();
      } else if (in_code) {
        pieces.back() += line + "\n";
      }
    }
  }
  return pieces;
}

}  // namespace pmpp::classroom
