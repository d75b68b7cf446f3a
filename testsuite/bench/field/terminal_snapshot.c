/* Copies the visible cells of a terminal's circular scrollback to the screen, inverting the selection. */
#include "../kernels/harness.h"
#define ATTR_REVERSE 0x10

typedef struct {
  uint32_t ch;
  uint8_t fg, bg;
  uint16_t attr;
} Cell;
typedef struct {
  Cell *cells;
  int cols, rows, history, top, sel_start, sel_end;
} Term;

KERNEL snapshot(const Term *t, Cell *screen) {
#ifndef BY_HAND
#pragma loopsplit
  for (int i = 0; i < t->rows * t->cols; i++) {
    int line = (t->top + i / t->cols) % t->history;
    Cell c = t->cells[line * t->cols + i % t->cols];
    if (i >= t->sel_start && i < t->sel_end) c.attr ^= ATTR_REVERSE;
    screen[i] = c;
  }
#else
  const Term k = *t;
  for (int y = 0, line = k.top % k.history; y < k.rows; y++) {
    __builtin_memcpy(screen + y * k.cols, k.cells + line * k.cols, k.cols * sizeof(Cell));
    if (++line == k.history) line = 0;
  }
  for (int i = k.sel_start; i < k.sel_end; i++) screen[i].attr ^= ATTR_REVERSE; /* within the screen */
#endif
}

int main(void) {
  Term t = {random_bytes(1000 * 132 * sizeof(Cell)),
            opaque(132),
            opaque(43),
            opaque(1000),
            opaque(980),
            opaque(700),
            opaque(1100)};
  Cell *screen = random_bytes(132 * 43 * sizeof(Cell));
  MEASURE(snapshot(&t, screen), screen, 132 * 43 * sizeof(Cell));
}

// limit: line * t->cols + i % t->cols => i
