plumbline_plugin(locks contention.cpp openmp.cpp posix.cpp)
