#pragma once

#include <string>
#include <vector>

#include "hpcprof/report/model/call_tree.hpp"

namespace plumbline::report {

// A tree of contexts, written down in preorder. A name such as ":12" is a line, and "@12" a loop, of a.c.
class Sketch {
 public:
  struct Row {
    size_t depth;  // 0 is just below the entry point.
    std::string name;
    double exclusive = 0;
    std::string_view module = "/app";
  };

  explicit Sketch(std::vector<Row> rows, std::string_view entry = "main thread")
      : rows_(std::move(rows)), meta_(draw(entry)), tree(meta_, {}), costs(tree.costs(inclusive_)) {}

  // The first of that name.
  NodeId node(std::string_view name) const {
    NodeId found = kRoot;
    while (found < tree.size() && tree.scope(found).name != name) ++found;
    return found;
  }
  ScopeId scope(std::string_view name) const { return tree[node(name)].scope; }

 private:
  using Meta = database::Meta;

  Meta draw(std::string_view entry) {
    Meta meta;
    meta.contexts = {{}, {.id = 1, .kind = Meta::Kind::kEntry, .name = entry}};
    inclusive_ = {0, 0};
    std::vector<ContextIndex> open{1};
    for (const Row& row : rows_) {
      open.resize(row.depth + 1);
      Meta::Context context{.id = static_cast<uint32_t>(meta.contexts.size()), .parent = open.back()};
      if (row.name[0] == ':' || row.name[0] == '@') {
        context.kind = row.name[0] == ':' ? Meta::Kind::kLine : Meta::Kind::kLoop;
        context.file = "/src/a.c";
        context.line = std::stoi(row.name.substr(1));
      } else {
        context.kind = Meta::Kind::kFunction;
        context.relation = Meta::Relation::kCall;
        context.name = row.name;
        context.module = row.module;
      }
      open.push_back(context.id);
      meta.contexts.push_back(context);
      inclusive_.push_back(row.exclusive);
    }
    for (size_t i = inclusive_.size(); --i > 0;) inclusive_[meta.contexts[i].parent] += inclusive_[i];
    return meta;
  }

  std::vector<Row> rows_;
  std::vector<double> inclusive_;
  Meta meta_;

 public:
  const CallTree tree;
  const Costs costs;
};

}  // namespace plumbline::report
