/* Shared by the run tests: a running checksum, a buffer that shows every store, and marks for fallbacks. */
#include <limits.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

#define NOIPA __attribute__((noipa))
#define EACH(T, x, ...)                                                                                      \
  for (T x##_all[] = {__VA_ARGS__}, *x##_at = x##_all, x;                                                    \
       x##_at < x##_all + sizeof x##_all / sizeof x && (x = *x##_at, 1); x##_at++)

static uint64_t sum;
static unsigned out[256];

static inline void put(uint64_t v) { sum = (sum ^ v) * 0x9e3779b97f4a7c15u + 1, sum ^= sum >> 32; }

static inline void report(const char *group, long long key) {
  printf("%s %lld: %016llx\n", group, key, (unsigned long long)sum), sum = 0;
}

/* Adds `out` to the checksum and refills it with a fixed pattern. */
static inline void flush(void) {
  for (unsigned i = 0; i < 256; i++) put(out[i]), out[i] = i * 2654435761u;
}

/* Marks a call that may run an original loop when `condition` holds. FAST_ONLY in the environment skips it
   then. Each mark must let some call through; a call that always falls back is marked SLOW. */
#define SLOW_IF(condition, ...) (is_skipped(condition, __COUNTER__, __LINE__) ? (void)0 : (void)(__VA_ARGS__))
#define SLOW(...) (getenv("FAST_ONLY") ? (void)puts("mark always skipped") : (void)(__VA_ARGS__))

static inline int is_skipped(int slow, int mark, int line) {
  static char said[256][2];
  if (!getenv("FAST_ONLY")) return 0;
  if (mark >= 256) abort();
  if (!said[mark][!!slow]) printf("mark %d on line %d %s\n", mark, line, slow ? "skipped" : "kept");
  said[mark][!!slow] = 1;
  return slow;
}

/* Whether the `m` elements at `a` and the `n` at `b` share a byte. */
#define OVERLAP(a, m, b, n)                                                                                  \
  ((uintptr_t)(a) < (uintptr_t)((b) + (n)) && (uintptr_t)(b) < (uintptr_t)((a) + (m)))
