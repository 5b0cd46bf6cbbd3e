// Long lists of numbers, in a third of the room that JSON would take. web/model/data.js reads them.
#pragma once

#include <bit>

#include "hpcprof/viewer/data/json.hpp"

namespace plumbline::report::viewer {

class Packer {
 public:
  // Seven bits to a byte, the lowest first. The eighth says that more follow.
  void whole(uint64_t value) {
    for (; value >= 128; value >>= 7) bytes_.push_back(value | 128);
    bytes_.push_back(value);
  }

  void real(double value) {
    const auto bits = std::bit_cast<uint32_t>(static_cast<float>(value));
    for (int shift = 0; shift < 32; shift += 8) bytes_.push_back(bits >> shift);
  }

  void append(const Packer& other) { bytes_.insert(bytes_.end(), other.bytes_.begin(), other.bytes_.end()); }

  json::string base64() const {
    static constexpr char kDigits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    json::string digits((4 * bytes_.size() + 2) / 3, 'A');
    for (size_t i = 0; i < digits.size(); ++i) {
      const size_t byte = 6 * i / 8;
      const unsigned pair = bytes_[byte] << 8 | (byte + 1 < bytes_.size() ? bytes_[byte + 1] : 0);
      digits[i] = kDigits[pair >> (10 - 6 * i % 8) & 63];
    }
    return digits;
  }

 private:
  std::vector<uint8_t> bytes_;
};

}  // namespace plumbline::report::viewer
