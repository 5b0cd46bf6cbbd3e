// Calls on streams. Bytes count when the program hands them over or gets them, not when a buffer is
// flushed or filled: libc's own calls of read and write do not pass through us.
#include <cstdarg>
#include <cstring>

#include "hpcrun/intercept/io/stream.hpp"

using namespace plumbline::run;
using io::Stream;

namespace {

FILE* file(long address) { return reinterpret_cast<FILE*>(address); }
long length(long text) {
  return text ? static_cast<long>(std::strlen(reinterpret_cast<const char*>(text))) : 0;
}

// Only the lower half of a register holds an int.
long integer(long result) { return static_cast<int>(result); }
long unless_end(long result, long bytes) { return integer(result) == EOF ? 0 : bytes; }

io::Moved note_put_back(long result) {
  if (integer(result) != EOF) Stream::put_back();
  return {};
}

io::Moved watching(const Stream& stream, const io::Moved& moved) {
  stream.watch();
  return moved;
}

}  // namespace

// The body of a wrapper that returns what `call` does. `moved` is an expression of `result` and `stream`.
#define MEASURE(shown, its_file, call, moved) \
  const Stream stream(its_file);              \
  COUNT_IF(stream.is_counted(), shown, call, stream.settle(moved), stream.descriptor())

#define STDIO_AS(name, shown, its_file, moved) \
  PLUMBLINE_WRAP_ANY(name) { MEASURE(shown, its_file, real_##name()(a, b, c, d, e, f), moved) }
#define STDIO(name, its_file, moved) STDIO_AS(name, name, its_file, moved)
#define STDIO_UNLOCKED(name, its_file, moved) \
  STDIO(name, its_file, moved) STDIO_AS(name##_unlocked, name, its_file, moved)

STDIO_UNLOCKED(fread, file(d), io::read(result* b))
STDIO_AS(__fread_chk, fread, file(e), io::read(result* c))
STDIO_AS(__fread_unlocked_chk, fread, file(e), io::read(result* c))
STDIO_UNLOCKED(fgets, file(c), io::read(length(result)))
STDIO_AS(__fgets_chk, fgets, file(d), io::read(length(result)))
STDIO_AS(__fgets_unlocked_chk, fgets, file(d), io::read(length(result)))
STDIO(getline, file(c), io::read(result))
STDIO(getdelim, file(d), io::read(result))
STDIO_AS(__getdelim, getdelim, file(d), io::read(result))
STDIO_UNLOCKED(fgetc, file(a), io::read(unless_end(result, 1)))
STDIO_UNLOCKED(getc, file(a), io::read(unless_end(result, 1)))
STDIO_AS(_IO_getc, getc, file(a), io::read(unless_end(result, 1)))
STDIO_UNLOCKED(getchar, stdin, io::read(unless_end(result, 1)))
STDIO(ungetc, file(b), note_put_back(result))

STDIO_UNLOCKED(fwrite, file(d), io::written(result* b))
STDIO_UNLOCKED(fputs, file(b), io::written(unless_end(result, length(a))))
STDIO(puts, stdout, io::written(unless_end(result, length(a) + 1)))
STDIO_UNLOCKED(fputc, file(b), io::written(unless_end(result, 1)))
STDIO_UNLOCKED(putc, file(b), io::written(unless_end(result, 1)))
STDIO_AS(_IO_putc, putc, file(b), io::written(unless_end(result, 1)))
STDIO_UNLOCKED(putchar, stdout, io::written(unless_end(result, 1)))

// What getc_unlocked and putc_unlocked call, once compiled into a program, when the buffer runs out.
STDIO_AS(__uflow, getc, file(a), watching(stream, io::read(unless_end(result, 1))))
STDIO_AS(__overflow, putc, file(a), watching(stream, io::written(unless_end(result, unless_end(b, 1)))))

STDIO_UNLOCKED(fflush, file(a), {})
STDIO(fseek, file(a), {})
STDIO(fseeko, file(a), {})
STDIO_AS(fseeko64, fseeko, file(a), {})
STDIO(fsetpos, file(a), {})
STDIO_AS(fsetpos64, fsetpos, file(a), {})
STDIO(rewind, file(a), {})

PLUMBLINE_WRAP_ANY(fclose) {
  Stream stream(file(a));
  const bool is_counted = stream.is_counted();
  stream.forget();
  COUNT_IF(is_counted, fclose, (io::forget_descriptor(stream.descriptor()), real_fclose()(a, b, c, d, e, f)),
           stream.settle({}), stream.descriptor())
}

// A variadic function and its twin with a va_list, which every ABI of ours passes as an address. These have
// one, two or three arguments before the list.
#define PARAMETERS_a long a
#define PARAMETERS_b long a, long b
#define PARAMETERS_c long a, long b, long c
#define ARGUMENTS_a(list) a, list, 0, 0, 0, 0
#define ARGUMENTS_b(list) a, b, list, 0, 0, 0
#define ARGUMENTS_c(list) a, b, c, list, 0, 0
#define FORMATTED(prefix, shown, suffix, last, its_file, moved)                                              \
  STDIO_AS(prefix##v##shown##suffix, v##shown, its_file, moved)                                              \
  PLUMBLINE_EXPORT long wrapped_##prefix##shown##suffix(PARAMETERS_##last, ...) asm(#prefix #shown #suffix); \
  long wrapped_##prefix##shown##suffix(PARAMETERS_##last, ...) {                                             \
    va_list list;                                                                                            \
    va_start(list, last);                                                                                    \
    MEASURE(shown, its_file,                                                                                 \
            real_##prefix##v##shown##suffix()(ARGUMENTS_##last(reinterpret_cast<long>(&list))), moved)       \
  }

FORMATTED(, printf, , a, stdout, io::written(integer(result)))
FORMATTED(__, printf, _chk, b, stdout, io::written(integer(result)))
FORMATTED(, fprintf, , b, file(a), io::written(integer(result)))
FORMATTED(__, fprintf, _chk, c, file(a), io::written(integer(result)))
FORMATTED(, dprintf, , b, static_cast<int>(a), io::written(integer(result)))
FORMATTED(__, dprintf, _chk, c, static_cast<int>(a), io::written(integer(result)))
FORMATTED(, scanf, , a, stdin, io::read(stream.consumed()))
FORMATTED(, fscanf, , b, file(a), io::read(stream.consumed()))
FORMATTED(__isoc99_, scanf, , a, stdin, io::read(stream.consumed()))
FORMATTED(__isoc99_, fscanf, , b, file(a), io::read(stream.consumed()))
FORMATTED(__isoc23_, scanf, , a, stdin, io::read(stream.consumed()))
FORMATTED(__isoc23_, fscanf, , b, file(a), io::read(stream.consumed()))
