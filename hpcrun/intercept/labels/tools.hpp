// Kokkos and NVTX each read the path of a tool from a variable, open it, and look up its callbacks. Where the
// user names no tool, we answer with our own path. So the environment is as it was, and other programs pay
// nothing.
#pragma once

#include <span>

#include "hpcrun/intercept/library.hpp"

namespace plumbline::run::tools {

void look_at_arguments(std::span<char* const> arguments);

// Ours, if `name` is a callback that we take; otherwise null.
void* callback_for_dlsym(void* handle, const char* name);

// Whether `asker` is a Kokkos that takes a tool by this variable, with no warning and no fence.
bool kokkos_takes_tool(const Library& asker, std::string_view variable);
// `theirs` is that of the tool that Kokkos has opened, or null.
void* kokkos_callback(std::string_view name, void* theirs);

int initialise_nvtx(const void* (*get_table)(uint32_t));

}  // namespace plumbline::run::tools
