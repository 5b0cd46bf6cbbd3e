// Instances of a template with the same code, and a constructor that has two symbols.
struct Grid {
  Grid(int cells);
  int cells;
};
Grid::Grid(int count) : cells(3 * count) {}

template <class T>
[[gnu::noinline]] long total(const T* items, int count) {
  long sum = 0;
  for (int i = 0; i < count; ++i) sum += items[i];
  return sum;
}

int main(int argc, char** argv) {
  return total(reinterpret_cast<long*>(argv), argc) + total(reinterpret_cast<long long*>(argv), argc);
}
