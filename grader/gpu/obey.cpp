#include "gpu/obey.h"

#include <sys/socket.h>

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <cstring>
#include <optional>

#include "gpu/pinned.h"

namespace pmpp::gpu {
namespace {

constexpr std::size_t CHUNK_BYTES = 4 << 20;
/// Waking a sleeping process takes longer than most calls, and would be in the time of those that follow a wait.
constexpr std::chrono::microseconds SPIN{200};

/// The driver keeps the GPU's own memory elsewhere.
bool is_pinned(const Span& span) { return is_device_address(span.address); }

void* bytes_at(const Span& pinned) { return reinterpret_cast<void*>(pinned.address); }

/// Pinned, so that the driver does not copy it once more.
void* staging_chunk() {
  static void* chunk = nullptr;
  if (chunk == nullptr) require(PMPP_DRIVER(cuMemAllocHost)(&chunk, CHUNK_BYTES));
  return chunk;
}

/// Every byte crosses the socket even after an error, so that both sides stay in step.
void transfer(Channel& judge, const Span& span, bool upload) {
  if (is_pinned(span))
    return upload ? judge.receive(bytes_at(span), span.bytes) : judge.send(bytes_at(span), span.bytes);
  void* const chunk = staging_chunk();
  CUresult result = CUDA_SUCCESS;
  for (u64 done = 0; done < span.bytes; done += CHUNK_BYTES) {
    const u64 size = std::min(CHUNK_BYTES, span.bytes - done);
    if (upload) judge.receive(chunk, size);
    if (result == CUDA_SUCCESS) {
      result = upload ? PMPP_DRIVER(cuMemcpyHtoD)(span.address + done, chunk, size)
                      : PMPP_DRIVER(cuMemcpyDtoH)(chunk, span.address + done, size);
    }
    if (!upload) judge.send(chunk, size);
  }
  require(result);
}

OrderReport carry_out(const Order& order, Channel& judge, const Solver& solver, std::optional<Timer>& timer) {
  OrderReport report;
  if (const auto* solve = std::get_if<order::Solve>(&order)) {
    report = solver.solve(*solve, solve->timed ? &timer.value() : nullptr);
    if (report.status != OrderReport::Status::Fine) return report;
    if (solve->timed) report.result = timer->nanoseconds();
  } else if (const auto* allocate = std::get_if<order::Allocate>(&order)) {
    CUdeviceptr address = allocate->pinned ? pin_shared(SHARED_DESCRIPTOR, allocate->size) : 0;
    if (!allocate->pinned) require(PMPP_DRIVER(cuMemAlloc)(&address, allocate->size));
    report.result = address;
  } else if (const auto* free = std::get_if<order::Free>(&order)) {
    is_pinned(free->span) ? unpin_shared(SHARED_DESCRIPTOR, free->span)
                          : require(PMPP_DRIVER(cuMemFree)(free->span.address));
  } else if (const auto* fill = std::get_if<order::Fill>(&order); fill != nullptr && is_pinned(fill->span)) {
    std::memset(bytes_at(fill->span), fill->value, fill->span.bytes);
  } else if (fill != nullptr) {
    require(PMPP_DRIVER(cuMemsetD8)(fill->span.address, fill->value, fill->span.bytes));
  } else if (const auto* upload = std::get_if<order::Upload>(&order)) {
    transfer(judge, upload->span, true);
  } else {
    transfer(judge, std::get<order::Download>(order).span, false);
  }
  // A submission's own streams need not wait for the default one.
  require(PMPP_DRIVER(cuCtxSynchronize)());
  return report;
}

void report_on(Channel& judge, const std::function<OrderReport()>& work) {
  std::string message;
  try {
    message = encode(std::variant<OrderReport>(work()));
  } catch (const GpuError& error) {
    message = encode(std::variant<OrderReport>(OrderReport{.status = OrderReport::Status::GpuFailed,
                                                           .error = static_cast<cudaError_t>(error.code),
                                                           .bytes = error.what()}));
  }
  std::fflush(nullptr);
  judge.send(message.data(), message.size());
}

}  // namespace

void Socket::send(const void* bytes, std::size_t size) {
  for (const char* next = static_cast<const char*>(bytes); size > 0;) {
    const ssize_t sent = ::send(descriptor_, next, size, MSG_NOSIGNAL);
    if (sent < 0 && errno == EINTR) continue;
    if (sent < 0) throw ChannelBroken();
    next += sent;
    size -= sent;
  }
}

void Socket::receive(void* bytes, std::size_t size) {
  const auto spins_until = std::chrono::steady_clock::now() + SPIN;
  for (char* next = static_cast<char*>(bytes); size > 0;) {
    const ssize_t received =
        recv(descriptor_, next, size, std::chrono::steady_clock::now() < spins_until ? MSG_DONTWAIT : 0);
    if (received < 0 && (errno == EINTR || errno == EAGAIN)) continue;
    if (received <= 0) throw ChannelBroken();
    next += received;
    size -= received;
  }
}

void obey_orders(const Solver& solver, const std::string& timer_kernels) {
  Socket judge(CHANNEL_DESCRIPTOR);
  std::optional<Timer> timer;
  try {
    report_on(judge, [&] {
      open_gpu();
      staging_chunk();
      if (!timer_kernels.empty()) timer.emplace(timer_kernels);
      return solver.load();
    });
    for (std::string buffer;;) {
      const auto order = receive_message<Order>(judge, buffer);
      report_on(judge, [&] { return carry_out(order, judge, solver, timer); });
    }
  } catch (const ChannelBroken&) {
    return;
  }
}

}  // namespace pmpp::gpu
