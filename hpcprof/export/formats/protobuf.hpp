#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

namespace plumbline::report::exports {

// A Protocol Buffers message, with the two wire types that pprof uses.
class Protobuf {
 public:
  Protobuf& add(int field, uint64_t number) { return varint(field << 3).varint(number); }
  Protobuf& add(int field, const Protobuf& message) { return add(field, message.bytes()); }

  Protobuf& add(int field, std::string_view bytes) {
    varint(field << 3 | 2).varint(bytes.size()).bytes_ += bytes;
    return *this;
  }

  Protobuf& add_packed(int field, std::span<const uint64_t> numbers) {
    Protobuf packed;
    for (const uint64_t number : numbers) packed.varint(number);
    return add(field, packed);
  }

  std::string_view bytes() const { return bytes_; }

 private:
  Protobuf& varint(uint64_t number) {
    for (; number >= 0x80; number >>= 7) bytes_ += static_cast<char>(number | 0x80);
    bytes_ += static_cast<char>(number);
    return *this;
  }

  std::string bytes_;
};

}  // namespace plumbline::report::exports
