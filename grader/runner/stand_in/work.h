/// @file
/// A call that is put off: as a node of a graph, or behind a host function.
#pragma once

#include "runner/stand_in/client.h"

namespace pmpp::stand_in {

struct Work {
  std::string name;
  Call call;
  CallSite site;
  u32 device = current_device();
  std::string arguments{};  ///< of a launch
  /// If there is one, the call is the wait for its stream.
  std::function<void()> host_function{};

  /// The call, with its arguments, and for this stream.
  Call on(StreamId stream) const;
};

Work work_of(std::string_view name, const Call& call, const CallSite* site);

/// That a call names, if any.
std::optional<StreamId> stream_of(const Call& call);
std::optional<EventId> event_of(const Call& call);
/// Whether a call only gives its stream something to do, and tells the host nothing.
bool only_queues(const Call& call);

/// As `ask` does with a call.
cudaError_t queue(const Work& work, StreamId stream);
/// The work that `ask` and `queue` are given while `make` runs, which is not carried out.
std::vector<Work> collect(const std::function<void()>& make);

// These give an answer if the call is to go no further. `work` makes its value, if it must be kept.

std::optional<Answer> capture(std::string_view name, const Call& call, const std::function<Work()>& work);
std::optional<Answer> hold_back(const Call& call, const std::function<Work()>& work);

/// The function runs on a thread of the stand-in's, and later work in its stream waits for it.
void queue_host_function(Work work);
bool is_in_a_host_function();

}  // namespace pmpp::stand_in
