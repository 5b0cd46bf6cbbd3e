// Tells whether a source file is still the one that was compiled.
#pragma once

#include <array>
#include <cstdint>
#include <filesystem>
#include <string_view>

namespace plumbline::structure {

using FileTime = int64_t;  // Nanoseconds since 1970.
inline constexpr FileTime kUnknownTime = INT64_MAX;

// When the file was last written, or kUnknownTime.
FileTime modification_time(const std::filesystem::path& file);

using Digest = std::array<uint8_t, 16>;
Digest md5(std::string_view text);

struct SourceVersion {
  enum class Evidence : uint32_t {
    kTime,  // Nothing is known of its text.
    kMd5,   // The compiler gave a digest.
    kHash,  // We hashed the file while it was older than the binary.
  };
  enum class Verdict { kSame, kDifferent, kNewer };

  static SourceVersion of_md5(const Digest& digest) { return {kUnknownTime, digest, Evidence::kMd5}; }
  // The version of a file that has `text`, and was last written at `time`.
  static SourceVersion seen(std::string_view text, FileTime time);

  // The binary existed at `limit`, so a file that was written later is no evidence. This forgets it.
  void limit_to(FileTime limit);
  // Judges a file that has `text`, and was last written at `modified`.
  Verdict judge(std::string_view text, FileTime modified) const;

  FileTime time = kUnknownTime;  // It was written no later than this.
  Digest digest{};
  Evidence evidence = Evidence::kTime;
  uint32_t padding = 0;

  auto operator<=>(const SourceVersion&) const = default;  // NOLINT(modernize-use-nullptr): a false alarm.
};

// Larger files are neither read nor copied.
inline constexpr uintmax_t kLargestSource = 64 << 20;
bool is_readable_source(const std::filesystem::path& file);

}  // namespace plumbline::structure
