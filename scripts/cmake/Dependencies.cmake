# Every outside library, found in one place so that all that are missing are named at once.

set(missing "")

# plumbline_lacks(WHAT PACKAGES [OPTIONAL]) notes that something was not found.
macro(plumbline_lacks what packages)
  if("${ARGN}" STREQUAL "OPTIONAL")
    message(STATUS "Building without ${what}; to have it, install ${packages}")
  else()
    list(APPEND missing "${what}: ${packages}")
  endif()
endmacro()

# plumbline_library(NAME HEADER LIBRARY PACKAGES [OPTIONAL]) makes dep::NAME.
macro(plumbline_library name header library packages)
  find_path(${name}_INCLUDE_DIR ${header})
  find_library(${name}_LIBRARY NAMES ${library})
  if(${name}_INCLUDE_DIR AND ${name}_LIBRARY)
    add_library(dep::${name} UNKNOWN IMPORTED)
    set_target_properties(dep::${name} PROPERTIES IMPORTED_LOCATION "${${name}_LIBRARY}"
                          INTERFACE_INCLUDE_DIRECTORIES "${${name}_INCLUDE_DIR}")
  else()
    plumbline_lacks(${name} "${packages}" ${ARGN})
  endif()
endmacro()

find_package(Threads REQUIRED)

# The sampler needs only this header of elfutils, which is the same for every processor. A copy keeps the
# headers around it out of a cross build.
find_file(dwarf_HEADER dwarf.h CMAKE_FIND_ROOT_PATH_BOTH)
add_library(dep::dwarf_constants INTERFACE IMPORTED)
if(dwarf_HEADER)
  configure_file("${dwarf_HEADER}" dwarf/dwarf.h COPYONLY)
  target_include_directories(dep::dwarf_constants INTERFACE "${PROJECT_BINARY_DIR}/dwarf")
else()
  plumbline_lacks(dwarf.h "libdw-dev (conda: elfutils)")
endif()

plumbline_library(unwind libunwind.h unwind "libunwind-dev (conda: libunwind)" OPTIONAL)

option(PLUMBLINE_WITH_PAPI "Sample PAPI events" ON)
if(PLUMBLINE_WITH_PAPI)
  plumbline_library(papi papi.h papi "libpapi-dev (conda: papi)" OPTIONAL)
  plumbline_library(pfm perfmon/pfmlib_perf_event.h pfm "libpfm4-dev (conda: papi)" OPTIONAL)
endif()

if(NOT PLUMBLINE_SAMPLER_ONLY)
  find_package(Boost 1.81 CONFIG QUIET COMPONENTS json program_options)
  if(NOT Boost_FOUND)
    plumbline_lacks("Boost 1.81 or later"
                    "libboost-json1.81-dev libboost-program-options1.81-dev (conda: libboost-devel)")
  endif()

  plumbline_library(elf libelf.h elf "libelf-dev (conda: elfutils)")
  plumbline_library(dw elfutils/libdw.h dw "libdw-dev (conda: elfutils)")
  plumbline_library(capstone capstone/capstone.h capstone "libcapstone-dev (conda: libcapstone)")
  plumbline_library(deflate libdeflate.h deflate "libdeflate-dev (conda: libdeflate)")
  plumbline_library(iberty libiberty/demangle.h iberty libiberty-dev OPTIONAL)

  option(PLUMBLINE_WITH_ZYDIS "Decode x86-64 with Zydis, which is faster than Capstone" ON)
  if(PLUMBLINE_WITH_ZYDIS)
    plumbline_library(zydis Zydis/Zydis.h Zydis libzydis-dev OPTIONAL)
  endif()

  option(PLUMBLINE_WITH_OTF2 "Export OTF2 traces" ON)
  if(PLUMBLINE_WITH_OTF2)
    # Version 3 changed the arguments of functions that we call.
    find_path(otf2_INCLUDE_DIR otf2/otf2.h)
    set(otf2_versions "${otf2_INCLUDE_DIR}/otf2/OTF2_GeneralDefinitions.h")
    if(EXISTS "${otf2_versions}")
      file(STRINGS "${otf2_versions}" otf2_is_too_old REGEX "define[ \t]+OTF2_VERSION_MAJOR[ \t]+[0-2]([^0-9]|$)")
    endif()
    if(otf2_is_too_old)
      plumbline_lacks("otf2, since ${otf2_INCLUDE_DIR} has a version before 3" "OTF2 3.0 or later" OPTIONAL)
      unset(otf2_INCLUDE_DIR CACHE)
    else()
      plumbline_library(otf2 otf2/otf2.h "open-trace-format2;otf2" libopen-trace-format2-dev OPTIONAL)
    endif()
  endif()

  option(PLUMBLINE_WITH_MPI "Distribute prof-analyze over MPI" ON)
  if(PLUMBLINE_WITH_MPI)
    find_package(MPI QUIET COMPONENTS C)
    if(NOT MPI_C_FOUND)
      plumbline_lacks("distributed analysis" "libopenmpi-dev (conda: openmpi)" OPTIONAL)
    endif()
  endif()
endif()

if(BUILD_TESTING)
  find_package(Catch2 2.13 QUIET)
  if(NOT Catch2_FOUND)
    plumbline_lacks("Catch2 2.13" "catch2 (or configure with -DBUILD_TESTING=OFF)")
  endif()
endif()

if(missing)
  list(JOIN missing "\n  " missing)
  message(FATAL_ERROR "These libraries are missing. Each is named with its Debian package:\n  ${missing}\n")
endif()
