#include "emulator/runtime/graph.h"

#include <algorithm>
#include <unordered_map>
#include <utility>

#include "emulator/runtime/stream_races.h"

namespace emulator::runtime {
namespace {

[[noreturn]] void reject_node() {
  fail_call(cudaErrorInvalidValue, "the node does not belong to the graph",
            "Pass a node of this graph, or of the graph that it was cloned or instantiated from.");
}

}  // namespace

void UserObject::release(std::uint64_t count) {
  reference_count -= count;
  if (reference_count != 0) return;
  call_host_function(destructor, resource);
  destroy_object(handle);
}

Graph::~Graph() {
  for (const auto& node : nodes) destroy_object(node->handle);
  for (const auto& [object, count] : user_references) object->release(count);
}

GraphNode& Graph::add_node(SharedWork work, std::span<const cudaGraphNode_t> dependencies) {
  std::vector<GraphNode*> predecessors;
  for (cudaGraphNode_t dependency : dependencies) predecessors.push_back(&get_node(dependency));
  auto& node = create_object<GraphNode>();
  node.graph = this;
  node.work = std::move(work);
  node.dependencies = std::move(predecessors);
  return *nodes.emplace_back(share_object(node));
}

void Graph::add_edge(cudaGraphNode_t from, cudaGraphNode_t to) {
  std::vector<GraphNode*>& dependencies = get_node(to).dependencies;
  if (from == to || std::ranges::contains(dependencies, &get_node(from))) {
    fail_call(cudaErrorInvalidValue, "the edge already exists, or is a loop", "Add each dependency once.");
  }
  dependencies.push_back(&get_node(from));
}

GraphNode& Graph::get_node(cudaGraphNode_t node) const {
  auto& result = get_object<GraphNode>(node);
  if (result.graph != this) reject_node();
  return result;
}

GraphNode& Graph::get_copied_node(cudaGraphNode_t original) const {
  for (const auto& node : nodes) {
    if (node->original == original && original != nullptr) return *node;
  }
  reject_node();
}

std::vector<GraphNode*> Graph::sort_nodes() const {
  // Works backward from the nodes that nothing depends on, so that independent nodes keep their order.
  std::unordered_map<const GraphNode*, std::size_t> dependent_counts;
  for (const auto& node : nodes) {
    for (const GraphNode* dependency : node->dependencies) ++dependent_counts[dependency];
  }
  std::vector<GraphNode*> ready;
  for (const auto& node : nodes) {
    if (!dependent_counts.contains(node.get())) ready.push_back(node.get());
  }
  std::vector<GraphNode*> sorted;
  while (!ready.empty()) {
    sorted.push_back(ready.back());
    ready.pop_back();
    for (GraphNode* dependency : sorted.back()->dependencies) {
      if (--dependent_counts[dependency] == 0) ready.push_back(dependency);
    }
  }
  if (sorted.size() != nodes.size()) {
    fail_call(cudaErrorInvalidValue, "the graph has a cycle", "An edge goes from a node to one that runs after it.");
  }
  std::ranges::reverse(sorted);
  return sorted;
}

Graph& clone_graph(const Graph& original) {
  auto& clone = create_object<Graph>();
  std::unordered_map<const GraphNode*, GraphNode*> copies;
  for (const auto& node : original.nodes) {
    const auto* const child = dynamic_cast<const GraphWork*>(node->work.get());
    GraphNode& copy = clone.add_node(child != nullptr ? share_work(GraphWork(*child->graph)) : node->work, {});
    copy.original = get_handle(*node);
    copies[node.get()] = &copy;
  }
  for (const auto& node : original.nodes) {
    for (const GraphNode* dependency : node->dependencies)
      copies[node.get()]->dependencies.push_back(copies[dependency]);
  }
  clone.user_references = original.user_references;
  for (const auto& [object, count] : clone.user_references) object->reference_count += count;
  return clone;
}

GraphWork::GraphWork(const Graph& original) : graph(share_object(clone_graph(original))) {}

GraphWork::~GraphWork() {
  if (graph) destroy_object(graph->handle);
}

void GraphWork::execute(Queue& queue) const {
  StreamOrder& order = get_stream_order();
  const VectorClock start = order.record_event(queue);
  VectorClock end;
  std::unordered_map<const GraphNode*, VectorClock> clocks;
  for (const GraphNode* node : graph->sort_nodes()) {
    if (get_sticky_error() != cudaSuccess) break;
    VectorClock predecessors = start;
    for (const GraphNode* dependency : node->dependencies) predecessors.join(clocks[dependency]);
    Queue node_queue = order.make_node_queue(std::move(predecessors));
    if (node->is_enabled) execute_work(*node->work, node_queue);
    end.join(node_queue.clock);
    clocks[node] = std::move(node_queue.clock);
  }
  order.wait_for_event(queue, end);
}

std::span<const cudaGraphNode_t> view_nodes(const cudaGraphNode_t* nodes, std::size_t count) {
  if (nodes == nullptr && count != 0) reject_null_argument("pDependencies");
  return {nodes, count};
}

}  // namespace emulator::runtime
