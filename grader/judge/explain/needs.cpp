#include "judge/explain/needs.h"

#include <cmath>
#include <span>

#include "base/errors.h"
#include "judge/catalog/elements.h"
#include "judge/catalog/unsolved_trial.h"

namespace pmpp {
namespace {

/// A search tries the definition at most so often, and on about so many elements and operations in all.
constexpr double MOST_TRIES = 600;
constexpr double MOST_WORK = 3e6;
constexpr std::size_t SAMPLE = 20;

/// Gives the right value of one element, with some elements of an input changed.
class Probe : public UnsolvedTrial {
 public:
  Probe(const Outcome& failed, std::uint64_t seed, int input, std::span<const Index> changed)
      : UnsolvedTrial(failed.name, seed, failed.call), element_(*failed.wrong), input_(input), changed_(changed) {}

  std::optional<Expected> value;

 protected:
  /// Each new value lies between two old ones, so that it is as legal as they are.
  void call(const std::vector<Argument>&) override {
    const HostArray& array = arrays()[input_];
    std::vector<double> values;
    for (const Index i : changed_) {
      const double own = load_element(array.element, array.data.get(), i);
      Random random(i);
      double other = own;
      for (int tries = 0; tries < 8 && other == own; ++tries)
        other = load_element(array.element, array.data.get(), random.integer(0, array.size - 1));
      // Equal shares could cancel in a sum of whole numbers.
      const double share = random.uniform(0.5, 1);
      const bool can_mix = is_floating(array.element) && std::isfinite(own) && std::isfinite(other);
      values.push_back(!can_mix ? other : std::lerp(own, other != own ? other : own / 2, share));
    }
    for (std::size_t i = 0; i < values.size(); ++i)
      store_element(array.element, array.data.get(), changed_[i], values[i]);
  }

  void compare(int output, const std::function<Expected(Index)>& expected) override {
    if (output != element_.array) return;
    if (element_.index < arrays()[output].counted()) value = expected(element_.index);
    throw Ended();
  }

 private:
  ElementId element_;
  int input_;
  std::span<const Index> changed_;
};

class Search {
 public:
  Search(int input, const Outcome& failed, const TrialOptions& trial)
      : input_(input),
        failed_(failed),
        trial_(trial),
        tries_(
            std::min(MOST_TRIES, MOST_WORK / (failed.operations / 8 +
                                              static_cast<double>(failed.input_elements + failed.output_elements)))) {}

  Needs among(std::span<const Index> candidates) {
    if (tries_ < 2) return {.is_complete = false};
    if (!candidates.empty()) right_ = value_with({});
    if (right_) narrow(candidates);
    return needs_;
  }

 private:
  std::optional<Expected> value_with(std::span<const Index> changed) {
    throw_if_interrupted();
    --tries_;
    Probe probe(failed_, trial_.seed, input_, changed);
    try {
      probe.run(trial_.exercise);
    } catch (const std::exception&) {
      // A definition may refuse inputs that are not its own.
      return std::nullopt;
    }
    return probe.value;
  }

  bool matters(std::span<const Index> group) {
    needs_.is_complete &= tries_ >= 1;
    const std::optional<Expected> moved = needs_.is_complete ? value_with(group) : std::nullopt;
    // A definition's own roundings may depend on what its answer does not.
    const double noise = 1e-4 * right_->tolerance + 1e-10 * std::abs(right_->value);
    return moved && std::abs(moved->value - right_->value) > noise;
  }

  /// A long run of neighbours is taken whole if its ends and a sample between them each matter.
  bool all_matter(std::span<const Index> group) {
    if (group.size() < 2 * SAMPLE || group.back() - group.front() >= std::ssize(group)) return false;
    Random random(group.front());
    for (std::size_t i = 0; i < SAMPLE; ++i) {
      const Index at = i == 0 ? 0 : i == 1 ? std::ssize(group) - 1 : random.integer(1, std::ssize(group) - 2);
      if (!matters(group.subspan(at, 1))) return false;
    }
    return true;
  }

  void narrow(std::span<const Index> group) {
    if (!matters(group)) return;
    if (group.size() == 1 || all_matter(group)) {
      needs_.elements.insert(needs_.elements.end(), group.begin(), group.end());
      return;
    }
    narrow(group.first(group.size() / 2));
    narrow(group.subspan(group.size() / 2));
  }

  int input_;
  const Outcome& failed_;
  const TrialOptions& trial_;
  double tries_;
  std::optional<Expected> right_;
  Needs needs_;
};

}  // namespace

bool can_be_probed(const HostArray& input) {
  return is_floating(input.element) || input.element == Element::U8 || input.element == Element::Bool;
}

Needs needed_among(const std::vector<Index>& candidates, int input, const Outcome& failed, const TrialOptions& trial) {
  return Search(input, failed, trial).among(candidates);
}

}  // namespace pmpp
