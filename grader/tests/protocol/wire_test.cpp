#include "emulator/driver/emulator.h"
#include "protocol/server.h"
#include "tests/support/harness.h"

namespace pmpp::test {
namespace {

/// The other side has said all it will, and closes the channel when that has been read.
struct ScriptedChannel : Channel {
  explicit ScriptedChannel(std::string said = "") : incoming(std::move(said)) {}

  void send(const void* bytes, std::size_t size) override { outgoing.append(static_cast<const char*>(bytes), size); }

  void receive(void* bytes, std::size_t size) override {
    if (size > incoming.size()) throw ChannelBroken();
    incoming.erase(0, incoming.copy(static_cast<char*>(bytes), size));
  }

  std::string incoming;
  std::string outgoing;
};

std::string random_bytes(Random& random, Index count) {
  std::string bytes(count, '\0');
  for (char& byte : bytes) byte = static_cast<char>(random.bits());
  return bytes;
}

/// Every alternative, with random bits in its fields and a random text, must arrive as it was sent.
template <class Variant, std::size_t... Alternative>
void check_round_trips(Random& random, std::index_sequence<Alternative...>) {
  const auto check_one = [&]<std::size_t Which>() {
    std::variant_alternative_t<Which, Variant> sent{};
    const std::string text = random_bytes(random, random.integer(0, 300));
    random_bytes(random, std::ssize(bytes_of(sent))).copy(reinterpret_cast<char*>(&sent), sizeof sent);
    if constexpr (HasText<decltype(sent)>) sent.bytes = text;
    ScriptedChannel channel(encode(Variant(std::in_place_index<Which>, sent)) + "next");
    std::string buffer;
    const auto message = receive_message<Variant>(channel, buffer);
    CHECK(channel.incoming == "next");
    REQUIRE(message.index() == Which);
    auto received = std::get<Which>(message);
    if constexpr (HasText<decltype(sent)>) {
      CHECK(received.bytes == text);
      received.bytes = sent.bytes;
    }
    CHECK_MESSAGE(bytes_of(received) == bytes_of(sent), std::string(typeid(sent).name()));
  };
  (check_one.template operator()<Alternative>(), ...);
}

template <class Variant>
void check_round_trips(Random& random) {
  check_round_trips<Variant>(random, std::make_index_sequence<std::variant_size_v<Variant>>());
}

bool breaks_the_channel(const std::string& bytes) {
  ScriptedChannel channel(bytes);
  std::string buffer;
  try {
    receive_message<Call>(channel, buffer);
    return false;
  } catch (const ChannelBroken&) {
    return true;
  }
}

std::string request(const Call& call, std::string_view function = "cudaTest") {
  CallLabel label;
  function.copy(label.function.data(), label.function.size());
  return std::string(bytes_of(label)) + encode(call);
}

}  // namespace

TEST_SUITE_BEGIN("unit");

TEST_CASE("every message crosses the wire unchanged") {
  Random random(SEED);
  for (int round = 0; round < 20; ++round) {
    check_round_trips<Call>(random);
    check_round_trips<CallResult>(random);
    check_round_trips<ToHost>(random);
  }
}

TEST_CASE("the address of a message's text does not cross the wire") {
  const std::string one = "same text", other = "same text";
  CHECK(encode<ToHost>(to_host::Print{one}) == encode<ToHost>(to_host::Print{other}));
}

TEST_CASE("what is cut short, unknown or too large is no message") {
  const std::string whole = encode<Call>(call::Launch{.bytes = "arguments"});
  CHECK_FALSE(breaks_the_channel(whole));
  for (std::size_t size = 0; size < whole.size(); ++size) CHECK(breaks_the_channel(whole.substr(0, size)));
  const auto headed = [&](u32 alternative, u32 size) {
    return std::string(bytes_of(MessageHeader{alternative, size})) + whole;
  };
  CHECK(breaks_the_channel(headed(std::variant_size_v<Call>, 0)));
  CHECK(breaks_the_channel(headed(0, sizeof(call::Launch) - 1)));
  CHECK(breaks_the_channel(headed(0, MAX_MESSAGE_BYTES + 1)));
}

TEST_CASE("the server answers each call, after it has asked the host for its bytes") {
  const Address array = emulator::Emulator({}).lend(4, false, false)->base;
  constexpr Address ON_HOST = 0x1000;
  ScriptedChannel runner(request(call::Allocate{.size = 4}) +
                         request(call::Copy{.to = array, .from = {ON_HOST, 4, 4}}) + "data" +
                         request(call::Copy{.to = ON_HOST, .from = {array + 1, 2, 2}}) +
                         request(call::Free{.address = array + 1}, std::string(60, 'f')) + request(call::Done()));
  emulator::Emulator device({});
  CHECK(serve(runner, device).value().status == call::Done::Status::Fine);

  ScriptedChannel host(runner.outgoing);
  std::string buffer;
  const auto next = [&] { return receive_message<ToHost>(host, buffer); };
  const auto answer = [&] {
    const cudaError_t error = std::get<to_host::Answered>(next()).error;
    return Answer{error, receive_message<CallResult>(host, buffer)};
  };
  CHECK(std::get<Allocation>(answer().result).address == array);
  CHECK(std::get<to_host::Read>(next()).rows.address == ON_HOST);
  CHECK(answer().error == cudaSuccess);
  CHECK(std::get<to_host::Write>(next()).rows.width == 2);
  CHECK(host.incoming.starts_with("at"));
  host.incoming.erase(0, 2);
  CHECK(answer().error == cudaSuccess);
  CHECK(answer().error == cudaErrorInvalidValue);
  CHECK(host.incoming.empty());
  // A name that fills its field has no zero to end it.
  CHECK(device.log().findings().at(0).message.starts_with(std::string(48, 'f') + " failed"));
}

TEST_CASE("the server leaves unanswered the call at which it stops") {
  emulator::Emulator device({});
  ScriptedChannel declined(request(call::WaitForDevice()) + request(call::Done()));
  CHECK_FALSE(serve(declined, device, [] { return false; }));
  CHECK(declined.outgoing.empty());
  ScriptedChannel halting(request(call::Unsupported{.bytes = "a texture"}) + request(call::Done()));
  CHECK_FALSE(serve(halting, device));
  CHECK(halting.outgoing.empty());
}

TEST_SUITE_END();

}  // namespace pmpp::test
