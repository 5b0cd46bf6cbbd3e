#pragma once

namespace plumbline::run {
class Library;
}

namespace plumbline::run::mpi {

inline void redirect_new_libraries() {}
inline void redirect(const Library&) {}
inline void* wrapper_for_dlsym(void*, const char*, const void*) { return nullptr; }

}  // namespace plumbline::run::mpi
