/* The string functions that we or the compiler call, kept within each preloaded library. The program's may be
 * a sanitizer's, which crash while it starts and object to our reading the stack, or its own, which may do
 * anything. */
#include <stddef.h>
#include <stdint.h>

#pragma GCC visibility push(hidden)

typedef unsigned char Byte;
typedef uint64_t __attribute__((may_alias, aligned(1))) Word;

void* memmove(void* destination, const void* source, size_t size) {
  Byte* to = destination;
  const Byte* from = source;
  if ((uintptr_t)to - (uintptr_t)from < size) {
    while (size-- > 0) to[size] = from[size];
    return destination;
  }
  size_t at = 0;
  for (; at + sizeof(Word) <= size; at += sizeof(Word)) *(Word*)(to + at) = *(const Word*)(from + at);
  for (; at < size; ++at) to[at] = from[at];
  return destination;
}

void* memcpy(void* destination, const void* source, size_t size) {
  return memmove(destination, source, size);
}

void* memset(void* destination, int value, size_t size) {
  Byte* to = destination;
  size_t at = 0;
  for (; at + sizeof(Word) <= size; at += sizeof(Word)) *(Word*)(to + at) = (Byte)value * 0x0101010101010101U;
  for (; at < size; ++at) to[at] = (Byte)value;
  return destination;
}

int memcmp(const void* left, const void* right, size_t size) {
  const Byte *a = left, *b = right;
  size_t at = 0;
  while (at + sizeof(Word) <= size && *(const Word*)(a + at) == *(const Word*)(b + at)) at += sizeof(Word);
  for (; at < size; ++at) {
    if (a[at] != b[at]) return a[at] - b[at];
  }
  return 0;
}

int bcmp(const void* left, const void* right, size_t size) { return memcmp(left, right, size); }

void* memchr(const void* bytes, int value, size_t size) {
  for (const Byte* at = bytes; size-- > 0; ++at) {
    if (*at == (Byte)value) return (void*)at;
  }
  return NULL;
}

size_t strnlen(const char* text, size_t most) {
  size_t length = 0;
  while (length < most && text[length] != '\0') ++length;
  return length;
}

/* An aligned word lies within one page, so all of it can be read. Both processors are little-endian. */
size_t strlen(const char* text) {
  const size_t before = (uintptr_t)text % sizeof(Word);
  const char* at = text - before;
  for (uint64_t word = *(const Word*)at | ((1ULL << 8 * before) - 1);;
       word = *(const Word*)(at += sizeof(Word))) {
    const uint64_t zeros = (word - 0x0101010101010101U) & ~word & 0x8080808080808080U;
    if (zeros != 0) return at - text + __builtin_ctzll(zeros) / 8;
  }
}

char* strchr(const char* text, int wanted) {
  for (; *text != (char)wanted; ++text) {
    if (*text == '\0') return NULL;
  }
  return (char*)text;
}

int strncmp(const char* left, const char* right, size_t most) {
  for (; most-- > 0; ++left, ++right) {
    if (*left != *right || *left == '\0') return (Byte)*left - (Byte)*right;
  }
  return 0;
}

int strcmp(const char* left, const char* right) { return strncmp(left, right, SIZE_MAX); }

size_t strspn(const char* text, const char* accepted) {
  size_t length = 0;
  while (text[length] != '\0' && strchr(accepted, text[length])) ++length;
  return length;
}

size_t strcspn(const char* text, const char* rejected) {
  size_t length = 0;
  while (!strchr(rejected, text[length])) ++length;
  return length;
}

char* strstr(const char* text, const char* part) {
  for (const size_t length = strlen(part); strncmp(text, part, length) != 0; ++text) {
    if (*text == '\0') return NULL;
  }
  return (char*)text;
}
