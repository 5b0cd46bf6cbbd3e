// The names of the functions that DWARF describes, and where they stand in the source.
#pragma once

#include <boost/unordered/unordered_flat_map.hpp>
#include <string>

#include "hpcstruct/dwarf/units.hpp"

namespace plumbline::hpcstruct {

struct Declaration {
  TextId name = TextId::kEmpty;
  SourceLine source;
  bool is_fortran = false;
  bool is_openmp_body = false;  // Its name is then the compiler's.
};

// The function that has the directive of an OpenMP body.
struct Host {
  std::optional<Declaration> declaration;
  bool is_doubtful = true;  // DWARF allows another.
};

class Declarations {
 public:
  Declarations(Units& units, TextPool& texts) : units_(units), texts_(texts) {}

  Declaration of(Dwarf_Die function);

  Host host_of(Dwarf_Die body, SourceLine directive);

 private:
  SourceLine source_of(Dwarf_Die& function);
  TextId name_of(Dwarf_Die& function, int depth);
  std::string qualifiers_of(Dwarf_Die member, int depth);

  Units& units_;
  TextPool& texts_;
  boost::unordered_flat_map<const void*, Declaration> by_entry_;
  boost::unordered_flat_map<const char*, TextId> demangled_;  // Units share the bytes of equal texts.
};

}  // namespace plumbline::hpcstruct
