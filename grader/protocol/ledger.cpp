#include "protocol/ledger.h"

#include <algorithm>
#include <cstring>

namespace pmpp {
namespace {

constexpr u64 SECTOR = 32;
constexpr std::size_t MAX_KEPT_BYTES = 64 << 20;
constexpr std::size_t MAX_PIECES = 1 << 22;

}  // namespace

class Ledger::WatchedHost : public Host {
 public:
  WatchedHost(Ledger& ledger, Host& host, const call::Copy* copy)
      : ledger_(ledger), host_(host), destination_(copy != nullptr ? copy->to : 0) {}

  void read(const Rows& from, u8* to, u64 to_pitch) override {
    host_.read(from, to, to_pitch);
    for (u64 row = 0; row < from.height; ++row)
      ledger_.note_sent(destination_, {reinterpret_cast<const char*>(to + row * to_pitch), from.width});
  }

  void write(const Rows& to, const u8* from, u64 from_pitch) override { host_.write(to, from, from_pitch); }
  void copy(const call::Copy& copy) override { host_.copy(copy); }
  void guard(const Guard& guard) override { host_.guard(guard); }

  void print(std::string_view text) override {
    if (ledger_.printed_.size() < MAX_KEPT_BYTES) ledger_.printed_ += text;
  }

 private:
  Ledger& ledger_;
  Host& host_;
  Address destination_;
};

void Ledger::begin(const std::vector<Span>& inputs, const std::vector<Span>& outputs, std::span<const Span> pinned) {
  for (const Span& array : lent_) {
    accounts_.erase(array.address);
    pinned_arrays_.remove(array.address);
  }
  for (auto& [address, account] : accounts_) account.input = 0;
  lent_ = outputs;
  lent_.insert(lent_.end(), inputs.begin(), inputs.end());
  for (const Span& array : lent_) accounts_[array.address] = {{array.address, array.bytes}};
  inputs_.clear();
  for (const Span& input : inputs) {
    accounts_[input.address].input = input.address;
    if (input.bytes > 0) inputs_[input.address] = input;
  }
  relay_.reset();
  for (const Span& array : pinned) {
    if (array.bytes == 0) continue;
    accounts_[array.address].is_pinned_array = true;
    pinned_arrays_.add(array);
    relay_.emplace();
  }
  // What earlier calls left in the program's own pinned memory is not this one's work.
  for (const auto& [address, account] : accounts_) {
    if (relay_ && account.allocation.memory == Memory::Pinned)
      own_pinned_.look_at({address, account.allocation.bytes}, [](std::string_view) {});
  }
  input_pages_read_.clear();
  passed_on_.clear();
  fetched_of_input_.clear();
  input_copies_.clear();
  pieces_.clear();
  sent_.clear();
  totals_ = {};
}

void Ledger::end() { take_back(pinned_arrays_); }

Ledger::Account* Ledger::account_of(Address address) {
  const auto above = accounts_.upper_bound(address);
  if (above == accounts_.begin()) return nullptr;
  Account& account = std::prev(above)->second;
  return address - account.allocation.address < account.allocation.bytes ? &account : nullptr;
}

void Ledger::open_account(const Allocation& allocation, bool is_variable, Host& host) {
  if (allocation.bytes == 0) return;
  accounts_[allocation.address] = {allocation, is_variable};
  if (allocation.memory != Memory::Managed) return;
  managed_.add({allocation.address, allocation.bytes});
  host.guard({{allocation.address, allocation.bytes}, Protection::Closed});
}

void Ledger::pass_input(Address input, Account& to) {
  if (input != 0 && std::exchange(to.input, input) == 0) input_copies_.push_back(to.allocation.address);
}

std::string Ledger::peek_rows(const Rows& rows) {
  std::string bytes(rows.bytes(), '\0');
  for (u64 i = 0; i < rows.height; ++i)
    device_.peek({rows.address + i * rows.pitch, rows.width}, reinterpret_cast<u8*>(&bytes[i * rows.width]));
  return bytes;
}

std::vector<Span> Ledger::take_back(ManagedPages& pages) {
  return pages.take_back([&](const ManagedPages::Part& part) { note_sent(part.address, part.bytes); });
}

/// The program's own pinned allocations that a launch is given, if what passes through them matters.
std::vector<Span> Ledger::own_pinned_among(std::string_view arguments) {
  std::vector<Span> found;
  for (Address word = 0; relay_ && arguments.size() >= sizeof word; arguments.remove_prefix(sizeof word)) {
    std::memcpy(&word, arguments.data(), sizeof word);
    if (const Account* account = account_of(word); account != nullptr && account->allocation.memory == Memory::Pinned)
      found.push_back({account->allocation.address, account->allocation.bytes});
  }
  return found;
}

void Ledger::note_fetched(Address from, u64 bytes) {
  totals_.fetched += bytes;
  const Account* source = account_of(from);
  if (source == nullptr || source->input == 0) return;
  totals_.fetched_unchanged += bytes;
  fetched_of_input_[source->input] += bytes;
}

void Ledger::note_seen(Address from, std::string_view bytes) {
  if (!relay_) return;
  totals_.seen += bytes.size();
  relay_->learn(bytes, account_of(from)->input);
}

void Ledger::note_touch(Address address) {
  managed_.fetch(address, [&](const ManagedPages::Part& part) {
    note_fetched(part.address, part.news);
    note_seen(part.address, part.bytes);
  });
  // A pinned output is where results should go, so the host may look at it freely.
  pinned_arrays_.fetch(address, [&](const ManagedPages::Part& part) {
    const bool is_input = inputs_.contains(account_of(part.address)->allocation.address);
    if (is_input && input_pages_read_.insert(part.address).second) note_fetched(part.address, part.bytes.size());
    note_seen(part.address, part.bytes);
  });
}

void Ledger::note_told(u64 bytes) { totals_.sent_back += totals_.fetched > 0 ? bytes : 0; }

void Ledger::note_sent(Address to, std::string_view bytes) {
  const Relay::Parts parts = relay_ ? relay_->part(bytes) : Relay::Parts();
  for (const auto& [input, count] : parts.passed_on) {
    passed_on_[input] += count;
    totals_.passed_on += count;
    pass_input(input, *account_of(to));
  }
  if (relay_) bytes = parts.made;
  note_told(bytes.size());
  totals_.sent += bytes.size();
  sent_ += bytes.substr(0, MAX_KEPT_BYTES - sent_.size());
}

void Ledger::note_copy(const call::Copy& copy) {
  const auto on_device = [](const Account* side) {
    return side != nullptr && side->allocation.memory != Memory::Pinned;
  };
  const Rows& rows = copy.from;
  const Account* from = account_of(rows.address);
  Account* to = account_of(copy.to);
  const bool from_gpu = on_device(from) && !from->is_pinned_array;
  const bool to_gpu = on_device(to) && !to->is_pinned_array;
  if (from_gpu != to_gpu) (to_gpu ? totals_.uploaded : totals_.downloaded) += rows.bytes();
  if (!on_device(to)) {
    if (on_device(from)) note_fetched(rows.address, rows.bytes());
    if (on_device(from) && relay_) note_seen(rows.address, peek_rows(rows));
    return;
  }
  if (from == nullptr) return;
  if (!on_device(from)) return note_sent(copy.to, peek_rows(rows));
  pass_input(from->input, *to);
  if (from_gpu == to_gpu) {
    totals_.copied += rows.bytes();
    for (const u64 pitch : {rows.pitch, copy.to_pitch})
      totals_.sectors += std::min(divide_up(rows.width, SECTOR) * rows.height, divide_up(pitch * rows.height, SECTOR));
  }
  if (rows.width >= SECTOR || to->is_variable) return;
  for (u64 i = 0; i < rows.height && pieces_.size() < MAX_PIECES; ++i)
    pieces_.push_back({rows.address + i * rows.pitch, copy.to + i * copy.to_pitch, rows.width});
}

Answer Ledger::carry_out(const Call& call, const Caller& caller) {
  const auto* launch = std::get_if<call::Launch>(&call);
  const auto* copy = std::get_if<call::Copy>(&call);
  WatchedHost host(*this, caller.host, copy);
  if (is_work(call)) {
    for (ManagedPages* pages : {&managed_, &pinned_arrays_}) {
      for (const Span& allocation : take_back(*pages)) host.guard({allocation, Protection::Closed});
    }
  }
  const std::vector<Span> reached = own_pinned_among(launch != nullptr ? launch->bytes : "");
  for (const Span& own : reached)
    own_pinned_.look_at(own, [&](std::string_view page) { note_sent(own.address, page); });
  const Answer answer = device_.carry_out(call, {host, caller.function, caller.site});
  if (answer.error != cudaSuccess || halted()) return answer;
  if (launch != nullptr) {
    ++totals_.launches;
    note_told(launch->bytes.size());
    for (const Span& own : reached) {
      own_pinned_.look_at(own, [&](std::string_view page) {
        note_fetched(own.address, page.size());
        note_seen(own.address, page);
      });
    }
  } else if (copy != nullptr) {
    note_copy(*copy);
  } else if (const auto* fill = std::get_if<call::Fill>(&call)) {
    note_told(fill->value_bytes);
  } else if (const auto* algebra = std::get_if<call::Algebra>(&call)) {
    ++totals_.launches;
    note_told(2 * sizeof(double));
    if (algebra->to_host != 0) totals_.fetched += sizeof(double);
  } else if (is_one_of<call::ElapsedTime>(call)) {
    // A kernel can spell out data in how long it runs.
    totals_.fetched += sizeof(s64);
  } else if (const auto* touch = std::get_if<call::HostTouched>(&call)) {
    note_touch(touch->address);
  } else if (is_one_of<call::Allocate, call::Register, call::RegisterVariable>(call)) {
    open_account(std::get<Allocation>(answer.result), is_one_of<call::RegisterVariable>(call), host);
  } else if (is_one_of<call::Free>(call)) {
    const Address freed = std::get<Allocation>(answer.result).address;
    managed_.remove(freed);
    own_pinned_.forget(freed);
    accounts_.erase(freed);
  }
  return answer;
}

Transfers Ledger::transfers() const {
  Transfers totals = totals_;
  totals.share_of_each_input = inputs_.empty() ? 0 : 1;
  for (const auto& [address, input] : inputs_) {
    const auto of_this = [&](const std::map<Address, u64>& counts) {
      return counts.contains(address) ? counts.at(address) : 0;
    };
    const u64 passed_on = std::min(of_this(passed_on_), of_this(fetched_of_input_));
    const auto kept = static_cast<double>(of_this(fetched_of_input_) - passed_on);
    totals.fetched_unchanged -= passed_on;
    totals.share_of_each_input = std::min(totals.share_of_each_input, kept / static_cast<double>(input.bytes));
  }
  totals.fetched = std::max(totals.fetched - std::min(totals.fetched, totals.passed_on), totals.fetched_unchanged);
  // A piece keeps its order if the one that follows it at the source is also the next at the destination.
  std::vector<Piece> by_source = pieces_;
  std::vector<Piece> by_destination = pieces_;
  std::ranges::sort(by_source, {}, [](const Piece& piece) { return std::pair(piece.from, piece.to); });
  std::ranges::sort(by_destination, {}, &Piece::to);
  for (std::size_t i = 0; i + 1 < by_source.size(); ++i) {
    const auto next = std::ranges::upper_bound(by_destination, by_source[i].to, {}, &Piece::to);
    if (next == by_destination.end() || next->to != by_source[i + 1].to) totals.rearranged += by_source[i].bytes;
  }
  return totals;
}

std::vector<Address> Ledger::holders_of_input() const {
  std::vector<Address> holders = input_copies_;
  for (const auto& [address, input] : inputs_) holders.push_back(address);
  return holders;
}

}  // namespace pmpp
