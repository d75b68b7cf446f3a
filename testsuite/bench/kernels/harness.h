/* Shared by every kernel: seeded inputs, a checksum and a best-of-N timer.
   A kernel prints one line: <checksum> <nanoseconds for one call>. */
#define _POSIX_C_SOURCE 200809L
#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#define KERNEL __attribute__((noipa)) void

/* Hides a size from the optimizer. */
static inline int opaque(int value) {
  volatile int hidden = value;
  return hidden;
}

static inline uint32_t next_random(void) {
  static uint32_t state = 12345;
  return (state = state * 1664525u + 1013904223u) >> 8;
}

static inline void *fill_bytes(void *p, size_t count) {
  for (size_t i = 0; i < count; i++) ((unsigned char *)p)[i] = (unsigned char)next_random();
  return p;
}

static inline void *random_bytes(size_t count) {
  return fill_bytes(aligned_alloc(64, (count + 63) / 64 * 64), count);
}

static inline float *fill_floats(float *p, size_t count) {
  for (size_t i = 0; i < count; i++) p[i] = 0.5f + (float)(next_random() % 1024) / 512;
  return p;
}

static inline float *random_floats(size_t count) {
  return fill_floats((float *)random_bytes(count * sizeof(float)), count);
}

static inline uint64_t checksum(const void *data, size_t size) {
  uint64_t hash = 0xcbf29ce484222325u;
  for (size_t i = 0; i < size; i++) hash = (hash ^ ((const unsigned char *)data)[i]) * 0x100000001b3u;
  return hash;
}

static inline int64_t now_ns(void) {
  struct timespec t;
  clock_gettime(CLOCK_MONOTONIC, &t);
  return t.tv_sec * 1000000000ll + t.tv_nsec;
}

/* Checksums `out` after one call, then times further calls for 25 ms. */
#define MEASURE(call, out, size)                                                                             \
  do {                                                                                                       \
    call;                                                                                                    \
    uint64_t sum = checksum(out, size);                                                                      \
    int64_t best = INT64_MAX, end = now_ns() + 25000000;                                                     \
    for (int64_t start; (start = now_ns()) < end;) {                                                         \
      call;                                                                                                  \
      int64_t took = now_ns() - start;                                                                       \
      if (took < best) best = took;                                                                          \
    }                                                                                                        \
    printf("%016llx %lld\n", (unsigned long long)sum, (long long)best);                                      \
  } while (0)
