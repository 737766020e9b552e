// A program on the made-up driver. It takes the steps that a JSON file lists, and scripts.hpp writes them.
#include "record/stand_ins/gpu.hpp"

#include <nlohmann/json.hpp>

#include <dlfcn.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cstring>
#include <fstream>
#include <iostream>
#include <thread>

#define CALL(NAME, PARAMETERS, SYMBOL, WORK)                                                                           \
  driver_call(CUPTI_DRIVER_TRACE_CBID_##NAME, #NAME, PARAMETERS, SYMBOL, WORK)

namespace primtune::made_up {
namespace {

using nlohmann::json;

// Nothing is freed, since records name their kernels until the very end.
auto& arrays = *new std::map<std::string, std::vector<std::byte>>;
auto& graphs = *new std::map<std::string, Graph>;
auto& nodes = *new std::map<const json*, Node>;
std::mutex nodes_mutex;
Graph executable;
thread_local Graph* captured = nullptr;

void take(const json& steps);

CUresult succeed(std::uint32_t /*id*/) { return CUDA_SUCCESS; }

// An argument is a list of 32-bit words. The first two may be an address within an array.
Node& node_for(const json& step) {
  const std::scoped_lock lock(nodes_mutex);
  const auto [place, is_new] = nodes.try_emplace(&step);
  Node& node = place->second;
  if (!is_new) {
    return node;
  }
  node = {{step.at("kernel"), {}, step.value("is_function", false)}, step.at("blocks"), step.at("ns")};
  for (const json& argument : step.at("arguments")) {
    node.kernel.parameter_bytes.push_back(4 * argument.at("words").size());
  }
  node.packed.resize(node.kernel.offset_of(node.kernel.parameter_bytes.size()));
  for (const json& argument : step.at("arguments")) {
    const std::vector<std::uint32_t> words = argument.at("words");
    node.each.push_back(&node.packed[node.kernel.offset_of(node.each.size())]);
    std::memcpy(node.each.back(), words.data(), 4 * words.size());
    for (std::size_t i = 0; argument.contains("array") && i < argument.value("addresses", 1U); ++i) {
      const std::byte* const address = arrays.at(argument.at("array")).data() + words.at(2 * i);
      std::memcpy(static_cast<std::byte*>(node.each.back()) + (i * sizeof address), &address, sizeof address);
    }
  }
  return node;
}

void launch(const json& step) {
  Node& node = node_for(step);
  const auto work = [&](std::uint32_t id) {
    if (step.value("fails", false)) {
      return CUDA_ERROR_INVALID_CLUSTER_SIZE;
    }
    // In its turn among the copies, it may write a number to the start of an array.
    if (step.contains("writes")) {
      const std::scoped_lock lock(gpu().mutex);
      gpu().copies.emplace_back([to = arrays.at(step.at("to")).data(), number = step.at("writes").get<int>()] {
        std::memcpy(to, &number, sizeof number);
      });
    }
    if (captured != nullptr) {
      captured->push_back(&node);
    } else {
      add_kernel_record(node, id, 0);
    }
    return CUDA_SUCCESS;
  };
  auto* const function = reinterpret_cast<CUfunction>(&node.kernel);
  const char* const name = step.value("is_nameless", false) ? nullptr : node.kernel.name.c_str();
  const std::string how = step.value("how", "");
  cuLaunchKernel_params plain{.f = function, .gridDimX = node.blocks, .kernelParams = node.each.data()};
  const CUlaunchConfig config{.gridDimX = node.blocks};
  const cuLaunchKernelEx_params extended{&config, function, node.each.data()};
  std::size_t bytes = node.packed.size();
  // NOLINTNEXTLINE(performance-no-int-to-ptr): the driver's own macros
  std::array<void*, 5> extra{CU_LAUNCH_PARAM_BUFFER_SIZE, &bytes, CU_LAUNCH_PARAM_BUFFER_POINTER, node.packed.data()};
  if (how == "packed") {
    plain.kernelParams = nullptr;
    plain.extra = extra.data();
  }
  if (how == "extended") {
    CALL(cuLaunchKernelEx, &extended, name, work);
  } else if (how == "extended per thread") {
    CALL(cuLaunchKernelEx_ptsz, &extended, name, work);
  } else if (how == "per thread") {
    CALL(cuLaunchKernel_ptsz, &plain, name, work);
  } else {
    CALL(cuLaunchKernel, &plain, name, work);
  }
}

void add_records(const Graph& graph, std::uint32_t id) {
  for (const Node* node : graph) {
    if (node->child != nullptr) {
      add_records(*node->child, id);
    } else {
      add_kernel_record(*node, id, 1);
    }
  }
}

using Steps = std::map<std::string, void (*)(const json&)>;

// There is one executable graph at a time.
Steps graph_steps() {
  static auto* handle = reinterpret_cast<CUgraphExec>(&executable);
  static const auto graph_in = [](const json& step) { return reinterpret_cast<CUgraph>(&graphs.at(step.at("graph"))); };
  return {{"capture",
           [](const json& step) {
             captured = &graphs[step.at("graph")];
             captured->clear();
             ++gpu().captures;
             CALL(cuStreamBeginCapture_v2, nullptr, nullptr, succeed);
             take(step.at("steps"));
             CALL(cuStreamEndCapture, nullptr, nullptr, succeed);
             --gpu().captures;
             captured = nullptr;
           }},
          {"nest", [](const json& step) { captured->push_back(new Node{.child = &graphs.at(step.at("graph"))}); }},
          {"instantiate",
           [](const json& step) {
             executable = graphs.at(step.at("graph"));
             const cuGraphInstantiateWithFlags_params given{&handle, graph_in(step)};
             CALL(cuGraphInstantiateWithFlags, &given, nullptr, succeed);
           }},
          {"update",
           [](const json& step) {
             executable = graphs.at(step.at("graph"));
             const cuGraphExecUpdate_v2_params given{handle, graph_in(step)};
             CALL(cuGraphExecUpdate_v2, &given, nullptr, succeed);
           }},
          {"update last node",
           [](const json& step) {
             executable.back() = &node_for(step.at("to"));
             CUDA_KERNEL_NODE_PARAMS kernel{};
             cuGraphKernelNodeGetParams(reinterpret_cast<CUgraphNode>(executable.back()), &kernel);
             const cuGraphExecKernelNodeSetParams_v2_params given{
                 handle, reinterpret_cast<CUgraphNode>(graphs.at(step.at("graph")).back()), &kernel};
             CALL(cuGraphExecKernelNodeSetParams_v2, &given, nullptr, succeed);
           }},
          {"replay", [](const json& /*step*/) {
             const cuGraphLaunch_params given{handle};
             CALL(cuGraphLaunch, &given, nullptr, [](std::uint32_t id) {
               add_records(executable, id);
               return CUDA_SUCCESS;
             });
           }}};
}

void make_array(const json& step) {
  const std::size_t width = step.at("width");
  std::vector<std::byte>& array = arrays[step.at("name")];
  for (const std::uint64_t value : step.at("values").get<std::vector<std::uint64_t>>()) {
    for (std::size_t i = 0; i < step.value("each", 1U); ++i) {
      const auto* const bytes = reinterpret_cast<const std::byte*>(&value);
      array.insert(array.end(), bytes, bytes + width);
    }
  }
}

void print_facts(const json& /*step*/) {
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  std::cout << json{{"copies", gpu().copies_made.load()},
                    {"rules_broken", gpu().rules_broken.load()},
                    {"copied_in_threads_stream", gpu().last_copys_stream == CU_STREAM_PER_THREAD},
                    {"peak_kib", usage.ru_maxrss}}
            << std::endl; // NOLINT(performance-avoid-endl): a forked child must not inherit it
}

Steps all_steps() {
  Steps steps{
      {"start", [](const json& /*step*/) { cuInit(0); }},
      {"launch", launch},
      {"array", make_array},
      {"print facts", print_facts},
      {"copy", [](const json& step) { add_copy_record(1U << 31U, step.at("ns")); }},
      {"wait", [](const json& /*step*/) { hand_over_records(); }},
      {"sleep",
       [](const json& step) { std::this_thread::sleep_for(std::chrono::milliseconds(step.at("ms").get<int>())); }},
      {"leave at once", [](const json& /*step*/) { _exit(0); }},
      {"load", [](const json& step) { dlopen(step.at("library").get<std::string>().c_str(), RTLD_NOW); }},
      {"subscribe", [](const json& /*step*/) { gpu().subscriber = [](auto...) {}; }},
      {"take the records", [](const json& /*step*/) { gpu().timed.clear(); }},
      {"repeat",
       [](const json& step) {
         for (int i = step.at("times"); i > 0; --i) {
           take(step.at("steps"));
         }
       }},
      {"threads",
       [](const json& step) {
         std::vector<std::jthread> threads;
         for (const json& each : step.at("steps")) {
           threads.emplace_back([&each] { take(each); });
         }
       }},
      {"fork", [](const json& step) {
         if (fork() == 0) {
           take(step.at("steps"));
           std::exit(0);
         }
         wait(nullptr);
       }}};
  steps.merge(graph_steps());
  return steps;
}

// A list may hold lists.
void take(const json& steps) {
  static const Steps known = all_steps();
  if (steps.is_object()) {
    known.at(steps.at("do"))(steps);
    return;
  }
  for (const json& step : steps) {
    take(step);
  }
}

} // namespace
} // namespace primtune::made_up

int main(int /*count*/, char** words) { primtune::made_up::take(nlohmann::json::parse(std::ifstream(words[1]))); }
