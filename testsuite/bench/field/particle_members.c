/* Updates two members of each particle, with a factor for each cell. */
#include "../kernels/harness.h"

typedef struct {
  float speed, x, y;
  uint16_t age;
  uint8_t kind, flags;
} Particle;

KERNEL damp(Particle *particles, const float *drag, int n, int cell_bits) {
#pragma loopsplit
  for (int i = 0; i < n; i++) {
    particles[i].speed *= drag[i >> cell_bits];
    particles[i].age++;
  }
}

int main(void) {
  int n = opaque(2048);
  Particle *particles = (Particle *)random_floats(4 * (size_t)n);
  float *drag = random_floats(n);
  for (int i = 0; i < n; i++) drag[i] = i % 3 ? 1 : -1;
  MEASURE(damp(particles, drag, n, opaque(4)), particles, n * sizeof *particles);
}

// limit: i >> cell_bits => 0
