#include "runner/stand_in/client.h"

#include <alloca.h>
#include <sys/mman.h>
#include <unistd.h>

#include <atomic>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <mutex>
#include <vector>

#include "runner/host.h"

namespace pmpp::stand_in {
namespace {

std::recursive_mutex channel_mutex;

Span whole_pages(const Span& span) {
  const u64 page = getpagesize();
  const Address first = span.address / page * page;
  return {first, round_up(span.address + span.bytes, page) - first};
}

bool protect(const Guard& guard) {
  const Span pages = whole_pages(guard.span);
  const int allowed = guard.protection == Protection::Open       ? PROT_READ | PROT_WRITE
                      : guard.protection == Protection::ReadOnly ? PROT_READ
                                                                 : PROT_NONE;
  return mprotect(pointer_to(pages.address), pages.bytes, allowed) == 0;
}

std::atomic<bool> has_mapped_memory = false;
std::atomic<std::chrono::steady_clock::time_point> last_answer;

/// The system says so when it is asked to store the byte, in a place that nothing reads.
bool is_readable(Address address) { return pwrite(SHARED_DESCRIPTOR, pointer_to(address), 1, sizeof(CrashNote)) == 1; }

/// A fault on a guarded page is no crash: the device only wants to know of it.
bool lift_guard(Address address) {
  // A page that is not mapped at all has no guard, and its fault may have come in the middle of a call.
  unsigned char resident = 0;
  const bool may_be_mapped = has_mapped_memory || is_device_address(address);
  if (!may_be_mapped || mincore(pointer_to(whole_pages({address, 1}).address), 1, &resident) != 0) return false;
  const cudaError_t before = last_error();
  const int error_before = errno;
  const auto lift = [&](const CallResult& allowed) { protect({{address, 1}, std::get<Protection>(allowed)}); };
  const call::HostTouched touch{.address = address, .writes = is_readable(address)};
  const bool is_lifted = send("the host", touch, {.then = lift}).error == cudaSuccess;
  last_error() = before;
  errno = error_before;
  return is_lifted;
}

[[gnu::constructor]] void start() { host::watch_for_crashes(lift_guard); }

template <class Visit>
void for_each_row(const Rows& rows, const Visit& visit) {
  for (u64 row = 0; row < rows.height; ++row) visit(row, pointer_to(rows.address + row * rows.pitch));
}

/// Does what the device asks until it has answered. Guards are only collected.
cudaError_t attend(std::vector<Guard>& guards) {
  for (std::string buffer;;) {
    const auto message = receive_message<ToHost>(host::channel(), buffer);
    if (const auto* read = std::get_if<to_host::Read>(&message)) {
      for_each_row(read->rows, [&](u64, const void* row) { host::send(row, read->rows.width); });
    } else if (const auto* write = std::get_if<to_host::Write>(&message)) {
      for_each_row(write->rows, [&](u64, void* row) { host::receive(row, write->rows.width); });
    } else if (const auto* move = std::get_if<to_host::Move>(&message)) {
      for_each_row(move->from, [&](u64 index, const void* row) {
        std::memmove(pointer_to(move->to + index * move->to_pitch), row, move->from.width);
      });
    } else if (const auto* guard = std::get_if<Guard>(&message)) {
      guards.push_back(*guard);
    } else if (const auto* print = std::get_if<to_host::Print>(&message)) {
      std::fwrite(print->bytes.data(), 1, print->bytes.size(), stdout);
    } else {
      return std::get<to_host::Answered>(message).error;
    }
  }
}

}  // namespace

cudaError_t& last_error() {
  thread_local cudaError_t error = cudaSuccess;
  return error;
}

cudaError_t fail(cudaError_t error) {
  if (error != cudaSuccess && error != cudaErrorNotReady) last_error() = error;
  return error;
}

cudaError_t refuse(std::string_view name, cudaError_t error, std::string_view why) {
  send(name, call::Misuse{.error = error, .bytes = why});
  return fail(error);
}

u32& current_device() {
  thread_local u32 device = 0;
  return device;
}

bool has_rested() { return std::chrono::steady_clock::now() - last_answer.load() > std::chrono::milliseconds(90); }

Allocation describe_pointer(std::string_view name, const void* pointer) {
  const Answer answer = send(name, call::DescribePointer{.address = address_of(pointer)});
  return answer.error == cudaSuccess ? std::get<Allocation>(answer.result) : Allocation{.memory = Memory::Unknown};
}

Answer send(std::string_view name, const Call& call, const Details& details) {
  CallLabel label{.site = details.site != nullptr ? *details.site : host::call_site(), .device = current_device()};
  name.copy(label.function.data(), label.function.size());
  const std::string request = encode(call).insert(0, bytes_of(label));

  const std::scoped_lock lock(channel_mutex);
  host::send(request.data(), request.size());
  std::vector<Guard> guards;
  std::string buffer;
  const Answer answer{fail(attend(guards)), receive_message<CallResult>(host::channel(), buffer)};
  if (answer.error == cudaSuccess && details.then) details.then(answer.result);
  for (const Guard& guard : guards) protect(guard);
  last_answer = std::chrono::steady_clock::now();
  return answer;
}

void unsupported(std::string_view what) {
  send(what, call::Unsupported{.bytes = what});
  std::abort();
}

void map_shared(const Span& span) {
  const Span pages = whole_pages(span);
  has_mapped_memory = true;
  if (mmap(pointer_to(pages.address), pages.bytes, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_FIXED, SHARED_DESCRIPTOR,
           static_cast<off_t>(shared_offset(pages.address))) == MAP_FAILED) {
    unsupported("managed or pinned memory on this system");
  }
}

void share_own(const Span& span) {
  // The pages may be this thread's stack, which must not change between the copy and the mapping.
  *static_cast<volatile char*>(alloca(2 * static_cast<std::size_t>(getpagesize()))) = 0;
  const Span pages = whole_pages(span);
  if (pwrite(SHARED_DESCRIPTOR, pointer_to(pages.address), pages.bytes,
             static_cast<off_t>(shared_offset(pages.address))) < 0)
    unsupported("registering memory that cannot be read");
  map_shared(span);
}

}  // namespace pmpp::stand_in

/// What the stub of a function that the stand-in lacks calls.
extern "C" [[noreturn]] void pmpp_unsupported(const char* name) { pmpp::stand_in::unsupported(name); }
