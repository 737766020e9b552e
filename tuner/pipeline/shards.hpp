// Cutting a run's workloads into parts that can be tuned apart, on other GPUs or other machines.
#pragma once

#include "pipeline/session.hpp"

#include <map>

namespace primtune {

using TaskList = std::vector<const Task*>;

// Parts of about equal work, each in the order of `tasks`. Related workloads seed each other and exchange their
// leaders, so they stay together, and no search can tell how many parts there are. Only the names and spaces decide, so
// every machine cuts alike. A task in `placed` goes to the part given there, with its relations.
std::vector<TaskList> cut_into_parts(const TaskList& tasks, std::size_t count, SearchKind kind,
                                     const std::map<const Task*, std::size_t>& placed = {});

struct Shard {
  std::size_t number = 1; // from 1 to `count`
  std::size_t count = 1;
};

// The text of --shard, which is empty if that was not given. 0/N is N/N, so that counting from 0 covers all too.
std::optional<Shard> parse_shard(const std::string& text);

// Removes the other shards' tasks, and returns a line that says what is left.
std::string keep_shard(std::vector<Task>& tasks, Shard shard, SearchKind kind);

} // namespace primtune
