#include "libcommon/structure/source_version.hpp"

#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <bit>
#include <boost/endian/conversion.hpp>
#include <boost/uuid/detail/md5.hpp>

#include "libcommon/support/hash.hpp"

namespace plumbline::structure {

FileTime modification_time(const std::filesystem::path& file) {
  constexpr FileTime kSecond = 1'000'000'000;
  constexpr time_t kFarthest = kUnknownTime / kSecond - 1;
  struct stat status {};
  if (stat(file.c_str(), &status) != 0) return kUnknownTime;
  return std::clamp(status.st_mtim.tv_sec, -kFarthest, kFarthest) * kSecond + status.st_mtim.tv_nsec;
}

Digest md5(std::string_view text) {
  boost::uuids::detail::md5 hash;
  hash.process_bytes(text.data(), text.size());
  boost::uuids::detail::md5::digest_type words;  // Before Boost 1.86 they are wider than bytes.
  hash.get_digest(words);
  for (auto& word : words) boost::endian::native_to_big_inplace(word);
  return std::bit_cast<Digest>(words);
}

// Far quicker than MD5, which counts when a binary has thousands of sources.
SourceVersion SourceVersion::seen(std::string_view text, FileTime time) {
  const std::array<uint64_t, 2> words = {content_hash(text), text.size()};
  return {time, std::bit_cast<Digest>(words), Evidence::kHash};
}

void SourceVersion::limit_to(FileTime limit) {
  if (evidence != Evidence::kMd5 && time > limit) *this = {.time = limit};
}

SourceVersion::Verdict SourceVersion::judge(std::string_view text, FileTime modified) const {
  const auto verdict = [](bool is_same) { return is_same ? Verdict::kSame : Verdict::kDifferent; };
  if (evidence == Evidence::kHash) return verdict(seen(text, modified).digest == digest);
  if (evidence != Evidence::kMd5) return modified <= time ? Verdict::kSame : Verdict::kNewer;
  // The GNU assembler stores a digest as a little-endian number.
  const Digest own = md5(text);
  return verdict(own == digest || std::equal(own.rbegin(), own.rend(), digest.begin()));
}

bool is_readable_source(const std::filesystem::path& file) {
  std::error_code error;
  return file_size(file, error) <= kLargestSource && !error && access(file.c_str(), R_OK) == 0;
}

}  // namespace plumbline::structure
