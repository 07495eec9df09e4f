/// @file
/// One student's way from files to a mark: `plan_marks`, then the journal's tasks are done, then `settle_marks`.
#pragma once

#include "classroom/hand/columns.h"
#include "classroom/score.h"

namespace pmpp::classroom {

struct ExerciseMark {
  std::string exercise;
  double points = 0;  ///< that it is worth
  std::string file{};
  std::string task{};  ///< its name in the journal, if there is a file to check
  std::optional<Record> record{};
  Score score{};
  std::string remark{};       ///< what was assumed about the file
  std::string timing_task{};  ///< the one that times it, if it has passed and speed counts
  std::optional<Record> timing{};
  std::string same_as{};        ///< the published solution that has the same compiled kernels
  std::string weighing_task{};  ///< the one for partial credit, if it has failed and may be a near miss
  bool is_excused = false;
  bool is_frozen = false;  ///< a regrade leaves it out, so it keeps the score that it had

  // Digests, to tell why a mark has changed.
  std::string work{};
  std::string definition{};
  std::string grader{};
};

struct CriterionMark {
  std::string name;
  double worth = 0;
  std::optional<double> points{};
};

struct StudentMark {
  std::string id;
  std::string name;
  StudentRule rule{};
  std::vector<ExerciseMark> exercises{};
  int days_late = 0;
  double late_penalty = 0;       ///< the share that is taken off
  std::optional<double> mark{};  ///< absent if a person must decide
  std::vector<std::string> remarks{};
  Owner owner = Owner::Person;
  bool is_absent = false;  ///< they handed in no file
  /// What a person had put in the export's cell, which stays. If it is a number, that is the mark.
  std::string kept{};
  std::optional<double> earned{};  ///< the mark that they would have but for that

  HandMarks hand{};
  std::vector<CriterionMark> criteria{};
  bool is_capped = false;  ///< adjustments would have taken the mark below 0 or above the total
  std::string group{};
  std::string section{};
  bool is_frozen = false;  ///< a regrade leaves them out

  /// By hand, or by a word such as EX in the export. No mark is wanted.
  bool is_excused() const { return (hand.is_excused || !kept.empty()) && !mark; }
  bool is_overridden() const { return mark && (rule.mark || !kept.empty()); }
  bool needs_a_mark() const { return !mark && !is_excused(); }
  std::string page() const;
};

/// One student's mark before and after a run, each as a number or in words.
struct Change {
  std::string id;
  std::string name;
  std::string before;
  std::string after;
  std::string why;
};

/// What one run changed.
struct Changes {
  int version = 0;  ///< of the marks that it made, from 1
  std::string when{};
  std::string reason{};  ///< the instructor's
  std::vector<Change> students{};
};

/// A student's file, and another that is much like it.
struct Likeness {
  std::string exercise;
  std::vector<std::string> ids;  ///< of the students on either side
  std::string one;               ///< whose each is, in words
  std::string other;
  double source = 0;  ///< the share of the shorter that is in both
  double compiled = 0;
  bool is_identical = false;
  std::string page{};
};

/// The whole run, from which every output is made.
struct ClassMarks {
  std::string title;
  double total = 0;
  Platform platform = Platform::Plain;
  Conditions conditions{};
  std::vector<StudentMark> students{};
  std::vector<std::string> remarks{};
  std::string column{};             ///< of the export, if there is one
  bool has_stranded_marks = false;  ///< a group's or an anonymous student's, which no row takes
  Changes changes{};                ///< of this run
  std::vector<Likeness> copies{};
  bool has_feedback_zip = false;
  std::string workbook_url{};

  /// Of the checks behind these marks, in words.
  std::string isolation() const;
  std::size_t unmarked() const;
  bool needs_a_person() const { return unmarked() > 0 || has_stranded_marks; }
};

/// What `plan_marks` needs beside a student.
struct Planning {
  const Rubric& rubric;  ///< with its total and its exercises
  const Catalog& catalog;
  const Journal& journal;
  std::string gpu{};         ///< the one that will check the files, if that is known
  std::size_t outdated = 0;  ///< counts the results that other tools or another definition had made
};

/// Chooses the student's files and adds them to the journal. An exercise that is in `frozen` stays as it is there.
StudentMark plan_marks(const Student& student, const StudentRule& rule, const HandMarks& hand, Planning& planning,
                       const std::vector<ExerciseMark>& frozen = {});
/// Scores what the journal holds by now. It may be called again when that is more.
void settle_marks(StudentMark& student, const Rubric& rubric, const Journal& journal);

}  // namespace pmpp::classroom
