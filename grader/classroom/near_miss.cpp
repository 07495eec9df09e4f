#include "classroom/near_miss.h"

#include "classroom/intake/choice.h"

namespace pmpp::classroom {

std::string starter_task(const std::string& exercise) { return "+starter." + exercise; }

void plan_weighings(StudentMark& student, const Rubric& rubric, const Catalog& catalog, const Journal& journal) {
  for (std::size_t i = 0; i < student.exercises.size(); ++i) {
    ExerciseMark& one = student.exercises[i];
    if (one.task.empty() || one.is_frozen) continue;
    const std::optional<Record> checked = journal.record(one.task);
    if (!checked || !may_be_a_near_miss(*checked, rubric.exercises[i])) continue;
    Task task = journal.task(one.task);
    task.is_weighed = true;
    one.weighing_task = one.task + "+near";
    journal.add(one.weighing_task, task);

    task.file = STARTER_FILE;
    task.texts = {{STARTER_FILE, starter_text(*catalog.find(one.exercise))}};
    journal.add(starter_task(one.exercise), task);
  }
}

}  // namespace pmpp::classroom
