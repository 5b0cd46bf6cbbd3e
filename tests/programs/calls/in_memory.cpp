// Reads and writes strings and streams that have no file, and then prints five bytes.
#include <cstdio>
#include <cwchar>
#include <sstream>

void exercise(FILE* stream) {
  char line[64];
  int number = 0;
  for (int i = 0; i < 5000; ++i)
    fprintf(stream, "%d\n", i), fputs("text\n", stream), putc_unlocked('x', stream);
  fflush(stream);
  rewind(stream);
  fscanf(stream, "%d", &number);
  ungetc(getc_unlocked(stream), stream);
  fgets(line, sizeof line, stream);
  fread(line, 1, sizeof line, stream);
  fclose(stream);
}

void in_memory() {
  char* text = nullptr;
  wchar_t* wide = nullptr;
  size_t size = 0;
  exercise(fmemopen(nullptr, 100000, "w+"));
  exercise(open_memstream(&text, &size));
  exercise(fopencookie(nullptr, "w+", {}));
  fclose(open_wmemstream(&wide, &size));
  sprintf(text, "%zu", size);
  sscanf(text, "%zu", &size);
  std::stringstream stream;
  stream << 1.5 << std::endl;
  stream >> size;
}

int main() {
  in_memory();
  puts("done");
}
