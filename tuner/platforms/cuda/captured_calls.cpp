#include "platforms/cuda/captured_calls.hpp"

#include "inspect/objects.hpp"
#include "platforms/cuda/driver.hpp"

namespace primtune {
namespace {

using Graph = std::unique_ptr<CUgraph_st, decltype(&cuGraphDestroy)>;
using MachineCode = std::map<std::string, std::string>;

Graph capture(CUstream stream, const std::function<void()>& call) {
  const auto end_capture = [&] {
    CUgraph graph = nullptr;
    PRIMTUNE_CUDA(cuStreamEndCapture, stream, &graph);
    return Graph(graph, PRIMTUNE_DRIVER(cuGraphDestroy));
  };
  PRIMTUNE_CUDA(cuStreamBeginCapture, stream, CU_STREAM_CAPTURE_MODE_RELAXED);
  try {
    call();
  } catch (...) {
    end_capture();
    throw;
  }
  return end_capture();
}

// Its name is left out, since that has the library's version in it.
std::optional<std::string> describe_kernel(CUgraphNode node, const MachineCode& code) {
  CUDA_KERNEL_NODE_PARAMS launch{};
  PRIMTUNE_CUDA(cuGraphKernelNodeGetParams, node, &launch);
  if (launch.kern != nullptr) {
    PRIMTUNE_CUDA(cuKernelGetFunction, &launch.func, launch.kern);
  }
  const char* name = nullptr;
  if (PRIMTUNE_DRIVER(cuFuncGetName)(&name, launch.func) != CUDA_SUCCESS || !code.contains(name)) {
    return std::nullopt;
  }
  std::string text =
      fmt::format("{} on {}x{}x{} blocks of {}x{}x{} with {}", code.at(name), launch.gridDimX, launch.gridDimY,
                  launch.gridDimZ, launch.blockDimX, launch.blockDimY, launch.blockDimZ, launch.sharedMemBytes);
  for (const CUfunction_attribute which : {CU_FUNC_ATTRIBUTE_NUM_REGS, CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES,
                                           CU_FUNC_ATTRIBUTE_PREFERRED_SHARED_MEMORY_CARVEOUT}) {
    int value = 0;
    PRIMTUNE_CUDA(cuFuncGetAttribute, &value, which, launch.func);
    text += fmt::format(" {}", value);
  }
  return text;
}

std::optional<std::string> describe_node(CUgraphNode node, const MachineCode& code) {
  CUgraphNodeType type{};
  PRIMTUNE_CUDA(cuGraphNodeGetType, node, &type);
  if (type == CU_GRAPH_NODE_TYPE_MEMSET) {
    CUDA_MEMSET_NODE_PARAMS fill{};
    PRIMTUNE_CUDA(cuGraphMemsetNodeGetParams, node, &fill);
    return fmt::format("fill {}x{}x{}", fill.elementSize, fill.width, fill.height);
  }
  return type == CU_GRAPH_NODE_TYPE_KERNEL ? describe_kernel(node, code) : std::nullopt;
}

// An edge tells whether a kernel may start before the last has ended.
std::string describe_edges(CUgraph graph) {
  std::size_t count = 0;
  PRIMTUNE_CUDA(cuGraphGetEdges_v2, graph, nullptr, nullptr, nullptr, &count);
  std::vector<CUgraphNode> from(count);
  std::vector<CUgraphNode> to(count);
  std::vector<CUgraphEdgeData> edges(count);
  if (count != 0) {
    PRIMTUNE_CUDA(cuGraphGetEdges_v2, graph, from.data(), to.data(), edges.data(), &count);
  }
  std::string text;
  for (const CUgraphEdgeData& edge : edges) {
    text += fmt::format("edge {} {}\n", edge.type, edge.from_port);
  }
  return text;
}

} // namespace

std::optional<std::string> CapturedCalls::launches_of(const std::string& library, Arch arch, CUstream stream,
                                                      const std::function<void()>& call) {
  if (!machine_code_.contains(library)) {
    read_binary(library, [&](const ObjectFile& object) { machine_code_[library] = object.machine_code(arch); });
  }
  const Graph graph = capture(stream, call);
  std::size_t count = 0;
  PRIMTUNE_CUDA(cuGraphGetNodes, graph.get(), nullptr, &count);
  std::vector<CUgraphNode> nodes(count);
  if (count != 0) {
    PRIMTUNE_CUDA(cuGraphGetNodes, graph.get(), nodes.data(), &count);
  }
  std::string text;
  for (CUgraphNode node : nodes) {
    const std::optional<std::string> line = describe_node(node, machine_code_[library]);
    if (!line) {
      return std::nullopt;
    }
    text += *line + "\n";
  }
  return text + describe_edges(graph.get());
}

} // namespace primtune
