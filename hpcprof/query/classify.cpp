// Tells from the roles, for each node of the call tree, what the thread is doing there and whose code it is.
#include "hpcprof/query/call_tree.hpp"

namespace plumbline::report {
namespace {

// A call on a stream is kIo here, although the stream may be memory.
Activity activity_of(const Construct& construct) {
  if (!construct.is_function()) return Activity::kWork;
  if (is_mpi_call(construct.role) || construct.module_role == ModuleRole::kMpi) return Activity::kMpi;
  switch (construct.role) {
    case ContextRole::kUnplaced: return Activity::kUnplaced;
    case ContextRole::kOpenMpWait: return Activity::kOpenMpWait;
    case ContextRole::kYield:
    case ContextRole::kWait: return Activity::kOtherWait;
    case ContextRole::kSleep: return Activity::kSleep;
    case ContextRole::kFileIo:
    case ContextRole::kStreamIo: return Activity::kIo;
    default: return construct.module_role == ModuleRole::kIo ? Activity::kIo : Activity::kWork;
  }
}

bool is_in_fortran_runtime(const Construct& construct) {
  return construct.module_role == ModuleRole::kFortranRuntime;
}

bool is_programs(const Construct& construct) {
  using enum ContextRole;
  const ContextRole role = construct.role;
  const bool is_runtime = construct.module_role == ModuleRole::kRuntime || is_in_fortran_runtime(construct) ||
                          role == kRuntime || role == kOpenMpRegion || role == kOpenMpWait ||
                          role == kUnplaced || (role >= kGpuCall && role <= kGpuCopy);
  return (construct.is_function() || construct.is_loop()) && !is_runtime;
}

bool is_users(const Construct& construct) {
  return is_programs(construct) && construct.file_role <= FileRole::kPlain;
}

// The author of a script has seldom written the libraries that it calls. If they have, it shows in the
// source.
bool is_scripts(const Construct& construct) {
  return construct.role == ContextRole::kInterpreted ||
         (construct.module_role == ModuleRole::kPlain && !construct.place.file.empty());
}

ByConstruct<Activity> activities_by_construct(const CallTree& tree) {
  ByConstruct<Activity> activities;
  for (const Construct& construct : tree.constructs()) activities.add(activity_of(construct));
  // Fortran's I/O statements jump into functions that a stripped libgfortran does not name. Those are I/O if
  // what they call is I/O or converts text.
  for (NodeId node = tree.end(); --node > kRoot;) {
    if (!is_in_fortran_runtime(tree.construct(tree[node].parent))) continue;
    if (activities[tree[node].construct] == Activity::kIo ||
        tree.construct(node).role == ContextRole::kTextConversion)
      activities[tree.parent(node).construct] = Activity::kIo;
  }
  return activities;
}

// Tells calls on files from those on strings, by the frames within them. Most samples of a buffered stream
// show neither. Such a call is judged by the other calls that its caller makes.
class Streams {
 public:
  Streams(const CallTree& tree, const ByConstruct<Activity>& activities)
      : tree_(tree), within_(tree.size()), of_caller_(tree.size()), caller_(tree.size()) {
    // A file's stream converts numbers in memory too, so what lies within a conversion tells nothing.
    ByNode<bool> is_converting(tree.size());
    for (const NodeId node : tree.ids(1)) {
      const NodeId parent = tree[node].parent;
      is_converting[node] =
          is_converting[parent] || tree.construct(node).role == ContextRole::kTextConversion;
      caller_[node] =
          tree.construct(parent).is_function() && is_users(tree.construct(parent)) ? parent : caller_[parent];
    }
    for (NodeId node = tree.end(); --node > kRoot;) {
      const Media own = is_converting[node] ? 0 : medium_of(tree.construct(node));
      within_[tree[node].parent] |= within_[node] |= own;
      // A string stream's own functions count too, since it is often made anew for each text.
      const bool is_on_stream = activities[tree[node].construct] == Activity::kIo && own != kFile;
      if (is_on_stream || own == kMemory) of_caller_[caller_[node]] |= within_[node];
    }
  }

  bool is_on_file(NodeId call, bool otherwise) const {
    if (within_[call] != 0) return within_[call] & kFile;
    // libc's sprintf and sscanf are built on its calls for files.
    const Construct& above = tree_.construct(tree_[call].parent);
    if (above.module == tree_.construct(call).module && !is_in_fortran_runtime(above)) return false;
    return of_caller_[caller_[call]] != 0 ? of_caller_[caller_[call]] & kFile : otherwise;
  }

 private:
  using Media = uint8_t;  // A set of these two.
  static constexpr Media kFile = 1;
  static constexpr Media kMemory = 2;

  static Media medium_of(const Construct& construct) {
    if (construct.role == ContextRole::kFileIo || construct.module_role == ModuleRole::kIo) return kFile;
    return construct.role == ContextRole::kMemoryStream ? kMemory : 0;
  }

  const CallTree& tree_;
  ByNode<Media> within_;
  ByNode<Media> of_caller_;
  ByNode<NodeId> caller_;  // The nearest of the user's functions above.
};

}  // namespace

bool bears_on_activity(const Construct& function, const Construct& caller) {
  using enum ContextRole;
  const ContextRole role = function.role;
  const bool is_plain = role == kUntold || role == kPlain || role == kUnnamed || role == kRuntime ||
                        role == kMain || role == kInterpreted;
  return !is_plain ||
         (activity_of(function) != Activity::kWork && activity_of(function) != activity_of(caller));
}

void CallTree::classify(bool may_write_text) {
  const ByConstruct<Activity> activities = activities_by_construct(*this);
  const Streams streams(*this, activities);
  ByNode<bool> is_starting(size());  // The thread has reached none of the program's code yet.
  for (const NodeId id : ids(1)) {
    Node& node = nodes_[id];
    const Construct& own = construct(id);
    node.function = own.is_loop() || own.is_region() || node.is_hidden ? parent(id).function : id;
    node.activity = parent(id).activity;
    if (node.is_work()) {
      node.activity = activities[node.construct];
      if (node.activity == Activity::kIo && !streams.is_on_file(id, may_write_text))
        node.activity = Activity::kWork;
      // A proper call is the user's even here, since a function that ends by calling MPI leaves no frame.
      if (node.activity == Activity::kMpi && is_starting[node.parent] && !is_mpi_call(own.role))
        node.activity = Activity::kBackground;
    }
    node.is_programs = node.is_work() && is_programs(own);
    node.is_scripted = parent(id).is_scripted || own.role == ContextRole::kInterpreted;
    node.is_users = node.is_work() && is_users(own) && (!node.is_scripted || is_scripts(own));
    node.is_parallel = parent(id).is_parallel || own.role == ContextRole::kOpenMpRegion ||
                       own.role == ContextRole::kOpenMpBody;
    is_starting[id] = node.parent == kRoot ? own.role != ContextRole::kUnknownEntry
                                           : is_starting[node.parent] && !node.is_programs;
  }
}

}  // namespace plumbline::report
