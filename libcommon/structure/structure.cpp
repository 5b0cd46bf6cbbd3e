#include "libcommon/structure/structure.hpp"

#include <algorithm>
#include <charconv>

#include "libcommon/support/user_text.hpp"

namespace plumbline::structure {

FloatCounts& FloatCounts::operator+=(const FloatCounts& other) {
  scalar += other.scalar;
  packed128 += other.packed128;
  packed256 += other.packed256;
  packed512 += other.packed512;
  scalable += other.scalable;
  return *this;
}

SlowCounts& SlowCounts::operator+=(const SlowCounts& other) {
  for (const auto count :
       {&SlowCounts::divisions, &SlowCounts::square_roots, &SlowCounts::gathers, &SlowCounts::calls})
    this->*count = std::min(this->*count + other.*count, UINT8_MAX);
  return *this;
}

const Span* Structure::find(Address address) const {
  const auto span = std::ranges::upper_bound(spans, address, {}, &Span::end);
  return span != spans.end() && span->begin <= address ? &*span : nullptr;
}

std::vector<ScopeId> Structure::chain(const Span& span) const {
  std::vector<ScopeId> ids;
  for (ScopeId id = span.scope; id != kNo<ScopeId>; id = scopes[id].parent) ids.push_back(id);
  std::ranges::reverse(ids);
  return ids;
}

bool Structure::is_consistent() const {
  const auto is_text = [&](TextId id) { return index_of(id) < texts.size(); };
  if (!texts.starts_with('\0') || !texts.ends_with('\0')) return false;

  std::vector<ScopeId> open;
  for (const ScopeId id : scopes.ids()) {
    const Scope& scope = scopes[id];
    while (!open.empty() && open.back() != scope.parent) open.pop_back();
    const bool is_placed =
        scope.kind == ScopeKind::kFunction
            ? scope.parent == kNo<ScopeId>
            : !open.empty() && (scope.kind == ScopeKind::kLoop || scope.kind == ScopeKind::kInline);
    if (!is_placed || !is_text(scope.name) || !is_text(scope.source.file) || !is_text(scope.call.file) ||
        !is_text(scope.compiler))
      return false;
    open.push_back(id);
  }

  Address covered = 0;
  for (const Span& span : spans) {
    if (span.begin < covered || span.end() <= span.begin) return false;
    if (span.scope >= scopes.next_id() || !is_text(span.source.file)) return false;
    covered = span.end();
  }
  return std::ranges::is_sorted(sources) && std::ranges::all_of(sources, is_text, &CompiledSource::file);
}

std::string address_name(std::string_view binary_path, Address address) {
  char digits[2 * sizeof address];
  char* const end = std::to_chars(digits, std::end(digits), address, 16).ptr;
  return std::string(base_name(binary_path)).append("+0x").append(digits, end);
}

}  // namespace plumbline::structure
