#pragma once

#include <string>
#include <vector>

#include "hpcprof/query/call_tree.hpp"
#include "hpcprof/roles/rules.hpp"

namespace plumbline::report {

// A tree of contexts, written down in preorder. A name such as ":12" is a line, and "@12" a loop, of a.c.
class Sketch {
 public:
  struct Row {
    size_t depth;  // 0 is just below the entry point.
    std::string name;
    double exclusive = 0;
    std::string_view module = "/app";
    ContextRole role = ContextRole::kUntold;  // Then it follows from the name.
  };

  explicit Sketch(std::vector<Row> rows,
                  database::Meta::Function entry = {"main thread", ContextRole::kMainEntry})
      : rows_(std::move(rows)),
        contexts_(draw(entry)),
        tree(contexts_, true),
        costs(tree.costs(inclusive_)) {}

  // The first of that name.
  NodeId node(std::string_view name) const {
    NodeId found = kRoot;
    while (found < tree.end() && tree.construct(found).name != name) found = after(found);
    return found;
  }
  ConstructId construct(std::string_view name) const { return tree[node(name)].construct; }

 private:
  Contexts draw(const database::Meta::Function& entry) {
    Contexts contexts;
    contexts.files.push_back({.path = "/src/a.c", .role = FileRole::kPlain});
    contexts.functions.push_back(entry);
    std::vector<ContextIndex> open{database::kRootContext};
    const auto add = [&](const database::Meta::Element& element) {
      contexts.elements.push_back(element);
      open.push_back(contexts.add(open.back(), contexts.size(), contexts.size()));
    };
    const auto close_to = [&](size_t depth) {
      for (; open.size() > depth; open.pop_back()) contexts.close(open.back());
    };
    add({.kind = Context::Kind::kEntry, .function = 1});
    inclusive_.assign(2, 0);
    for (const Row& row : rows_) {
      close_to(row.depth + 2);
      database::Meta::Element context;
      if (row.name[0] == ':' || row.name[0] == '@') {
        context.kind = row.name[0] == ':' ? Context::Kind::kLine : Context::Kind::kLoop;
        context.file = 1;
        context.line = std::stoi(row.name.substr(1));
      } else {
        context.kind = Context::Kind::kFunction;
        context.relation = database::v4::Relation::kCall;
        context.function = contexts.functions.size();
        context.module = contexts.modules.size();
        const ModuleRole module = roles::of_module(row.module);
        const bool is_told = row.role != ContextRole::kUntold;
        contexts.modules.push_back({row.module, module});
        contexts.functions.push_back({row.name, is_told ? row.role : roles::of_function({row.name, module})});
      }
      add(context);
      inclusive_.add(row.exclusive);
    }
    close_to(0);
    for (uint32_t i = inclusive_.size(); --i > 0;)
      inclusive_[contexts[ContextIndex{i}].parent] += inclusive_[ContextIndex{i}];
    return contexts;
  }

  std::vector<Row> rows_;
  ByContext inclusive_;
  Contexts contexts_;

 public:
  const CallTree tree;
  const Costs costs;
};

}  // namespace plumbline::report
