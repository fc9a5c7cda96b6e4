// Executable graphs.
#include <algorithm>
#include <unordered_map>

#include "emulator/runtime/allocations.h"
#include "emulator/runtime/capture.h"
#include "emulator/runtime/graph_nodes.h"
#include "emulator/runtime/stream_races.h"
#include "emulator/runtime/transfers.h"

namespace emulator::runtime {
namespace {

void instantiate_graph(cudaGraphExec_t* handle, cudaGraph_t graph, unsigned long long flags) {
  cudaGraphExec_t& result = dereference(handle, "pGraphExec");
  auto work = std::make_unique<GraphWork>(get_object<Graph>(graph));
  std::ignore = work->graph->sort_nodes();
  auto& executable = create_object<ExecutableGraph>();
  executable.work = std::move(work);
  executable.flags = flags;
  result = get_handle(executable);
}

void check_allocations_are_freed(const Graph& graph) {
  for (const auto& node : graph.nodes) {
    if (node->work->get_node_type() == cudaGraphNodeTypeMemAlloc &&
        static_cast<const AllocationWork&>(*node->work).allocation->is_live()) {
      fail_call(cudaErrorInvalidValue, "an allocation from the graph's previous launch has not been freed",
                "Free it before each launch, or instantiate the graph with cudaGraphInstantiateFlagAutoFreeOnLaunch.");
    }
  }
}

void launch_graph(ExecutableGraph& executable, Stream& stream) {
  check_not_captured(stream);
  if ((executable.flags & cudaGraphInstantiateFlagAutoFreeOnLaunch) == 0)
    check_allocations_are_freed(*executable.work->graph);
  get_stream_order().wait_for_event(stream.queue, executable.last_launch);
  execute_work(*executable.work, stream.queue);
  executable.last_launch = stream.queue.clock;
}

// Nodes correspond by the order of their creation.
cudaGraphExecUpdateResultInfo compare_topology(const Graph& current, const Graph& update) {
  if (current.nodes.size() != update.nodes.size()) return {cudaGraphExecUpdateErrorTopologyChanged};
  std::unordered_map<const GraphNode*, const GraphNode*> counterparts;
  for (std::size_t i = 0; i < current.nodes.size(); ++i) counterparts[current.nodes[i].get()] = update.nodes[i].get();
  for (const auto& node : current.nodes) {
    const GraphNode& other = *counterparts[node.get()];
    if (!std::ranges::equal(node->dependencies, other.dependencies, {},
                            [&](const GraphNode* dependency) { return counterparts[dependency]; })) {
      return {cudaGraphExecUpdateErrorTopologyChanged, get_handle(other)};
    }
    if (node->work->get_node_type() != other.work->get_node_type())
      return {cudaGraphExecUpdateErrorNodeTypeChanged, get_handle(other)};
  }
  return {cudaGraphExecUpdateSuccess};
}

// `node` belongs to the graph that `executable` was instantiated from.
GraphNode& get_executable_node(cudaGraphExec_t executable, cudaGraphNode_t node) {
  return get_object<ExecutableGraph>(executable).work->graph->get_copied_node(node);
}

}  // namespace

extern "C" {

cudaError_t cudaGraphInstantiate(cudaGraphExec_t* executable, cudaGraph_t graph, unsigned long long flags) {
  return run_api_call([&] { instantiate_graph(executable, graph, flags); });
}

cudaError_t cudaGraphInstantiateWithFlags(cudaGraphExec_t* executable, cudaGraph_t graph, unsigned long long flags) {
  return run_api_call([&] { instantiate_graph(executable, graph, flags); });
}

cudaError_t cudaGraphInstantiateWithParams(cudaGraphExec_t* executable, cudaGraph_t graph,
                                           cudaGraphInstantiateParams* parameters) {
  return run_api_call([&] {
    dereference(parameters, "instantiateParams").errNode_out = nullptr;
    parameters->result_out = cudaGraphInstantiateError;
    instantiate_graph(executable, graph, parameters->flags);
    parameters->result_out = cudaGraphInstantiateSuccess;
  });
}

cudaError_t cudaGraphExecDestroy(cudaGraphExec_t executable) {
  return run_api_call([&] { destroy_object(get_object<ExecutableGraph>(executable).handle); });
}

cudaError_t cudaGraphExecGetFlags(cudaGraphExec_t executable, unsigned long long* flags) {
  return run_api_call([&] { dereference(flags, "flags") = get_object<ExecutableGraph>(executable).flags; });
}

cudaError_t cudaGraphUpload(cudaGraphExec_t executable, cudaStream_t stream) {
  return run_api_call([&] {
    get_object<ExecutableGraph>(executable);
    get_stream(stream);
  });
}

cudaError_t cudaGraphLaunch(cudaGraphExec_t executable, cudaStream_t stream) {
  return run_api_call([&] { launch_graph(get_object<ExecutableGraph>(executable), get_stream(stream)); });
}

// A failure is the result of a query, after which the caller instantiates the graph again.
cudaError_t cudaGraphExecUpdate(cudaGraphExec_t executable, cudaGraph_t graph, cudaGraphExecUpdateResultInfo* result) {
  return run_api_call([&] {
    const Graph& current = *get_object<ExecutableGraph>(executable).work->graph;
    dereference(result, "resultInfo") = compare_topology(current, get_object<Graph>(graph));
    if (result->result != cudaGraphExecUpdateSuccess) fail_call_silently(cudaErrorGraphExecUpdateFailure);
    auto work = std::make_unique<GraphWork>(get_object<Graph>(graph));
    for (std::size_t i = 0; i < current.nodes.size(); ++i) {
      work->graph->nodes[i]->original = current.nodes[i]->original;
      work->graph->nodes[i]->is_enabled = current.nodes[i]->is_enabled;
    }
    get_object<ExecutableGraph>(executable).work = std::move(work);
  });
}

cudaError_t cudaGraphNodeSetEnabled(cudaGraphExec_t executable, cudaGraphNode_t node, unsigned is_enabled) {
  return run_api_call([&] { get_executable_node(executable, node).is_enabled = is_enabled != 0; });
}

cudaError_t cudaGraphNodeGetEnabled(cudaGraphExec_t executable, cudaGraphNode_t node, unsigned* is_enabled) {
  return run_api_call(
      [&] { dereference(is_enabled, "isEnabled") = get_executable_node(executable, node).is_enabled ? 1 : 0; });
}

cudaError_t cudaGraphExecKernelNodeSetParams(cudaGraphExec_t executable, cudaGraphNode_t node,
                                             const cudaKernelNodeParams* parameters) {
  return run_api_call([&] {
    replace_node_work(get_executable_node(executable, node), make_node_work(dereference(parameters, "pNodeParams")));
  });
}

cudaError_t cudaGraphExecMemcpyNodeSetParams(cudaGraphExec_t executable, cudaGraphNode_t node,
                                             const cudaMemcpy3DParms* parameters) {
  return run_api_call([&] {
    replace_node_work(get_executable_node(executable, node), make_node_work(dereference(parameters, "pNodeParams")));
  });
}

cudaError_t cudaGraphExecMemcpyNodeSetParams1D(cudaGraphExec_t executable, cudaGraphNode_t node, void* destination,
                                               const void* source, std::size_t bytes, cudaMemcpyKind kind) {
  return run_api_call([&] {
    replace_node_work(get_executable_node(executable, node),
                      make_node_work(describe_copy(destination, source, bytes, kind)));
  });
}

cudaError_t cudaGraphExecMemcpyNodeSetParamsToSymbol(cudaGraphExec_t executable, cudaGraphNode_t node,
                                                     const void* symbol, const void* source, std::size_t bytes,
                                                     std::size_t offset, cudaMemcpyKind kind) {
  return run_api_call([&] {
    replace_node_work(get_executable_node(executable, node),
                      make_node_work(describe_copy_to_symbol(symbol, source, bytes, offset, kind)));
  });
}

cudaError_t cudaGraphExecMemcpyNodeSetParamsFromSymbol(cudaGraphExec_t executable, cudaGraphNode_t node,
                                                       void* destination, const void* symbol, std::size_t bytes,
                                                       std::size_t offset, cudaMemcpyKind kind) {
  return run_api_call([&] {
    replace_node_work(get_executable_node(executable, node),
                      make_node_work(describe_copy_from_symbol(destination, symbol, bytes, offset, kind)));
  });
}

cudaError_t cudaGraphExecMemsetNodeSetParams(cudaGraphExec_t executable, cudaGraphNode_t node,
                                             const cudaMemsetParams* parameters) {
  return run_api_call([&] {
    replace_node_work(get_executable_node(executable, node), make_node_work(dereference(parameters, "pNodeParams")));
  });
}

cudaError_t cudaGraphExecHostNodeSetParams(cudaGraphExec_t executable, cudaGraphNode_t node,
                                           const cudaHostNodeParams* parameters) {
  return run_api_call([&] {
    replace_node_work(get_executable_node(executable, node), make_node_work(dereference(parameters, "pNodeParams")));
  });
}

cudaError_t cudaGraphExecEventRecordNodeSetEvent(cudaGraphExec_t executable, cudaGraphNode_t node, cudaEvent_t event) {
  return run_api_call([&] {
    replace_node_work(get_executable_node(executable, node), make_node_work(cudaGraphNodeTypeEventRecord, event));
  });
}

cudaError_t cudaGraphExecEventWaitNodeSetEvent(cudaGraphExec_t executable, cudaGraphNode_t node, cudaEvent_t event) {
  return run_api_call([&] {
    replace_node_work(get_executable_node(executable, node), make_node_work(cudaGraphNodeTypeWaitEvent, event));
  });
}

cudaError_t cudaGraphExecChildGraphNodeSetParams(cudaGraphExec_t executable, cudaGraphNode_t node,
                                                 cudaGraph_t child_graph) {
  return run_api_call([&] { replace_node_work(get_executable_node(executable, node), make_node_work(child_graph)); });
}

cudaError_t cudaGraphExecNodeSetParams(cudaGraphExec_t executable, cudaGraphNode_t node,
                                       cudaGraphNodeParams* parameters) {
  return run_api_call([&] {
    replace_node_work(get_executable_node(executable, node), make_node_work(dereference(parameters, "nodeParams")));
  });
}
}

}  // namespace emulator::runtime
