/// @file
/// The mean and the variance of a row that is held in registers.
#pragma once

#include "held_row.cuh"

/// Maps a row's elements to a mean of 0 and a variance of 1.
struct Standardize {
  float mean;
  float scale;
  __device__ float operator()(float x) const { return (x - mean) * scale; }
};

/// Takes the mean, and then the squared distances from it. A second pass over registers costs next to nothing, is as
/// exact as Welford's update, and needs no division for each element.
template <class Row>
__device__ Standardize standardizer(Row& row, int cols, float eps) {
  const float mean = row.template reduce<Sum>([](float x) { return x; }) / cols;
  const float variance = row.template reduce<Sum>([=](float x) { return (x - mean) * (x - mean); }) / cols;
  return {mean, rsqrtf(variance + eps)};
}
