#include "native/emulated_gpu.hpp"

#include <boost/context/fiber.hpp>

#include <algorithm>
#include <cstring>
#include <memory>
#include <random>
#include <stdexcept>
#include <utility>
#include <vector>

namespace primtune::emulation {
namespace {

// The C library's contexts make a system call at each switch, which would be most of the tests' time.
using boost::context::fiber;

constexpr std::size_t lanes = 32;
constexpr std::size_t stack_bytes = std::size_t{32} * 1024;

struct Barrier {
  std::size_t arrived = 0;
  unsigned passes = 0;
};

struct Warp {
  Barrier barrier;
  // Two, since a lane may be in the next exchange before another has read this one.
  std::array<std::array<unsigned, lanes>, 2> words{};
};

struct Thread {
  fiber rest; // what it has yet to run
  std::vector<std::tuple<void*, const void*, std::size_t>> copies;
  const Barrier* awaited = nullptr;
  unsigned passes_on_arrival = 0;

  [[nodiscard]] bool has_ended() const { return !rest; }
  [[nodiscard]] bool can_run() const {
    return !has_ended() && (awaited == nullptr || awaited->passes != passes_on_arrival);
  }
};

struct Block {
  unsigned index = 0;
  std::vector<Thread> threads;
  std::vector<Warp> warps;
  std::vector<std::uint64_t> shared;
  Barrier barrier;
};

fiber scheduler;
Block* running_block = nullptr;
const std::function<void(void*)>* running_kernel = nullptr;

Thread& running_thread() { return running_block->threads[thread_index.x]; }

fiber thread_main(fiber&& caller) {
  scheduler = std::move(caller);
  (*running_kernel)(running_block->shared.data());
  return std::move(scheduler);
}

void prepare(Thread& thread) {
  thread.rest = fiber(std::allocator_arg, boost::context::fixedsize_stack(stack_bytes), &thread_main);
}

std::unique_ptr<Block> start_block(const Grid& grid, int index, std::mt19937_64& random) {
  auto block = std::make_unique<Block>();
  block->index = static_cast<unsigned>(index);
  block->threads.resize(static_cast<std::size_t>(grid.threads));
  block->warps.resize(block->threads.size() / lanes);
  block->shared.resize((grid.shared_bytes + 7) / 8);
  std::ranges::generate(block->shared, std::ref(random));
  std::ranges::for_each(block->threads, prepare);
  return block;
}

// Each thread that can goes on to its next stop. False once all have ended.
bool advance(Block& block, std::mt19937_64& random) {
  std::vector<unsigned> ready;
  for (unsigned i = 0; i < block.threads.size(); ++i) {
    if (block.threads[i].can_run()) {
      ready.push_back(i);
    }
  }
  if (ready.empty() && !std::ranges::all_of(block.threads, &Thread::has_ended)) {
    throw std::logic_error("not all threads come to a barrier");
  }
  std::ranges::shuffle(ready, random);
  running_block = &block;
  block_index.x = block.index;
  for (const unsigned i : ready) {
    thread_index.x = i;
    block.threads[i].rest = std::move(block.threads[i].rest).resume();
  }
  return !ready.empty();
}

void wait_at(Barrier& barrier, std::size_t size) {
  Thread& thread = running_thread();
  thread.awaited = &barrier;
  thread.passes_on_arrival = barrier.passes;
  if (++barrier.arrived == size) {
    barrier = {0, barrier.passes + 1};
  }
  let_others_run();
  thread.awaited = nullptr;
}

} // namespace

void launch(const Grid& grid, const std::function<void(void* shared)>& kernel) {
  std::mt19937_64 random(grid.seed);
  running_kernel = &kernel;
  grid_size.x = static_cast<unsigned>(grid.blocks);
  std::vector<std::unique_ptr<Block>> resident;
  for (int started = 0; started < grid.blocks || !resident.empty();) {
    while (started < grid.blocks && std::ssize(resident) < grid.resident_blocks) {
      resident.push_back(start_block(grid, started++, random));
    }
    const auto chosen = resident.begin() + static_cast<std::ptrdiff_t>(random() % resident.size());
    if (!advance(**chosen, random)) {
      resident.erase(chosen);
    }
  }
  running_kernel = nullptr;
}

void let_others_run() { scheduler = std::move(scheduler).resume(); }

void wait_for_block() { wait_at(running_block->barrier, running_block->threads.size()); }

std::array<unsigned, 32> exchange_in_warp(unsigned word) {
  Warp& warp = running_block->warps[thread_index.x / lanes];
  auto& words = warp.words.at(warp.barrier.passes % 2);
  words.at(thread_index.x % lanes) = word;
  wait_at(warp.barrier, lanes);
  return words;
}

void defer_copy(void* to, const void* from, std::size_t bytes) {
  if ((reinterpret_cast<std::uintptr_t>(to) | reinterpret_cast<std::uintptr_t>(from)) % bytes != 0) {
    throw std::logic_error("a misaligned copy");
  }
  running_thread().copies.emplace_back(to, from, bytes);
}

void make_deferred_copies() {
  for (const auto& [to, from, bytes] : std::exchange(running_thread().copies, {})) {
    std::memcpy(to, from, bytes);
  }
}

} // namespace primtune::emulation
