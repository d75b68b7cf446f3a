// Whole arrays and structures move within the loop.
// rewrites: 4
#include "harness.h"
#include <string.h>

typedef struct {
  char text[8];
} Name;
typedef struct __attribute__((packed)) {
  char tag;
  short value;
  char spare;
} Packed;
typedef struct {
  unsigned low : 5, high : 20;
} Bits;

NOIPA void from_string(unsigned *o, int n, int d) {
#pragma loopsplit
  for (int i = 0; i < n; i++) {
    char digits[8] = "0a2c4e6";
    digits[i & 7]++;
    o[i] = digits[i / d & 7];
  }
}

NOIPA void literals(Name *o, int n, int d) {
#pragma loopsplit
  for (int i = 0; i < n; i++) {
    o[i] = (Name){"abcdefg"};
    if (i % d == 1) memcpy(&o[i], "ABCDEFG", 8);
    o[i].text[0] = "xyz"[i / d % 3];
  }
}

NOIPA void copies(Packed *o, const Packed *from, int n, int d) {
#pragma loopsplit
  for (int i = 0; i < n; i++) o[i] = i % d ? from[i / d] : (Packed){0};
}

NOIPA void fields(Bits *o, int n, int d) {
#pragma loopsplit
  for (int i = 0; i < n; i++) o[i].high = o[i / d].low + i;
}

int main(void) {
  static Name names[100];
  static Packed packed[200];
  static Bits bits[100];
  EACH (int, d, 1, 3, 16, 40) {
    for (int i = 0; i < 100; i++) packed[100 + i] = (Packed){(char)i, (short)(i * 99), 3}, bits[i].low = i;
    from_string(out, 100, d), flush();
    literals(names, 100, d), memcpy(out, names, sizeof names), flush();
    copies(packed, packed + 100, 100, d), memcpy(out, packed, sizeof packed), flush();
    fields(bits, 100, d), memcpy(out, bits, sizeof bits), flush();
    report("d", d);
  }
  return 0;
}
