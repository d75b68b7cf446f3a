/* Finds the next slot, from a cursor on, whose block is in use. That is nearly always the first. */
#include "../kernels/harness.h"

KERNEL next_slot(int *found, const int *used, int slots, int cursor, int block) {
  int i = 0;
#pragma loopsplit
  for (; i < slots; i++)
    if (i >= cursor && used[i / block]) break;
  *found = i;
}

int main(void) {
  int slots = opaque(2048), block = opaque(16), *used = random_bytes(4096), *found = random_bytes(8000);
  MEASURE(for (int c = 0; c < 2000; c++) next_slot(found + c, used, slots, c % 2, block), found, 8000);
}

// limit: i / block => 0
