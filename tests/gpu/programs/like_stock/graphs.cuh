// What programs do with a captured call.
#pragma once

#include "bench.cuh"

#include <algorithm>
#include <memory>

using Graph = std::shared_ptr<CUgraph_st>;
using Executable = std::shared_ptr<CUgraphExec_st>;

// Into `graph` if one is given, whose owner keeps it.
inline Graph captured(const Bench& bench, const Call& call, int items, std::size_t bytes = Bench::plenty - 1,
                      cudaGraph_t into = nullptr) {
  cudaGraph_t graph = into;
  require(into != nullptr ? cudaSuccess : cudaGraphCreate(&graph, 0));
  require(cudaStreamBeginCaptureToGraph(bench.stream(), graph, nullptr, nullptr, 0, cudaStreamCaptureModeGlobal));
  const cudaError_t status = bench.queue(call, items, bytes);
  require(cudaStreamEndCapture(bench.stream(), &graph));
  require(status);
  return into != nullptr ? Graph() : Graph(graph, cudaGraphDestroy);
}

inline Executable instantiated(const Graph& graph, unsigned long long flags = 0) {
  cudaGraphExec_t executable = nullptr;
  return cudaGraphInstantiate(&executable, graph.get(), flags) == cudaSuccess
             ? Executable(executable, cudaGraphExecDestroy)
             : Executable();
}

inline std::string replayed(const Bench& bench, const Executable& executable, int items) {
  return bench.outcome(items, [&] { return cudaGraphLaunch(executable.get(), bench.stream()); });
}

inline std::vector<cudaGraphNode_t> nodes_of(const Graph& graph) {
  std::size_t count = 0;
  require(cudaGraphGetNodes(graph.get(), nullptr, &count));
  std::vector<cudaGraphNode_t> nodes(count);
  require(cudaGraphGetNodes(graph.get(), nodes.data(), &count));
  return nodes;
}

inline bool has_native_kernel(const Graph& graph) {
  const std::vector<cudaGraphNode_t> nodes = nodes_of(graph);
  return std::any_of(nodes.begin(), nodes.end(), [](cudaGraphNode_t node) {
    cudaKernelNodeParams parameters{};
    const char* name = nullptr;
    require(cudaGraphKernelNodeGetParams(node, &parameters));
    require(cudaFuncGetName(&name, parameters.func));
    return std::string(name).find("run_tiles") != std::string::npos;
  });
}

// Each node's kind and cluster, each edge's kind, and whether the edges can be listed without their kinds.
inline std::string shape_of(const Graph& graph) {
  std::string shape;
  for (cudaGraphNode_t node : nodes_of(graph)) {
    cudaGraphNodeType type{};
    cudaKernelNodeAttrValue value{};
    require(cudaGraphNodeGetType(node, &type));
    require(cudaGraphKernelNodeGetAttribute(node, cudaLaunchAttributeClusterDimension, &value));
    shape += "node " + std::to_string(type) + " cluster " + std::to_string(value.clusterDim.x) + ", ";
  }
  std::size_t count = 64;
  std::vector<cudaGraphNode_t> from(count);
  std::vector<cudaGraphNode_t> to(count);
  std::vector<cudaGraphEdgeData> edges(count);
#if CUDART_VERSION >= 13000
  const auto get_edges = cudaGraphGetEdges;
#else
  const auto get_edges = cudaGraphGetEdges_v2;
#endif
  require(get_edges(graph.get(), from.data(), to.data(), edges.data(), &count));
  for (std::size_t i = 0; i < count; ++i) {
    shape += "edge " + std::to_string(edges[i].type) + ", ";
  }
  count = from.size();
  shape += cudaGetErrorName(get_edges(graph.get(), from.data(), to.data(), nullptr, &count));
  static_cast<void>(cudaGetLastError());
  return shape;
}

// `items` are those of `to`.
inline std::string updated(const Bench& bench, const Graph& from, const Graph& to, int items,
                           unsigned long long flags = 0) {
  const Executable executable = instantiated(from, flags);
  return bench.outcome(items, [&] {
    cudaGraphExecUpdateResultInfo information{};
    const cudaError_t status = cudaGraphExecUpdate(executable.get(), to.get(), &information);
    return status != cudaSuccess ? status : cudaGraphLaunch(executable.get(), bench.stream());
  });
}

// As programs do that keep a graph's nodes, and give each the parameters of a fresh capture's.
inline std::string updated_by_node(const Bench& bench, const Graph& from, const Graph& to, int items) {
  const Executable executable = instantiated(from);
  const std::vector<cudaGraphNode_t> kept = nodes_of(from);
  const std::vector<cudaGraphNode_t> fresh = nodes_of(to);
  return bench.outcome(items, [&] {
    cudaError_t status = kept.size() == fresh.size() ? cudaSuccess : cudaErrorGraphExecUpdateFailure;
    for (std::size_t i = 0; status == cudaSuccess && i < kept.size(); ++i) {
      cudaKernelNodeParams parameters{};
      require(cudaGraphKernelNodeGetParams(fresh[i], &parameters));
      status = cudaGraphExecKernelNodeSetParams(executable.get(), kept[i], &parameters);
    }
    return status != cudaSuccess ? status : cudaGraphLaunch(executable.get(), bench.stream());
  });
}

// A clone of it is the child of another graph, whose next node is conditional and has it again as its body.
inline std::string nested(const Bench& bench, const Call& call, int items) {
  cudaGraph_t made = nullptr;
  require(cudaGraphCreate(&made, 0));
  const Graph parent(made, cudaGraphDestroy);
  require(cudaGraphClone(&made, captured(bench, call, items).get()));
  const Graph clone(made, cudaGraphDestroy);
  cudaGraphNode_t child = nullptr;
  require(cudaGraphAddChildGraphNode(&child, parent.get(), nullptr, 0, clone.get()));
  cudaGraphNodeParams parameters{cudaGraphNodeTypeConditional};
  parameters.conditional.type = cudaGraphCondTypeIf;
  parameters.conditional.size = 1;
  require(
      cudaGraphConditionalHandleCreate(&parameters.conditional.handle, parent.get(), 1, cudaGraphCondAssignDefault));
  cudaGraphNode_t conditional = nullptr;
#if CUDART_VERSION >= 13000
  require(cudaGraphAddNode(&conditional, parent.get(), &child, nullptr, 1, &parameters));
#else
  require(cudaGraphAddNode(&conditional, parent.get(), &child, 1, &parameters));
#endif
  captured(bench, call, items, Bench::plenty - 1, parameters.conditional.phGraph_out[0]);
  return replayed(bench, instantiated(parent), items);
}
