// The libFuzzer target: any bytes are parsed as PTX, decoded, and run for a short while.
#include "tests/emulator/support/local_device.h"

extern "C" int LLVMFuzzerTestOneInput(const char* bytes, std::size_t size) {
  pmpp::test::try_ptx({bytes, size});
  return 0;
}
