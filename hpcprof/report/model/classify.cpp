// Tells, for each node of the call tree, what the thread is doing there and whose code it is.
#include "hpcprof/report/model/call_tree.hpp"

namespace plumbline::report {
namespace {

// The standard keeps the prefix MPI_ for itself, but programs use it all the same.
bool only_looks_like_mpi(const Scope& scope, const CallTree::Evidence& evidence) {
  return scope.name.starts_with("MPI_") && !scope.module.empty() && !is_mpi_library(scope.module) &&
         (!scope.file.empty() || !evidence.may_have_mpi);
}

std::vector<Activity> activities_by_scope(const CallTree& tree, const CallTree::Evidence& evidence) {
  std::vector<Activity> activities;
  for (const Scope& scope : tree.scopes()) {
    const bool is_judged = scope.kind == Scope::Kind::kFunction && !only_looks_like_mpi(scope, evidence);
    activities.push_back(is_judged ? activity_of(scope.name, scope.module) : Activity::kWork);
  }
  // Fortran's I/O statements jump into functions that a stripped libgfortran does not name. What those call
  // gives them away.
  for (NodeId node = tree.size(); --node > kRoot;) {
    const NodeId caller = tree[node].parent;
    if (!is_fortran_runtime(tree.scope(caller).module)) continue;
    if (activities[tree[node].scope] == Activity::kIo || converts_text(tree.scope(node).name))
      activities[tree[caller].scope] = Activity::kIo;
  }
  return activities;
}

// Tells calls on files from those on strings, by what samples show within them. Most samples of a buffered
// stream show neither, so a call that has none that do goes by the others of its caller.
class Streams {
 public:
  Streams(const CallTree& tree, const std::vector<Activity>& activities,
          const std::vector<bool>& is_own_function)
      : tree_(tree), within_(tree.size()), of_caller_(tree.size()), caller_(tree.size()) {
    std::vector<uint8_t> media;
    for (const Scope& scope : tree.scopes())
      media.push_back(static_cast<uint8_t>(medium_of(scope.name, scope.module)));
    for (NodeId node = kRoot + 1; node < tree.size(); ++node) {
      const NodeId parent = tree[node].parent;
      caller_[node] = is_own_function[tree[parent].scope] ? parent : caller_[parent];
    }
    for (NodeId node = tree.size(); --node > kRoot;) {
      const ScopeId scope = tree[node].scope;
      within_[tree[node].parent] |= within_[node] |= media[scope];
      // A string stream's own functions count too, since it is often made anew for each text.
      const bool is_on_stream = activities[scope] == Activity::kIo && media[scope] != kFile;
      if (is_on_stream || media[scope] == kMemory) of_caller_[caller_[node]] |= within_[node];
    }
  }

  bool is_on_file(NodeId call, bool otherwise) const {
    if (within_[call] != 0) return within_[call] & kFile;
    // libc's sprintf and sscanf are built on its calls for files.
    const Scope& above = tree_.scope(tree_[call].parent);
    if (above.module == tree_.scope(call).module && !is_fortran_runtime(above.module)) return false;
    return of_caller_[caller_[call]] != 0 ? of_caller_[caller_[call]] & kFile : otherwise;
  }

 private:
  static constexpr auto kFile = static_cast<uint8_t>(Medium::kFile);
  static constexpr auto kMemory = static_cast<uint8_t>(Medium::kMemory);

  const CallTree& tree_;
  std::vector<uint8_t> within_;  // These two are sets of media.
  std::vector<uint8_t> of_caller_;
  std::vector<NodeId> caller_;
};

}  // namespace

void CallTree::classify(const Evidence& evidence) {
  const std::vector<Activity> activities = activities_by_scope(*this, evidence);
  std::vector<bool> is_programs;
  std::vector<bool> is_users;
  std::vector<bool> is_own_function;
  std::vector<bool> is_region;
  for (const Scope& scope : scopes_) {
    is_programs.push_back(scope.kind >= Scope::Kind::kFunction && !is_runtime(scope.name, scope.module));
    is_users.push_back(!is_system_header(scope.file));
    is_own_function.push_back(is_programs.back() && is_users.back() && !scope.is_loop());
    is_region.push_back(is_parallel_region(scope.name));
  }
  const Streams streams(*this, activities, is_own_function);
  std::vector<bool> is_starting(size());  // The thread has reached none of the program's code yet.
  for (NodeId id = kRoot + 1; id < size(); ++id) {
    Node& node = nodes_[id];
    node.function = scope(id).is_loop() ? nodes_[node.parent].function : id;
    node.activity = nodes_[node.parent].activity;
    if (node.activity == Activity::kWork) {
      node.activity = activities[node.scope];
      if (node.activity == Activity::kIo && !streams.is_on_file(id, evidence.may_write_text))
        node.activity = Activity::kWork;
      // A function that ends by calling MPI leaves no frame of its own.
      if (node.activity == Activity::kMpi && is_starting[node.parent] &&
          !mpi_call_name(scope(id).name).starts_with("MPI_"))
        node.activity = Activity::kBackground;
    }
    node.is_programs = node.activity == Activity::kWork && is_programs[node.scope];
    node.is_users = node.is_programs && is_users[node.scope];
    node.is_parallel = nodes_[node.parent].is_parallel || is_region[node.scope];
    is_starting[id] =
        node.depth == 1 ? scope(id).name != kUnknownEntry : is_starting[node.parent] && !node.is_programs;
  }
}

}  // namespace plumbline::report
