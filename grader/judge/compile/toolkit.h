/// @file
/// The CUDA toolkit that compiles submissions.
#pragma once

#include "base/files.h"

namespace pmpp {

struct Toolkit {
  fs::path nvcc;
  fs::path host_compiler{};
  /// The host compiler came with the toolkit, and its C++ library may be newer than the system's.
  bool own_host_compiler = false;
  fs::path folder{};
  int major = 0;
  int minor = 0;

  /// Where its bin, include and lib are, also if `nvcc` is a script elsewhere that starts the real one.
  const fs::path& root() const { return folder; }
  fs::path ptxas() const;
  /// A binary tool that goes with the host compiler, such as addr2line. Empty if there is none.
  fs::path tool(const std::string& name) const;
  /// One of NVIDIA's libraries, by its file's name. Empty if it is not installed.
  fs::path library(const std::string& name) const;
  /// Whether a source file is the toolkit's or the system's, and so none of the user's.
  bool owns(const std::string& path) const;
};

/// Looks at PMPP_NVCC, then on PATH, then in the usual folders. Throws SetupError, which says what to install.
const Toolkit& toolkit();

}  // namespace pmpp
