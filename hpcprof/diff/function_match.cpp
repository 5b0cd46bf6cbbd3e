#include "hpcprof/diff/function_match.hpp"

#include <algorithm>
#include <map>

#include "hpcprof/diff/moved_lines.hpp"
#include "hpcprof/diff/stable_name.hpp"
#include "libcommon/support/user_text.hpp"

namespace plumbline::report {
namespace {

// A lambda or an OpenMP body in one build.
struct Body {
  std::string_view file;
  int64_t line = 0;
  std::vector<ConstructId> constructs;  // It may be there both inlined and not.
  std::optional<FunctionKey> id;
};

// Pairs as many as it can and keeps their order, with the least distance in all. `few` is not the longer.
// Returns the partner of each of `few`.
std::vector<size_t> pair_in_order(const std::vector<int64_t>& few, const std::vector<int64_t>& many) {
  const size_t spare = many.size() - few.size();
  // least[i][skipped] is for few[i...], when so many of `many` have been passed over.
  std::vector least(few.size() + 1, std::vector<int64_t>(spare + 1));
  for (size_t i = few.size(); i-- > 0;) {
    for (size_t skipped = spare + 1; skipped-- > 0;) {
      least[i][skipped] = std::abs(few[i] - many[i + skipped]) + least[i + 1][skipped];
      if (skipped < spare) least[i][skipped] = std::min(least[i][skipped], least[i][skipped + 1]);
    }
  }
  std::vector<size_t> partners;
  for (size_t i = 0, skipped = 0; i < few.size(); ++i) {
    while (skipped < spare && least[i][skipped] == least[i][skipped + 1]) ++skipped;
    partners.push_back(i + skipped);
  }
  return partners;
}

class FunctionMatcher {
 public:
  explicit FunctionMatcher(const Sides& sides) : sides_(sides) {
    for (const size_t side : {0, 1}) {
      const auto& constructs = sides[side].tree.constructs();
      ids_[side].resize(constructs.size());
      for (const ConstructId construct : constructs.ids()) {
        if (constructs[construct].is_loop()) continue;
        const StableName name(constructs[construct].name);
        families_[name.stem].push_back({side, construct, name});
      }
    }
  }

  FunctionKeys match() {
    for (const auto& [stem, family] : families_)
      family.front().name.host.empty() ? match_by_name(family) : match_by_place(family);
    return std::move(ids_);
  }

 private:
  struct Member {
    size_t side;
    ConstructId construct;
    StableName name;
  };
  using Family = std::vector<Member>;  // The functions that have one stem.
  using Bodies = std::array<std::vector<Body>, 2>;

  FunctionKey new_key() { return FunctionKey{keys_++}; }

  const Construct& construct_of(const Member& member) const {
    return sides_[member.side].tree.construct(member.construct);
  }

  void match_by_name(const Family& family) {
    const auto has_parameters = [](const Member& member) { return member.name.has_parameters; };
    const bool is_mixed =
        std::ranges::any_of(family, has_parameters) && !std::ranges::all_of(family, has_parameters);
    std::map<std::string_view, FunctionKey> known;
    for (const Member& member : family) {
      const std::string_view name = is_mixed ? member.name.stem : member.name.whole;
      ids_[member.side][member.construct] = known.try_emplace(name, new_key()).first->second;
    }
  }

  void match_by_place(const Family& family) {
    Bodies bodies = list_bodies(family);
    pair_by_source(bodies);
    pair_the_rest(bodies, family.front().name.host);
    for (const size_t side : {0, 1}) {
      for (const Body& body : bodies[side]) {
        const FunctionKey id = body.id.value_or(new_key());
        for (const ConstructId construct : body.constructs) ids_[side][construct] = id;
      }
    }
  }

  // In the order of their lines or, without those, of the addresses or numbers in their names.
  Bodies list_bodies(const Family& family) const {
    std::map<std::tuple<size_t, std::string_view, uint32_t, size_t, std::string_view>, Body> sorted;
    for (const Member& member : family) {
      const Construct& construct = construct_of(member);
      const std::string_view name = construct.place.line == 0 ? construct.name : std::string_view();
      sorted
          .try_emplace(
              {member.side, base_name(construct.place.file), construct.place.line, name.size(), name},
              Body{construct.place.file, construct.place.line})
          .first->second.constructs.push_back(member.construct);
    }
    Bodies bodies;
    for (auto& [key, body] : sorted) bodies[std::get<0>(key)].push_back(std::move(body));
    return bodies;
  }

  // A body whose line is still there has no other partner, even if it got no sample in the other run.
  void pair_by_source(Bodies& bodies) {
    for (const size_t side : {0, 1}) {
      std::vector<Body>& others = bodies[1 - side];
      for (Body& body : bodies[side]) {
        const auto is_in_file = [&](const Body& other) {
          return base_name(other.file) == base_name(body.file);
        };
        const auto neighbour = std::ranges::find_if(others, is_in_file);
        if (body.id || neighbour == others.end()) continue;
        const std::optional<uint32_t> line = moved_lines(side, body.file, neighbour->file).follow(body.line);
        if (!line) continue;
        body.id = new_key();
        for (Body& other : others) {
          if (!other.id && is_in_file(other) && other.line == *line) other.id = body.id;
        }
      }
    }
  }

  void pair_the_rest(Bodies& bodies, const std::string& host) {
    std::array<int64_t, 2> host_lines{};
    if (const auto hosts = families_.find(host); hosts != families_.end()) {
      for (const Member& member : hosts->second) host_lines[member.side] = construct_of(member).place.line;
    }
    const bool has_hosts = host_lines[0] > 0 && host_lines[1] > 0;
    std::array<std::vector<Body*>, 2> rest;
    std::array<std::vector<int64_t>, 2> places;
    for (const size_t side : {0, 1}) {
      for (Body& body : bodies[side]) {
        if (body.id) continue;
        rest[side].push_back(&body);
        places[side].push_back(body.line - (has_hosts ? host_lines[side] : 0));
      }
    }
    const size_t few = rest[0].size() <= rest[1].size() ? 0 : 1;
    const std::vector<size_t> partners = pair_in_order(places[few], places[1 - few]);
    for (size_t i = 0; i < partners.size(); ++i)
      rest[few][i]->id = rest[1 - few][partners[i]]->id = new_key();
  }

  const MovedLines& moved_lines(size_t side, std::string_view file, std::string_view other_file) {
    const std::tuple key(side, file, other_file);
    if (!moves_.contains(key))
      moves_.try_emplace(key, sides_[side].source(file), sides_[1 - side].source(other_file));
    return moves_.at(key);
  }

  const Sides& sides_;
  std::map<std::string, Family> families_;
  std::map<std::tuple<size_t, std::string_view, std::string_view>, MovedLines> moves_;
  FunctionKeys ids_;
  uint32_t keys_ = 0;
};

}  // namespace

FunctionKeys match_functions(const Sides& sides) { return FunctionMatcher(sides).match(); }

}  // namespace plumbline::report
