// DWARF does not describe loops. But whatever rotation, peeling or unrolling did, some branch still decides
// whether to go round again, and compilers give it the line of the loop's statement. The other branches that
// leave the loop are breaks and returns in its body, and so have later lines.
//
// That fails for `while (true)`, which has no branch of its own, and for vector loops, whose new branch gets
// no line and so seems to be on the body's last. The source file settles both, if it is at hand.
#include "hpcstruct/scopes/loop_sources.hpp"

#include <algorithm>
#include <optional>
#include <set>
#include <tuple>

namespace plumbline::hpcstruct {
namespace {

class LoopPlacer {
 public:
  LoopPlacer(const FlowGraph& graph, const LoopNest& nest, const FunctionSource& source, SourceFiles& files)
      : graph_(graph), nest_(nest), source_(source), files_(files), evidence_(nest.loops.size()) {
    for (uint32_t node = 0; node < graph.blocks.size(); ++node) gather_evidence(node);
  }

  std::vector<LoopSource> place() && {
    for (uint32_t loop = 0; loop < nest_.loops.size(); ++loop) {
      LoopSource guess = earliest_line(evidence_[loop].controls);
      if (guess.source.line == 0) guess = earliest_line(evidence_[loop].others);
      if (guess.source.line == 0) guess = earliest_line(starts_of_lines(loop));
      const bool has_text = text_of(guess.source.file) != nullptr;
      placed_.push_back(
          (has_text ? statement_around(loop, guess) : marked_test(loop, guess)).value_or(guess));
      is_moved_.push_back(placed_.back().source != guess.source);
    }
    join_remainders();
    for (uint32_t loop = nest_.loops.size(); loop-- > 0;) lift_shared_parent(loop);
    for (uint32_t loop = nest_.loops.size(); loop-- > 0;) leave_directive(loop);
    for (uint32_t loop = 0; loop < nest_.loops.size(); ++loop) lift_loop_of_region(loop);
    return std::move(placed_);
  }

 private:
  struct Evidence {
    std::vector<Address> controls;  // Branches that leave the loop or go back to its header.
    std::vector<Address> others;    // The ends of its other blocks.
  };

  const SourceFile* text_of(TextId file) const { return files_.find(file, source_.unit->digest_of(file)); }

  // Null if the text is not at hand, or `find` has no loop for the line.
  const LoopStatement* statement_at(SourceLine at,
                                    decltype(&SourceFile::loop_at) find = &SourceFile::loop_at) const {
    const SourceFile* file = text_of(at.file);
    return file ? (file->*find)(at.line) : nullptr;
  }

  void gather_evidence(uint32_t node) {
    const Block& block = graph_.blocks[node];
    const std::span<const uint32_t> successors = graph_.edges.successors(node);
    for (uint32_t loop = nest_.loop_of[node]; loop != kNone; loop = nest_.loops[loop].parent) {
      const auto steers = [&](uint32_t next) {
        return next == nest_.loops[loop].header || !nest_.contains(loop, next);
      };
      if (block.flow == Flow::kBranch && std::ranges::any_of(successors, steers)) {
        evidence_[loop].controls.push_back(block.last);
      } else if (loop == nest_.loop_of[node]) {
        evidence_[loop].others.push_back(block.last);
      }
    }
  }

  // Where each line starts in the loop's header. clang may give its branch no line at all.
  std::vector<Address> starts_of_lines(uint32_t loop) const {
    std::vector<Address> starts;
    const uint32_t header = nest_.loops[loop].header;
    if (header >= graph_.blocks.size()) return starts;
    const Range block = graph_.blocks[header].range;
    auto run = std::ranges::upper_bound(source_.lines, block.begin, {},
                                        [](const LineRun& line) { return line.range.end; });
    for (; run != source_.lines.end() && run->range.begin < block.end; ++run)
      starts.push_back(std::max(run->range.begin, block.begin));
    return starts;
  }

  // The place of the inlined call that holds `place`.
  LoopSource caller_of(const LoopSource& place) const {
    return {source_.frames[place.frame].parent, source_.frames[place.frame].call};
  }

  // An OpenMP body or a lambda can be written inside a loop that is not part of its code.
  bool is_in_frame(const LoopStatement* statement, const LoopSource& place) const {
    const SourceLine start = source_.frames[place.frame].source;
    return statement && (start.file != place.source.file || statement->first_line >= start.line);
  }

  // The line in the text of `frame` that leads to `address`.
  SourceLine line_within(uint32_t frame, Address address) const {
    SourceLine line = source_.line_at(address);
    for (uint32_t inner = source_.frame_at(address); inner != frame; inner = source_.frames[inner].parent) {
      line = source_.frames[inner].call;
    }
    return line;
  }

  // In the innermost frame that has all the addresses.
  LoopSource earliest_line(std::vector<Address> addresses) const {
    std::erase_if(addresses, [&](Address address) { return source_.line_at(address).line == 0; });
    if (addresses.empty()) return {};
    LoopSource best{.frame = source_.frame_at(addresses.front())};
    for (const Address address : addresses)
      best.frame = source_.common_frame(best.frame, source_.frame_at(address));

    const SourceLine start = source_.frames[best.frame].source;
    const auto rank = [&](SourceLine line) {
      return std::pair(line.file != start.file || line.line < start.line, line.line);
    };
    for (const Address address : addresses) {
      const SourceLine line = line_within(best.frame, address);
      if (line.line != 0 && (best.source.line == 0 || rank(line) < rank(best.source))) best.source = line;
    }
    return best;
  }

  bool has_outer_loop_at(uint32_t loop, SourceLine line) const {
    for (uint32_t outer = nest_.loops[loop].parent; outer != kNone; outer = nest_.loops[outer].parent) {
      if (placed_[outer].source == line) return true;
    }
    return false;
  }

  std::optional<LoopSource> statement_around(uint32_t loop, LoopSource place) const {
    while (const SourceFile* file = text_of(place.source.file)) {
      if (file->loop_directed_at(place.source.line)) break;
      if (const LoopStatement* statement = file->loop_at(place.source.line); is_in_frame(statement, place)) {
        // A second loop for one statement is either the compiler's, for one way through an `if`, or it
        // comes from a macro or an array expression and keeps the line of that.
        const bool is_split = file->has_choice_at(place.source.line) && !is_on_one_line(loop, place);
        place.source.line = statement->line;
        return is_split || !has_outer_loop_at(loop, place.source) ? std::optional(place) : std::nullopt;
      }
      // The branch of a vector loop can seem to be in a call that its body makes.
      if (place.frame == 0 || !is_one_block(loop)) break;
      place = caller_of(place);
    }
    return std::nullopt;
  }

  // If a vectorised loop ends with an inner loop that was unrolled, its vector body gets the inner loop's
  // line. The remainder loop beside it has the right line, so the vector body takes that.
  void join_remainders() {
    const auto key = [&](uint32_t loop) {
      const LoopSource& place = placed_[loop];
      return std::pair(std::tuple(nest_.loops[loop].parent, place.frame, place.source.file),
                       place.source.line);
    };
    std::set<decltype(key(0))> remainders;
    for (uint32_t loop = 0; loop < placed_.size(); ++loop) {
      if (is_one_block(loop) && !is_moved_[loop]) remainders.insert(key(loop));
    }
    for (uint32_t loop = 0; loop < placed_.size(); ++loop) {
      if (!is_one_block(loop) || !is_moved_[loop]) continue;
      const auto later = remainders.upper_bound(key(loop));
      if (later == remainders.begin() || std::prev(later)->first != key(loop).first) continue;
      SourceLine& own = placed_[loop].source;
      const SourceLine outer{own.file, std::prev(later)->second};
      const LoopStatement* statement = statement_at(outer);
      const bool encloses = statement && statement->line == outer.line && statement->last_line >= own.line;
      if (encloses && !has_outer_loop_at(loop, outer)) own = outer;
    }
  }

  // The innermost loop around `place` that OpenMP shares out. It may be in a caller.
  std::optional<LoopSource> shared_loop_around(LoopSource place) const {
    for (;; place = caller_of(place)) {
      const LoopStatement* shared = statement_at(place.source, &SourceFile::shared_loop_at);
      if (is_in_frame(shared, place)) return LoopSource{place.frame, {place.source.file, shared->line}};
      if (place.frame == 0) return std::nullopt;
    }
  }

  // gcc gives no line to the branches of a loop that OpenMP shares out, so they seem to be in the last loop
  // inside it.
  void lift_shared_parent(uint32_t loop) {
    const uint32_t parent = nest_.loops[loop].parent;
    if (parent == kNone || placed_[parent].frame != placed_[loop].frame) return;
    const SourceLine inner = placed_[loop].source;
    const SourceLine outer = placed_[parent].source;
    const LoopStatement* statement = statement_at(inner);
    if (!statement || statement->line != inner.line || outer.file != inner.file) return;
    if (outer.line < statement->first_line || outer.line > statement->last_line) return;
    const std::optional<LoopSource> shared = shared_loop_around(placed_[loop]);
    if (shared && !has_outer_loop_at(parent, shared->source)) placed_[parent] = *shared;
  }

  bool has_inner_loop_at(uint32_t loop, SourceLine line) const {
    for (uint32_t inner = loop + 1; inner < placed_.size(); ++inner) {
      if (placed_[inner].source == line && nest_.contains(loop, nest_.loops[inner].header)) return true;
    }
    return false;
  }

  // clang gives the branches of some copies of a loop the line of its directive. That line is right only for
  // the loop over its chunks.
  void leave_directive(uint32_t loop) {
    SourceLine& own = placed_[loop].source;
    const LoopStatement* statement = statement_at(own, &SourceFile::loop_directed_at);
    if (statement && !has_inner_loop_at(loop, {own.file, statement->line})) own.line = statement->line;
  }

  // The loop that an OpenMP body shares out has no constant length, and so is never unrolled away. So it is
  // the outermost machine loop, even if the branch of that has the line of an inner loop.
  void lift_loop_of_region(uint32_t loop) {
    if (!source_.declaration || !source_.declaration->is_openmp_body || nest_.loops[loop].parent != kNone)
      return;
    LoopSource& own = placed_[loop];
    if (text_of(source_.frames[0].source.file)) {
      const std::optional<LoopSource> shared = shared_loop_around(own);
      if (shared && !has_inner_loop_at(loop, shared->source)) own = *shared;
    } else if (own.frame != 0) {
      // Without the text, we can still move a loop out of an inlined call that holds little of its header.
      std::vector<Address> ends = starts_of_lines(loop);
      const auto is_inside = [&](Address address) {
        return source_.common_frame(source_.frame_at(address), own.frame) == own.frame;
      };
      if (2 * std::ranges::count_if(ends, is_inside) >= std::ssize(ends)) return;
      ends.insert(ends.end(), evidence_[loop].controls.begin(), evidence_[loop].controls.end());
      own = earliest_line(ends);
    }
  }

  // In the vector body of a C loop, gcc still marks where the test of the `for` used to be.
  std::optional<LoopSource> marked_test(uint32_t loop, const LoopSource& guess) const {
    const uint32_t header = nest_.loops[loop].header;
    if (!is_one_block(loop) || header >= graph_.blocks.size()) return std::nullopt;
    const SourceLine test = source_.last_statement_in(graph_.blocks[header].range);
    const bool is_earlier = test.file == guess.source.file && test.line < guess.source.line &&
                            test.line > source_.frames[guess.frame].source.line;
    return is_earlier && !has_outer_loop_at(loop, test) ? std::optional(LoopSource{guess.frame, test})
                                                        : std::nullopt;
  }

  bool is_one_block(uint32_t loop) const {
    return evidence_[loop].controls.size() + evidence_[loop].others.size() == 1;
  }

  bool is_on_one_line(uint32_t loop, const LoopSource& place) const {
    const auto is_there = [&](Address address) {
      return source_.common_frame(source_.frame_at(address), place.frame) == place.frame &&
             line_within(place.frame, address) == place.source;
    };
    const Evidence& evidence = evidence_[loop];
    return std::ranges::all_of(evidence.controls, is_there) && std::ranges::all_of(evidence.others, is_there);
  }

  const FlowGraph& graph_;
  const LoopNest& nest_;
  const FunctionSource& source_;
  SourceFiles& files_;
  std::vector<Evidence> evidence_;  // For each loop.
  std::vector<LoopSource> placed_;
  std::vector<bool> is_moved_;  // Whether its place is not that of any of its branches.
};

}  // namespace

std::vector<LoopSource> find_loop_sources(const FlowGraph& graph, const LoopNest& nest,
                                          const FunctionSource& source, SourceFiles& files) {
  if (nest.loops.empty() || source.lines.empty()) return std::vector<LoopSource>(nest.loops.size());
  return LoopPlacer(graph, nest, source, files).place();
}

}  // namespace plumbline::hpcstruct
