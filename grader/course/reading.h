/// @file
/// What the workbook has to say to a learner who is stuck: hints, and the part of a lesson that explains a fault.
#pragma once

#include "judge/catalog/catalog.h"
#include "judge/result.h"

namespace pmpp {

/// The bodies of a task page's `<details><summary>Hint N</summary>` blocks, in order, as Markdown.
std::vector<std::string> hints_in(std::string_view page);
/// Those of the exercise's task page. None if it has no page.
std::vector<std::string> hints_for(const NamedExercise& exercise);

/// A section of a lesson that says, in a comment under its heading, that it is about a kind of finding, a goal or a
/// limiter.
/// `<!-- explains: race, coalesced -->` speaks to every chapter, and `<!-- touches on: race -->` only to its own.
struct Passage {
  std::string topic;
  std::string heading;
  bool is_for_every_chapter = false;
  const NamedExercise* exercise = nullptr;  ///< one of its chapter's
};

/// Those of every lesson, private ones too, in the order of the book.
std::vector<Passage> passages(const Catalog& catalog);

/// That of this chapter if it has one, of which one that explains it comes first, and otherwise the first that speaks
/// to every chapter.
std::optional<Passage> passage_on(const Catalog& catalog, std::string_view topic, const std::string& chapter);
/// The passage on a result's first error, or else on its first missed goal, or on what limits that.
std::optional<Passage> passage_for(const Catalog& catalog, const Result& result);

}  // namespace pmpp
