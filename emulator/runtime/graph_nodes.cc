#include "emulator/runtime/graph_nodes.h"

#include "emulator/core/address_space.h"
#include "emulator/runtime/allocations.h"
#include "emulator/runtime/kernel_work.h"
#include "emulator/runtime/transfers.h"

namespace emulator::runtime {

SharedWork make_node_work(const cudaKernelNodeParams& parameters) {
  if (parameters.extra != nullptr) reject_unsupported("cudaKernelNodeParams::extra");
  return share_work(KernelWork(parameters.func, {parameters.gridDim, parameters.blockDim, parameters.sharedMemBytes},
                               parameters.kernelParams));
}

SharedWork make_node_work(const cudaMemcpy3DParms& parameters) { return share_work(CopyWork(parameters)); }
SharedWork make_node_work(const cudaMemsetParams& parameters) { return share_work(FillWork(parameters)); }
SharedWork make_node_work(const cudaHostNodeParams& parameters) { return share_work(HostWork(parameters)); }
SharedWork make_node_work(cudaGraph_t child_graph) { return share_work(GraphWork(get_object<Graph>(child_graph))); }
SharedWork make_node_work(cudaGraphNodeType type, cudaEvent_t event) { return share_work(EventWork(type, event)); }

SharedWork make_node_work(cudaMemAllocNodeParams& parameters) {
  const AllocationWork work = make_graph_allocation(parameters.bytesize);
  parameters.dptr = get_pointer(work.allocation->region.address);
  return share_work(work);
}

SharedWork make_node_work(cudaGraphNodeParams& parameters) {
  switch (parameters.type) {
    case cudaGraphNodeTypeKernel: {
      const auto& [function, grid, block, shared_bytes, arguments, extra] = parameters.kernel;
      return make_node_work(cudaKernelNodeParams{function, grid, block, shared_bytes, arguments, extra});
    }
    case cudaGraphNodeTypeMemcpy:
      return make_node_work(parameters.memcpy.copyParams);
    case cudaGraphNodeTypeMemset:
      return make_node_work(std::bit_cast<cudaMemsetParams>(parameters.memset));
    case cudaGraphNodeTypeHost:
      return make_node_work(std::bit_cast<cudaHostNodeParams>(parameters.host));
    case cudaGraphNodeTypeGraph:
      return make_node_work(parameters.graph.graph);
    case cudaGraphNodeTypeEmpty:
      return share_work(Work());
    case cudaGraphNodeTypeWaitEvent:
      return make_node_work(parameters.type, parameters.eventWait.event);
    case cudaGraphNodeTypeEventRecord:
      return make_node_work(parameters.type, parameters.eventRecord.event);
    case cudaGraphNodeTypeMemAlloc: {
      cudaMemAllocNodeParams allocation{.bytesize = parameters.alloc.bytesize};
      SharedWork work = make_node_work(allocation);
      parameters.alloc.dptr = allocation.dptr;
      return work;
    }
    case cudaGraphNodeTypeMemFree:
      return share_work(make_graph_free(parameters.free.dptr));
    case cudaGraphNodeTypeConditional:
    case cudaGraphNodeTypeExtSemaphoreSignal:
    case cudaGraphNodeTypeExtSemaphoreWait:
      reject_unsupported("a conditional or external-semaphore graph node");
    default:
      reject_argument("nodeParams->type", parameters.type);
  }
}

void check_node_type(const GraphNode& node, cudaGraphNodeType type) {
  if (node.work->get_node_type() != type) {
    fail_call(cudaErrorInvalidValue, "the graph node has another type", "cudaGraphNodeGetType returns a node's type.");
  }
}

void replace_node_work(GraphNode& node, const SharedWork& work) {
  check_node_type(node, work->get_node_type());
  if (work->get_node_type() == cudaGraphNodeTypeKernel) {
    KernelWork launch = static_cast<const KernelWork&>(*work);
    launch.set_attributes(static_cast<const KernelWork&>(*node.work).attributes);
    node.work = share_work(std::move(launch));
  } else {
    node.work = work;
  }
}

}  // namespace emulator::runtime
