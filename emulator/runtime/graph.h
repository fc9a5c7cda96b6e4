// Graphs. An executable graph is a private copy of a graph, and its nodes run in a topological order.
#pragma once

#include <cuda_runtime_api.h>

#include <map>
#include <memory>
#include <span>
#include <vector>

#include "emulator/runtime/handles.h"
#include "emulator/runtime/work.h"

namespace emulator::runtime {

struct Graph;

struct GraphNode : Object {
  using Handle = cudaGraphNode_t;
  static constexpr std::string_view kTypeName = "graph node";

  Graph* graph = nullptr;
  SharedWork work;
  std::vector<GraphNode*> dependencies;
  cudaGraphNode_t original = nullptr;  // In a copy of a graph, the node that this one is a copy of.
  bool is_enabled = true;
};

// Calls `destructor(resource)` when its last reference is released.
struct UserObject : Object {
  using Handle = cudaUserObject_t;
  static constexpr std::string_view kTypeName = "user object";

  void release(std::uint64_t count);

  void* resource = nullptr;
  cudaHostFn_t destructor = nullptr;
  std::uint64_t reference_count = 0;
};

struct Graph : Object {
  using Handle = cudaGraph_t;
  static constexpr std::string_view kTypeName = "graph";

  Graph() = default;
  ~Graph() override;

  // These fail the current call if a node is not in this graph, or if an edge already exists.
  GraphNode& add_node(SharedWork work, std::span<const cudaGraphNode_t> dependencies);
  void add_edge(cudaGraphNode_t from, cudaGraphNode_t to);
  [[nodiscard]] GraphNode& get_node(cudaGraphNode_t node) const;

  // Returns the copy of `original`. Fails the current call if this graph has none.
  [[nodiscard]] GraphNode& get_copied_node(cudaGraphNode_t original) const;

  // Returns the nodes in a topological order. Fails the current call if there is a cycle.
  [[nodiscard]] std::vector<GraphNode*> sort_nodes() const;

  std::vector<std::shared_ptr<GraphNode>> nodes;  // In the order of their creation.
  std::map<std::shared_ptr<UserObject>, std::uint64_t> user_references;
};

// Runs a private copy of `original`, as a child graph node or as an executable graph.
struct GraphWork : Work {
  explicit GraphWork(const Graph& original);

  GraphWork(GraphWork&& other) noexcept : Work(other), graph(std::move(other.graph)) {}
  ~GraphWork() override;

  [[nodiscard]] cudaGraphNodeType get_node_type() const override { return cudaGraphNodeTypeGraph; }
  void execute(Queue& queue) const override;

  std::shared_ptr<Graph> graph;
};

struct ExecutableGraph : Object {
  using Handle = cudaGraphExec_t;
  static constexpr std::string_view kTypeName = "executable graph";

  std::unique_ptr<GraphWork> work;
  unsigned long long flags = 0;
  VectorClock last_launch;  // Each launch follows the previous one.
};

Graph& clone_graph(const Graph& original);

// Returns the `count` handles at `nodes`. Fails the current call if `nodes` is null and `count` is not 0.
std::span<const cudaGraphNode_t> view_nodes(const cudaGraphNode_t* nodes, std::size_t count);

}  // namespace emulator::runtime
