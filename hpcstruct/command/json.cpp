#include <boost/json/serialize.hpp>
#include <boost/json/value.hpp>

#include "hpcstruct/command/commands.hpp"
#include "libcommon/support/user_text.hpp"

namespace plumbline::hpcstruct {
namespace {

namespace json = boost::json;
using structure::ScopeId;
using structure::ScopeKind;
using Ranges = std::vector<std::pair<structure::Address, structure::Address>>;

IdVector<ScopeId, Ranges> ranges_of_scopes(const structure::Structure& structure) {
  IdVector<ScopeId, Ranges> ranges(structure.scopes.size());
  for (const structure::Span& span : structure.spans) {
    for (ScopeId id = span.scope; id != kNo<ScopeId>; id = structure.scopes[id].parent) {
      if (ranges[id].empty() || ranges[id].back().second != span.begin)
        ranges[id].emplace_back(span.begin, 0);
      ranges[id].back().second = span.end();
    }
  }
  return ranges;
}

json::object describe_scope(const structure::Structure& structure, const structure::Scope& scope,
                            const Ranges& ranges) {
  const auto text = [&](structure::TextId id) { return to_utf8(structure.text(id)); };
  json::object object;
  object["kind"] = scope.kind == ScopeKind::kFunction ? "function"
                   : scope.kind == ScopeKind::kLoop   ? "loop"
                                                      : "inline";
  if (scope.kind != ScopeKind::kLoop) object["name"] = text(scope.name);
  object["file"] = text(scope.source.file);
  object["line"] = scope.source.line;
  if (scope.kind == ScopeKind::kInline) {
    object["call_file"] = text(scope.call.file);
    object["call_line"] = scope.call.line;
  } else {
    object["address"] = scope.address;
  }
  if (scope.kind == ScopeKind::kLoop) {
    const structure::FloatCounts& floats = scope.floats;
    object["floats"] = {{"scalar", floats.scalar},
                        {"packed128", floats.packed128},
                        {"packed256", floats.packed256},
                        {"packed512", floats.packed512},
                        {"scalable", floats.scalable}};
    object["slow"] = {{"divisions", scope.slow.divisions},
                      {"square_roots", scope.slow.square_roots},
                      {"gathers", scope.slow.gathers},
                      {"calls", scope.slow.calls}};
  }
  if (scope.compiler != structure::TextId::kEmpty) {
    object["compiler"] = text(scope.compiler);
    object["unoptimised"] = scope.is_unoptimised != 0;
  }
  json::array& pairs = object["ranges"].emplace_array();
  for (const auto& [begin, end] : ranges) pairs.push_back(json::array{begin, end});
  object["children"].emplace_array();
  return object;
}

}  // namespace

void print_json(const structure::Structure& structure, std::ostream& out) {
  const auto ranges = ranges_of_scopes(structure);
  std::vector<std::pair<ScopeId, json::object>> open;
  const auto close_until = [&](ScopeId parent) {
    while (!open.empty() && open.back().first != parent) {
      json::object done = std::move(open.back().second);
      open.pop_back();
      if (open.empty()) {
        out << json::serialize(done);
      } else {
        open.back().second["children"].as_array().push_back(std::move(done));
      }
    }
  };

  out << "{\"binary\":" << json::serialize(json::string(to_utf8(structure.binary))) << ",\"identity\":\""
      << structure.identity.hex() << "\",\"functions\":[\n";
  for (const ScopeId id : structure.scopes.ids()) {
    const structure::Scope& scope = structure.scopes[id];
    close_until(scope.parent);
    if (id != ScopeId{} && scope.kind == ScopeKind::kFunction) out << ",\n";
    open.emplace_back(id, describe_scope(structure, scope, ranges[id]));
  }
  close_until(kNo<ScopeId>);
  out << "\n]}\n";
}

}  // namespace plumbline::hpcstruct
