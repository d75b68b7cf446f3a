/* Builds a frame of complex symbols with a reference symbol at every
   `spacing`-th position and payload elsewhere; reports the payload consumed. */
#include "harness.h"

struct symbol {
  float re, im;
};

struct framer {
  const struct symbol *references;
  unsigned spacing, length;
};

KERNEL kernel(const struct framer *f, struct symbol *frame, const struct symbol *payload,
              unsigned *consumed) {
  unsigned data = 0, reference = 0;
#pragma loopsplit
#ifndef BY_HAND
  for (unsigned slot = 0; slot < f->length; slot++) {
    if (slot % f->spacing != 0)
      frame[slot] = payload[data++];
    else
      frame[slot] = f->references[reference++];
  }
#else  /* BY_HAND */
  for (size_t b = 0, n = f->length, d = f->spacing; b < n; b += d) {
    size_t e = n - b < d ? n - b : d;
    frame[b] = f->references[reference++];
    for (size_t r = 1; r < e; r++) frame[b + r] = payload[data + r - 1];
    data += e - 1;
  }
#endif /* BY_HAND */
  *consumed = data;
}

int main(void) {
  enum { LENGTH = 24007, SPACING = 21, REFERENCES = (LENGTH + SPACING - 1) / SPACING };
  static struct symbol references[REFERENCES], payload[LENGTH - REFERENCES], frame[LENGTH];
  struct framer f = {references, SPACING, LENGTH};
  unsigned consumed = 0;
  for (int i = 0; i < LENGTH; i++) {
    struct symbol *s = i < REFERENCES ? &references[i] : &payload[i - REFERENCES];
    fill_floats(&s->re, 1);
    fill_floats(&s->im, 1);
  }

  MEASURE(kernel(&f, frame, payload, &consumed), frame, sizeof frame);
}

// limit: slot % f->spacing != 0 => 1
// limit: payload[data++] => (struct symbol){1, 2}
