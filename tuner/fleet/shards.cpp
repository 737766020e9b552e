#include "fleet/shards.hpp"

#include "tune/sharing.hpp"

namespace primtune {

std::optional<Shard> parse_shard(const std::string& text) {
  if (text.empty()) {
    return std::nullopt;
  }
  constexpr std::int64_t most_shards = 100'000;
  const Strings sides = split(text, '/');
  const std::int64_t number = sides.size() == 2 ? parse_integer(trim(sides[0])).value_or(-1) : -1;
  const std::int64_t count = sides.size() == 2 ? parse_integer(trim(sides[1])).value_or(0) : 0;
  if (number < 0 || number > count || count < 1 || count > most_shards) {
    throw bad_input("--shard {} is not I/N, with I from 1 to N and N at most {}; write it like 2/4", printable(text),
                    most_shards);
  }
  return Shard{static_cast<std::size_t>(number == 0 ? count : number), static_cast<std::size_t>(count)};
}

std::string keep_shard(std::vector<Task>& tasks, Shard shard, SearchKind kind) {
  TaskList all;
  std::ranges::transform(tasks, std::back_inserter(all), [](const Task& task) { return &task; });
  const std::vector<TaskList> parts = cut_into_parts(all, shard.count, kind);
  std::vector<Task> kept;
  Strings names;
  for (const Task* task : parts.at(shard.number - 1)) {
    kept.push_back(*task);
    names.push_back(task->workload.name());
  }
  tasks = std::move(kept);
  if (tasks.empty()) {
    return fmt::format("shard {}/{} has nothing to do: these workloads fill only {} shard(s)", shard.number,
                       shard.count, std::ranges::count(parts, false, &TaskList::empty));
  }
  return fmt::format("shard {}/{} has {} of the {} workloads: {}", shard.number, shard.count, names.size(), all.size(),
                     join(names, " "));
}

} // namespace primtune
