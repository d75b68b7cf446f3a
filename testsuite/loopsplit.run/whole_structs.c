// Structs of several sizes, copied whole or field by field, also within one array.
// rewrites: 7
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

typedef unsigned Lanes __attribute__((vector_size(128), aligned(4)));
typedef struct {
  Lanes low, high;
} Wide;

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

NOIPA void by_vectors(Wide *restrict y, const Wide *x, int n, int d) {
#pragma loopsplit
  for (int i = 0; i < n; i++) y[i].low = x[i % d].low, y[i].high = x[i % d].high;
}

// The halves of an address lie in fields that follow padding.
NOIPA int through_halves(int *restrict z, unsigned char d, int pick) {
  typedef struct {
    char tag;
    uint32_t low;
    void *other;
    char mark;
    uint32_t high;
  } Halves;
  int value = 1;
  Halves a = {1, (uint32_t)(uintptr_t)&value, NULL, 2, (uint64_t)(uintptr_t)&value >> 32}, twin = a, b = a,
         c = a;
  b.low = b.high = 0;
  Halves *from = pick ? &a : &twin, *to = pick ? &b : &c;
#pragma loopsplit
  for (int i = 0; i < 200; i++) {
    if (z[i] == 0) *to = *from;
    z[i] = i / (d + 1);
  }
  int *place = (int *)(uintptr_t)((uint64_t)b.high << 32 | b.low);
  value = 5, *place = 7;
  return value;
}

#define TRY(T, copy)                                                                                         \
  do {                                                                                                       \
    static T all[300];                                                                                       \
    for (size_t j = 0; j < sizeof all; j++) ((unsigned char *)all)[j] = (unsigned char)(j * 7 + j / 251);    \
    copy(all + gap, all, n, 3, d);                                                                           \
    for (size_t j = 0; j < sizeof all; j++) put(((unsigned char *)all)[j]);                                  \
  } while (0)

int main(void) {
  static Wide wide[60];
  static int zeros[200];
  wide[2].high[5] = 9, by_vectors(wide + 20, wide, 40, 7), put(wide[29].high[5]);
  put(through_halves(zeros, 50, 1));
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
