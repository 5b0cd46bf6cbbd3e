// Call stacks as other tools know them: regions and functions, inlined ones too, with no loops and no entry
// point.
#pragma once

#include "hpcprof/query/run.hpp"

namespace plumbline::report::exports {

enum class StackId : uint32_t {};
enum class FunctionId : uint32_t {};

class Stacks {
 public:
  static constexpr StackId kEmpty{0};
  static constexpr StackId kUnknown{1};  // For what HPCToolkit charges to no context of its tree.

  struct Function {
    const Construct* construct;
    std::string_view name;
    Activity activity;  // The one that a call of it begins, if any.
  };

  struct Stack {
    StackId caller = kEmpty;
    FunctionId function{};  // The innermost.
    uint32_t depth = 0;
    Activity activity = Activity::kWork;
  };

  // `tree` must outlive this.
  explicit Stacks(const CallTree& tree);

  const IdVector<FunctionId, Function>& functions() const { return functions_; }
  size_t size() const { return stacks_.size(); }
  IdRange<StackId> ids(size_t skipped = 0) const { return stacks_.ids(skipped); }
  const Stack& operator[](StackId stack) const { return stacks_[stack]; }  // Each comes after its caller.

  // What is charged to an entry point itself gets a frame of that name.
  StackId of(NodeId node) const { return stack_of_[node]; }

  std::vector<FunctionId> path(StackId stack) const;  // The outermost first.
  StackId common_caller(StackId a, StackId b) const;  // The deepest stack that both start with.

  IdVector<StackId, double> exclusive(const Costs& costs) const;

 private:
  IdVector<FunctionId, Function> functions_;
  IdVector<StackId, Stack> stacks_;
  ByNode<StackId> stack_of_;
};

}  // namespace plumbline::report::exports
