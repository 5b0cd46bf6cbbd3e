// The page's finest tree, which has the lines too. A spot is a context or, if there are too many, all the
// contexts that have one node and one line under one spot.
#pragma once

#include "hpcprof/viewer/data/excerpt.hpp"

namespace plumbline::report::viewer {

struct Spot {
  enum class Kind : uint8_t {
    kPlain,
    kLine,
    kCheapLine,  // Some lines that are left out.
    kRest,       // Some nodes that are left out, with all below them.
  };

  uint32_t parent = 0;
  uint32_t node = 0;  // The page's number.
  Kind kind = Kind::kPlain;
  char activity = 'w';
  Place line;

  auto operator<=>(const Spot&) const = default;  // NOLINT(modernize-use-nullptr): a false alarm.
};

class Spots {
 public:
  explicit Spots(const Excerpt& excerpt);

  const std::vector<Spot>& list() const { return list_; }  // In preorder.
  uint32_t of(ContextIndex context) const { return of_context_[context]; }
  bool are_contexts() const { return are_contexts_; }

  // A spot's exclusive cost is the inclusive cost of the first of these, less that of the second.
  const std::vector<ContextIndex>& tops(uint32_t spot) const { return tops_[spot]; }
  const std::vector<ContextIndex>& below(uint32_t spot) const { return below_[spot]; }

 private:
  void fold(const Excerpt& excerpt, const ByContext& shares, size_t most_lines);
  void arrange_in_preorder();

  std::vector<Spot> list_;
  IdVector<ContextIndex, uint32_t> of_context_;
  std::vector<std::vector<ContextIndex>> tops_;
  std::vector<std::vector<ContextIndex>> below_;
  bool are_contexts_ = false;
};

}  // namespace plumbline::report::viewer
