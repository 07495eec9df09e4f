/// @file
/// Expected values for the exercises whose definition is a loop along each row.
#pragma once

#include <pmpp/exercise.h>

namespace pmpp {

/// Starts each row from `State{}`, and takes `state = step(state, index)` for each of its elements. Returns a function
/// that gives the state after the element at an index. It keeps only a few states, since all of them would take several
/// times the input's memory.
template <class State, class Step>
auto running_states(Trial& t, Index rows, Index cols, const Step& step) {
  constexpr Index STRIDE = 16;
  const Index kept_in_row = (cols + STRIDE - 1) / STRIDE;
  std::vector<State> kept(rows * kept_in_row);
  t.parallel(rows, [&](Index row) {
    State state{};
    for (Index col = 0; col < cols; ++col) {
      if (col % STRIDE == 0) kept[row * kept_in_row + col / STRIDE] = state;
      state = step(state, row * cols + col);
    }
  });
  return [=, before = std::move(kept)](Index index) {
    const Index row = index / cols, col = index % cols;
    State state = before[row * kept_in_row + col / STRIDE];
    for (Index i = index - col % STRIDE; i <= index; ++i) state = step(state, i);
    return state;
  };
}

}  // namespace pmpp
