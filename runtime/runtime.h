/* What the plugin and the code that it adds under `measure` agree on. */
#ifndef LOOPSPLIT_RUNTIME_H
#define LOOPSPLIT_RUNTIME_H

enum { MOST_REASONS = 64 };

/* The low bits of what `__loopsplit_enter` returns. */
enum { STARTS_ORIGINAL = 1, STARTS_TIMED = 2, START_BITS = 2 };

/* A nest hands over a value for each of its slots, and a string says what they are. */
enum {
  SLOT_LOOP = 'l',     /* The iterations of a loop. */
  SLOT_FALLBACK = 'f', /* Those of an innermost loop that a failed test leads to. */
  SLOT_DIVISOR = 'd'
};

#endif
