// The structure of graphs, and user objects.
#include <fmt/format.h>

#include <algorithm>
#include <climits>
#include <fstream>

#include "emulator/runtime/graph.h"

namespace emulator::runtime {
namespace {

// Stores the size of `nodes` in `count` if `output` is null. Otherwise fills the `*count` entries of `output`, padding
// with null, and stores how many are not padding. Every edge has the default `edges` data.
void copy_node_list(const std::vector<cudaGraphNode_t>& nodes, cudaGraphNode_t* output, cudaGraphEdgeData* edges,
                    std::size_t* count) {
  const std::size_t capacity = dereference(count, "count");
  *count = output == nullptr ? nodes.size() : std::min(capacity, nodes.size());
  if (output == nullptr) return;
  std::fill(std::copy_n(nodes.begin(), *count, output), output + capacity, nullptr);
  if (edges != nullptr) std::fill_n(edges, capacity, cudaGraphEdgeData{});
}

template <class Predicate>
std::vector<cudaGraphNode_t> select_nodes(const Graph& graph, Predicate predicate) {
  std::vector<cudaGraphNode_t> handles;
  for (const auto& node : graph.nodes) {
    if (predicate(*node)) handles.push_back(get_handle(*node));
  }
  return handles;
}

void write_dot_file(const Graph& graph, const char* path) {
  std::string text = "digraph dot {\n";
  for (const auto& node : graph.nodes) {
    text += fmt::format("\"{}\" [label=\"{}\"];\n", node->handle, node->work->call_name);
    for (const GraphNode* dependency : node->dependencies) {
      text += fmt::format("\"{}\" -> \"{}\";\n", dependency->handle, node->handle);
    }
  }
  if (!(std::ofstream(path) << text << "}\n" << std::flush)) {
    fail_call(cudaErrorOperatingSystem, fmt::format("cannot write \"{}\"", path), "Its directory must be writable.");
  }
}

void check_reference_count(unsigned count, std::uint64_t max_count) {
  if (count == 0 || count > max_count) reject_argument("count", count);
}

}  // namespace

extern "C" {

cudaError_t cudaGraphCreate(cudaGraph_t* graph, unsigned flags) {
  return run_api_call([&] {
    check_flags(flags, 0);
    dereference(graph, "pGraph") = get_handle(create_object<Graph>());
  });
}

cudaError_t cudaGraphDestroy(cudaGraph_t graph) {
  return run_api_call([&] { destroy_object(get_object<Graph>(graph).handle); });
}

cudaError_t cudaGraphClone(cudaGraph_t* clone, cudaGraph_t original) {
  return run_api_call(
      [&] { dereference(clone, "pGraphClone") = get_handle(clone_graph(get_object<Graph>(original))); });
}

cudaError_t cudaGraphNodeFindInClone(cudaGraphNode_t* node, cudaGraphNode_t original, cudaGraph_t clone) {
  return run_api_call(
      [&] { dereference(node, "pNode") = get_handle(get_object<Graph>(clone).get_copied_node(original)); });
}

cudaError_t cudaGraphNodeGetType(cudaGraphNode_t node, cudaGraphNodeType* type) {
  return run_api_call([&] { dereference(type, "pType") = get_object<GraphNode>(node).work->get_node_type(); });
}

cudaError_t cudaGraphGetNodes(cudaGraph_t graph, cudaGraphNode_t* nodes, std::size_t* count) {
  const auto is_any = [](const GraphNode&) { return true; };
  return run_api_call([&] { copy_node_list(select_nodes(get_object<Graph>(graph), is_any), nodes, nullptr, count); });
}

cudaError_t cudaGraphGetRootNodes(cudaGraph_t graph, cudaGraphNode_t* nodes, std::size_t* count) {
  const auto is_root = [](const GraphNode& node) { return node.dependencies.empty(); };
  return run_api_call([&] { copy_node_list(select_nodes(get_object<Graph>(graph), is_root), nodes, nullptr, count); });
}

cudaError_t cudaGraphNodeGetDependencies(cudaGraphNode_t node, cudaGraphNode_t* nodes, cudaGraphEdgeData* edges,
                                         std::size_t* count) {
  return run_api_call([&] {
    std::vector<cudaGraphNode_t> handles;
    for (const GraphNode* dependency : get_object<GraphNode>(node).dependencies)
      handles.push_back(get_handle(*dependency));
    copy_node_list(handles, nodes, edges, count);
  });
}

cudaError_t cudaGraphNodeGetDependentNodes(cudaGraphNode_t node, cudaGraphNode_t* nodes, cudaGraphEdgeData* edges,
                                           std::size_t* count) {
  return run_api_call([&] {
    const auto& source = get_object<GraphNode>(node);
    const auto is_dependent = [&](const GraphNode& other) {
      return std::ranges::contains(other.dependencies, &source);
    };
    copy_node_list(select_nodes(*source.graph, is_dependent), nodes, edges, count);
  });
}

cudaError_t cudaGraphGetEdges(cudaGraph_t graph, cudaGraphNode_t* from, cudaGraphNode_t* to, cudaGraphEdgeData* edges,
                              std::size_t* count) {
  return run_api_call([&] {
    std::vector<cudaGraphNode_t> sources;
    std::vector<cudaGraphNode_t> targets;
    for (const auto& node : get_object<Graph>(graph).nodes) {
      for (const GraphNode* dependency : node->dependencies) {
        sources.push_back(get_handle(*dependency));
        targets.push_back(get_handle(*node));
      }
    }
    std::size_t capacity = dereference(count, "numEdges");
    copy_node_list(sources, from, edges, &capacity);
    copy_node_list(targets, to, nullptr, count);
  });
}

cudaError_t cudaGraphAddDependencies(cudaGraph_t graph, const cudaGraphNode_t* from, const cudaGraphNode_t* to,
                                     const cudaGraphEdgeData* /*edges*/, std::size_t count) {
  return run_api_call([&] {
    for (std::size_t i = 0; i < count; ++i) {
      get_object<Graph>(graph).add_edge(view_nodes(from, count)[i], view_nodes(to, count)[i]);
    }
  });
}

cudaError_t cudaGraphRemoveDependencies(cudaGraph_t graph, const cudaGraphNode_t* from, const cudaGraphNode_t* to,
                                        const cudaGraphEdgeData* /*edges*/, std::size_t count) {
  return run_api_call([&] {
    const auto& target = get_object<Graph>(graph);
    for (std::size_t i = 0; i < count; ++i) {
      const GraphNode* const dependency = &target.get_node(view_nodes(from, count)[i]);
      if (std::erase(target.get_node(view_nodes(to, count)[i]).dependencies, dependency) == 0) {
        fail_call(cudaErrorInvalidValue, "the edge does not exist",
                  "An edge goes from a node to one that runs after it.");
      }
    }
  });
}

cudaError_t cudaGraphDestroyNode(cudaGraphNode_t node) {
  return run_api_call([&] {
    const std::shared_ptr<GraphNode> removed = share_object(get_object<GraphNode>(node));
    std::erase(removed->graph->nodes, removed);
    for (const auto& other : removed->graph->nodes) std::erase(other->dependencies, removed.get());
    destroy_object(node);
  });
}

cudaError_t cudaGraphDebugDotPrint(cudaGraph_t graph, const char* path, unsigned /*flags*/) {
  return run_api_call([&] { write_dot_file(get_object<Graph>(graph), &dereference(path, "path")); });
}

cudaError_t cudaUserObjectCreate(cudaUserObject_t* object, void* resource, cudaHostFn_t destructor, unsigned count,
                                 unsigned flags) {
  return run_api_call([&] {
    cudaUserObject_t& result = dereference(object, "object_out");
    if (destructor == nullptr) reject_null_argument("destroy");
    if (flags != cudaUserObjectNoDestructorSync) reject_argument("flags", flags);
    check_reference_count(count, INT_MAX);
    auto& created = create_object<UserObject>();
    created.resource = resource;
    created.destructor = destructor;
    created.reference_count = count;
    result = get_handle(created);
  });
}

cudaError_t cudaUserObjectRetain(cudaUserObject_t object, unsigned count) {
  return run_api_call([&] {
    check_reference_count(count, INT_MAX);
    get_object<UserObject>(object).reference_count += count;
  });
}

cudaError_t cudaUserObjectRelease(cudaUserObject_t object, unsigned count) {
  return run_api_call([&] {
    check_reference_count(count, get_object<UserObject>(object).reference_count);
    get_object<UserObject>(object).release(count);
  });
}

cudaError_t cudaGraphRetainUserObject(cudaGraph_t graph, cudaUserObject_t object, unsigned count, unsigned flags) {
  return run_api_call([&] {
    auto& retained = get_object<UserObject>(object);
    check_flags(flags, cudaGraphUserObjectMove);
    check_reference_count(count, flags == cudaGraphUserObjectMove ? retained.reference_count : INT_MAX);
    get_object<Graph>(graph).user_references[share_object(retained)] += count;
    if (flags != cudaGraphUserObjectMove) retained.reference_count += count;
  });
}

cudaError_t cudaGraphReleaseUserObject(cudaGraph_t graph, cudaUserObject_t object, unsigned count) {
  return run_api_call([&] {
    const std::shared_ptr<UserObject> released = share_object(get_object<UserObject>(object));
    auto& references = get_object<Graph>(graph).user_references;
    check_reference_count(count, references.contains(released) ? references[released] : 0);
    references[released] -= count;
    if (references[released] == 0) references.erase(released);
    released->release(count);
  });
}
}

}  // namespace emulator::runtime
