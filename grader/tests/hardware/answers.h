/// @file
/// How a form's results are written down, and compared with what was written.
///
/// An exact form keeps a digest of all its results, then one character for each GROUP cases, which says where a
/// difference lies. An approximate form keeps its first KEPT results in full.
#pragma once

#include <cmath>
#include <cstdio>
#include <sstream>
#include <string>
#include <vector>

#include "operands.h"

constexpr int GROUP = 8;
constexpr int KEPT = 64;

/// A result may be off by either of these. With neither, it must be the same bits.
struct Tolerance {
  double ulps = 0;
  double absolute = 0;
};

struct Case {
  u64 operands[4];
  u64 result;
};

struct Form {
  std::string name;
  Tolerance tolerance;
  Kind result;
  Kind operands[4];
  std::vector<Case> cases;

  bool is_exact() const { return tolerance.ulps == 0 && tolerance.absolute == 0; }
};

inline std::string hex(u64 value) {
  char text[17];
  std::snprintf(text, sizeof text, "%llx", value);
  return text;
}

inline std::string describe(const Form& form, int index) {
  std::string text = "case " + std::to_string(index) + ":";
  for (int slot = 0; slot < 4 && form.operands[slot] != Kind::none; ++slot)
    text += " " + hex(form.cases[index].operands[slot]);
  return text + " gives " + hex(form.cases[index].result);
}

inline u64 digest(const Form& form, int first, int count) {
  u64 sum = 0;
  for (int i = first; i < first + count; ++i) {
    const u64 bits = form.cases[i].result;
    // Which operand's payload a double NaN keeps depends on the order that ptxas gives the operands.
    sum = mix(sum + (form.result == Kind::f64 && std::isnan(reinterpret<double>(bits)) ? ~0ULL : bits));
  }
  return sum;
}

inline std::string answer_of(const Form& form) {
  std::string text;
  if (!form.is_exact()) {
    for (int i = 0; i < KEPT; ++i) text += (i > 0 ? " " : "") + hex(form.cases[i].result);
    return text;
  }
  text = hex(digest(form, 0, CASES) >> 32) + " ";
  for (int first = 0; first < CASES; first += GROUP) text += static_cast<char>('0' + digest(form, first, GROUP) % 64);
  return text;
}

inline bool is_close(Kind kind, u64 ours, u64 theirs, const Tolerance& tolerance) {
  if (kind == Kind::f16x2) {
    return is_close(Kind::f16, ours & 0xffff, theirs & 0xffff, tolerance) &&
           is_close(Kind::f16, ours >> 16, theirs >> 16, tolerance);
  }
  const int bits = kind == Kind::f64 ? 64 : kind == Kind::f32 ? 32 : 16;
  const int fraction = kind == Kind::f64 ? 52 : kind == Kind::f32 ? 23 : kind == Kind::f16 ? 10 : 7;
  const u64 infinity = ones(bits - 1) & ~ones(fraction);
  const u64 a = ours & ones(bits - 1);
  const u64 b = theirs & ones(bits - 1);
  if (a > infinity || b > infinity) return a > infinity && b > infinity;
  const auto value = [&](u64 word, u64 magnitude) {
    const int exponent = static_cast<int>(magnitude >> fraction);
    const double size = std::ldexp((magnitude & ones(fraction)) + (exponent > 0 ? 1ULL << fraction : 0),
                                   std::max(exponent, 1) - static_cast<int>(ones(bits - fraction - 2)) - fraction);
    return word == magnitude ? size : -size;
  };
  const u64 apart = (ours == a) != (theirs == b) ? a + b : a > b ? a - b : b - a;
  return apart <= tolerance.ulps || std::fabs(value(ours, a) - value(theirs, b)) <= tolerance.absolute;
}

/// Says how the results differ from a recorded answer, or gives "".
inline std::string difference(const Form& form, const std::string& recorded) {
  std::istringstream words(recorded);
  if (!form.is_exact()) {
    for (int i = 0; i < KEPT; ++i) {
      u64 theirs = 0;
      if (!(words >> std::hex >> theirs)) return "  too few answers are recorded\n";
      if (!is_close(form.result, form.cases[i].result, theirs, form.tolerance))
        return "  " + describe(form, i) + ", and the GPU gave " + hex(theirs) + "\n";
    }
    return "";
  }
  const std::string ours = answer_of(form);
  if (ours == recorded) return "";
  std::string groups;
  words >> groups >> groups;
  for (std::size_t group = 0; group < groups.size() && group < CASES / GROUP; ++group) {
    if (groups[group] == ours[ours.size() - CASES / GROUP + group]) continue;
    std::string text = "  the GPU gave something else for at least one of these:\n";
    for (int i = 0; i < GROUP; ++i) text += "    " + describe(form, group * GROUP + i) + "\n";
    return text;
  }
  return "  the digest of its results is not the recorded one\n";
}
