#include "runner/host.h"

#include <execinfo.h>
#include <link.h>
#include <sys/socket.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <span>

namespace pmpp::host {
namespace {

struct Binary {
  std::uintptr_t bias = 0;
  std::uintptr_t begin = 0;
  std::uintptr_t end = 0;
};

Binary user_binary;
bool (*recover_from_fault)(std::uint64_t) = nullptr;
void (*finish_calls)() = nullptr;

[[noreturn]] void give_up(const void* bytes) {
  if (errno == EFAULT) {
    leave_note(SIGSEGV, reinterpret_cast<std::uintptr_t>(bytes));
    std::signal(SIGSEGV, SIG_DFL);
    std::raise(SIGSEGV);
  }
  // The judge hangs up when it has seen enough, and what was printed until then is still wanted.
  std::fflush(nullptr);
  _exit(EXIT_FAILURE);
}

void on_signal(int signal, siginfo_t* info, void*) {
  const auto address = reinterpret_cast<std::uintptr_t>(info->si_addr);
  if (signal == SIGSEGV && recover_from_fault != nullptr && recover_from_fault(address)) return;
  leave_note(signal, address);
  if (ftrylockfile(stdout) == 0) std::fflush(stdout);
  std::signal(signal, SIG_DFL);
  std::raise(signal);
}

}  // namespace

void send(const void* bytes, std::size_t size) {
  for (const char* next = static_cast<const char*>(bytes); size > 0;) {
    const ssize_t sent = ::send(CHANNEL_DESCRIPTOR, next, size, MSG_NOSIGNAL);
    if (sent < 0 && errno == EINTR) continue;
    if (sent < 0) give_up(next);
    next += sent;
    size -= sent;
  }
}

void receive(void* bytes, std::size_t size) {
  for (char* next = static_cast<char*>(bytes); size > 0;) {
    errno = 0;
    const ssize_t received = recv(CHANNEL_DESCRIPTOR, next, size, MSG_WAITALL);
    if (received < 0 && errno == EINTR) continue;
    if (received <= 0) give_up(next);
    next += received;
    size -= received;
  }
}

Channel& channel() {
  class Socket : public Channel {
    void send(const void* bytes, std::size_t size) override { host::send(bytes, size); }
    void receive(void* bytes, std::size_t size) override { host::receive(bytes, size); }
  };
  // Calls are still made while the process exits.
  static Channel& socket = *new Socket;
  return socket;
}

void set_user_binary(const void* address) {
  if (user_binary.end != 0) return;
  const auto visit = [](dl_phdr_info* info, std::size_t, void* wanted) {
    Binary binary{info->dlpi_addr, UINTPTR_MAX, 0};
    for (const auto& segment : std::span(info->dlpi_phdr, info->dlpi_phnum)) {
      if (segment.p_type != PT_LOAD) continue;
      binary.begin = std::min(binary.begin, binary.bias + segment.p_vaddr);
      binary.end = std::max(binary.end, binary.bias + segment.p_vaddr + segment.p_memsz);
    }
    const auto inside = reinterpret_cast<std::uintptr_t>(*static_cast<const void**>(wanted));
    if (inside >= binary.begin && inside < binary.end) user_binary = binary;
    return 0;
  };
  dl_iterate_phdr(visit, static_cast<void*>(&address));
}

CallSite call_site() {
  std::array<void*, 48> frames{};
  CallSite site;
  std::size_t kept = 0;
  for (const void* frame : std::span(frames.data(), backtrace(frames.data(), frames.size()))) {
    const auto address = reinterpret_cast<std::uintptr_t>(frame);
    if (address < user_binary.begin || address >= user_binary.end || kept == site.frames.size()) continue;
    // A return address is just past its call. A faulting instruction is never the first of its line in unoptimised
    // code.
    site.frames[kept++] = static_cast<std::uint32_t>(address - user_binary.bias - 1);
  }
  return site;
}

void leave_note(int signal, std::uint64_t address) {
  const CrashNote note{signal, address, call_site()};
  if (pwrite(SHARED_DESCRIPTOR, &note, sizeof note, 0) < 0) _exit(EXIT_FAILURE);
}

void finish_with(void (*finisher)()) { finish_calls = finisher; }

void finish() {
  if (finish_calls != nullptr) finish_calls();
}

void watch_for_crashes(bool (*recover)(std::uint64_t)) {
  if (recover != nullptr) recover_from_fault = recover;
  // The first backtrace loads the unwinder, which a signal handler must not do.
  call_site();
  static std::array<char, 1 << 17> spare_stack;
  const stack_t stack{.ss_sp = spare_stack.data(), .ss_flags = 0, .ss_size = spare_stack.size()};
  sigaltstack(&stack, nullptr);
  struct sigaction action = {};
  action.sa_sigaction = on_signal;
  action.sa_flags = SA_SIGINFO | SA_ONSTACK | SA_NODEFER;
  for (const int signal : {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT, SIGTRAP, SIGXCPU})
    sigaction(signal, &action, nullptr);
  // Ctrl-C is to keep what has been printed.
  if (std::signal(SIGINT, SIG_IGN) != SIG_IGN) sigaction(SIGINT, &action, nullptr);
}

}  // namespace pmpp::host
