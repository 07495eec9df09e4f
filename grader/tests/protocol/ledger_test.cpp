#include "protocol/ledger.h"

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>

#include "protocol/channel.h"
#include "tests/emulator/support/local_device.h"
#include "tests/support/harness.h"

namespace pmpp::test {
namespace {

/// A ledger before an emulator, at the start of a call with one input and one output.
struct Books {
  static constexpr u64 SIZE = 256 << 10;

  explicit Books(bool pinned = false) {
    REQUIRE(ftruncate(file.get(), SHARED_FILE_BYTES) == 0);
    input = device.lend(SIZE, pinned, false)->base;
    output = device.lend(SIZE, pinned, false)->base;
    device.poke({input, SIZE}, reinterpret_cast<const u8*>(noise(SIZE).data()));
    const ModuleId module = ask(ledger, call::LoadModule{.bytes = kernel_around("")}, caller).value();
    run(call::RegisterKernel{.module = module, .kernel = KernelId{1}, .bytes = "test"});
    const std::vector<Span> both = {{input, SIZE}, {output, SIZE}};
    ledger.begin({both[0]}, {both[1]}, pinned ? both : std::vector<Span>());
  }

  std::string noise(u64 bytes) {
    std::string text(bytes, '\0');
    for (char& byte : text) byte = static_cast<char>(random.bits());
    return text;
  }

  cudaError_t run(const Call& call) { return ledger.carry_out(call, caller).error; }
  cudaError_t copy(Address to, Address from, u64 bytes) {
    return run(call::Copy{.to = to, .to_pitch = bytes, .from = {from, bytes, bytes}});
  }
  void launch() { REQUIRE(run(call::Launch{.kernel = KernelId{1}, .bytes = bytes_of(output)}) == cudaSuccess); }
  Address allocate(Memory memory = Memory::Device) {
    return ask(ledger, call::Allocate{.size = SIZE, .memory = memory}, caller).value().address;
  }

  void upload(Address to, const std::string& bytes) {
    REQUIRE(copy(to, reinterpret_cast<Address>(bytes.data()), bytes.size()) == cudaSuccess);
  }

  std::string download(Address from, u64 bytes) {
    std::string text(bytes, '\0');
    REQUIRE(copy(reinterpret_cast<Address>(text.data()), from, bytes) == cudaSuccess);
    return text;
  }

  /// What the runner has mapped there, whether or not it is guarded.
  std::string mapped(Address address, u64 bytes) const {
    std::string text(bytes, '\0');
    REQUIRE(pread(file.get(), text.data(), bytes, static_cast<off_t>(shared_offset(address))) == std::ssize(text));
    return text;
  }

  void touch(Address address) { REQUIRE(run(call::HostTouched{.address = address}) == cudaSuccess); }

  void write_on_host(Address address, const std::string& bytes) {
    touch(address);
    REQUIRE(pwrite(file.get(), bytes.data(), bytes.size(), static_cast<off_t>(shared_offset(address))) > 0);
  }

  std::string on_device(Address address, u64 bytes) {
    std::string text(bytes, '\0');
    device.peek({address, bytes}, reinterpret_cast<u8*>(text.data()));
    return text;
  }

  bool holds_input(Address address) const { return std::ranges::count(ledger.holders_of_input(), address) == 1; }

  const u64 page = getpagesize();
  Random random{SEED};
  Descriptor file{memfd_create("ledger", MFD_CLOEXEC)};
  LocalHost host;
  Caller caller{host, "the test"};
  emulator::Emulator device{{.shared_file = file.get(), .shares_managed_memory = false}};
  Ledger ledger{device, file.get()};
  Address input = 0;
  Address output = 0;
};

struct PinnedBooks : Books {
  PinnedBooks() : Books(true) {}
};

}  // namespace

TEST_SUITE_BEGIN("unit");

TEST_CASE_FIXTURE(Books, "a ledger's totals are the sums of any copies that succeed") {
  const std::array arrays = {output, allocate(), allocate()};
  const Address pinned = allocate(Memory::Pinned);
  Transfers expected;
  std::string sent;
  for (int step = 0; step < 400; ++step) {
    const u64 bytes = random.integer(1, 300);
    const auto somewhere = [&] { return arrays[random.integer(0, 2)] + random.integer(0, 1000); };
    switch (random.integer(0, 5)) {
      case 0:
        sent += noise(bytes);
        upload(somewhere(), sent.substr(sent.size() - bytes));
        break;
      case 1:
        sent += on_device(pinned, bytes);
        copy(somewhere(), pinned, bytes);
        break;
      case 2: expected.fetched += download(somewhere(), bytes).size(); break;
      case 3: expected.fetched += copy(pinned, somewhere(), bytes) == cudaSuccess ? bytes : 0; break;
      case 4: expected.copied += copy(somewhere(), somewhere(), bytes) == cudaSuccess ? bytes : 0; break;
      default: REQUIRE(copy(pinned, output + SIZE - bytes + 1, bytes) != cudaSuccess);
    }
  }
  const Transfers moved = ledger.transfers();
  CHECK(moved.fetched == expected.fetched);
  CHECK(moved.downloaded == expected.fetched);
  CHECK(moved.copied == expected.copied);
  CHECK(moved.sent == sent.size());
  CHECK(moved.uploaded == sent.size());
  CHECK((ledger.sent() == sent));
  CHECK(moved.fetched_unchanged == 0);
  CHECK(moved.seen == 0);
}

TEST_CASE_FIXTURE(Books, "a copy of a copy of an input is still that input, until the next call") {
  const Address first = allocate(), second = allocate(), other = allocate();
  copy(first, input, SIZE);
  copy(second, first, SIZE);
  download(second, SIZE / 4);
  download(other, 100);
  CHECK((holds_input(input) && holds_input(first) && holds_input(second) && !holds_input(other)));
  CHECK(ledger.transfers().fetched == SIZE / 4 + 100);
  CHECK(ledger.transfers().fetched_unchanged == SIZE / 4);
  CHECK(ledger.transfers().share_of_each_input == 0.25);

  ledger.begin({{input, SIZE}, {output, SIZE}}, {});
  download(second, 8);
  download(input, SIZE);
  CHECK_FALSE(holds_input(second));
  CHECK(ledger.transfers().fetched == SIZE + 8);
  CHECK(ledger.transfers().fetched_unchanged == SIZE);
  CHECK(ledger.transfers().share_of_each_input == 0);
}

TEST_CASE_FIXTURE(Books, "copies, fills and arguments count as sent back only once something was fetched") {
  const auto tell = [&] {
    upload(output, "four");
    run(call::Fill{.to = {output, 64, 64}});
    launch();
  };
  tell();
  CHECK(ledger.transfers().sent_back == 0);
  download(input, 1);
  tell();
  CHECK(ledger.transfers().sent_back == 4 + 1 + sizeof(Address));
  CHECK(ledger.transfers().launches == 2);
}

TEST_CASE_FIXTURE(Books, "small copies count as rearranged if they leave their order") {
  constexpr u64 PIECES = 100;
  const auto rearranged = [&](u64 bytes, const std::function<u64(u64)>& place) {
    ledger.begin({{input, SIZE}}, {{output, SIZE}});
    for (u64 i = 0; i < PIECES; ++i) copy(output + place(i) * bytes, input + i * bytes, bytes);
    return ledger.transfers().rearranged;
  };
  CHECK(rearranged(4, [](u64 i) { return 3 * i; }) == 0);
  CHECK(rearranged(4, [](u64 i) { return PIECES - i; }) == 4 * (PIECES - 1));
  CHECK(rearranged(32, [](u64 i) { return PIECES - i; }) == 0);
}

TEST_CASE_FIXTURE(Books, "the host gets a managed page only by touching it, and the device gets it back before work") {
  const Address managed = allocate(Memory::Managed);
  copy(managed, input, SIZE);
  CHECK((mapped(managed, page) == std::string(page, '\0')));
  touch(managed + 5);
  CHECK((mapped(managed, 2 * page) == on_device(input, page) + std::string(page, '\0')));
  CHECK(ledger.transfers().fetched_unchanged == page);
  write_on_host(managed + page, "changed");
  CHECK(ledger.transfers().sent == 0);
  launch();
  CHECK(on_device(managed + page, 7) == "changed");
  CHECK(ledger.transfers().sent == page);
}

TEST_CASE_FIXTURE(PinnedBooks, "copies of pinned arrays are neither sent nor fetched") {
  const Address scratch = allocate();
  copy(scratch, input, SIZE);
  copy(output, scratch, SIZE / 2);
  touch(output);
  ledger.end();
  const Transfers moved = ledger.transfers();
  CHECK(holds_input(scratch));
  CHECK(moved.uploaded == SIZE);
  CHECK(moved.downloaded == SIZE / 2);
  CHECK(moved.sent + moved.fetched + moved.copied == 0);
}

TEST_CASE_FIXTURE(PinnedBooks, "a page of a pinned input is fetched once, until the host passes it on") {
  for (int i = 0; i < 2; ++i) {
    touch(input + 1);
    launch();
  }
  CHECK(ledger.transfers().fetched == page);
  const Address scratch = allocate();
  upload(scratch, mapped(input, page));
  CHECK(holds_input(scratch));
  CHECK(ledger.transfers().passed_on == page);
  CHECK(ledger.transfers().fetched + ledger.transfers().sent == 0);

  const std::string made = noise(page);
  write_on_host(output, made);
  ledger.end();
  CHECK((on_device(output, page) == made));
  CHECK((ledger.sent() == made));
}

TEST_CASE_FIXTURE(Books, "a relay finds any piece of what the host was given, to within a block at each end") {
  const std::string given = noise(20'000);
  Relay relay;
  relay.learn(given, input);
  for (int trial = 0; trial < 200; ++trial) {
    const std::string piece = given.substr(random.integer(0, 15'000), random.integer(2 * Relay::BLOCK, 4000));
    const std::string made = noise(random.integer(0, 500));
    const Relay::Parts parts = relay.part(made + piece);
    const u64 passed_on = parts.passed_on.at(input);
    // The last bytes that it made may by chance be those before the piece.
    REQUIRE(parts.made.starts_with(made.substr(0, std::max<std::size_t>(made.size(), 2) - 2)));
    REQUIRE(parts.made.size() + passed_on == made.size() + piece.size());
    REQUIRE(passed_on + 2 * Relay::BLOCK > piece.size());
  }
  CHECK(relay.part(std::string(10 * Relay::BLOCK, '\x3f')).made.empty());
}

TEST_SUITE_END();

}  // namespace pmpp::test
