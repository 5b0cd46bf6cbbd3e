#pragma once

#include <string_view>

namespace plumbline {

// glibc and MPI have many names for one call. This gives the plain one: "pwrite" for "__GI___libc_pwrite64",
// and "MPI_Send" for "PMPI_Send".
constexpr std::string_view without_alias(std::string_view name) {
  name = name.substr(0, name.find_first_of("@ ."));
  if (name.starts_with("PMPI_")) return name.substr(1);
  for (const std::string_view prefix : {"", "GI_", "libc_", "IO_", "new_", "isoc99_", "isoc23_"}) {
    if (name.starts_with(prefix)) name.remove_prefix(prefix.size());
    while (name.starts_with('_')) name.remove_prefix(1);
  }
  for (const std::string_view suffix : {"_chk", "_unlocked", "_nocancel", "64"}) {
    if (name.ends_with(suffix)) name.remove_suffix(suffix.size());
  }
  return name;
}

}  // namespace plumbline
