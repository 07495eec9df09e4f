/// @file
/// Reads a command line of nvcc's.
#pragma once

#include <string>
#include <vector>

namespace pmpp {

struct NvccOption {
  enum class Role : unsigned char {
    Unknown,  ///< a file, or an option that this does not know
    Compiles,
    Links,
    Architecture,  ///< or anything else about which device code is embedded, and how
    Output,        ///< what is made, and where
    StopsEarly,    ///< before any host code is compiled
    Idle,          ///< it changes nothing on the emulator
  };

  Role role = Role::Unknown;
  std::string name{};  ///< the short one, such as "-O"
  std::string value{};
  std::vector<std::string> words{};  ///< as they were given

  /// Whether it links a library that the stand-in takes the place of.
  bool links_a_replaced_library() const;
};

std::vector<NvccOption> parse_nvcc_options(const std::vector<std::string>& words);

/// Whether they name `sm_90a`, or no architecture but Hopper's.
bool asks_for_hopper(const std::vector<NvccOption>& options);

}  // namespace pmpp
