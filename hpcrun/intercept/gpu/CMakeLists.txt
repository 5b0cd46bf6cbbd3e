target_sources(plumbline PRIVATE core.cpp streams.cpp)

# A plug-in needs only its vendor's headers. What it calls is found when the program runs.
find_path(opencl_INCLUDE_DIR CL/cl_layer.h)
if(opencl_INCLUDE_DIR)
  plumbline_plugin(opencl opencl/layer.cpp opencl/queues.cpp)
  target_include_directories(plumbline-opencl SYSTEM PRIVATE ${opencl_INCLUDE_DIR})
  target_link_libraries(plumbline-opencl PRIVATE run_pool)
endif()

find_path(cuda_INCLUDE_DIR cuda.h HINTS ENV CUDA_HOME PATHS /usr/local/cuda PATH_SUFFIXES include)
find_path(cupti_INCLUDE_DIR cupti.h HINTS ${cuda_INCLUDE_DIR} ${cuda_INCLUDE_DIR}/../extras/CUPTI/include)
if(cuda_INCLUDE_DIR AND cupti_INCLUDE_DIR)
  plumbline_plugin(cuda cuda/cupti.cpp cuda/injection.cpp)
  target_include_directories(plumbline-cuda SYSTEM PRIVATE ${cuda_INCLUDE_DIR} ${cupti_INCLUDE_DIR})
  cmake_path(GET cuda_INCLUDE_DIR PARENT_PATH cuda_home)
  target_compile_definitions(plumbline-cuda PRIVATE PLUMBLINE_CUDA_HOME="${cuda_home}")
endif()
