/* Shared by the run tests: a running checksum, and a buffer that shows every store. */
#include <limits.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>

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
