#include "classroom/hand/cells.h"

#include <fmt/format.h>

#include "base/errors.h"
#include "classroom/words.h"

namespace pmpp::classroom {
namespace {

/// With the signs that keyboards and spreadsheets give.
std::optional<double> signed_number_in(const std::string& cell) {
  std::string text = replace_all(replace_all(replace_all(folded(cell), "−", "-"), "–", "-"), " ", "");
  if (text.starts_with('(') && text.ends_with(')')) text = "-" + between(text, "(", ")");
  const bool is_negative = text.starts_with('-');
  const std::optional<double> size = number_in(text.substr(is_negative || text.starts_with('+') ? 1 : 0));
  return size && is_negative ? std::optional(-*size) : size;
}

}  // namespace

double criterion_points_in(const std::string& cell, const Criterion& criterion, const std::string& place) {
  const std::optional<double> points = signed_number_in(cell);
  if (points >= 0 && points <= criterion.points) return *points;
  throw SetupError(fmt::format("{}: {} must be a number from 0 to {}, and is \"{}\"", place, criterion.name,
                               mark_text(criterion.points), cell));
}

Adjustment adjustment_in(const std::string& cell, const std::string& reason, double total, const std::string& place) {
  const std::optional<double> points = signed_number_in(cell);
  if (!(points >= -total && points <= total)) {
    throw SetupError(fmt::format("{0}: an adjustment must be a number of points from -{1} to {1}, and is \"{2}\"",
                                 place, mark_text(total), cell));
  }
  if (reason.empty() && points != 0)
    throw SetupError(fmt::format("{}: the adjustment of {} needs a reason, which the student will read", place, cell));
  return {*points, reason};
}

void read_excuse(const std::string& cell, const Rubric& rubric, const std::string& place, HandMarks& marks) {
  static const std::set<std::string> YES = {"yes", "y", "x", "ex", "excused", "true", "1"};
  static const std::set<std::string> NO = {"", "no", "n", "false", "0", "-"};
  std::string text = folded(cell);
  marks.is_excused |= YES.contains(text);
  if (YES.contains(text) || NO.contains(text)) return;
  const std::set<std::string> names = rubric.exercise_names();
  for (const std::string& word : split(replace_all(replace_all(text, ",", " "), ";", " "), ' ')) {
    if (!word.empty() && !names.contains(word)) {
      throw SetupError(fmt::format("{}: Excused must be yes, or some of {}, and is \"{}\"", place,
                                   some_of({names.begin(), names.end()}, names.size()), cell));
    }
    if (!word.empty()) marks.excused_from.insert(word);
  }
}

}  // namespace pmpp::classroom
