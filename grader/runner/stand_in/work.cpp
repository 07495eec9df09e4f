#include "runner/stand_in/work.h"

#include <utility>

#include "runner/host.h"

namespace pmpp::stand_in {
namespace {

thread_local std::vector<Work>* collected = nullptr;

/// Null if it names none.
template <class AnyCall>
auto* stream_in(AnyCall& call) {
  using Pointer = std::conditional_t<std::is_const_v<AnyCall>, const StreamId*, StreamId*>;
  return std::visit(
      []<class Which>(Which& one) -> Pointer {
        if constexpr (requires { one.stream; }) return &one.stream;
        if constexpr (requires { one.queue; }) return &one.queue.stream;
        return nullptr;
      },
      call);
}

bool is_asynchronous(const Call& call) {
  return std::visit(
      [](const auto& one) {
        if constexpr (requires { one.queue; }) return one.queue.asynchronous != 0;
        return false;
      },
      call);
}

/// What comes before a call is sent: an answer if it is not to be.
std::optional<Answer> divert(std::string_view name, const Call& call, bool is_queued,
                             const std::function<Work()>& work) {
  if (is_in_a_host_function()) {
    return Answer{refuse(name, cudaErrorNotPermitted,
                         "a host function may not call the CUDA runtime\nOn a GPU that fails or hangs. Make the call "
                         "after waiting for the stream.")};
  }
  if (collected == nullptr || !is_queued) return capture(name, call, work);
  collected->push_back(work());
  return Answer();
}

}  // namespace

Call Work::on(StreamId stream) const {
  Call own = call;
  if (auto* launch = std::get_if<call::Launch>(&own)) launch->bytes = arguments;
  if (StreamId* field = stream_in(own)) *field = stream;
  return own;
}

Work work_of(std::string_view name, const Call& call, const CallSite* site) {
  const auto* launch = std::get_if<call::Launch>(&call);
  return {.name = std::string(name),
          .call = call,
          .site = site != nullptr ? *site : host::call_site(),
          .arguments = std::string(launch != nullptr ? launch->bytes : "")};
}

std::optional<StreamId> stream_of(const Call& call) {
  const StreamId* field = stream_in(call);
  const bool names_none = (is_one_of<call::Allocate, call::Free>(call) && !is_asynchronous(call)) ||
                          (is_one_of<call::Query>(call) && event_of(call));
  return field == nullptr || names_none ? std::nullopt : std::optional(*field);
}

std::optional<EventId> event_of(const Call& call) {
  return std::visit(
      [](const auto& one) -> std::optional<EventId> {
        if constexpr (requires { one.event; }) return one.event != EventId() ? std::optional(one.event) : std::nullopt;
        if constexpr (requires { one.end; }) return one.end;
        return std::nullopt;
      },
      call);
}

bool only_queues(const Call& call) {
  if (const auto* algebra = std::get_if<call::Algebra>(&call)) return algebra->to_host == 0;
  return is_one_of<call::Launch, call::RecordEvent, call::StreamWaitsEvent>(call) ||
         (is_asynchronous(call) && !is_one_of<call::Allocate>(call));
}

Answer ask(std::string_view name, const Call& call, const Details& details) {
  const auto work = [&] { return work_of(name, call, details.site); };
  std::optional<Answer> answer = divert(name, call, only_queues(call), work);
  if (!answer) answer = hold_back(call, work);
  if (!answer) return send(name, call, details);
  if (answer->error == cudaSuccess && details.then && !only_queues(call)) details.then(answer->result);
  return *answer;
}

cudaError_t queue(const Work& work, StreamId stream) {
  const Call call = work.on(stream);
  if (!work.host_function) {
    const u32 before = std::exchange(current_device(), stream == StreamId::Default ? current_device() : work.device);
    const cudaError_t error = ask(work.name, call, {.site = &work.site}).error;
    current_device() = before;
    return error;
  }
  Work own = work;
  own.call = call;
  if (const auto answer = divert(work.name, call, true, [&] { return own; })) return answer->error;
  queue_host_function(std::move(own));
  return cudaSuccess;
}

std::vector<Work> collect(const std::function<void()>& make) {
  std::vector<Work> all;
  collected = &all;
  make();
  collected = nullptr;
  return all;
}

}  // namespace pmpp::stand_in
