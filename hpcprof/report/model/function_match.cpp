#include "hpcprof/report/model/function_match.hpp"

#include <algorithm>
#include <map>

#include "hpcprof/report/model/lasting_name.hpp"
#include "hpcprof/report/model/moved_lines.hpp"
#include "libcommon/support/user_text.hpp"

namespace plumbline::report {
namespace {

// A lambda or an OpenMP body in one build.
struct Body {
  std::string_view file;
  int64_t line = 0;
  std::vector<ScopeId> scopes;  // It may be there both inlined and not.
  std::optional<FunctionId> id;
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
      const std::vector<Scope>& scopes = sides[side].tree.scopes();
      ids_[side].resize(scopes.size());
      for (ScopeId scope = 0; scope < scopes.size(); ++scope) {
        if (scopes[scope].is_loop()) continue;
        const LastingName name(scopes[scope].name);
        families_[name.outline].push_back({side, scope, name});
      }
    }
  }

  std::array<std::vector<FunctionId>, 2> match() {
    for (const auto& [outline, family] : families_)
      family.front().name.host.empty() ? match_by_name(family) : match_by_place(family);
    return std::move(ids_);
  }

 private:
  struct Member {
    size_t side;
    ScopeId scope;
    LastingName name;
  };
  using Family = std::vector<Member>;  // The functions that have one outline.
  using Bodies = std::array<std::vector<Body>, 2>;

  const Scope& scope_of(const Member& member) const {
    return sides_[member.side].tree.scopes()[member.scope];
  }

  void match_by_name(const Family& family) {
    const auto has_parameters = [](const Member& member) { return member.name.has_parameters; };
    const bool is_mixed =
        std::ranges::any_of(family, has_parameters) && !std::ranges::all_of(family, has_parameters);
    std::map<std::string_view, FunctionId> known;
    for (const Member& member : family) {
      const std::string_view name = is_mixed ? member.name.outline : member.name.whole;
      ids_[member.side][member.scope] = known.try_emplace(name, next_id_++).first->second;
    }
  }

  void match_by_place(const Family& family) {
    Bodies bodies = list_bodies(family);
    pair_by_source(bodies);
    pair_the_rest(bodies, family.front().name.host);
    for (const size_t side : {0, 1}) {
      for (const Body& body : bodies[side]) {
        const FunctionId id = body.id.value_or(next_id_++);
        for (const ScopeId scope : body.scopes) ids_[side][scope] = id;
      }
    }
  }

  // In the order of their lines or, without those, of the addresses or numbers in their names.
  Bodies list_bodies(const Family& family) const {
    std::map<std::tuple<size_t, std::string_view, uint32_t, size_t, std::string_view>, Body> sorted;
    for (const Member& member : family) {
      const Scope& scope = scope_of(member);
      const std::string_view name = scope.line == 0 ? scope.name : std::string_view();
      sorted
          .try_emplace({member.side, base_name(scope.file), scope.line, name.size(), name},
                       Body{scope.file, scope.line})
          .first->second.scopes.push_back(member.scope);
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
        body.id = next_id_++;
        for (Body& other : others) {
          if (!other.id && is_in_file(other) && other.line == *line) other.id = body.id;
        }
      }
    }
  }

  void pair_the_rest(Bodies& bodies, const std::string& host) {
    std::array<int64_t, 2> host_lines{};
    if (const auto hosts = families_.find(host); hosts != families_.end()) {
      for (const Member& member : hosts->second) host_lines[member.side] = scope_of(member).line;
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
      rest[few][i]->id = rest[1 - few][partners[i]]->id = next_id_++;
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
  std::array<std::vector<FunctionId>, 2> ids_;
  FunctionId next_id_ = 0;
};

}  // namespace

std::array<std::vector<FunctionId>, 2> match_functions(const Sides& sides) {
  return FunctionMatcher(sides).match();
}

}  // namespace plumbline::report
