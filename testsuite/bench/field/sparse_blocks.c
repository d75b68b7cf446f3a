// An SGD step with weight decay that leaves the pruned blocks of a block-sparse matrix untouched.
#include "../kernels/harness.h"

typedef struct {
  size_t rows, cols, block_rows, block_cols;
  float *value;
  const uint8_t *keep;
} pruned_matrix;

KERNEL sgd_step(pruned_matrix *m, const float *grad, float lr, float decay) {
  size_t blocks_per_row = (m->cols + m->block_cols - 1) / m->block_cols;
#ifndef BY_HAND
#pragma loopsplit
  for (size_t i = 0; i < m->rows; ++i)
    for (size_t j = 0; j < m->cols; ++j)
      if (m->keep[i / m->block_rows * blocks_per_row + j / m->block_cols]) {
        float *w = &m->value[i * m->cols + j];
        *w -= lr * (grad[i * m->cols + j] + decay * *w);
      }
#else
  const size_t rows = m->rows, cols = m->cols, br = m->block_rows, bc = m->block_cols;
  const uint8_t *keep = m->keep;
  for (size_t i0 = 0; i0 < rows; i0 += br, keep += blocks_per_row) {
    size_t i1 = rows - i0 < br ? rows : i0 + br;
    for (size_t b = 0, j0 = 0; j0 < cols; ++b, j0 += bc) {
      if (!keep[b]) continue;
      size_t n = cols - j0 < bc ? cols - j0 : bc;
      for (size_t i = i0; i < i1; ++i) {
        float *w = m->value + i * cols + j0;
        const float *g = grad + i * cols + j0;
#pragma GCC ivdep
        for (size_t j = 0; j < n; ++j) w[j] -= lr * (g[j] + decay * w[j]);
      }
    }
  }
#endif
}

int main(void) {
  pruned_matrix m = {opaque(96), opaque(312), opaque(16), opaque(32)};
  size_t n = m.rows * m.cols;
  uint8_t *keep = random_bytes(6 * 10);
  for (int i = 0; i < 60; i++) keep[i] = keep[i] % 5 < 3;
  m.keep = keep;
  m.value = random_floats(n);
  float *grad = random_floats(n), lr = 1.0f / opaque(1000), decay = 1.0f / opaque(100);
  MEASURE(sgd_step(&m, grad, lr, decay), m.value, n * sizeof(float));
}

// limit: i / m->block_rows * blocks_per_row + j / m->block_cols => 0
