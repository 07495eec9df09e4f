#include "judge/devices/session.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <unistd.h>

#include <csignal>

#include "base/errors.h"
#include "base/installation.h"

namespace pmpp {
namespace {

constexpr std::size_t MAX_OUTPUT_BYTES = 4000;
constexpr int SOCKET_BUFFER_BYTES = 4 << 20;
constexpr int POLL_MILLISECONDS = 20;

using SteadyClock = std::chrono::steady_clock;

/// A sparse file as long as the device's address range. The user's process cannot shrink it under our mappings.
Descriptor make_shared_file() {
  Descriptor file(memfd_create("pmpp", MFD_CLOEXEC | MFD_ALLOW_SEALING));
  if (file.get() < 0 || ftruncate(file.get(), SHARED_FILE_BYTES) != 0 ||
      fcntl(file.get(), F_ADD_SEALS, F_SEAL_SHRINK | F_SEAL_GROW | F_SEAL_SEAL) != 0) {
    throw_system_error("make shared memory");
  }
  return file;
}

std::pair<Descriptor, Descriptor> make_sockets() {
  std::array<int, 2> ends{};
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0) throw_system_error("make a socket");
  for (const int end : ends) setsockopt(end, SOL_SOCKET, SO_SNDBUF, &SOCKET_BUFFER_BYTES, sizeof SOCKET_BUFFER_BYTES);
  return {Descriptor(ends[0]), Descriptor(ends[1])};
}

}  // namespace

Session::Session(Command command, const Confine& confine, const std::atomic<bool>* cancelled,
                 std::optional<Command> driver)
    : shared_(make_shared_file()), cancelled_(cancelled) {
  if (!command.interactive) capture_.emplace(MAX_OUTPUT_BYTES);
  const auto start = [&](Command& one, const Descriptor& channel, std::optional<Process>& process) {
    one.descriptors[CHANNEL_DESCRIPTOR] = channel.get();
    one.descriptors[SHARED_DESCRIPTOR] = shared_.get();
    one.limits[RLIMIT_CORE] = 0;
    const std::string libraries = environment("LD_LIBRARY_PATH");
    one.variables["LD_LIBRARY_PATH"] = library_folder().string() + (libraries.empty() ? "" : ":" + libraries);
    if (capture_) capture_->attach(one);
    if (confine) confine(one);
    process.emplace(one);
  };
  auto [ours, theirs] = make_sockets();
  socket_ = std::move(ours);
  if (driver) {
    auto [drivers, runners] = make_sockets();
    driver->descriptors[RUNNER_DESCRIPTOR] = drivers.get();
    start(*driver, theirs, driver_);
    theirs = std::move(runners);
  }
  start(command, theirs, process_);
  if (capture_) capture_->close_writer();
}

void Session::send(const void* bytes, std::size_t size) {
  for (const char* next = static_cast<const char*>(bytes); size > 0;) {
    const ssize_t sent = ::send(socket_.get(), next, size, MSG_NOSIGNAL | MSG_DONTWAIT);
    if (sent < 0 && errno != EAGAIN) throw ChannelBroken();
    if (sent < 0) {
      wait_until(POLLOUT);
      continue;
    }
    next += sent;
    size -= sent;
  }
}

void Session::receive(void* bytes, std::size_t size) {
  for (char* next = static_cast<char*>(bytes); size > 0;) {
    const ssize_t received = recv(socket_.get(), next, size, MSG_DONTWAIT);
    if (received == 0 || (received < 0 && errno != EAGAIN)) throw ChannelBroken();
    if (received < 0) {
      wait_until(POLLIN);
      continue;
    }
    next += received;
    size -= received;
  }
}

void Session::wait_until(short ready) {
  for (const Seconds waited_before = waited_;;) {
    throw_if_interrupted();
    if (cancelled_ != nullptr && *cancelled_) throw Cancelled();
    const SteadyClock::time_point before = SteadyClock::now();
    if (before - started_ > limits_.wall) {
      const bool has_gone_quiet = waited_ - waited_before > std::min(Seconds(1), limits_.wall / 4);
      throw OutOfTime{limits_.wall, has_gone_quiet || 2 * waited_ > limits_.wall};
    }
    if (waited_ > limits_.waiting) throw OutOfTime{limits_.waiting, true};
    if (process_->cpu_time() - cpu_at_start_ > limits_.cpu) throw OutOfTime{limits_.cpu, true};
    std::array<pollfd, 2> watched = {{{socket_.get(), ready, 0}, {capture_ ? capture_->descriptor() : -1, POLLIN, 0}}};
    const int events = poll(watched.data(), watched.size(), POLL_MILLISECONDS);
    if (capture_ && watched[1].revents != 0) capture_->read_some();
    waited_ += SteadyClock::now() - before;
    if (watched[0].revents != 0) return;
    // A process that it started may still hold the socket open.
    if (events == 0 && process_->wait_for({})) throw ChannelBroken();
  }
}

void Session::start_clock(const TimeLimits& limits) {
  limits_ = limits;
  started_ = SteadyClock::now();
  cpu_at_start_ = process_->cpu_time();
  waited_ = {};
}

void Session::heartbeat() const {
  throw_if_interrupted();
  if (cancelled_ != nullptr && *cancelled_) throw Cancelled();
  if (limits_.wall < FOR_EVER && SteadyClock::now() - started_ > limits_.wall) throw OutOfTime{limits_.wall, false};
}

std::optional<int> Session::hang_up(Seconds patience) {
  shutdown(socket_.get(), SHUT_RDWR);
  driver_.reset();
  return process_->wait_for(patience);
}

CrashNote Session::crash_note() const {
  CrashNote note;
  return pread(shared_.get(), &note, sizeof note, 0) == sizeof note ? note : CrashNote();
}

CallSite Session::interrupt() {
  process_->signal(SIGXCPU);
  // It may be blocked on printing, and must get past that to leave its note.
  for (int tries = 0; tries < 100 && !process_->wait_for(Seconds(0.01)); ++tries) {
    if (capture_) capture_->read_some();
  }
  return crash_note().site;
}

Command helper_command(const std::string& program, const fs::path& binary) {
  return {.arguments = {library_folder() / program}, .folder = binary.parent_path()};
}

}  // namespace pmpp
