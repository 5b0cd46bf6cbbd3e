#pragma once

#include <algorithm>
#include <array>
#include <atomic>

#include "hpcrun/arch/rule.hpp"
#include "hpcrun/unwind/mapping.hpp"

namespace plumbline::run {

// What a walk needs to know of the code at one address.
struct CodeRule {
  Rule rule;
  const Mapping* mapping;  // Null for code that belongs to no file, which is never cached.
  // Only from the cache. For a plain rule of the tables, how far below the CFA it reads; otherwise 0.
  uint16_t reach = 0;
};

// All threads share it, so that a thread costs no memory here and starts with the others' rules. There
// is no lock: each slot stores its key mixed with its contents, and a torn slot then matches nothing.
class RuleCache {
 public:
  bool find(uint64_t key, CodeRule& code) const {
    const uint64_t hash = hash_of(key);
    if (read(slots_[index_of(key)], hash, code)) [[likely]]
      return true;
    return read(slots_[index_of(key) ^ 1], hash, code);
  }

  // Return addresses recur, so they take a slot's first place. Interrupted instructions are many, and
  // each is seen seldom: they go second.
  void insert(uint64_t key, const CodeRule& code, bool recurs) {
    const uint64_t hash = hash_of(key);
    Slot& first = slots_[index_of(key)];
    Slot& second = slots_[index_of(key) ^ 1];
    CodeRule stale;
    if (read(first, hash, stale)) return write(first, hash, code);
    if (!recurs) return write(second, hash, code);
    if (first[0].load(kRelaxed) != 0) {
      for (size_t at = 0; at < first.size(); ++at) second[at].store(first[at].load(kRelaxed), kRelaxed);
    }
    write(first, hash, code);
  }

 private:
  static constexpr unsigned kIndexBits = 13;
  static constexpr auto kRelaxed = std::memory_order_relaxed;
  using Slot = std::array<std::atomic<uint64_t>, 4>;

  static uint64_t hash_of(uint64_t key) { return key * 0x9E3779B97F4A7C15; }
  // Each step of a walk waits for this, so it is quicker than the hash.
  static size_t index_of(uint64_t key) { return (key >> 1 ^ key >> 6) % (1 << kIndexBits); }

  static bool read(const Slot& slot, uint64_t hash, CodeRule& code) {
    const uint64_t kinds = slot[1].load(kRelaxed), offsets = slot[2].load(kRelaxed),
                   mapping = slot[3].load(kRelaxed);
    code = {{static_cast<Rule::Kind>(kinds & 0xFF), (kinds & 0x100) != 0, static_cast<int32_t>(kinds >> 32),
             static_cast<int32_t>(offsets), static_cast<int32_t>(offsets >> 32)},
            reinterpret_cast<const Mapping*>(mapping),
            static_cast<uint16_t>(kinds >> 16)};
    return (slot[0].load(std::memory_order_acquire) ^ kinds ^ offsets ^ mapping) == hash && mapping != 0;
  }

  static uint32_t reach_of(const Rule& rule) {
    const bool is_plain = rule.kind <= Rule::Kind::kFromFp && !rule.is_guess && rule.return_offset < 0 &&
                          rule.fp_offset <= 0 &&
                          (rule.return_offset | rule.fp_offset) % sizeof(uintptr_t) == 0;
    const int32_t lowest = std::min(rule.return_offset, rule.fp_offset);
    return is_plain && lowest >= -UINT16_MAX ? -lowest : 0;
  }

  static void write(Slot& slot, uint64_t hash, const CodeRule& code) {
    const auto pair = [](uint32_t low, uint32_t high) { return uint64_t{high} << 32 | low; };
    const Rule& rule = code.rule;
    const uint64_t kinds =
        pair(static_cast<uint8_t>(rule.kind) | rule.is_guess << 8 | reach_of(rule) << 16, rule.cfa_offset);
    const uint64_t offsets = pair(rule.return_offset, rule.fp_offset);
    const auto mapping = reinterpret_cast<uint64_t>(code.mapping);
    slot[1].store(kinds, kRelaxed);
    slot[2].store(offsets, kRelaxed);
    slot[3].store(mapping, kRelaxed);
    slot[0].store(hash ^ kinds ^ offsets ^ mapping, std::memory_order_release);
  }

  alignas(64) Slot slots_[1 << kIndexBits] = {};
};

}  // namespace plumbline::run
