// Loops that OpenMP shares out, and whose bodies end with a small loop that is inlined.
static inline void spread(const double* weights, double stress, double* forces, int corners) {
  for (int corner = 0; corner < corners; ++corner)  // @corners
    forces[corner] = -stress * weights[corner];
}

static inline double volume(const double* x) { return (x[0] - x[6]) * (x[1] - x[7]) / (x[2] + x[4] * x[5]); }

void integrate(const double* nodes, const double* stress, double* volumes, double* forces, int count) {
#pragma omp parallel for
  for (int element = 0; element < count; ++element) {  // @elements
    const double* x = nodes + 8 * element;
    volumes[element] = volume(x);
    spread(x, stress[element], forces + 8 * element, CORNERS);
  }
}

void relax(double* a, double* b, int count, int steps) {
  for (int step = 0; step < steps; ++step) {  // @steps
#pragma omp parallel firstprivate(count)
    {
#pragma omp for nowait
      for (int i = 0; i < count; ++i) a[i] = 0;  // @clear
#pragma omp for
      for (int i = 0; i < count; ++i) {  // @clamp
        b[i] = b[i] * 0.5 + step;
        if (b[i] < 1) b[i] = 1;
      }
    }
  }
}
