/// @file
/// Leads from a binary's debug information back to the user's files and lines.
#pragma once

#include <mutex>

#include "judge/compile/build.h"
#include "judge/result.h"

namespace pmpp {

/// Safe to use from several threads.
class SourceMap {
 public:
  explicit SourceMap(const Build& build);

  const SourceTexts& texts() const { return texts_; }
  /// It refers to this map.
  Sources sources();
  /// The innermost line of the user's, or none.
  Location locate(const CallSite& site);

 private:
  /// Of a program that was built elsewhere, the files become known only as they are named. One thread runs that.
  void take_in(const std::string& path);
  std::string name_file(const std::string& path);

  const Build& build_;
  SourceTexts texts_;
  std::mutex mutex_;
  std::map<decltype(CallSite::frames), Location> known_sites_;
};

}  // namespace pmpp
