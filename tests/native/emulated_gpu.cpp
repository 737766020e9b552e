#include "native/emulated_gpu.hpp"

#include <ucontext.h>

#include <algorithm>
#include <cstring>
#include <memory>
#include <random>
#include <stdexcept>
#include <utility>
#include <vector>

namespace primtune::emulation {
namespace {

constexpr std::size_t lanes = 32;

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
  using Stack = std::array<char, std::size_t{32} * 1024>;

  ucontext_t context{};
  std::unique_ptr<Stack> stack = std::make_unique_for_overwrite<Stack>();
  std::vector<std::tuple<void*, const void*, std::size_t>> copies;
  const Barrier* awaited = nullptr;
  unsigned passes_on_arrival = 0;
  bool has_ended = false;

  [[nodiscard]] bool can_run() const {
    return !has_ended && (awaited == nullptr || awaited->passes != passes_on_arrival);
  }
};

struct Block {
  unsigned index = 0;
  std::vector<Thread> threads;
  std::vector<Warp> warps;
  std::vector<std::uint64_t> shared;
  Barrier barrier;
};

ucontext_t scheduler;
Block* running_block = nullptr;
const std::function<void(void*)>* running_kernel = nullptr;

Thread& running_thread() { return running_block->threads[thread_index.x]; }

void thread_main() {
  (*running_kernel)(running_block->shared.data());
  running_thread().has_ended = true;
}

void prepare(Thread& thread) {
  getcontext(&thread.context);
  thread.context.uc_stack = {.ss_sp = thread.stack->data(), .ss_flags = 0, .ss_size = thread.stack->size()};
  thread.context.uc_link = &scheduler;
  makecontext(&thread.context, thread_main, 0);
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
    swapcontext(&scheduler, &block.threads[i].context);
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

void let_others_run() { swapcontext(&running_thread().context, &scheduler); }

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
