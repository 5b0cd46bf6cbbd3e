// The plug-ins of -e GPU. Each is built only where its vendor's headers are.
#pragma once

#include <set>
#include <string>

namespace plumbline::run {

struct GpuPlugin {
  bool is_built() const;

  const char* name;
  const char* title;
  const char* headers;
  const char* variable;  // Through which the vendor's library finds it.
  bool is_list;          // Otherwise the variable names one tool, and the user's stays.
};

inline constexpr GpuPlugin kGpuPlugins[] = {
    {"opencl", "OpenCL", "OpenCL's headers (opencl-c-headers)", "OPENCL_LAYERS", true},
    {"cuda", "CUDA", "the CUDA toolkit, with CUPTI", "CUDA_INJECTION64_PATH", false}};

// Throws if none is built.
void add_gpu_plugins(std::set<std::string>& plugins);
// `preload` has their paths. Returns a sentence if one has to give way to another tool.
std::string announce_gpu_plugins(const std::string& preload);

}  // namespace plumbline::run
