// flags: -fopenmp
// final-lacks: lanes\[|&lanes
// final-lacks: \mstaged\M
// final-lacks: \msecond\M
// final-lacks: own\[|&own
// final-lacks: alloca
#include <stddef.h>

float partial_sums(const float *x, size_t n) {
  float lanes[4] = {0};
#pragma loopsplit registers(lanes)
  // optimized: made every subscript of 'lanes' constant
  for (size_t i = 0; i < n; i++) lanes[i % 4] += x[i];
  return lanes[0] + lanes[1] + lanes[2] + lanes[3];
}

float from_anywhere(const float *x, int low, int high) {
  float lanes[24];
  for (int k = 0; k < 24; k++) lanes[k] = (float)k;
#pragma loopsplit registers(lanes)
  for (int i = low; i < high; i++) lanes[i % 24] += x[i];
  float sum = 0;
  for (int k = 0; k < 24; k++) sum += lanes[k];
  return sum;
}

void per_thread(float *o, const float *x, int rows, int n) {
#pragma loopsplit registers(own)
#pragma omp parallel for
  for (int row = 0; row < rows; row++) {
    float own[2] = {0};
    for (int i = 0; i < n; i++) own[i & 1] += x[row * n + i];
    o[row] = own[0] - own[1];
  }
}

void stencil(float *restrict o, const float *x, int n, int d) {
  float staged[1024];
  float second[n];
  for (int i = 0; i < n; i++) staged[i] = x[i / d] * 2;
  for (int i = 0; i < n; i++) second[i] = staged[i] + 1;
#pragma loopsplit inline(staged, second)
  // optimized: inlined 'staged'
  // optimized: split on 'i / d'
  for (int i = 0; i < n - 1; i++) o[i] = second[i] * second[i + 1];
}
