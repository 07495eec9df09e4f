#include "tests/emulator/support/local_device.h"

namespace pmpp::test {

LocalDevice::LocalDevice(const std::string& ptx) {
  ask({.call = Call::LoadModule}, ptx);
  ask({.call = Call::RegisterKernel, .words = {0, 1}}, "test");
}

emulator::Region& LocalDevice::allocate(std::uint64_t bytes) {
  emulator::Region& region = *device_.machine().memory.allocate(bytes, emulator::Region::Kind::Allocation, true);
  region.set_states(0, bytes, emulator::DEFINED);
  return region;
}

void LocalDevice::launch(std::uint64_t blocks, std::uint64_t threads, const std::vector<std::uint64_t>& arguments) {
  ask({.call = Call::Launch, .words = {1, blocks, 1, 1, threads, 1, 1}},
      {reinterpret_cast<const char*>(arguments.data()), arguments.size() * sizeof(std::uint64_t)});
}

void LocalDevice::ask(Request request, std::string_view payload) {
  request.payload_bytes = payload.size();
  payload_ = payload;
  if (!device_.halted()) device_.serve(request, *this);
}

void LocalDevice::receive(void* bytes, std::size_t size) { payload_.copy(static_cast<char*>(bytes), size); }

std::string kernel_around(const std::string& body) {
  return R"(.version 8.0
.target sm_80
.address_size 64
.visible .entry test(.param .u64 data)
{
.reg .pred %p<8>;
.reg .b32 %r<16>;
.reg .b64 %rd<8>;
.shared .align 16 .b8 tile[1024];
.loc 1 1 0
ld.param.u64 %rd0, [data];
mov.u32 %r0, %tid.x;
mov.u32 %r1, %ctaid.x;
)" + body +
         "ret;\n}\n.file 1 \"test.cu\"\n";
}

std::vector<Finding> try_ptx(const std::string& text) {
  LocalDevice device(text);
  const emulator::Region* data =
      device.device().machine().memory.allocate(4096, emulator::Region::Kind::Allocation, false);
  device.device().set_budget(20'000);
  device.launch(2, 40, {data != nullptr ? data->base : 0});
  return device.findings();
}

}  // namespace pmpp::test
