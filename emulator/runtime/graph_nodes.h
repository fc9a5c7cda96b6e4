// Converts the parameters of graph nodes to work, and replaces the work of nodes.
#pragma once

#include <cuda_runtime_api.h>

#include "emulator/runtime/graph.h"

namespace emulator::runtime {

// Each fails the current call if the parameters are invalid. The work of a cudaGraph_t is a child graph.
SharedWork make_node_work(const cudaKernelNodeParams& parameters);
SharedWork make_node_work(const cudaMemcpy3DParms& parameters);
SharedWork make_node_work(const cudaMemsetParams& parameters);
SharedWork make_node_work(const cudaHostNodeParams& parameters);
SharedWork make_node_work(cudaGraph_t child_graph);
SharedWork make_node_work(cudaGraphNodeType type, cudaEvent_t event);

// Sets the `dptr` of `parameters`, if they describe an allocation.
SharedWork make_node_work(cudaMemAllocNodeParams& parameters);
SharedWork make_node_work(cudaGraphNodeParams& parameters);

// Fails the current call unless `node` has `type`.
void check_node_type(const GraphNode& node, cudaGraphNodeType type);

// Replaces the work of `node` with `work`, which must have its type. A kernel node keeps its attributes.
void replace_node_work(GraphNode& node, const SharedWork& work);

}  // namespace emulator::runtime
