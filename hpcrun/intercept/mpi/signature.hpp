// What we know of an MPI function without mpi.h: what it does, and what each of its parameters is for.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>

#include "libcommon/roles.hpp"

namespace plumbline::run::mpi {

// Every parameter of every call is an integer or a pointer, and so travels as one of these.
using Word = uintptr_t;

enum class Binding : uint8_t {
  kC,
  kProfiling,    // PMPI_Send
  kLargeCounts,  // MPI_Send_c
  kFortran,      // All by reference, with handles as integers and the error last.
  kDescriptors,  // The same, but a buffer is an array descriptor: MPICH's mpi_f08.
};

enum class Kind : uint8_t {
  kOther,
  kInit,
  kFinalize,
  kStartSession,
  kAbort,
  kControl,
  kSpawn,
  kReceive,
  kComplete,
  kStart,
  kFree,
  kDerive,  // Makes a communicator, with all the members of another.
  kJoin,    // Makes a communicator, with only its own members.
  kOpenWindow,
  // The rest send blocks of data.
  kSend,           // One.
  kAllReduce,      // One.
  kFileData,       // One if it writes.
  kBroadcast,      // One, at the root.
  kScatter,        // One for each peer, at the root.
  kAllToAll,       // One for each peer.
  kReduceScatter,  // One for each member of the caller's own group.
  kToNeighbours,   // One for each neighbour.
  kPartitioned,    // One for each partition.
};

// The letters of calls.def. A parameter that we never look at is a dot.
enum class Parameter : char {
  kBuffer = 'b',  // It may be MPI_IN_PLACE, and then what is to be received describes what is sent.
  kCount = 'n',
  kCounts = 'N',
  kType = 't',
  kTypes = 'T',
  kReceiveCount = 'm',
  kReceiveCounts = 'M',
  kReceiveType = 'u',
  kReceiveTypes = 'U',
  kOperation = 'p',  // It may be MPI_NO_OP.
  kRoot = 'r',
  kDestination = 'd',
  kTag = 'g',
  kSource = 's',
  kReceiveTag = 'h',
  kCommunicator = 'c',
  kWindow = 'w',
  kRequestCount = 'l',
  kPartitionCount = 'k',
  kCommandCount = 'j',
  kErrorCode = 'e',
  kLevel = 'v',
  kInfo = 'I',  // With kCommandCount, one for each command.
  // These are pointers in C too.
  kCommunicatorPlace = 'C',
  kWindowPlace = 'W',
  kNewRequest = 'q',
  kPersistentRequest = 'P',
  kRequests = 'Q',
  kStatus = 'x',
  kStatuses = 'X',
  kFlag = 'f',
  kIndices = 'i',
  kIndexCount = 'o',
  kText = 'a',     // Fortran passes its length after all the rest.
  kTexts = 'A',    // The same, for a command's arguments.
  kOnlyInC = '-',  // argc and argv.
};
using enum Parameter;

class Signature {
 public:
  static constexpr size_t kMostWords = 14;

  consteval Signature(Binding its_binding, Kind its_kind, std::string_view parameters,
                      ContextRole its_role = ContextRole::kMpiOther)
      : binding(its_binding), kind(its_kind), role(its_role) {
    int texts = 0;
    for (const char letter : parameters) {
      if (Parameter{letter} == kOnlyInC && is_fortran()) continue;
      ++words;
      texts += Parameter{letter} == kText || Parameter{letter} == kTexts;
      if (letter >= 'A') positions_[letter - 'A'] = words;
    }
    error_position = words;
    if (is_fortran()) words += 1 + texts;
  }

  constexpr bool is_fortran() const { return binding >= Binding::kFortran; }
  constexpr bool sends_data() const { return kind >= Kind::kSend; }
  constexpr bool is_collective() const {
    return (role >= ContextRole::kMpiBarrier && role <= ContextRole::kMpiStartCollective) ||
           kind == Kind::kDerive;
  }
  // Whether a thread that begins such a call has gone on. One that only tests may be waiting, but a probe
  // that blocks is like a receive.
  constexpr bool shows_progress() const {
    return (role != ContextRole::kMpiTest || has(Parameter::kSource)) && !has(Parameter::kFlag);
  }
  constexpr bool has(Parameter parameter) const {
    return positions_[static_cast<char>(parameter) - 'A'] != 0;
  }
  constexpr size_t position(Parameter parameter) const {
    return positions_[static_cast<char>(parameter) - 'A'] - 1;
  }

  Binding binding;
  Kind kind;
  ContextRole role;
  uint8_t words = 0;
  uint8_t error_position = 0;  // In Fortran.

 private:
  std::array<uint8_t, 'z' - 'A'> positions_{};  // Counted from 1.
};

// The arguments of one call. The rest mean nothing.
using Words = Word[Signature::kMostWords];

}  // namespace plumbline::run::mpi
