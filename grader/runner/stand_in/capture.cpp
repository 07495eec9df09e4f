// Turns the work that a stream is given into a graph, and refuses what may not be done meanwhile.
#include <algorithm>
#include <mutex>
#include <set>
#include <thread>
#include <utility>

#include "runner/stand_in/graph.h"

namespace pmpp::stand_in {
namespace {

struct Capture {
  Graph* graph = nullptr;
  StreamId origin{};
  cudaStreamCaptureMode mode = cudaStreamCaptureModeGlobal;
  std::thread::id thread = std::this_thread::get_id();
  bool is_spoilt = false;
  bool has_ended = false;
};

/// Where a stream or an event stands in a capture: the nodes that would come before its next.
struct Place {
  std::shared_ptr<Capture> capture;
  std::vector<Node*> last{};
};

std::recursive_mutex places_mutex;
auto& streams = *new std::map<StreamId, Place>;
auto& events = *new std::map<EventId, Place>;
auto& recorded_outside = *new std::set<EventId>;
thread_local cudaStreamCaptureMode own_mode = cudaStreamCaptureModeGlobal;

Answer spoil(Capture& capture, std::string_view name, cudaError_t error, std::string_view why) {
  capture.is_spoilt = true;
  return {refuse(name, error, why)};
}

Answer cannot_capture(Capture& capture, std::string_view name) {
  return spoil(
      capture, name, cudaErrorStreamCaptureUnsupported,
      "it is not allowed while a stream is being captured\nCaptured work does not run until its graph is launched. "
      "Allocate and wait before cudaStreamBeginCapture, or after cudaStreamEndCapture.");
}

void add(Place& place, Node node) {
  node.dependencies = place.last;
  place.last = {&place.capture->graph->nodes.emplace_back(std::move(node))};
}

void join(std::vector<Node*>& last, const std::vector<Node*>& more) {
  for (Node* node : more) {
    if (std::ranges::count(last, node) == 0) last.push_back(node);
  }
}

std::optional<Answer> wait_for_event(std::string_view name, const call::StreamWaitsEvent& wait) {
  const auto event = events.find(wait.event);
  const bool is_captured = event != events.end() && !event->second.capture->has_ended;
  const auto stream = streams.find(wait.stream);
  if (!is_captured && stream == streams.end()) return std::nullopt;
  if (!is_captured) {
    if (!recorded_outside.contains(wait.event)) return Answer();
    return spoil(*stream->second.capture, name, cudaErrorStreamCaptureIsolation,
                 "a captured stream waits for an event from outside its capture");
  }
  Capture& capture = *event->second.capture;
  if (wait.stream == StreamId::Default)
    return spoil(capture, name, cudaErrorStreamCaptureImplicit, "the default stream cannot be captured");
  Place& place = streams.try_emplace(wait.stream, event->second).first->second;
  if (place.capture.get() != &capture)
    return spoil(capture, name, cudaErrorStreamCaptureMerge, "it would join two captures");
  join(place.last, event->second.last);
  return Answer();
}

Answer in_captured_stream(Place& place, std::string_view name, const Call& call,
                          const std::function<Work()>& make_work) {
  Capture& capture = *place.capture;
  if (capture.is_spoilt) return {fail(cudaErrorStreamCaptureInvalidated)};
  if (const auto* record = std::get_if<call::RecordEvent>(&call)) {
    events[record->event] = place;
    return {};
  }
  if (const auto* allocate = std::get_if<call::Allocate>(&call)) {
    const Answer made = send(name, call::Allocate{.size = allocate->size});
    if (made.error == cudaSuccess) add(place, allocating_node(std::get<Allocation>(made.result).address));
    return made;
  }
  if (const auto* free = std::get_if<call::Free>(&call)) {
    add(place, freeing_node(free->address));
    return {};
  }
  Work work = make_work();
  if (!only_queues(call) && !work.host_function) return cannot_capture(capture, name);
  if (const auto* launch = std::get_if<call::Launch>(&call)) {
    const call::CheckLaunch shape{{}, launch->kernel, launch->grid, launch->block, launch->shared_bytes};
    const Answer checked = send(name, shape, {.site = &work.site});
    capture.is_spoilt = checked.error != cudaSuccess;
    if (capture.is_spoilt) return checked;
  }
  const cudaGraphNodeType type = work.host_function            ? cudaGraphNodeTypeHost
                                 : is_one_of<call::Copy>(call) ? cudaGraphNodeTypeMemcpy
                                 : is_one_of<call::Fill>(call) ? cudaGraphNodeTypeMemset
                                                               : cudaGraphNodeTypeKernel;
  add(place, {type, {std::move(work)}});
  return {};
}

/// For a call that may wait for the device, and so for work that is only being captured.
bool forbids_waiting(const Capture& capture) {
  if (own_mode == cudaStreamCaptureModeRelaxed || capture.mode == cudaStreamCaptureModeRelaxed) return false;
  return capture.thread == std::this_thread::get_id() ||
         (capture.mode == cudaStreamCaptureModeGlobal && own_mode == cudaStreamCaptureModeGlobal);
}

std::optional<Answer> beside_captures(std::string_view name, const Call& call) {
  const auto* wait = std::get_if<call::WaitForStream>(&call);
  const bool may_wait = (wait != nullptr && wait->as_work == 0) || is_one_of<call::WaitForEvent, call::Query>(call) ||
                        (is_one_of<call::Allocate, call::Free>(call) && !stream_of(call));
  for (auto& [stream, place] : streams) {
    if (stream_of(call) == StreamId::Default && is_blocking(stream)) {
      return spoil(*place.capture, name, cudaErrorStreamCaptureImplicit,
                   "it uses the default stream while a blocking one is being captured\nGive each launch the captured "
                   "stream, and use cudaMemcpyAsync and cudaMemsetAsync.");
    }
    if (is_one_of<call::WaitForDevice>(call) || (may_wait && forbids_waiting(*place.capture)))
      return cannot_capture(*place.capture, name);
  }
  return std::nullopt;
}

/// Whether all of a capture's nodes come before these.
bool is_joined(const Capture& capture, const std::vector<Node*>& last) {
  std::set<const Node*> reached(last.begin(), last.end());
  for (std::vector<Node*> open = last; !open.empty();) {
    const Node* node = open.back();
    open.pop_back();
    std::ranges::copy_if(node->dependencies, std::back_inserter(open),
                         [&](const Node* one) { return reached.insert(one).second; });
  }
  return std::ranges::all_of(streams, [&](const auto& one) {
    return one.first == capture.origin || one.second.capture.get() != &capture ||
           std::ranges::all_of(one.second.last, [&](const Node* node) { return reached.contains(node); });
  });
}

cudaError_t begin(const char* name, cudaStream_t stream, Graph* graph, std::vector<Node*> last,
                  cudaStreamCaptureMode mode) {
  const StreamId id = id_of(stream);
  const std::scoped_lock lock(places_mutex);
  if (id == StreamId::Default)
    return refuse(name, cudaErrorStreamCaptureUnsupported,
                  "the default stream cannot be captured\nMake one with cudaStreamCreate.");
  if (streams.contains(id)) return refuse(name, cudaErrorIllegalState, "the stream is already being captured");
  streams[id] = {std::make_shared<Capture>(Capture{graph != nullptr ? graph : new_graph(), id, mode}), std::move(last)};
  return cudaSuccess;
}

/// A node that records an event or waits for one, where the event is to be seen from outside the graph.
cudaError_t queue_external(const char* name, cudaGraphNodeType type, const Call& call) {
  std::unique_lock lock(places_mutex);
  const auto found = streams.find(stream_of(call).value_or(StreamId::Default));
  if (found != streams.end()) {
    add(found->second, {type, {work_of(name, call, nullptr)}});
    return cudaSuccess;
  }
  lock.unlock();
  return ask(name, call).error;
}

}  // namespace

std::optional<Answer> capture(std::string_view name, const Call& call, const std::function<Work()>& work) {
  const std::scoped_lock lock(places_mutex);
  const std::optional<EventId> event = event_of(call);
  if (const auto* wait = std::get_if<call::StreamWaitsEvent>(&call)) {
    if (const auto answer = wait_for_event(name, *wait)) return answer;
  }
  const std::optional<StreamId> stream = stream_of(call);
  if (stream && streams.contains(*stream) && !is_one_of<call::DestroyStream>(call))
    return in_captured_stream(streams.at(*stream), name, call, work);
  if (const auto* free = std::get_if<call::Free>(&call); free != nullptr && free_as_a_nodes(free->address))
    return Answer{.result = Allocation()};
  if (event && is_one_of<call::RecordEvent>(call)) recorded_outside.insert(*event);
  if (event && is_one_of<call::DestroyEvent>(call)) recorded_outside.erase(*event);
  if (event && is_one_of<call::RecordEvent, call::DestroyEvent>(call)) events.erase(*event);
  if (event && events.contains(*event) && !stream) {
    Capture& own = *events.at(*event).capture;
    return spoil(
        own, name, own.has_ended ? cudaErrorInvalidValue : cudaErrorCapturedEvent,
        "the event was recorded in a capture, where it only gives order\nRecord it outside, around cudaGraphLaunch.");
  }
  return beside_captures(name, call);
}

extern "C" {

cudaError_t cudaStreamBeginCapture(cudaStream_t stream, cudaStreamCaptureMode mode) {
  return begin(__func__, stream, nullptr, {}, mode);
}

cudaError_t cudaStreamBeginCaptureToGraph(cudaStream_t stream, Graph* graph, Node* const* dependencies, const void*,
                                          std::size_t count, cudaStreamCaptureMode mode) {
  return begin(__func__, stream, graph, {dependencies, dependencies + count}, mode);
}

cudaError_t cudaStreamEndCapture(cudaStream_t stream, Graph** graph) {
  const std::scoped_lock lock(places_mutex);
  const auto found = streams.find(id_of(stream));
  if (graph != nullptr) *graph = nullptr;
  if (found == streams.end()) return refuse(__func__, cudaErrorIllegalState, "the stream is not being captured");
  const std::shared_ptr<Capture> own = found->second.capture;
  if (own->origin != found->first)
    return refuse(__func__, cudaErrorStreamCaptureUnmatched, "the capture began in another stream");
  const bool is_whole = is_joined(*own, found->second.last);
  own->has_ended = true;
  std::erase_if(streams, [&](const auto& one) { return one.second.capture == own; });
  if (own->is_spoilt) return fail(cudaErrorStreamCaptureInvalidated);
  if (!is_whole)
    return refuse(__func__, cudaErrorStreamCaptureUnjoined,
                  "another stream's work has not joined this one again\nRecord an event in it, and have this stream "
                  "wait for that.");
  return graph != nullptr ? give(graph, own->graph) : cudaSuccess;
}

cudaError_t pmpp_capture_info(cudaStream_t stream, cudaStreamCaptureStatus* status, unsigned long long* id,
                              Graph** graph, Node* const** dependencies, std::size_t* count) {
  const std::scoped_lock lock(places_mutex);
  const auto found = streams.find(id_of(stream));
  if (found == streams.end()) return give(status, cudaStreamCaptureStatusNone);
  const auto& [own, last] = found->second;
  if (id != nullptr) *id = address_of(own.get());
  if (graph != nullptr) *graph = own->graph;
  if (dependencies != nullptr) *dependencies = last.data();
  if (count != nullptr) *count = last.size();
  return give(status, own->is_spoilt ? cudaStreamCaptureStatusInvalidated : cudaStreamCaptureStatusActive);
}

cudaError_t pmpp_update_capture(cudaStream_t stream, Node* const* dependencies, std::size_t count, unsigned flags) {
  const std::scoped_lock lock(places_mutex);
  const auto found = streams.find(id_of(stream));
  if (found == streams.end())
    return refuse("cudaStreamUpdateCaptureDependencies", cudaErrorIllegalState, "the stream is not being captured");
  const std::vector<Node*> given(dependencies, dependencies + count);
  if (flags == cudaStreamSetCaptureDependencies) found->second.last.clear();
  join(found->second.last, given);
  return cudaSuccess;
}

cudaError_t cudaStreamIsCapturing(cudaStream_t stream, cudaStreamCaptureStatus* status) {
  return pmpp_capture_info(stream, status, nullptr, nullptr, nullptr, nullptr);
}

cudaError_t cudaThreadExchangeStreamCaptureMode(cudaStreamCaptureMode* mode) {
  std::swap(*mode, own_mode);
  return cudaSuccess;
}

cudaError_t cudaEventRecordWithFlags(cudaEvent_t event, cudaStream_t stream, unsigned flags) {
  const call::RecordEvent call{.event = id_of(event), .stream = id_of(stream)};
  return flags != 0 ? queue_external(__func__, cudaGraphNodeTypeEventRecord, call) : ask(__func__, call).error;
}

cudaError_t cudaStreamWaitEvent(cudaStream_t stream, cudaEvent_t event, unsigned flags) {
  const call::StreamWaitsEvent call{.stream = id_of(stream), .event = id_of(event)};
  return flags != 0 ? queue_external(__func__, cudaGraphNodeTypeWaitEvent, call) : ask(__func__, call).error;
}

}  // extern "C"
}  // namespace pmpp::stand_in
