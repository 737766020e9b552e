// Sharing out a run's workloads, so that they can be tuned apart on other GPUs or other machines.
#pragma once

#include "tune/session.hpp"
#include "workloads/task.hpp"

namespace primtune {

// About how many variants a search measures.
double cost_of(const Task& task, SearchKind kind);

// Parts of about equal work, each in the order of `tasks`. Related workloads seed each other and exchange their
// leaders, so they stay together, and no search can tell how many parts there are. Only the names and spaces decide, so
// every machine cuts alike. A task in `placed` goes to the part given there, with those related to it.
std::vector<TaskList> cut_into_parts(const TaskList& tasks, std::size_t count, SearchKind kind,
                                     const std::map<const Task*, std::size_t>& placed = {});

// The tasks of each session. One that was interrupted goes back to the GPU that it was on, if that is among them.
std::vector<TaskList> share_among_gpus(const std::vector<Session*>& sessions, const TaskList& tasks);

// Calls `work` with each session's index, side by side. Among several GPUs, an Error says at which one it arose.
void on_each_gpu(const std::vector<Session*>& sessions, const std::function<void(std::size_t)>& work);

// "GPU 1: "
std::string gpu_label(int ordinal);

// An Error of the environment's in `work` says at which GPU it arose.
void naming_the_gpu(int ordinal, const std::function<void()>& work);

} // namespace primtune
