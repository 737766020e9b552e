// The work that one call of a JIT module queues: what the library's own host code would.
#pragma once

#include "model/arch.hpp"
#include "model/layout.hpp"

#include <algorithm>
#include <array>
#include <cstddef>
#include <span>

namespace primtune {

using Buffers = std::array<std::byte*, max_buffers>;

constexpr std::uint64_t blocks_for(std::uint64_t items, std::uint64_t per_block) {
  return (items + per_block - 1) / per_block;
}

constexpr std::uint64_t aligned(std::uint64_t bytes, std::uint64_t to = 256) { return blocks_for(bytes, to) * to; }

// The pointers are the device's. They are null when only the size of the storage is wanted.
struct Operands {
  const Layout& layout;
  int warp_size = 0;
  std::uint64_t items = 0;
  Buffers buffers{};
  std::byte* storage = nullptr;
  Arch arch;
  std::uint64_t segments = 0;
  std::uint64_t most_blocks = 0; // of the program's last launch, if that has `most_waves`
  int multiprocessors = 0;

  [[nodiscard]] std::byte* in_storage(std::uint64_t offset) const {
    return storage == nullptr ? nullptr : storage + offset;
  }
};

// The bytes of one kernel parameter.
class KernelArgument {
public:
  template <class Value>
    requires std::is_trivially_copyable_v<Value>
  KernelArgument(const Value& value) // NOLINT(google-explicit-constructor): a list of them reads like the call
      : is_read_(sizeof(Value), true), alignment_(alignof(Value)) {
    const auto bytes = std::as_bytes(std::span(&value, 1));
    bytes_.assign(bytes.begin(), bytes.end());
  }

  static KernelArgument zeros(std::size_t size) { return filled(size, true); }

  // For a parameter whose value the kernel ignores. The tests that hold launches against rocPRIM's own skip it.
  static KernelArgument unread(std::size_t size) { return filled(size, false); }

  // A struct or a closure, with its padding unread. A member from `zeros` or `unread` is aligned as a number is.
  static KernelArgument of_members(const std::vector<KernelArgument>& members) {
    KernelArgument whole = zeros(0);
    for (const KernelArgument& member : members) {
      whole.pad_to(member.alignment_);
      whole.bytes_.insert(whole.bytes_.end(), member.bytes_.begin(), member.bytes_.end());
      whole.is_read_.insert(whole.is_read_.end(), member.is_read_.begin(), member.is_read_.end());
      whole.alignment_ = std::max(whole.alignment_, member.alignment_);
    }
    whole.pad_to(whole.alignment_);
    return whole;
  }

  [[nodiscard]] const std::vector<std::byte>& bytes() const { return bytes_; }
  [[nodiscard]] bool is_read(std::size_t byte) const { return is_read_[byte]; }

private:
  // Not a constructor, which a list of two arguments could choose.
  static KernelArgument filled(std::size_t size, bool is_read) {
    KernelArgument argument(std::byte{});
    argument.bytes_.resize(size);
    argument.is_read_.assign(size, is_read);
    argument.alignment_ = std::max<std::size_t>(size, 1);
    return argument;
  }

  void pad_to(std::size_t alignment) {
    bytes_.resize(aligned(bytes_.size(), alignment));
    is_read_.resize(bytes_.size(), false);
  }

  std::vector<std::byte> bytes_;
  std::vector<bool> is_read_;
  std::size_t alignment_;
};

// How a grid starts. All but the usual way need sm_90.
enum class Start { after_the_last, beside_the_last, as_one_cluster };

struct Step {
  std::string kernel;
  std::uint64_t blocks = 0;
  int threads = 0;
  std::vector<KernelArgument> arguments;
  Start start = Start::after_the_last;
};

struct LaunchPlan {
  std::uint64_t storage_bytes = 0;
  std::vector<Step> steps;
  std::span<std::byte> zeroed; // device memory that is cleared first
};

} // namespace primtune
