plumbline_plugin(io files.cpp measure.cpp posix.cpp stdio.cpp stream.cpp)
