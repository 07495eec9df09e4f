/// @file
/// Parts for an exercise's `broken_rule`. Each gives the rule that a case breaks, or "".
#pragma once

#include <pmpp/exercise.h>

#include <exception>
#include <initializer_list>
#include <string>

namespace pmpp {

/// Whether the case has this word, or a size of this name.
inline bool mentions(const Trial& t, const std::string& name) {
  if (t.has(name)) return true;
  try {
    t.size(name);
    return true;
  } catch (const std::exception&) {
    return false;
  }
}

inline std::string must(bool holds, const std::string& rule) { return holds ? "" : rule; }

inline std::string first_broken(std::initializer_list<std::string> rules) {
  for (const std::string& rule : rules) {
    if (!rule.empty()) return rule;
  }
  return "";
}

/// For words or sizes that each choose the same input in another way.
inline std::string at_most_one(const Trial& t, std::initializer_list<const char*> names) {
  std::string first;
  for (const char* name : names) {
    if (!mentions(t, name)) continue;
    if (!first.empty()) return first + " and " + name + " do not go together";
    first = name;
  }
  return "";
}

inline std::string exactly_one(const Trial& t, std::initializer_list<const char*> names) {
  std::string listed;
  for (const char* name : names) {
    if (mentions(t, name)) return at_most_one(t, names);
    listed.append(listed.empty() ? "" : ", ").append(name);
  }
  return "a case has one of " + listed;
}

}  // namespace pmpp
