// Reads and changes the parameters of graph nodes.
#include "emulator/core/address_space.h"
#include "emulator/runtime/allocations.h"
#include "emulator/runtime/graph_nodes.h"
#include "emulator/runtime/kernel_work.h"
#include "emulator/runtime/transfers.h"

namespace emulator::runtime {
namespace {

// `T` is the work of a node of `type`.
template <class T>
const T& get_node_work(cudaGraphNode_t node, cudaGraphNodeType type) {
  check_node_type(get_object<GraphNode>(node), type);
  return static_cast<const T&>(*get_object<GraphNode>(node).work);
}

const KernelWork& get_kernel_work(cudaGraphNode_t node) {
  return get_node_work<KernelWork>(node, cudaGraphNodeTypeKernel);
}

void set_node_work(cudaGraphNode_t node, const SharedWork& work) {
  replace_node_work(get_object<GraphNode>(node), work);
}

void set_node_attributes(cudaGraphNode_t node, const LaunchAttributes& attributes) {
  KernelWork work = get_kernel_work(node);
  work.set_attributes(attributes);
  get_object<GraphNode>(node).work = share_work(std::move(work));
}

}  // namespace

extern "C" {

cudaError_t cudaGraphKernelNodeSetParams(cudaGraphNode_t node, const cudaKernelNodeParams* parameters) {
  return run_api_call([&] { set_node_work(node, make_node_work(dereference(parameters, "pNodeParams"))); });
}

cudaError_t cudaGraphMemcpyNodeSetParams(cudaGraphNode_t node, const cudaMemcpy3DParms* parameters) {
  return run_api_call([&] { set_node_work(node, make_node_work(dereference(parameters, "pNodeParams"))); });
}

cudaError_t cudaGraphMemcpyNodeSetParams1D(cudaGraphNode_t node, void* destination, const void* source,
                                           std::size_t bytes, cudaMemcpyKind kind) {
  return run_api_call([&] { set_node_work(node, make_node_work(describe_copy(destination, source, bytes, kind))); });
}

cudaError_t cudaGraphMemcpyNodeSetParamsToSymbol(cudaGraphNode_t node, const void* symbol, const void* source,
                                                 std::size_t bytes, std::size_t offset, cudaMemcpyKind kind) {
  return run_api_call(
      [&] { set_node_work(node, make_node_work(describe_copy_to_symbol(symbol, source, bytes, offset, kind))); });
}

cudaError_t cudaGraphMemcpyNodeSetParamsFromSymbol(cudaGraphNode_t node, void* destination, const void* symbol,
                                                   std::size_t bytes, std::size_t offset, cudaMemcpyKind kind) {
  return run_api_call([&] {
    set_node_work(node, make_node_work(describe_copy_from_symbol(destination, symbol, bytes, offset, kind)));
  });
}

cudaError_t cudaGraphMemsetNodeSetParams(cudaGraphNode_t node, const cudaMemsetParams* parameters) {
  return run_api_call([&] { set_node_work(node, make_node_work(dereference(parameters, "pNodeParams"))); });
}

cudaError_t cudaGraphHostNodeSetParams(cudaGraphNode_t node, const cudaHostNodeParams* parameters) {
  return run_api_call([&] { set_node_work(node, make_node_work(dereference(parameters, "pNodeParams"))); });
}

cudaError_t cudaGraphEventRecordNodeSetEvent(cudaGraphNode_t node, cudaEvent_t event) {
  return run_api_call([&] { set_node_work(node, make_node_work(cudaGraphNodeTypeEventRecord, event)); });
}

cudaError_t cudaGraphEventWaitNodeSetEvent(cudaGraphNode_t node, cudaEvent_t event) {
  return run_api_call([&] { set_node_work(node, make_node_work(cudaGraphNodeTypeWaitEvent, event)); });
}

cudaError_t cudaGraphNodeSetParams(cudaGraphNode_t node, cudaGraphNodeParams* parameters) {
  return run_api_call([&] { set_node_work(node, make_node_work(dereference(parameters, "nodeParams"))); });
}

cudaError_t cudaGraphKernelNodeGetParams(cudaGraphNode_t node, cudaKernelNodeParams* parameters) {
  return run_api_call([&] { dereference(parameters, "pNodeParams") = get_kernel_work(node).get_node_parameters(); });
}

cudaError_t cudaGraphMemcpyNodeGetParams(cudaGraphNode_t node, cudaMemcpy3DParms* parameters) {
  return run_api_call([&] {
    dereference(parameters, "pNodeParams") = get_node_work<CopyWork>(node, cudaGraphNodeTypeMemcpy).parameters;
  });
}

cudaError_t cudaGraphMemsetNodeGetParams(cudaGraphNode_t node, cudaMemsetParams* parameters) {
  return run_api_call([&] {
    dereference(parameters, "pNodeParams") = get_node_work<FillWork>(node, cudaGraphNodeTypeMemset).parameters;
  });
}

cudaError_t cudaGraphHostNodeGetParams(cudaGraphNode_t node, cudaHostNodeParams* parameters) {
  return run_api_call([&] {
    dereference(parameters, "pNodeParams") = get_node_work<HostWork>(node, cudaGraphNodeTypeHost).parameters;
  });
}

cudaError_t cudaGraphEventRecordNodeGetEvent(cudaGraphNode_t node, cudaEvent_t* event) {
  return run_api_call([&] {
    dereference(event, "event_out") = get_handle(*get_node_work<EventWork>(node, cudaGraphNodeTypeEventRecord).event);
  });
}

cudaError_t cudaGraphEventWaitNodeGetEvent(cudaGraphNode_t node, cudaEvent_t* event) {
  return run_api_call([&] {
    dereference(event, "event_out") = get_handle(*get_node_work<EventWork>(node, cudaGraphNodeTypeWaitEvent).event);
  });
}

cudaError_t cudaGraphChildGraphNodeGetGraph(cudaGraphNode_t node, cudaGraph_t* graph) {
  return run_api_call([&] {
    dereference(graph, "pGraph") = get_handle(*get_node_work<GraphWork>(node, cudaGraphNodeTypeGraph).graph);
  });
}

cudaError_t cudaGraphMemAllocNodeGetParams(cudaGraphNode_t node, cudaMemAllocNodeParams* parameters) {
  return run_api_call([&] {
    const Region& region = get_node_work<AllocationWork>(node, cudaGraphNodeTypeMemAlloc).allocation->region;
    dereference(parameters, "params_out") = {
        .poolProps = {.allocType = cudaMemAllocationTypePinned, .location = {cudaMemLocationTypeDevice, 0}},
        .bytesize = region.size,
        .dptr = get_pointer(region.address)};
  });
}

cudaError_t cudaGraphMemFreeNodeGetParams(cudaGraphNode_t node, void* pointer) {
  return run_api_call([&] {
    const Region& region = get_node_work<AllocationWork>(node, cudaGraphNodeTypeMemFree).allocation->region;
    dereference(static_cast<void**>(pointer), "dptr_out") = get_pointer(region.address);
  });
}

cudaError_t cudaGraphKernelNodeGetAttribute(cudaGraphNode_t node, cudaKernelNodeAttrID attribute,
                                            cudaKernelNodeAttrValue* value) {
  return run_api_call([&] {
    LaunchAttributes attributes = get_kernel_work(node).attributes;
    dereference(value, "value_out") = attributes[attribute];
  });
}

cudaError_t cudaGraphKernelNodeSetAttribute(cudaGraphNode_t node, cudaKernelNodeAttrID attribute,
                                            const cudaKernelNodeAttrValue* value) {
  return run_api_call([&] {
    LaunchAttributes attributes = get_kernel_work(node).attributes;
    attributes[attribute] = dereference(value, "value");
    set_node_attributes(node, attributes);
  });
}

cudaError_t cudaGraphKernelNodeCopyAttributes(cudaGraphNode_t destination, cudaGraphNode_t source) {
  return run_api_call([&] { set_node_attributes(destination, get_kernel_work(source).attributes); });
}
}

}  // namespace emulator::runtime
