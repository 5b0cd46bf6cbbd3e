// Wrappers of functions that libc has in two versions, which behave differently. A plain wrapper would get
// the callers of both, so there is one for each. Their versions must be listed in exports.map.
#pragma once

#include "hpcrun/intercept/next.hpp"

// `body` is an expression of the parameters and of `real`, the version that the caller was bound to.
#define PLUMBLINE_CHANGED(name, old_version, new_version, Result, parameters, body)                       \
  PLUMBLINE_VERSION_OF(name, old, "@", PLUMBLINE_OLD(old_version), new_version, Result, parameters, body) \
  PLUMBLINE_VERSION_OF(name, new, "@@", new_version, PLUMBLINE_OLD(old_version), Result, parameters, body)

// PLUMBLINE_CHANGED_ON_X86 is for a change that is older than the port to aarch64, whose first glibc also
// stands for all before it.
#if defined(__x86_64__)
#define PLUMBLINE_FIRST_GLIBC "GLIBC_2.2.5"
#define PLUMBLINE_OLD(version) version
#define PLUMBLINE_CHANGED_ON_X86(name, new_version, Result, parameters, body) \
  PLUMBLINE_CHANGED(name, PLUMBLINE_FIRST_GLIBC, new_version, Result, parameters, body)
#else
#define PLUMBLINE_FIRST_GLIBC "GLIBC_2.17"
#define PLUMBLINE_OLD(version) PLUMBLINE_FIRST_GLIBC
#define PLUMBLINE_CHANGED_ON_X86(name, new_version, Result, parameters, body) \
  PLUMBLINE_WRAP_NEXT(name, Result, parameters) {                             \
    const auto real = real_##name();                                          \
    return body;                                                              \
  }
#endif

// NOLINTBEGIN(bugprone-macro-parentheses): a list of parameters cannot have more of them.
#define PLUMBLINE_VERSION_OF(name, age, at, version, other, Result, parameters, body) \
  PLUMBLINE_NEXT_FOUND(age##_##name, Result(*) parameters, #name, version, other)     \
  PLUMBLINE_EXPORT_AS(versioned_##age##_##name, #name at version)                     \
  Result versioned_##age##_##name parameters {                                        \
    const auto real = real_##age##_##name();                                          \
    return body;                                                                      \
  }
// NOLINTEND(bugprone-macro-parentheses)

// gcc's link-time optimisation does not see into assembly.
#if __has_attribute(symver)
#define PLUMBLINE_EXPORT_AS(function, symbol) PLUMBLINE_EXPORT __attribute__((symver(symbol)))
#else
#define PLUMBLINE_EXPORT_AS(function, symbol) \
  asm(".symver " #function ", " symbol);      \
  PLUMBLINE_EXPORT [[gnu::used]]
#endif
