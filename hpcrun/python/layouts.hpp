// Where each version of CPython keeps what we read, as `offsetof` gives it for that version's headers on a
// 64-bit machine. tests/e2e/python checks them against the real interpreters.
#pragma once

#include <cstdint>

namespace plumbline::run::python {

// The offsets within an object count from the end of its header, which is longer in free-threaded builds.
inline constexpr unsigned kHeader = 16;
inline constexpr unsigned kFreeThreadedHeader = 32;
inline constexpr int kType = -8;
inline constexpr unsigned kLength = 0;  // Of a text, or of bytes.
inline constexpr unsigned kBytes = 16;
inline constexpr unsigned kTextState = 16;
inline constexpr unsigned kTypeName = 8;
inline constexpr unsigned kTypeDestructor = 32;

inline constexpr unsigned kInterpreterOfThread = 16;

struct Layout {
  // How a Python frame is tied to the call of the evaluator that runs it.
  enum class Link : uint8_t {
    kNone,        // Each call runs one frame.
    kCallRecord,  // Each call has a `_PyCFrame` on the stack,
    kEntryFrame,  // or else a frame there that stands for itself.
  };
  enum class Lines : uint8_t { kByStart, kByLength, kLocations };

  uint8_t minor;
  bool is_free_threaded;
  Link link;
  Lines lines;
  struct {
    uint8_t frame;  // The innermost; 0 if only the call record has it.
    uint8_t call;
    uint8_t descriptor;  // Its pthread_t.
  } thread;
  struct {
    uint8_t previous;
    uint8_t frame;
  } call;
  struct {
    uint8_t previous;
    uint8_t code;
    uint8_t instruction;  // An index up to 3.10, and then a pointer.
    uint8_t is_entry;     // In 3.11: the call began with this frame.
    uint8_t owner;        // From 3.12.
    uint8_t copy;         // Which copy of the bytecode it runs, where threads have their own.
  } frame;
  struct {
    uint8_t name;
    uint8_t file;
    uint8_t first_line;
    uint8_t lines;
    uint8_t bytecode;
    uint8_t copies;
  } code;
  struct {
    uint8_t ascii;  // Where the characters are.
    uint8_t other;
    uint8_t kind_shift;  // In the state. After the kind's three bits come "compact" and "ASCII".
  } text;

  constexpr unsigned header() const { return is_free_threaded ? kFreeThreadedHeader : kHeader; }
};

// Owners from this on mark an entry frame.
inline constexpr uint8_t kOwnedByNativeStack = 3;
// No version has a field of a frame that we read beyond this.
inline constexpr unsigned kFrameSize = 112;
inline constexpr unsigned kNewFrameSize = 80;

// clang-format off
inline constexpr Layout kLayouts[] = {
    {9, false, Layout::Link::kNone, Layout::Lines::kByStart,         {24, 0, 176},  {},      {24, 32, 104},          {96, 88, 24, 104},            {32, 56, 2}},
    {10, false, Layout::Link::kCallRecord, Layout::Lines::kByLength, {24, 48, 176}, {8},     {24, 32, 96},           {96, 88, 24, 104},            {32, 56, 2}},
    {11, false, Layout::Link::kCallRecord, Layout::Lines::kLocations, {0, 56, 152}, {16, 8}, {48, 32, 56, 68},       {112, 96, 56, 120, 168},      {32, 56, 2}},
    {12, false, Layout::Link::kCallRecord, Layout::Lines::kLocations, {0, 56, 136}, {8, 0},  {8, 0, 56, 0, 70},      {112, 96, 52, 120, 176},      {24, 40, 2}},
    {13, false, Layout::Link::kEntryFrame, Layout::Lines::kLocations, {72, 0, 152}, {},      {8, 0, 56, 0, 70},      {112, 96, 52, 120, 184},      {24, 40, 2}},
    {13, true, Layout::Link::kEntryFrame, Layout::Lines::kLocations,  {72, 0, 152}, {},      {8, 0, 56, 0, 70},      {112, 96, 52, 120, 184},      {24, 40, 2}},
    {14, false, Layout::Link::kEntryFrame, Layout::Lines::kLocations, {72, 0, 152}, {},      {8, 0, 56, 0, 74},      {112, 96, 52, 120, 192},      {24, 40, 2}},
    {14, true, Layout::Link::kEntryFrame, Layout::Lines::kLocations,  {72, 0, 152}, {},      {8, 0, 56, 0, 78, 72},  {112, 96, 52, 120, 200, 192}, {24, 40, 8}}};
// clang-format on

// The GIL's fields, from its condition variable.
inline constexpr int kGilHolder = -24;
inline constexpr int kGilIsHeld = -16;
inline constexpr int kGilMutex = 48;

}  // namespace plumbline::run::python
