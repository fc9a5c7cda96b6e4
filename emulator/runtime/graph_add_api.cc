// Adds nodes to graphs.
#include "emulator/runtime/allocations.h"
#include "emulator/runtime/graph_nodes.h"
#include "emulator/runtime/transfers.h"

namespace emulator::runtime {
namespace {

void add_graph_node(cudaGraphNode_t* node, cudaGraph_t graph, std::span<const cudaGraphNode_t> dependencies,
                    const SharedWork& work) {
  cudaGraphNode_t& result = dereference(node, "pGraphNode");
  result = get_handle(get_object<Graph>(graph).add_node(work, dependencies));
}

}  // namespace

extern "C" {

cudaError_t cudaGraphAddKernelNode(cudaGraphNode_t* node, cudaGraph_t graph, const cudaGraphNode_t* dependencies,
                                   std::size_t dependency_count, const cudaKernelNodeParams* parameters) {
  return run_api_call([&] {
    add_graph_node(node, graph, view_nodes(dependencies, dependency_count),
                   make_node_work(dereference(parameters, "pNodeParams")));
  });
}

cudaError_t cudaGraphAddMemcpyNode(cudaGraphNode_t* node, cudaGraph_t graph, const cudaGraphNode_t* dependencies,
                                   std::size_t dependency_count, const cudaMemcpy3DParms* parameters) {
  return run_api_call([&] {
    add_graph_node(node, graph, view_nodes(dependencies, dependency_count),
                   make_node_work(dereference(parameters, "pNodeParams")));
  });
}

cudaError_t cudaGraphAddMemcpyNode1D(cudaGraphNode_t* node, cudaGraph_t graph, const cudaGraphNode_t* dependencies,
                                     std::size_t dependency_count, void* destination, const void* source,
                                     std::size_t bytes, cudaMemcpyKind kind) {
  return run_api_call([&] {
    add_graph_node(node, graph, view_nodes(dependencies, dependency_count),
                   make_node_work(describe_copy(destination, source, bytes, kind)));
  });
}

cudaError_t cudaGraphAddMemcpyNodeToSymbol(cudaGraphNode_t* node, cudaGraph_t graph,
                                           const cudaGraphNode_t* dependencies, std::size_t dependency_count,
                                           const void* symbol, const void* source, std::size_t bytes,
                                           std::size_t offset, cudaMemcpyKind kind) {
  return run_api_call([&] {
    add_graph_node(node, graph, view_nodes(dependencies, dependency_count),
                   make_node_work(describe_copy_to_symbol(symbol, source, bytes, offset, kind)));
  });
}

cudaError_t cudaGraphAddMemcpyNodeFromSymbol(cudaGraphNode_t* node, cudaGraph_t graph,
                                             const cudaGraphNode_t* dependencies, std::size_t dependency_count,
                                             void* destination, const void* symbol, std::size_t bytes,
                                             std::size_t offset, cudaMemcpyKind kind) {
  return run_api_call([&] {
    add_graph_node(node, graph, view_nodes(dependencies, dependency_count),
                   make_node_work(describe_copy_from_symbol(destination, symbol, bytes, offset, kind)));
  });
}

cudaError_t cudaGraphAddMemsetNode(cudaGraphNode_t* node, cudaGraph_t graph, const cudaGraphNode_t* dependencies,
                                   std::size_t dependency_count, const cudaMemsetParams* parameters) {
  return run_api_call([&] {
    add_graph_node(node, graph, view_nodes(dependencies, dependency_count),
                   make_node_work(dereference(parameters, "pNodeParams")));
  });
}

cudaError_t cudaGraphAddHostNode(cudaGraphNode_t* node, cudaGraph_t graph, const cudaGraphNode_t* dependencies,
                                 std::size_t dependency_count, const cudaHostNodeParams* parameters) {
  return run_api_call([&] {
    add_graph_node(node, graph, view_nodes(dependencies, dependency_count),
                   make_node_work(dereference(parameters, "pNodeParams")));
  });
}

cudaError_t cudaGraphAddEventRecordNode(cudaGraphNode_t* node, cudaGraph_t graph, const cudaGraphNode_t* dependencies,
                                        std::size_t dependency_count, cudaEvent_t event) {
  return run_api_call([&] {
    add_graph_node(node, graph, view_nodes(dependencies, dependency_count),
                   make_node_work(cudaGraphNodeTypeEventRecord, event));
  });
}

cudaError_t cudaGraphAddEventWaitNode(cudaGraphNode_t* node, cudaGraph_t graph, const cudaGraphNode_t* dependencies,
                                      std::size_t dependency_count, cudaEvent_t event) {
  return run_api_call([&] {
    add_graph_node(node, graph, view_nodes(dependencies, dependency_count),
                   make_node_work(cudaGraphNodeTypeWaitEvent, event));
  });
}

cudaError_t cudaGraphAddChildGraphNode(cudaGraphNode_t* node, cudaGraph_t graph, const cudaGraphNode_t* dependencies,
                                       std::size_t dependency_count, cudaGraph_t child_graph) {
  return run_api_call(
      [&] { add_graph_node(node, graph, view_nodes(dependencies, dependency_count), make_node_work(child_graph)); });
}

cudaError_t cudaGraphAddEmptyNode(cudaGraphNode_t* node, cudaGraph_t graph, const cudaGraphNode_t* dependencies,
                                  std::size_t dependency_count) {
  return run_api_call(
      [&] { add_graph_node(node, graph, view_nodes(dependencies, dependency_count), share_work(Work())); });
}

cudaError_t cudaGraphAddMemAllocNode(cudaGraphNode_t* node, cudaGraph_t graph, const cudaGraphNode_t* dependencies,
                                     std::size_t dependency_count, cudaMemAllocNodeParams* parameters) {
  return run_api_call([&] {
    add_graph_node(node, graph, view_nodes(dependencies, dependency_count),
                   make_node_work(dereference(parameters, "nodeParams")));
  });
}

cudaError_t cudaGraphAddMemFreeNode(cudaGraphNode_t* node, cudaGraph_t graph, const cudaGraphNode_t* dependencies,
                                    std::size_t dependency_count, void* pointer) {
  return run_api_call([&] {
    add_graph_node(node, graph, view_nodes(dependencies, dependency_count), share_work(make_graph_free(pointer)));
  });
}

cudaError_t cudaGraphAddNode(cudaGraphNode_t* node, cudaGraph_t graph, const cudaGraphNode_t* dependencies,
                             const cudaGraphEdgeData* /*edges*/, std::size_t dependency_count,
                             cudaGraphNodeParams* parameters) {
  return run_api_call([&] {
    add_graph_node(node, graph, view_nodes(dependencies, dependency_count),
                   make_node_work(dereference(parameters, "nodeParams")));
  });
}
}

}  // namespace emulator::runtime
