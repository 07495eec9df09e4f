// Functions that a stream runs on the host. The device does its work when it is given it, so what must come after
// such a function is kept here until that has run.
#include <algorithm>
#include <condition_variable>
#include <deque>
#include <mutex>
#include <set>
#include <thread>
#include <utility>

#include "runner/host.h"
#include "runner/stand_in/work.h"

namespace pmpp::stand_in {
namespace {

/// A function waits this long to be needed, so that a program which does not wait for it is seen not to.
constexpr std::chrono::milliseconds DELAY(50);
/// Later work waits this long for it, and is then put off: the function may itself be waiting for the caller.
constexpr std::chrono::milliseconds PATIENCE(500);

thread_local bool in_a_host_function = false;

class Backlog {
 public:
  void add(Work work) {
    const std::scoped_lock lock(mutex_);
    if (!std::exchange(has_thread_, true)) std::thread(&Backlog::serve, this).detach();
    append(std::move(work));
  }

  std::optional<Answer> hold_back(const Call& call, const std::function<Work()>& work) {
    std::unique_lock lock(mutex_);
    if (items_.empty() || !depends(call)) return std::nullopt;
    if (is_one_of<call::Query>(call)) return Answer{cudaErrorNotReady};
    is_needed_ = true;
    changed_.notify_all();
    const auto is_over = [this] { return items_.empty(); };
    if (!can_be_put_off(call)) changed_.wait(lock, is_over);
    if (changed_.wait_for(lock, is_stuck_ ? PATIENCE * 0 : PATIENCE, is_over)) return std::nullopt;
    is_stuck_ = true;
    append(work());
    return Answer();
  }

 private:
  void append(Work work) {
    if (const auto stream = stream_of(work.call)) streams_.insert(*stream);
    if (const auto event = event_of(work.call)) events_.insert(*event);
    items_.push_back(std::move(work));
    changed_.notify_all();
  }

  bool depends(const Call& call) const {
    const std::optional<StreamId> stream = stream_of(call);
    const std::optional<EventId> event = event_of(call);
    if (is_one_of<call::WaitForDevice, call::ResetDevice>(call) || (is_one_of<call::Free>(call) && !stream))
      return true;
    const auto comes_first = [&](StreamId held) {
      return held == *stream || (held == StreamId::Default && is_blocking(*stream)) ||
             (*stream == StreamId::Default && is_blocking(held));
    };
    return (event && events_.contains(*event)) || (stream && std::ranges::any_of(streams_, comes_first));
  }

  /// A copy of pageable memory takes or gives its bytes before it returns.
  static bool can_be_put_off(const Call& call) {
    const auto is_pageable = [](Address at) { return describe_pointer("", pointer_to(at)).memory == Memory::Unknown; };
    const auto* copy = std::get_if<call::Copy>(&call);
    if (copy != nullptr && (is_pageable(copy->to) || is_pageable(copy->from.address))) return false;
    return only_queues(call) || is_one_of<call::DestroyStream, call::DestroyEvent>(call);
  }

  [[noreturn]] void serve() {
    for (std::unique_lock lock(mutex_);;) {
      changed_.wait(lock, [this] { return !items_.empty(); });
      const Work work = items_.front();
      if (work.host_function) changed_.wait_for(lock, DELAY, [this] { return is_needed_; });
      is_needed_ = true;
      lock.unlock();
      current_device() = work.device;
      last_error() = cudaSuccess;
      send(work.name, work.on(stream_of(work.call).value_or(StreamId::Default)), {.site = &work.site});
      in_a_host_function = true;
      if (work.host_function) work.host_function();
      in_a_host_function = false;
      lock.lock();
      items_.pop_front();
      if (!items_.empty()) continue;
      streams_.clear();
      events_.clear();
      is_needed_ = is_stuck_ = false;
      changed_.notify_all();
    }
  }

  std::mutex mutex_;
  std::condition_variable changed_;
  std::deque<Work> items_;
  // Those that the items name.
  std::set<StreamId> streams_;
  std::set<EventId> events_;
  bool has_thread_ = false;
  bool is_needed_ = false;
  bool is_stuck_ = false;
};

Backlog& backlog() {
  static Backlog& only = *new Backlog;
  return only;
}

cudaError_t queue_function(const char* name, cudaStream_t stream, std::function<void()> function) {
  Work work = work_of(name, call::WaitForStream{.as_work = true}, nullptr);
  work.host_function = std::move(function);
  return queue(work, id_of(stream));
}

}  // namespace

void queue_host_function(Work work) {
  host::finish_with([] { hold_back(call::WaitForDevice(), {}); });
  backlog().add(std::move(work));
}

std::optional<Answer> hold_back(const Call& call, const std::function<Work()>& work) {
  return backlog().hold_back(call, work);
}

bool is_in_a_host_function() { return in_a_host_function; }

extern "C" {

cudaError_t cudaLaunchHostFunc(cudaStream_t stream, void (*function)(void*), void* data) {
  if (function == nullptr) return refuse(__func__, cudaErrorInvalidValue, "the function is null");
  return queue_function(__func__, stream, [=] { function(data); });
}

cudaError_t cudaStreamAddCallback(cudaStream_t stream, void (*callback)(cudaStream_t, cudaError_t, void*), void* data,
                                  unsigned flags) {
  if (callback == nullptr || flags != 0)
    return refuse(__func__, cudaErrorInvalidValue, "it takes a function, and flags of 0");
  return queue_function(__func__, stream, [=] { callback(stream, last_error(), data); });
}

}  // extern "C"
}  // namespace pmpp::stand_in
