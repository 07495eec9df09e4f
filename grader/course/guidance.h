/// @file
/// What a learner should read and do after a check. Pages are named as by `shown_page`, and are "" if there is none.
#pragma once

#include "course/study.h"

namespace pmpp {

struct Beginning {
  std::string lesson;
  std::string task;
  std::string file;  ///< to edit
};

/// There must be a workspace.
Beginning beginning_of(const Study& study, const NamedExercise& exercise);

struct Help {
  bool is_for_goals = false;  ///< the answers are right
  std::string lesson;
  std::string heading;  ///< of its section, if one fits
  std::string causes;   ///< the manual's page on the finding that decided the verdict
  std::string task;
};

/// Nothing unless the result fails or misses a goal.
std::optional<Help> help_with(const Study& study, const NamedExercise& exercise, const Result& result);

struct HelpWithLimiter {
  std::string lesson;  ///< these two if a section is about it
  std::string heading;
  std::string model;  ///< the manual's page on predicted times
};

HelpWithLimiter help_with(const Study& study, const NamedExercise& exercise, std::string_view limiter);

struct NextStep {
  enum class Action : std::uint8_t {
    Begin,         ///< it is still the starter
    Mend,          ///< it did not pass
    TryEveryCase,  ///< it passed some cases, or has changed since
    GoOn,
    Finish,  ///< no exercise is unfinished
  };

  Action action = Action::Mend;
  const NamedExercise* next = nullptr;  ///< to go on to
  bool is_first_unfinished = false;     ///< so that a command need not name it
  std::string more_to_try{};            ///< the lesson, if every goal is met and `next` is in a later chapter
  bool ends_path = false;               ///< `next` is not on the path, and this exercise is
};

/// After a check of the learner's own file.
NextStep step_after(const Study& study, const NamedExercise& exercise, const Result& result);

}  // namespace pmpp
