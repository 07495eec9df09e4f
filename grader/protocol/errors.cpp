#include "protocol/errors.h"

#include <map>
#include <string>

namespace pmpp {
namespace {

constexpr const char* UNRECOGNISED = "unrecognized error code";

/// The build lists those of the toolkit's header.
constexpr std::pair<cudaError_t, const char*> ERROR_NAMES[] = {
#include "error_names.inc"
};

/// Those that programs often print, and people search for.
constexpr std::pair<cudaError_t, const char*> DESCRIPTIONS[] = {
    {cudaSuccess, "no error"},
    {cudaErrorInvalidValue, "invalid argument"},
    {cudaErrorMemoryAllocation, "out of memory"},
    {cudaErrorInvalidConfiguration, "invalid configuration argument"},
    {cudaErrorInvalidPitchValue, "invalid pitch argument"},
    {cudaErrorInvalidSymbol, "invalid device symbol"},
    {cudaErrorInvalidMemcpyDirection, "invalid copy direction for memcpy"},
    {cudaErrorNoDevice, "no CUDA-capable device is detected"},
    {cudaErrorInvalidDevice, "invalid device ordinal"},
    {cudaErrorNotReady, "device not ready"},
    {cudaErrorIllegalAddress, "an illegal memory access was encountered"},
    {cudaErrorLaunchOutOfResources, "too many resources requested for launch"},
    {cudaErrorAssert, "device-side assert triggered"},
    {cudaErrorLaunchFailure, "unspecified launch failure"},
    {cudaErrorCooperativeLaunchTooLarge, "too many blocks in cooperative launch"},
    {cudaErrorNotPermitted, "operation not permitted"},
    {cudaErrorNotSupported, "operation not supported"},
    {cudaErrorUnknown, "unknown error"},
};

/// "launch timeout" for cudaErrorLaunchTimeout.
std::string in_words(std::string_view name) {
  std::string words;
  for (const char letter : name.substr(std::string_view("cudaError").size())) {
    if (std::isupper(letter) != 0 && !words.empty()) words += ' ';
    words += static_cast<char>(std::tolower(letter));
  }
  return words;
}

}  // namespace

const char* error_name(cudaError_t error) {
  for (const auto& [known, name] : ERROR_NAMES) {
    if (known == error) return name;
  }
  return UNRECOGNISED;
}

const char* error_description(cudaError_t error) {
  static const auto& descriptions = *[] {
    auto* all = new std::map<cudaError_t, std::string>(std::begin(DESCRIPTIONS), std::end(DESCRIPTIONS));
    for (const auto& [known, name] : ERROR_NAMES) all->emplace(known, in_words(name));
    return all;
  }();
  return descriptions.contains(error) ? descriptions.at(error).c_str() : UNRECOGNISED;
}

}  // namespace pmpp
