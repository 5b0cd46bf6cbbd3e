// Hashes that are stored in files, and so must never change. They are usable in a signal handler.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <string_view>

namespace plumbline {

constexpr uint64_t hash_combine(uint64_t hash, uint64_t word) {
  hash = (hash ^ word) * 0x9E3779B97F4A7C15;
  return hash ^ hash >> 32;
}

inline uint64_t content_hash(const void* data, size_t size) {
  const auto* bytes = static_cast<const unsigned char*>(data);
  uint64_t hash = hash_combine(1, size);
  for (; size >= 8; bytes += 8, size -= 8) {
    uint64_t word = 0;
    std::memcpy(&word, bytes, 8);
    hash = hash_combine(hash, word);
  }
  for (; size > 0; ++bytes, --size) hash = hash_combine(hash, *bytes);
  return hash;
}

inline uint64_t content_hash(std::string_view text) { return content_hash(text.data(), text.size()); }

// The identity of a binary that has no build id. Every rank computes it, so of a file above 4 MiB only the
// size and 64 evenly spread pieces are hashed. A rebuild that moves any code or symbol changes those.
inline uint64_t binary_hash(const void* file, size_t size) {
  constexpr size_t kPieces = 64;
  constexpr size_t kPiece = 64 << 10;
  if (size <= kPieces * kPiece) return content_hash(file, size);
  uint64_t hash = size;
  for (size_t piece = 0; piece < kPieces; ++piece) {
    const size_t offset = (size - kPiece) * piece / (kPieces - 1);
    hash = hash_combine(hash, content_hash(static_cast<const char*>(file) + offset, kPiece));
  }
  return hash;
}

}  // namespace plumbline
