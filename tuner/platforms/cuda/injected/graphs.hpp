// The calls in each executable graph. A replay passes no arguments, so they are read from the graph's nodes.
#pragma once

#include "platforms/cuda/injected/process.hpp"

namespace primtune::injected {

class Graphs {
public:
  explicit Graphs(Process& process) : process_(process) {}

  void instantiate(CUgraphExec executable, CUgraph graph);
  void update(CUgraphExec executable, CUgraph graph);
  void update_node(CUgraphExec executable, CUgraphNode node, const CUDA_KERNEL_NODE_PARAMS& kernel);
  // Any further replays of it have calls of unknown sizes.
  void forget(CUgraphExec executable);

  void replay(CUgraphExec executable, std::uint32_t id);

private:
  // A kernel's node, with a copy of its arguments if it is watched.
  struct Node {
    CUgraphNode handle = nullptr;
    Kernel* kernel = nullptr;
    std::uint64_t blocks = 0;
    std::vector<std::byte> packed;
  };

  struct Executable {
    std::vector<Node> nodes;
    Launches launches; // null until the first replay after a change
  };

  Node read_node(CUgraphNode handle, const CUDA_KERNEL_NODE_PARAMS& given);
  void read_nodes(CUgraph graph, std::vector<Node>& into);

  Process& process_; // whose mutex guards the next too
  std::map<CUgraphExec, Executable> executables_;
};

} // namespace primtune::injected
