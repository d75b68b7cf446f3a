// Structs of several sizes, copied whole or field by field, also within one array.
// rewrites: 5
#include "harness.h"

typedef struct {
  unsigned char r, g, b;
} Rgb;
typedef struct {
  unsigned code;
  unsigned char front, back;
  unsigned short style;
} Cell;
typedef struct {
  unsigned short x, y, z;
} Point;
typedef struct {
  uint64_t words[5];
} Record;

#define COPY(T)                                                                                              \
  NOIPA void copy_##T(T *y, const T *x, int n, int from, int d) {                                            \
    _Pragma("loopsplit") for (int i = 0; i < n; i++) y[i] = x[(i + from) % d];                               \
  }
COPY(Rgb)
COPY(Cell)
COPY(Point)
COPY(Record)

NOIPA void by_fields(Cell *y, const Cell *x, int n, int from, int d) {
#pragma loopsplit
  for (int i = 0; i < n; i++) {
    const Cell *cell = &x[(i + from) % d];
    y[i].style = cell->style, y[i].code = cell->code, y[i].back = cell->back, y[i].front = cell->front;
  }
}

#define TRY(T, copy)                                                                                         \
  do {                                                                                                       \
    static T all[300];                                                                                       \
    for (size_t j = 0; j < sizeof all; j++) ((unsigned char *)all)[j] = (unsigned char)(j * 7 + j / 251);    \
    copy(all + gap, all, n, 3, d);                                                                           \
    for (size_t j = 0; j < sizeof all; j++) put(((unsigned char *)all)[j]);                                  \
  } while (0)

int main(void) {
  EACH (int, d, 1, 5, 16, 70) {
    EACH (int, n, 1, 40, 150)
      EACH (int, gap, 0, 1, 9, 100) {
        TRY(Rgb, copy_Rgb);
        TRY(Cell, copy_Cell);
        TRY(Point, copy_Point);
        TRY(Record, copy_Record);
        TRY(Cell, by_fields);
      }
    report("d", d);
  }
  return 0;
}
