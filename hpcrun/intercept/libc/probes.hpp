// Programs ask whether a function is there, by a weak reference or by dlsym, and call it if it is. Our
// wrapper of a function that the process does not have must not make the answer yes.
#pragma once

namespace plumbline::run {

// Clears such weak references, in the libraries that have been loaded since the last call. It must come
// before their constructors. MPI's calls are redirected then too.
void check_new_libraries();

}  // namespace plumbline::run
