/// @file
/// What to build, and the names that its files have while they are built.
#pragma once

#include "base/process.h"
#include "judge/compile/nvcc_options.h"

namespace pmpp {

inline constexpr std::uintmax_t MAX_SOURCE_BYTES = std::uintmax_t{16} << 20;

struct SourceFile {
  fs::path path;     ///< as the user gave it
  std::string text;  ///< decoded
};

/// Throws SetupError if the file is missing, unreadable or larger than MAX_SOURCE_BYTES.
SourceFile read_source(const fs::path& file);

struct Recipe {
  std::vector<SourceFile> sources;
  /// Those of `solve`, which makes this a submission. With none it is a program that has a `main`.
  std::string parameters{};
  /// Where `#include` looks, in order. A source's own folder counts only if it is listed.
  std::vector<fs::path> include_folders{};
  std::vector<std::string> definitions{};
  /// Further ones of nvcc's, as a program's author gave them.
  std::vector<NvccOption> options{};
  /// A GPU's, such as "90a". Empty for the emulator.
  std::string architecture{};
  /// The emulator is to be a GPU of compute capability 9.0. A build sets this itself if its files need one.
  bool for_hopper = false;
  /// Leave device code unoptimised.
  bool debug = false;
  /// Link NVIDIA's own runtime and libraries, in place of the stand-in. It needs an `architecture`.
  bool direct = false;
  bool timed = false;
  /// Kernels launch kernels, which takes relocatable code.
  bool nests_launches = false;
  /// Set by the build if it fails without nvcc's `--extended-lambda`, whose headers make a small file take half as long
  /// again.
  bool extends_lambdas = false;
  /// A program that `pmpp nvcc` has built, in place of sources.
  fs::path program{};
  Confine confine{};

  bool is_submission() const { return !parameters.empty(); }
  bool is_for_emulator() const { return architecture.empty(); }

  /// Whether the binary itself must make the default stream wait for every other, so that events enclose all the work.
  bool joins_streams() const { return direct && timed; }

  // nvcc passes file names through a shell, so it only ever sees copies and links with plain names.
  std::string copy_name(std::size_t source) const;
  static std::string link_name(std::size_t include_folder);
  /// The real file behind a path through one of those links. Any other path is returned as it is.
  fs::path resolve(const std::string& path) const;
};

}  // namespace pmpp
