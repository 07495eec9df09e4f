#include "judge/explain/story.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/text.h"
#include "inspect/ranges.h"
#include "judge/catalog/case_name.h"
#include "judge/catalog/elements.h"
#include "judge/catalog/unsolved_trial.h"
#include "judge/comparison.h"
#include "judge/explain/needs.h"

namespace pmpp {
namespace {

using inspect::InputUse;
using inspect::Maker;
using MishapKind = inspect::Mishap::Kind;

/// An array that is read on more lines than this has no one line to point at.
constexpr std::size_t MOST_READING_LINES = 2;

constexpr std::pair<MishapKind, const char*> MISHAP_ADVICE[] = {
    {MishapKind::Rounding, "Line {} rounds a value on its way to 16 bits, which hold only two or three digits."},
    {MishapKind::Fraction, "On line {} a value on its way becomes an integer, and loses its fraction."},
    {MishapKind::WholeQuotient,
     "Line {} divides integers, and drops the remainder. If that should count, convert to float or multiply first."},
    {MishapKind::ZeroFactor,
     "Line {} multiplies an input by a constant 0. A fraction of integers, such as 1 / 2, is 0."},
    {MishapKind::Overflow,
     "The result on line {} does not fit in an int. Widen an operand before the operation, not after it."},
    {MishapKind::TooNarrow,
     "The result on line {} is too large for its type, and wraps round. Work in an int, and narrow it last."},
    {MishapKind::NotFinite, "Line {} makes the first value on its way that is not finite."},
};

std::string listed(const std::vector<std::string>& words) {
  std::string text;
  for (std::size_t i = 0; i < words.size(); ++i)
    text += (i == 0 ? "" : i + 1 < words.size() ? ", " : " and ") + words[i];
  return text;
}

class Story {
 public:
  Story(const inspect::Provenance& provenance, Outcome& failed, const TrialOptions& trial)
      : from_(provenance), failed_(failed), trial_(trial), inputs_(failed.name, trial.seed, failed.call) {
    inputs_.run(trial.exercise);
  }

  void tell() {
    const std::string element = element_name(output(), failed_.wrong->index);
    point_at(from_.written_at, (from_.writer.empty() ? "the host" : from_.writer) + " writes " + element);
    tell_of_maker();
    tell_of_mishap();
    const std::string missing = missing_inputs();
    tell_of_inputs(!missing.empty());
    Finding& finding = failed_.findings.front();
    // Several notes on one line then stand under it together.
    for (const Location& place : places_) {
      const auto last = std::find_if(finding.locations.rbegin(), finding.locations.rend(),
                                     [&](const Location& other) { return other.same_line(place); });
      finding.locations.insert(last != finding.locations.rend() ? last.base() : finding.locations.end(), place);
    }
    finding.advice = trim(sentences_ + missing + finding.advice);
  }

 private:
  const HostArray& output() const { return inputs_.arrays()[failed_.wrong->array]; }
  const HostArray& array_of(const InputUse& use) const { return inputs_.arrays()[use.array]; }

  void point_at(const Location& place, const std::string& note) {
    if (!place.file.empty()) places_.push_back({place.file, place.line, note});
  }
  void say(const std::string& sentence) { sentences_ += sentence + "\n"; }

  void add_ranges(std::vector<std::string>& words, const InputUse& use, const std::vector<Index>& elements) const {
    std::ranges::copy(inspect::ranges_text(array_of(use).name, elements, array_of(use).shape),
                      std::back_inserter(words));
  }

  void tell_of_maker() {
    if (from_.maker == Maker::Constant) point_at(from_.made_at, "its value is a constant from here");
    if (from_.maker == Maker::Host && !from_.writer.empty()) point_at(from_.made_at, "its value is the one set here");
    if (from_.made_at.same_line(from_.written_at)) return;
    if (from_.maker == Maker::Input) point_at(from_.made_at, "its value is the one read here");
    if (from_.maker == Maker::Computation || from_.maker == Maker::Sum)
      point_at(from_.made_at, "its value is computed here");
  }

  /// What a task asks for, such as a result in 16 bits, is no mishap.
  bool is_asked_for(MishapKind mishap) const {
    const auto is_narrow = [](const HostArray& one) {
      return one.element == Element::F16 || one.element == Element::Bf16;
    };
    if (mishap == MishapKind::Rounding) return std::ranges::any_of(inputs_.arrays(), is_narrow);
    if (mishap == MishapKind::Fraction) return !is_floating(output().element);
    return mishap == MishapKind::Overflow && output().element == Element::U32;
  }

  void tell_of_mishap() {
    const auto* row = std::ranges::find(MISHAP_ADVICE, from_.mishap, &std::pair<MishapKind, const char*>::first);
    if (row == std::end(MISHAP_ADVICE) || is_asked_for(from_.mishap)) return;
    point_at(from_.mishap_at, from_.mishap_at.note);
    say(fmt::format(fmt::runtime(row->second), from_.mishap_at.line));
    // What the comparison guessed at is now known.
    std::string& advice = failed_.findings.front().advice;
    if (const std::size_t guess = advice.find(": look for "); guess != std::string::npos)
      advice.erase(advice.rfind('\n', guess) + 1);
  }

  /// Such as "; k is 17", for each size of the case along which a range stops short.
  std::string sizes_not_reached() const {
    std::string text;
    const std::vector<std::string> parts = split(failed_.name, ',');
    for (const InputUse& use : from_.inputs) {
      const Shape& shape = array_of(use).shape;
      const std::vector<inspect::Box> boxes = inspect::boxes_of(use.flowing, shape);
      for (std::size_t axis = 0; boxes.size() == 1 && axis < shape.size(); ++axis) {
        const auto gives_it = [&](const std::string& part) { return part.ends_with(fmt::format("={}", shape[axis])); };
        const Index count = boxes[0][axis].count();
        if (count == 1 || count == shape[axis] || std::ranges::count_if(parts, gives_it) != 1) continue;
        const std::string size = "; " + replace_all(*std::ranges::find_if(parts, gives_it), "=", " is ");
        if (!contains(text, size)) text += size;
      }
    }
    return text;
  }

  void tell_of_inputs(bool lacks_some) {
    std::vector<std::string> flowing;
    std::vector<std::string> repeated;
    for (const InputUse& use : from_.inputs) {
      add_ranges(flowing, use, use.flowing);
      add_ranges(repeated, use, use.repeated);
    }
    const auto has_no_say = [&](const InputUse& use) { return std::ssize(use.without_say) == array_of(use).size; };
    if (flowing.empty() && std::ranges::all_of(from_.inputs, has_no_say)) say("No input flows into it.");
    if (!flowing.empty()) {
      say(fmt::format("It is made from {}{}{}.", from_.is_exact ? "" : "no more than ", listed(flowing),
                      lacks_some ? sizes_not_reached() : ""));
    }
    if (!repeated.empty()) say("Its sum holds " + listed(repeated) + " more than once.");
  }

  /// It also points at the lines that read their arrays.
  std::string missing_inputs() {
    std::vector<std::string> needed;
    std::vector<std::string> unread;
    bool is_complete = true;
    for (const InputUse& use : from_.inputs) {
      const bool is_probed = can_be_probed(array_of(use));
      const Needs needs =
          is_probed ? needed_among(use.without_say, use.array, failed_, trial_) : Needs{.is_complete = false};
      add_ranges(needed, use, needs.elements);
      is_complete &= needs.elements.empty() || needs.is_complete;
      // Where the definition could not be asked, it still says something that no thread looked at an element.
      const bool tells_of_unread = !needs.is_complete && trial_.exercise.reads_every_input &&
                                   (!needs.elements.empty() || output().size == 1 || !use.flowing.empty());
      if (tells_of_unread) add_ranges(unread, use, use.unread);
      const bool lacks_some = !needs.elements.empty() || (tells_of_unread && !use.unread.empty());
      if (!lacks_some || use.read_at.size() > MOST_READING_LINES) continue;
      for (const Location& place : use.read_at) {
        if (std::ranges::none_of(places_, [&](const Location& shown) { return shown.same_line(place); }))
          point_at(place, "this reads " + array_of(use).name);
      }
    }
    const std::string lacking = fmt::format("The right value also depends on {}, which it lacks{}.\n", listed(needed),
                                            is_complete ? "" : ", and perhaps on more");
    return (needed.empty() ? "" : lacking) + (unread.empty() ? "" : "Nothing reads " + listed(unread) + ".\n");
  }

  const inspect::Provenance& from_;
  Outcome& failed_;
  const TrialOptions& trial_;
  UnsolvedTrial inputs_;
  std::vector<Location> places_;
  std::string sentences_;
};

}  // namespace

void tell_story(const inspect::Provenance& provenance, Outcome& failed, const TrialOptions& trial) {
  Story(provenance, failed, trial).tell();
}

}  // namespace pmpp
