#include "libcommon/measurement/listing.hpp"

#include <fnmatch.h>

#include <algorithm>
#include <boost/algorithm/string/predicate.hpp>
#include <cstring>
#include <fstream>
#include <thread>

#include "libcommon/support/process_files.hpp"

#include "libcommon/support/error.hpp"

namespace plumbline::measurement {
namespace {

namespace fs = std::filesystem;

// A version beyond this is likelier to be damage than the future.
constexpr uint32_t kPlausibleVersions = 1 << 16;

// Returns the folders within.
std::vector<fs::path> add_files(const fs::path& folder, Listing& listing, std::error_code& error) {
  std::vector<fs::path> folders;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder, error)) {
    const std::string_view name = basename(entry.path().c_str());
    std::error_code ignored;
    if (name.starts_with(kMarkerPrefix)) listing.markers.push_back(entry.path());
    if (name.starts_with('.')) continue;  // Such as what rsync is still writing, or macOS leaves in archives.
    if (entry.is_directory(ignored)) {
      folders.push_back(entry.path());
    } else if (boost::iends_with(name, kSuffix) && entry.is_regular_file(ignored)) {
      listing.files.push_back(entry.path());
      if (entry.is_symlink(ignored)) listing.links.push_back(entry.path());
    } else {
      listing.others.push_back(entry.path());
    }
  }
  return folders;
}

Listing list_once(const fs::path& folder) {
  Listing listing;
  std::error_code error;
  const std::vector<fs::path> folders = add_files(folder, listing, error);
  if (error) {
    throw Error(folder.string() + " cannot be read: " + error.message() + ".",
                "Name the folder that prof-run wrote, which is `measurements` unless it was given -o.");
  }
  if (listing.files.empty()) {
    for (const fs::path& inner : folders) add_files(inner, listing, error);
  }
  std::ranges::sort(listing.files);
  return listing;
}

// A sampler outside a process learns of its end when the shell does, and needs a moment more. Returns whether
// one did.
bool wait_for_samplers(const std::vector<std::string>& markers) {
  using namespace std::chrono_literals;
  const auto is_alive = [](long pid) {
    return ProcessStatus(pid).state != 0 && ProcessStatus(pid).state != 'Z';
  };
  const std::string ours = kMarkerPrefix + this_host() + "-";
  const auto give_up = std::chrono::steady_clock::now() + 10s;
  bool has_ended = false;
  for (const std::string& marker : markers) {
    const std::string name = fs::path(marker).filename();
    if (!name.starts_with(ours) || is_alive(std::strtol(name.c_str() + ours.size(), nullptr, 10))) continue;
    has_ended = true;
    for (long sampler = 0;
         std::ifstream(marker) >> sampler && is_alive(sampler) && std::chrono::steady_clock::now() < give_up;)
      std::this_thread::sleep_for(1ms);
  }
  return has_ended;
}

}  // namespace

Listing list_files(const fs::path& folder) {
  Listing listing = list_once(folder);
  return wait_for_samplers(listing.markers) ? list_once(folder) : listing;
}

bool has_sampler_name(const fs::path& file) {
  return fnmatch("*-+([0-9])-+([0-9]).prof", file.filename().c_str(), FNM_EXTMATCH | FNM_CASEFOLD) == 0;
}

std::optional<Header> read_header(const OpenFile& file) {
  Header header{};
  const size_t size = file.read_some(0, std::as_writable_bytes(std::span(&header, 1)));
  if (std::memcmp(header.magic, kMagic, sizeof kMagic) != 0) return std::nullopt;
  if (header.version > kVersion && header.version < kPlausibleVersions) {
    throw Error(file.path().string() + " has format version " + std::to_string(header.version) +
                    ", which is newer than the version " + std::to_string(kVersion) +
                    " that this Plumbline reads.",
                "Analyse it with the release that measured it.");
  }
  header.host[sizeof header.host - 1] = '\0';
  if (header.end_time - header.start_time >= kImplausible) header.end_time = 0;
  const bool is_sound = size == sizeof header && header.version - 1 < kVersion &&
                        header.size >= sizeof header && header.size % kUnit == 0 &&
                        header.ending <= Ending::kByMpi && header.rank >= kNoRank &&
                        header.rank < int32_t{kMaxRanks} && header.ranks <= kMaxRanks &&
                        header.process_fraction >= 0 && header.process_fraction <= 1;
  return is_sound ? std::optional(header) : std::nullopt;
}

}  // namespace plumbline::measurement
