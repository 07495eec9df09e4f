// Streams, events and host functions, and which calls wait for queued work.
#pragma once

#include "memory.cuh"

namespace streams {

using memory::ACROSS;
using memory::DOWN;
using memory::UP;

/// Made before the slow kernel starts, so that only the call in question can wait for it.
struct Things {
  int *device = on_device(), *other = on_device(), *host = pageable(), *locked = pinned(), *shared = managed();
  int* registered = memory::registered();
  int* pooled = nullptr;
  cudaStream_t blocking = new_stream(), apart = new_stream(cudaStreamNonBlocking);
  cudaEvent_t event = new_event(), later = new_event(), lingered = new_event();
};

/// Shows the code of a call, then 0 if it waited for a slow kernel in the default stream, and 600 if not.
template <class Call>
void waits(const Call& call) {
  Things things;
  cudaMallocAsync(&things.pooled, 4, nullptr);
  cudaMemcpyToSymbol(memory::symbol, things.host, 4);
  nothing<<<1, 1>>>();
  cudaDeviceSynchronize();
  linger<<<1, 1>>>();
  cudaEventRecord(things.lingered);
  see(call(things));
  see(cudaEventQuery(things.lingered));
}

inline void CUDART_CB count(void* counter) { ++*static_cast<int*>(counter); }
inline void CUDART_CB allocates(void* code) {
  void* pointer = nullptr;
  *static_cast<int*>(code) = cudaMalloc(&pointer, 4);
}

inline void see_elapsed(cudaEvent_t start, cudaEvent_t stop) {
  float milliseconds = 0;
  fails(cudaEventElapsedTime(&milliseconds, start, stop));
}

// clang-format off
const Sequence ALL[] = {
    {"upload from pageable", [] { waits([](Things& t) { return cudaMemcpy(t.device, t.host, 4, UP); }); }},
    {"upload from pinned", [] { waits([](Things& t) { return cudaMemcpy(t.device, t.locked, 4, UP); }); }},
    {"download to pageable", [] { waits([](Things& t) { return cudaMemcpy(t.host, t.device, 4, DOWN); }); }},
    {"download to pinned", [] { waits([](Things& t) { return cudaMemcpy(t.locked, t.device, 4, DOWN); }); }},
    {"copy on the device", [] { waits([](Things& t) { return cudaMemcpy(t.other, t.device, 4, ACROSS); }); }},
    {"copy to managed", [] { waits([](Things& t) { return cudaMemcpy(t.shared, t.device, 4, cudaMemcpyDefault); }); }},
    {"copy from managed", [] { waits([](Things& t) { return cudaMemcpy(t.device, t.shared, 4, cudaMemcpyDefault); }); }},
    {"download to managed", [] { waits([](Things& t) { return cudaMemcpy(t.shared, t.device, 4, DOWN); }); }},
    {"device copy to managed", [] { waits([](Things& t) { return cudaMemcpy(t.shared, t.device, 4, ACROSS); }); }},
    {"copy on the host", [] { waits([](Things& t) { return cudaMemcpy(t.host, t.host + 8, 4, cudaMemcpyHostToHost); }); }},
    {"empty copy", [] { waits([](Things& t) { return cudaMemcpy(t.host, t.device, 0, DOWN); }); }},
    {"copy to a symbol", [] { waits([](Things& t) { return cudaMemcpyToSymbol(memory::symbol, t.host, 4); }); }},
    {"async upload from pageable", [] { waits([](Things& t) { return cudaMemcpyAsync(t.device, t.host, 4, UP); }); }},
    {"async upload from pinned", [] { waits([](Things& t) { return cudaMemcpyAsync(t.device, t.locked, 4, UP); }); }},
    {"async download to pageable", [] { waits([](Things& t) { return cudaMemcpyAsync(t.host, t.device, 4, DOWN); }); }},
    {"async download to pinned", [] { waits([](Things& t) { return cudaMemcpyAsync(t.locked, t.device, 4, DOWN); }); }},
    {"async download to registered", [] { waits([](Things& t) { return cudaMemcpyAsync(t.registered, t.device, 4, DOWN); }); }},
    {"async download to managed", [] { waits([](Things& t) { return cudaMemcpyAsync(t.shared, t.device, 4, DOWN); }); }},
    {"async copy from pageable to pinned", [] { waits([](Things& t) { return cudaMemcpyAsync(t.locked, t.host, 4, cudaMemcpyHostToHost); }); }},
    {"async copy within pinned", [] { waits([](Things& t) { return cudaMemcpyAsync(t.locked, t.locked + 8, 4, cudaMemcpyHostToHost); }); }},
    {"fill of device memory", [] { waits([](Things& t) { return cudaMemset(t.device, 0, 4); }); }},
    {"fill of managed memory", [] { waits([](Things& t) { return cudaMemset(t.shared, 0, 4); }); }},
    {"fill of pinned memory", [] { waits([](Things& t) { return cudaMemset(t.locked, 0, 4); }); }},
    {"async fill of pinned memory", [] { waits([](Things& t) { return cudaMemsetAsync(t.locked, 0, 4); }); }},
    {"malloc", [] { waits([](Things& t) { return cudaMalloc(&t.other, 4); }); }},
    {"free", [] { waits([](Things& t) { return cudaFree(t.other); }); }},
    {"free of managed", [] { waits([](Things& t) { return cudaFree(t.shared); }); }},
    {"free of no pointer", [] { waits([](Things&) { return cudaFree(nullptr); }); }},
    {"free that fails", [] { waits([](Things& t) { return cudaFree(t.host); }); }},
    {"free of pooled", [] { waits([](Things& t) { return cudaFree(t.pooled); }); }},
    {"host free", [] { waits([](Things& t) { return cudaFreeHost(t.locked); }); }},
    {"unregister", [] { waits([](Things& t) { return cudaHostUnregister(t.registered); }); }},
    {"memory left", [] { waits([](Things&) { size_t a, b; return cudaMemGetInfo(&a, &b); }); }},
    {"last error", [] { waits([](Things&) { return cudaGetLastError(); }); }},
    {"wait for an idle blocking stream", [] { waits([](Things& t) { return cudaStreamSynchronize(t.blocking); }); }},
    {"wait for a blocking stream", [] { waits([](Things& t) { nothing<<<1, 1, 0, t.blocking>>>(); return cudaStreamSynchronize(t.blocking); }); }},
    {"wait for a stream apart", [] { waits([](Things& t) { nothing<<<1, 1, 0, t.apart>>>(); return cudaStreamSynchronize(t.apart); }); }},
    {"wait for the thread's stream", [] { waits([](Things&) { nothing<<<1, 1, 0, cudaStreamPerThread>>>(); return cudaStreamSynchronize(cudaStreamPerThread); }); }},
    {"wait for an unrecorded event", [] { waits([](Things& t) { return cudaEventSynchronize(t.event); }); }},
    {"wait for an event", [] { waits([](Things& t) { cudaEventRecord(t.event); return cudaEventSynchronize(t.event); }); }},
    {"wait through an event", [] { waits([](Things& t) { cudaEventRecord(t.event); cudaStreamWaitEvent(t.apart, t.event); return cudaStreamSynchronize(t.apart); }); }},
    {"query of an event", [] { waits([](Things& t) { cudaEventRecord(t.event); return cudaEventQuery(t.event); }); }},
    {"polling of an event", [] { waits([](Things& t) { cudaEventRecord(t.event); while (cudaEventQuery(t.event) == cudaErrorNotReady) {} return cudaGetLastError(); }); }},
    {"destroying a stream", [] { waits([](Things& t) { nothing<<<1, 1, 0, t.blocking>>>(); return cudaStreamDestroy(t.blocking); }); }},
    {"host function", [] { static int n; waits([](Things&) { return cudaLaunchHostFunc(nullptr, count, &n); }); }},
    {"early elapsed time", [] { waits([](Things& t) { cudaEventRecord(t.event); cudaEventRecord(t.later); see_elapsed(t.event, t.later); return 0; }); }},
    {"default stream waits for a blocking one", [] { cudaStream_t s = new_stream(); linger<<<1, 1, 0, s>>>();
       see(cudaStreamSynchronize(nullptr)); see(cudaStreamQuery(s)); }},
    {"query of the default stream", [] { linger<<<1, 1, 0, new_stream()>>>(); fails(cudaStreamQuery(nullptr)); }},
    {"query of idle things", [] { fails(cudaStreamQuery(new_stream())); fails(cudaEventQuery(new_event())); }},
    {"elapsed time of unrecorded events", [] { see_elapsed(new_event(), new_event()); }},
    {"elapsed time without timing", [] { cudaEvent_t e = new_event(cudaEventDisableTiming); cudaEventRecord(e); cudaEventSynchronize(e); see_elapsed(e, e); }},
    {"elapsed time backwards", [] { cudaEvent_t a = new_event(), b = new_event(); float ms = 0; cudaEventRecord(a); linger<<<1, 1>>>();
       cudaEventRecord(b); cudaEventSynchronize(b); see(cudaEventElapsedTime(&ms, b, a)); see(ms < 0); fails(cudaEventElapsedTime(nullptr, a, b)); }},
    {"null event", [] { fails(cudaEventRecord(nullptr)); fails(cudaEventSynchronize(nullptr)); fails(cudaEventDestroy(nullptr)); fails(cudaStreamWaitEvent(nullptr, nullptr)); }},
    {"event with bad flags", [] { cudaEvent_t e; fails(cudaEventCreateWithFlags(&e, 64)); fails(cudaEventCreateWithFlags(&e, cudaEventInterprocess)); }},
    {"stream with bad flags", [] { cudaStream_t s; fails(cudaStreamCreateWithFlags(&s, 64)); }},
    {"create into null", [] { fails(cudaStreamCreate(nullptr)); fails(cudaEventCreate(nullptr)); }},
    {"destroying the default stream", [] { fails(cudaStreamDestroy(nullptr)); fails(cudaStreamDestroy(cudaStreamPerThread)); }},
    {"flags and priority", [] { cudaStream_t s; unsigned flags; int priority; cudaStreamCreateWithPriority(&s, cudaStreamNonBlocking, -100);
       cudaStreamGetFlags(s, &flags); cudaStreamGetPriority(s, &priority); see(flags, priority); }},
    {"host function in order", [] { int *h = pinned(), *d = on_device(); cudaStream_t s = new_stream(); set<<<1, 1, 0, s>>>(h, 4);
       see(cudaLaunchHostFunc(s, count, h)); cudaMemcpyAsync(d, h, 4, UP, s); see_on_device(d); }},
    {"host function that calls the runtime", [] { int code = -1; cudaLaunchHostFunc(nullptr, allocates, &code); fails(cudaDeviceSynchronize()); see(code); }},
    {"null host function", [] { fails(cudaLaunchHostFunc(nullptr, nullptr, nullptr)); }},
    {"callback", [] { static int seen = -1; const auto note = [](cudaStream_t, cudaError_t code, void*) { seen = code; };
       fails(cudaStreamAddCallback(nullptr, note, nullptr, 1)); see(cudaStreamAddCallback(nullptr, note, nullptr, 0)); cudaDeviceSynchronize(); see(seen); }},
};
// clang-format on

}  // namespace streams
