#include "hpcrun/launcher/gpu_plugins.hpp"

#include <unistd.h>

#include "hpcrun/launcher/failure.hpp"
#include "hpcrun/launcher/installation.hpp"
#include "hpcrun/settings/preload_list.hpp"

namespace plumbline::run {
namespace {

std::string file_of(const GpuPlugin& plugin) {
  return std::string("/") + kLibraryPrefix + "-" + plugin.name + ".so";
}

}  // namespace

bool GpuPlugin::is_built() const { return access((library_folder() + file_of(*this)).c_str(), R_OK) == 0; }

void add_gpu_plugins(std::set<std::string>& plugins) {
  const size_t before = plugins.size();
  for (const GpuPlugin& plugin : kGpuPlugins) {
    if (plugin.is_built()) plugins.insert(plugin.name);
  }
  if (plugins.size() == before)
    throw Failure("This Plumbline was built for no kind of GPU.",
                  "`prof-run -L` says what its build lacked.");
}

std::string announce_gpu_plugins(const std::string& preload) {
  std::string remark;
  for (const GpuPlugin& plugin : kGpuPlugins) {
    const size_t name = preload.find(file_of(plugin));
    if (name == std::string::npos) continue;
    const size_t start = preload.rfind(':', name) + 1;
    std::string value = preload.substr(start, name + file_of(plugin).size() - start);
    const char* users = std::getenv(plugin.variable);
    if (users && *users && !std::strstr(users, kLibraryPrefix)) {
      if (!plugin.is_list) {
        remark = std::string(plugin.variable) + " names another tool, so " + plugin.title +
                 "'s work is not measured.";
        continue;
      }
      value.append(":").append(users);
    }
    setenv(plugin.variable, value.c_str(), 1);
  }
  return remark;
}

}  // namespace plumbline::run
