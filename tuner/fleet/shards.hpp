// One machine's part of a run's workloads.
#pragma once

#include "tune/session.hpp"
#include "workloads/task.hpp"

namespace primtune {

struct Shard {
  std::size_t number = 1; // from 1 to `count`
  std::size_t count = 1;
};

// The text of --shard, which is empty if that was not given. 0/N is N/N, so that counting from 0 covers all too.
std::optional<Shard> parse_shard(const std::string& text);

// Removes the other shards' tasks, and returns a line that says what is left.
std::string keep_shard(std::vector<Task>& tasks, Shard shard, SearchKind kind);

} // namespace primtune
