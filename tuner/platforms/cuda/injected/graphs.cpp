#include "platforms/cuda/injected/graphs.hpp"

#include <cstring>

namespace primtune::injected {

Graphs::Node Graphs::read_node(CUgraphNode handle, const CUDA_KERNEL_NODE_PARAMS& given) {
  const KernelLaunch launch{nullptr, given.func != nullptr ? given.func : reinterpret_cast<CUfunction>(given.kern),
                            given.gridDimX, given.kernelParams, given.extra};
  Kernel* const kernel = process_.watched_kernel(launch);
  const Arguments arguments = launch.arguments();
  Node node{handle, kernel, launch.blocks};
  for (std::size_t i = 0; kernel != nullptr && i < kernel->parameters.size(); ++i) {
    if (const std::byte* const argument = arguments.find(*kernel, i)) {
      const auto [offset, bytes] = kernel->parameters[i];
      node.packed.resize(std::max(node.packed.size(), offset + bytes));
      std::memcpy(node.packed.data() + offset, argument, bytes);
    }
  }
  return node;
}

// The driver lists nodes in the order in which they were added, which keeps a call's kernels together.
void Graphs::read_nodes(CUgraph graph, std::vector<Node>& into) {
  const Driver& driver = process_.driver;
  std::size_t count = 0;
  driver.graph_nodes(graph, nullptr, &count);
  std::vector<CUgraphNode> handles(count);
  if (count == 0 || driver.graph_nodes(graph, handles.data(), &count) != CUDA_SUCCESS) {
    return;
  }
  for (CUgraphNode handle : handles) {
    CUgraphNodeType type = CU_GRAPH_NODE_TYPE_EMPTY;
    driver.node_type(handle, &type);
    CUDA_KERNEL_NODE_PARAMS kernel{};
    CUgraph child = nullptr;
    if (type == CU_GRAPH_NODE_TYPE_KERNEL && driver.kernel_of_node(handle, &kernel) == CUDA_SUCCESS) {
      into.push_back(read_node(handle, kernel));
    } else if (type == CU_GRAPH_NODE_TYPE_GRAPH && driver.graph_of_node(handle, &child) == CUDA_SUCCESS) {
      read_nodes(child, into);
    }
  }
}

void Graphs::instantiate(CUgraphExec executable, CUgraph graph) {
  std::vector<Node> nodes;
  read_nodes(graph, nodes);
  const std::scoped_lock lock(process_.mutex);
  executables_[executable] = {std::move(nodes)};
}

void Graphs::update(CUgraphExec executable, CUgraph graph) {
  std::vector<Node> nodes;
  read_nodes(graph, nodes);
  const std::scoped_lock lock(process_.mutex);
  Executable& known = executables_[executable];
  // Its nodes still go by their handles in the graph from which it was instantiated.
  for (std::size_t i = 0; i < std::min(nodes.size(), known.nodes.size()); ++i) {
    nodes[i].handle = known.nodes[i].handle;
  }
  known = {std::move(nodes)};
}

void Graphs::update_node(CUgraphExec executable, CUgraphNode node, const CUDA_KERNEL_NODE_PARAMS& kernel) {
  Node changed = read_node(node, kernel);
  const std::scoped_lock lock(process_.mutex);
  Executable& known = executables_[executable];
  if (const auto found = std::ranges::find(known.nodes, node, &Node::handle); found != known.nodes.end()) {
    *found = std::move(changed);
    known.launches = nullptr;
  }
}

void Graphs::forget(CUgraphExec executable) {
  const std::scoped_lock lock(process_.mutex);
  executables_.erase(executable);
}

// Each replay keeps the launches as they were then, since its times may come after the next update.
void Graphs::replay(CUgraphExec executable, std::uint32_t id) {
  const std::scoped_lock lock(process_.mutex);
  const auto found = executables_.find(executable);
  if (found == executables_.end()) {
    return;
  }
  auto& [nodes, launches] = found->second;
  if (!launches) {
    LaunchSequence sequence;
    std::vector<Launch> watched;
    for (const Node& node : nodes) {
      if (node.kernel != nullptr) {
        const std::byte* const packed = node.packed.empty() ? nullptr : node.packed.data();
        watched.push_back(sequence.add(*node.kernel, {.packed = packed, .blocks = node.blocks}));
      }
    }
    launches = std::make_shared<const std::vector<Launch>>(std::move(watched));
  }
  if (!launches->empty()) {
    process_.tally.expect(id, launches);
  }
}

} // namespace primtune::injected
