#include "hpcrun/launcher/installation.hpp"

#include <dlfcn.h>
#include <sys/stat.h>
#include <unistd.h>

#include <filesystem>
#include <vector>

#include "hpcrun/launcher/failure.hpp"
#include "hpcrun/launcher/papi_events.hpp"
#include "hpcrun/settings/executable.hpp"
#include "hpcrun/settings/preload_list.hpp"
#include "libcommon/support/hash.hpp"

namespace plumbline::run {
namespace {

// The loader splits LD_PRELOAD at spaces and colons, and expands what follows a dollar sign.
bool loader_can_take(std::string_view path) { return path.find_first_of(" :$") == std::string_view::npos; }

// A link to the folder that does without them. Nobody else may be able to change it.
std::string link_to(const std::string& folder) {
  for (const char* temporary : {"/tmp", "/dev/shm", "/var/tmp"}) {
    const Path home(temporary, "/plumbline-", getuid());
    const Path link(home.view(), "/", Hex{content_hash(folder.data(), folder.size())});
    struct stat status {};
    mkdir(home.c_str(), 0755);
    const bool is_safe = lstat(home.c_str(), &status) == 0 && S_ISDIR(status.st_mode) &&
                         status.st_uid == getuid() && !(status.st_mode & (S_IWGRP | S_IWOTH));
    if (is_safe && (symlink(folder.c_str(), link.c_str()) == 0 || errno == EEXIST)) return link.c_str();
  }
  throw Failure("LD_PRELOAD cannot carry the path " + folder + ", and no link to it can be made in /tmp.",
                "Install Plumbline in a folder without a space, colon or dollar sign.");
}

const Papi* load_papi() {
  const std::string path = library_folder() + "/libplumbline-papi.so";
  if (access(path.c_str(), F_OK) != 0) return new Papi("this Plumbline was built without PAPI (libpapi-dev)");
  void* plugin = dlopen(path.c_str(), RTLD_NOW | RTLD_LOCAL);
  void* entry = plugin ? dlsym(plugin, "plumbline_papi") : nullptr;
  if (!entry) return new Papi(std::string("PAPI cannot be loaded: ") + dlerror());
  return reinterpret_cast<decltype(&plumbline_papi)>(entry)();
}

}  // namespace

std::string library_folder() {
  return std::filesystem::read_symlink("/proc/self/exe").parent_path().parent_path() / PLUMBLINE_PRIVATE_DIR;
}

const Papi& papi() {
  static const Papi* loaded = load_papi();
  return *loaded;
}

std::string preload_list(const std::set<std::string>& plugins, const Settings& settings, const Path& binary) {
  const std::string real_folder = library_folder();
  const std::string folder = loader_can_take(real_folder) ? real_folder : link_to(real_folder);
  std::vector<std::string> names(plugins.begin(), plugins.end());
  if (settings.can_wake_threads()) names.emplace_back("blocking");
  if (settings.unwinder != UnwinderChoice::kOwn) names.emplace_back("libunwind");
  names.emplace_back();  // The sampler itself.
  std::string list;
  for (const std::string& name : names) {
    const std::string path =
        (folder + "/" + kLibraryPrefix).append(name.empty() ? "" : "-").append(name) + ".so";
    if (access(path.c_str(), R_OK) != 0) {
      if (name != "libunwind") throw Failure(path + " is missing.", "Install Plumbline again.");
      throw Failure("This Plumbline was built without libunwind (libunwind-dev).", "Leave out --unwinder.");
    }
    list += (list.empty() ? "" : ":") + path;
  }
  if (const char* inherited = std::getenv(kPreloadVariable)) {
    std::string others = inherited;
    remove_our_libraries(others.data());
    if (others[0] != '\0') list += std::string(":") + others.c_str();
  }
  const std::string sanitizer(sanitizer_to_put_first(list.c_str(), first_needed_library(binary).view()));
  return sanitizer.empty() ? list : sanitizer + std::string(kAfterSanitizer) + list;
}

}  // namespace plumbline::run
