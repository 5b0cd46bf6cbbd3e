#include "hpcstruct/dwarf/declarations.hpp"

#include "hpcstruct/binary/symbol_names.hpp"
#include "hpcstruct/dwarf/dies.hpp"

namespace plumbline::hpcstruct {
namespace {

// Damaged references can go in circles.
constexpr int kLongestReferenceChain = 16;

// The entry that lies in the function's class or namespace.
Dwarf_Die first_declaration(Dwarf_Die die) {
  for (int step = 0; step < kLongestReferenceChain; ++step) {
    std::optional<Dwarf_Die> earlier = referenced_entry(die, DW_AT_abstract_origin);
    if (!earlier) earlier = referenced_entry(die, DW_AT_specification);
    if (!earlier) break;
    die = *earlier;
  }
  return die;
}

bool is_made_up(Dwarf_Die& function) {
  return linkage_name(function).starts_with('.') || dwarf_hasattr_integrate(&function, DW_AT_artificial);
}

// A lambda, or a member of a local class.
bool is_local(Dwarf_Die& function) { return linkage_name(function).starts_with("_ZZ"); }

}  // namespace

Declaration Declarations::of(Dwarf_Die function) {
  const auto [found, is_new] = by_entry_.try_emplace(function.addr);
  if (!is_new) return found->second;
  const TextId name = name_of(function, 0);
  return found->second = {.name = name,
                          .source = source_of(function),
                          .is_fortran = units_.of(first_declaration(function).cu).is_fortran(),
                          .is_openmp_body = openmp_host(texts_[name]).has_value()};
}

// gcc gives the place of a lambda only to its class.
SourceLine Declarations::source_of(Dwarf_Die& function) {
  const SourceLine own = units_.source_line(function, DW_AT_decl_file, DW_AT_decl_line);
  if (own.line != 0 || !text_attribute(function, DW_AT_name).starts_with("operator()")) return own;
  const Dwarf_Die declared = first_declaration(function);
  std::optional<Dwarf_Die> closure = units_.of(declared.cu).parent_of(declared);
  return closure ? units_.source_line(*closure, DW_AT_decl_file, DW_AT_decl_line) : own;
}

// gcc gives no mangled name to what is static, local or in an anonymous namespace.
TextId Declarations::name_of(Dwarf_Die& function, int depth) {
  const std::string_view plain = text_attribute(function, DW_AT_name);
  const std::string_view mangled = linkage_name(function);
  if (openmp_host(plain)) return texts_.add(plain);
  if (openmp_host(mangled)) return texts_.add(mangled);
  if (is_mangled(mangled) || plain.empty()) {
    const auto [found, is_new] = demangled_.try_emplace(mangled.data());
    if (is_new) found->second = texts_.add(source_name(mangled));
    if (plain.empty() || !is_mangled(texts_[found->second])) return found->second;
  }
  // flang may give the main program no name but its symbol.
  if (plain == mangled && plain.starts_with("_Q")) return texts_.add(source_name(plain));
  return texts_.add(qualifiers_of(first_declaration(function), depth).append(plain));
}

std::string Declarations::qualifiers_of(Dwarf_Die member, int depth) {
  std::string qualifiers;
  Unit& unit = units_.of(member.cu);
  for (auto parent = unit.parent_of(member); parent; parent = unit.parent_of(*parent)) {
    if (dwarf_tag(&*parent) == DW_TAG_subprogram) {
      if (depth == kLongestReferenceChain) break;
      return std::string(texts_[name_of(*parent, depth + 1)]) + "::" + qualifiers;
    }
    std::string_view name = text_attribute(*parent, DW_AT_name);
    if (name.empty()) name = dwarf_tag(&*parent) == DW_TAG_namespace ? "(anonymous namespace)" : "{lambda}";
    qualifiers.insert(0, "::").insert(0, name);
  }
  return qualifiers;
}

// gcc nests the body in its function, and flang and later clangs name the body for it. Otherwise the function
// is most likely the last to start before the directive.
Host Declarations::host_of(Dwarf_Die body, SourceLine directive) {
  const Dwarf_Die declared = first_declaration(body);
  Unit& unit = units_.of(declared.cu);
  for (auto parent = unit.parent_of(declared); parent; parent = unit.parent_of(*parent)) {
    if (dwarf_tag(&*parent) == DW_TAG_subprogram && !of(*parent).is_openmp_body) return {of(*parent), false};
  }

  const std::string_view named = openmp_host(texts_[of(body).name]).value_or("");
  Host host;
  uint32_t last_local = 0;
  for (Unit::Member member : unit.members()) {
    if (dwarf_tag(&member.die) != DW_TAG_subprogram || dwarf_hasattr(&member.die, DW_AT_declaration))
      continue;
    if (!named.empty()) {
      if (linkage_name(member.die) == named) return {of(member.die), false};
      continue;
    }
    const Declaration candidate = of(member.die);
    if (candidate.is_openmp_body || candidate.source.file != directive.file ||
        candidate.source.line > directive.line)
      continue;
    if (is_made_up(member.die)) continue;
    const uint32_t nearest = host.declaration ? host.declaration->source.line : 0;
    if (is_local(member.die)) {
      last_local = std::max(last_local, candidate.source.line);  // It may have ended before the directive.
    } else if (!host.declaration || candidate.source.line > nearest) {
      host = {candidate, false};
    } else if (candidate.source.line == nearest && candidate.name != host.declaration->name) {
      host.is_doubtful = true;  // Instances of one template.
    }
  }
  if (host.declaration && last_local >= host.declaration->source.line) host.is_doubtful = true;
  return host;
}

}  // namespace plumbline::hpcstruct
