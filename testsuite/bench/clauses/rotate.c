/* A gather whose next load is issued at the end of the iteration before. */
#include "../kernels/harness.h"

KERNEL mix(const uint32_t *table, const uint16_t *index, uint32_t *y, int count) {
  uint32_t state = 1;
#pragma loopsplit rotate
  for (int i = 0; i < count; i++) {
    uint32_t value = table[index[i]];
#pragma loopsplit cut
    y[i] = state = state * 5 + value;
  }
}

int main(void) {
  int count = opaque(20001);
  uint32_t *table = random_bytes(65536 * sizeof *table), *y = random_bytes(count * sizeof *y);
  uint16_t *index = random_bytes(count * sizeof *index);
  MEASURE(mix(table, index, y, count), y, count * sizeof *y);
}
