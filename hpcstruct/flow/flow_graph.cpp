#include "hpcstruct/flow/flow_graph.hpp"

#include <algorithm>

#include "hpcstruct/flow/jump_tables.hpp"

namespace plumbline::hpcstruct {
namespace {

std::vector<CallSite> call_sites_of(const Binary& binary, const Function& function) {
  std::vector<CallSite> sites;
  try {
    for (const Range& part : function.parts) {
      for (const UnwindEntry& entry : binary.unwind_entries_in(part))
        read_call_sites(binary.file, entry, sites);
    }
  } catch (const Malformed& cause) {
    binary.warnings.add("an exception table cannot be read, so loops may lack their handlers", cause.what());
  }
  std::ranges::sort(sites, {}, [](const CallSite& site) { return site.calls.begin; });
  return sites;
}

std::vector<Address> known_starts(const Function& function, std::span<const CallSite> sites) {
  std::vector<Address> starts = {function.entry};
  for (const CallSite& site : sites) starts.push_back(site.landing_pad);
  return starts;
}

void count_arithmetic(Arithmetic arithmetic, structure::FloatCounts& counts) {
  switch (arithmetic) {
    case Arithmetic::kOther: break;
    case Arithmetic::kScalar: ++counts.scalar; break;
    case Arithmetic::kPacked128: ++counts.packed128; break;
    case Arithmetic::kPacked256: ++counts.packed256; break;
    case Arithmetic::kPacked512: ++counts.packed512; break;
    case Arithmetic::kScalable: ++counts.scalable; break;
  }
}

void count_slowness(const Instruction& instruction, structure::SlowCounts& counts) {
  const Slowness slowness = instruction.slowness;
  if (slowness == Slowness::kNone && !instruction.is_call()) return;
  counts += {slowness == Slowness::kDivision, slowness == Slowness::kSquareRoot,
             slowness == Slowness::kGather, instruction.is_call()};
}

class GraphBuilder {
 public:
  GraphBuilder(const Binary& binary, const Function& function, const NoReturn& no_return, Decoder& decoder)
      : no_return_(no_return),
        decoder_(decoder),
        sites_(call_sites_of(binary, function)),
        listing_(binary.file, decoder, function.ranges(), known_starts(function, sites_)),
        computed_(resolve_computed_jumps(binary.file, listing_, function.entry)),
        marks_(listing_.size()),
        block_of_(listing_.size()) {
    add_entry(function.entry);
  }

  FlowGraph build() && {
    find_jumps();
    find_landing_pads();
    form_blocks();
    add_jump_edges();
    graph_.edges = Digraph(nodes_, edges_);
    if (!doubted_.empty() || !doubted_cases_.empty() || !computed_.unresolved.empty())
      connect_unreached_code();
    return std::move(graph_);
  }

 private:
  struct Marks {
    bool is_target : 1;
    bool is_landing_pad : 1;
    bool can_throw : 1;
  };

  void add_entry(Address address) {
    const uint32_t index = listing_.index_of(address);
    if (index == kNone) return;
    marks_[index].is_target = true;
    graph_.entries.push_back(index);
  }

  // A jump to elsewhere is a tail call, and makes no edge.
  void find_jumps() {
    for (uint32_t index = 0; index < listing_.size(); ++index) {
      const Instruction& instruction = listing_[index];
      if (instruction.flow == Flow::kCall) add_entry(instruction.target);  // Assembly has local subroutines.
      const uint32_t target = instruction.is_direct_jump() ? listing_.index_of(instruction.target) : kNone;
      if (target == kNone) continue;
      marks_[target].is_target = true;
      jumps_.push_back({index, target});
    }
    for (const JumpTable& table : computed_.tables) {
      for (const uint32_t target : table.targets) marks_[target].is_target = true;
    }
  }

  void find_landing_pads() {
    uint32_t index = 0;
    for (const CallSite& site : sites_) {
      const uint32_t pad = listing_.index_of(site.landing_pad);
      if (pad == kNone) continue;
      marks_[pad].is_target = marks_[pad].is_landing_pad = true;
      for (; index < listing_.size() && listing_[index].address < site.calls.end; ++index) {
        if (!listing_[index].is_call() || listing_[index].end() <= site.calls.begin) continue;
        marks_[index].can_throw = true;
        jumps_.push_back({index, pad});
      }
    }
  }

  // A block ends at a call only if the call can throw. After one that does not return, the next instruction
  // is some jump's target, and so starts a block anyway.
  void form_blocks() {
    for (uint32_t first = 0; first < listing_.size();) {
      const uint32_t number = graph_.blocks.size();
      Block block{.range = {listing_[first].address}};
      uint32_t last = first;
      uint32_t next = first;
      for (bool is_closed = false;;) {
        const Instruction& instruction = listing_[next];
        block_of_[next] = number;
        count_arithmetic(instruction.arithmetic, block.floats);
        count_slowness(instruction, block.slow);
        if (instruction.flow != Flow::kPadding) last = next;
        is_closed |= !instruction.goes_on() || instruction.flow == Flow::kBranch || marks_[next].can_throw;
        if (!listing_.has_next(next++) || marks_[next].is_target) break;
        // Padding after a branch is run on the way to what follows, and belongs with that.
        if (is_closed && (listing_[next].flow != Flow::kPadding || listing_[last].flow == Flow::kBranch))
          break;
      }
      block.range.end = listing_[next - 1].end();
      block.last = listing_[last].address;
      block.flow = listing_[last].flow;
      graph_.blocks.push_back(block);
      if (listing_[last].goes_on() && listing_.has_next(next - 1)) {
        (seems_not_to_return(last, next) ? doubted_ : edges_).push_back({number, number + 1});
      }
      first = next;
    }
    nodes_ = graph_.blocks.size();
    for (uint32_t& entry : graph_.entries) entry = block_of_[entry];
  }

  bool seems_not_to_return(uint32_t index, uint32_t next) const {
    if (!listing_[index].is_call()) return false;
    if (marks_[next].is_landing_pad) return true;
    return marks_[next].is_target && no_return_.never_returns(listing_[index], decoder_);
  }

  void add_jump_edges() {
    for (const auto& [from, to] : jumps_) edges_.push_back({block_of_[from], block_of_[to]});
    for (const JumpTable& table : computed_.tables) {
      uint32_t source = block_of_[table.jumps.front()];
      if (table.jumps.size() > 1) {
        source = nodes_++;
        for (const uint32_t jump : table.jumps) edges_.push_back({block_of_[jump], source});
      }
      for (const uint32_t target : table.targets) edges_.push_back({source, block_of_[target]});
      for (const uint32_t target : table.doubted_targets) {
        const uint32_t block = block_of_[target];
        if (graph_.blocks[block].range.begin == listing_[target].address)
          doubted_cases_.push_back({source, block});
      }
    }
  }

  // Compilers keep no code that cannot be reached. If there seems to be some, we missed an edge: from a
  // longer jump table, from a jump that was not understood, or from a call that does return.
  void connect_unreached_code() {
    std::vector<bool> is_reached(nodes_);
    const auto reach = [&](std::vector<uint32_t> pending) {
      while (!pending.empty()) {
        const uint32_t node = pending.back();
        pending.pop_back();
        if (is_reached[node]) continue;
        is_reached[node] = true;
        for (const uint32_t next : graph_.edges.successors(node)) pending.push_back(next);
      }
    };
    const size_t known_edges = edges_.size();
    const auto connect = [&](Edge edge) {
      if (is_reached[edge.to]) return;
      edges_.push_back(edge);
      reach({edge.to});
    };

    reach(graph_.entries);
    std::ranges::for_each(doubted_cases_, connect);
    if (!computed_.unresolved.empty()) {
      std::vector<bool> has_predecessor(nodes_);
      for (const Edge& edge : edges_)
        has_predecessor[edge.to] = has_predecessor[edge.to] || edge.from != edge.to;
      for (const bool only_orphans : {true, false}) {
        for (uint32_t block = 0; block < graph_.blocks.size(); ++block) {
          if (!only_orphans || !has_predecessor[block]) connect({unresolved_jump_before(block), block});
        }
        if (only_orphans) std::ranges::for_each(doubted_, connect);
      }
    }
    std::ranges::for_each(doubted_, connect);
    if (edges_.size() > known_edges) graph_.edges = Digraph(nodes_, edges_);
  }

  uint32_t unresolved_jump_before(uint32_t block) const {
    const std::vector<uint32_t>& jumps = computed_.unresolved;
    const auto after =
        std::ranges::lower_bound(jumps, block, {}, [&](uint32_t jump) { return block_of_[jump]; });
    return block_of_[after == jumps.begin() ? *after : after[-1]];
  }

  const NoReturn& no_return_;
  Decoder& decoder_;
  const std::vector<CallSite> sites_;
  const Listing listing_;
  const ComputedJumps computed_;
  std::vector<Marks> marks_;         // For each instruction,
  std::vector<uint32_t> block_of_;   // as is this.
  std::vector<Edge> jumps_;          // Between instructions.
  std::vector<Edge> edges_;          // Between nodes.
  std::vector<Edge> doubted_;        // Past calls that seem not to return.
  std::vector<Edge> doubted_cases_;  // Past range checks.
  uint32_t nodes_ = 0;
  FlowGraph graph_;
};

}  // namespace

FlowGraph build_flow_graph(const Binary& binary, const Function& function, const NoReturn& no_return,
                           Decoder& decoder) {
  return GraphBuilder(binary, function, no_return, decoder).build();
}

}  // namespace plumbline::hpcstruct
