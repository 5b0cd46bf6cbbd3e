// Calls on descriptors. Fortran's run-time libraries and C++ file streams end up here.
#include <aio.h>
#include <unistd.h>

#include <climits>
#include <cstdio>

#include "hpcrun/intercept/io/measure.hpp"

using namespace plumbline::run;

namespace {

io::Moved copied(long bytes) { return {io::read(bytes).read, io::written(bytes).written}; }

// The thread of libc's that does the work is out of our sight, so what counts is what was asked for.
const aiocb& request(long address) { return *reinterpret_cast<const aiocb*>(address); }
long queued(long result, long address) {
  return static_cast<int>(result) == 0 ? static_cast<long>(request(address).aio_nbytes) : 0;
}

}  // namespace

// `descriptor` and `moved` are expressions of the arguments, and the second of `result` too.
#define POSIX_AS(name, shown, descriptor, moved)                                                          \
  PLUMBLINE_WRAP_ANY(name) {                                                                              \
    COUNT_IF(io::is_counted(static_cast<int>(descriptor)), shown, real_##name()(a, b, c, d, e, f), moved, \
             descriptor)                                                                                  \
  }
#define POSIX(name, descriptor, moved) POSIX_AS(name, name, descriptor, moved)
// With the variant for 64-bit offsets.
#define POSIX_64(name, descriptor, moved) \
  POSIX(name, descriptor, moved) POSIX_AS(name##64, name, descriptor, moved)

POSIX(read, a, io::read(result))
POSIX_AS(__read_chk, read, a, io::read(result))
POSIX(readv, a, io::read(result))
POSIX_64(pread, a, io::read(result))
POSIX_AS(__pread_chk, pread, a, io::read(result))
POSIX_AS(__pread64_chk, pread, a, io::read(result))
POSIX_64(preadv, a, io::read(result))
POSIX(preadv2, a, io::read(result))
POSIX_AS(preadv64v2, preadv2, a, io::read(result))
POSIX_64(aio_read, request(a).aio_fildes, io::read(queued(result, a)))

POSIX(write, a, io::written(result))
POSIX(writev, a, io::written(result))
POSIX_64(pwrite, a, io::written(result))
POSIX_64(pwritev, a, io::written(result))
POSIX(pwritev2, a, io::written(result))
POSIX_AS(pwritev64v2, pwritev2, a, io::written(result))
POSIX_64(aio_write, request(a).aio_fildes, io::written(queued(result, a)))

#define COPY(name, shown, from, to)                                                                \
  PLUMBLINE_WRAP_ANY(name) {                                                                       \
    COUNT_IF(io::is_counted(to), shown, real_##name()(a, b, c, d, e, f), copied(result), to, from) \
  }
COPY(sendfile, sendfile, b, a)
COPY(sendfile64, sendfile, b, a)
COPY(copy_file_range, copy_file_range, a, c)
COPY(splice, splice, a, c)

// These only take time.
POSIX_64(open, io::kNoDescriptor, io::opened(result))
POSIX_AS(__open_2, open, io::kNoDescriptor, io::opened(result))
POSIX_AS(__open64_2, open, io::kNoDescriptor, io::opened(result))
POSIX_64(openat, io::kNoDescriptor, io::opened(result))
POSIX_AS(__openat_2, openat, io::kNoDescriptor, io::opened(result))
POSIX_AS(__openat64_2, openat, io::kNoDescriptor, io::opened(result))
POSIX_64(creat, io::kNoDescriptor, io::opened(result))
POSIX_64(fopen, io::kNoDescriptor, io::opened(result ? reinterpret_cast<FILE*>(result)->_fileno : -1))
POSIX_64(lseek, a, {})
POSIX_64(ftruncate, a, {})
POSIX(fsync, a, {})
POSIX(fdatasync, a, {})

PLUMBLINE_WRAP_ANY(close){
    COUNT_IF(io::is_counted(a), close, (io::forget_descriptor(a), real_close()(a, b, c, d, e, f)), {}, a)}

// These are not counted, but they too put other files on descriptors.
#define REPLACING(name, first, last)                     \
  PLUMBLINE_WRAP_ANY(name) {                             \
    const unsigned from = (first), to = (last);          \
    const long result = real_##name()(a, b, c, d, e, f); \
    io::forget_descriptors(from, to);                    \
    return result;                                       \
  }
REPLACING(dup2, b, b) REPLACING(dup3, b, b) REPLACING(freopen, 0, UINT_MAX) REPLACING(freopen64, 0, UINT_MAX)
    REPLACING(pclose, 0, UINT_MAX) REPLACING(closedir, 0, UINT_MAX) REPLACING(daemon, 0, STDERR_FILENO)
// Programs look for these two, and must not find ours where libc has none.
#if __GLIBC_PREREQ(2, 34)
        REPLACING(close_range, a, b) REPLACING(closefrom, a, UINT_MAX)
#endif
