#include "protocol/server.h"

namespace pmpp {
namespace {

constexpr std::size_t MAX_LOADER_MESSAGE = 4000;

class RemoteHost : public Host {
 public:
  explicit RemoteHost(Channel& channel) : channel_(channel) {}

  void read(const Rows& from, u8* to, u64 to_pitch) override {
    send_message<ToHost>(channel_, to_host::Read{from});
    for (u64 row = 0; row < from.height; ++row) channel_.receive(to + row * to_pitch, from.width);
  }

  void write(const Rows& to, const u8* from, u64 from_pitch) override {
    send_message<ToHost>(channel_, to_host::Write{to});
    for (u64 row = 0; row < to.height; ++row) channel_.send(from + row * from_pitch, to.width);
  }

  void copy(const call::Copy& copy) override {
    send_message<ToHost>(channel_, to_host::Move{copy.from, copy.to, copy.to_pitch});
  }

  void guard(const Guard& guard) override { send_message<ToHost>(channel_, guard); }
  void print(std::string_view text) override { send_message<ToHost>(channel_, to_host::Print{text}); }

 private:
  Channel& channel_;
};

}  // namespace

std::optional<RunnerDone> serve(Channel& channel, Driver& driver, const std::function<bool()>& goes_on) {
  RemoteHost host(channel);
  std::string buffer;
  for (;;) {
    CallLabel label;
    channel.receive(&label, sizeof label);
    const Call call = receive_message<Call>(channel, buffer);
    if (const auto* done = std::get_if<call::Done>(&call))
      return RunnerDone{done->status, std::string(done->bytes.substr(0, MAX_LOADER_MESSAGE))};
    const std::string function(label.function.data(), strnlen(label.function.data(), label.function.size()));
    const Answer answer = driver.carry_out(call, {host, function, label.site, label.device});
    if (driver.halted() || (goes_on && !goes_on())) return std::nullopt;
    const std::string reply = encode<ToHost>(to_host::Answered{answer.error}) + encode(answer.result);
    channel.send(reply.data(), reply.size());
  }
}

}  // namespace pmpp
