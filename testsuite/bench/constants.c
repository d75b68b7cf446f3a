/* Measures the times that the cost model takes for constants. Each line is a constant's name and its value.
 */
#include "kernels/harness.h"

#include <fenv.h>
#include <string.h>

#define TIMED __attribute__((noipa)) static void
#define KEEP(value) __asm__ volatile("" : "+r"(value))

enum { COUNT = 1 << 14, ROWS = 256, ISSUE_WIDTH = 4, SHORT_RUN = 8 };
static unsigned *words, *places;
static unsigned char *flags;
static float *floats, *results;

TIMED add_in_turn(void) {
  uint64_t sum = 0;
  uint64_t step = (uint64_t)opaque(3);
  for (int i = 0; i < COUNT / 2; i++) {
    sum ^= step;
    KEEP(sum);
    sum += step;
    KEEP(sum);
  }
}

TIMED divide_32(void) {
  uint32_t value = 1;
  uint32_t divisor = (uint32_t)opaque(1009);
  for (int i = 0; i < COUNT; i++) value = (value | 0xf0000000u) / divisor;
  KEEP(value);
}

TIMED divide_64(void) {
  uint64_t value = 1;
  uint64_t divisor = (uint64_t)opaque(1009);
  for (int i = 0; i < COUNT; i++) value = (value | 0xf0000000u) / divisor;
  KEEP(value);
}

TIMED follow_places(void) {
  unsigned at = 0;
  for (int i = 0; i < COUNT; i++) at = places[at];
  KEEP(at);
}

TIMED branch_on_flags(void) {
  for (int i = 0; i < COUNT; i++)
    if (flags[i]) __asm__ volatile("nop");
}

TIMED gather(void) {
  const float *restrict table = floats;
  float *restrict to = results;
  for (int i = 0; i < COUNT; i++) to[i] = table[(int)places[i]] * 3;
}

TIMED scatter(void) {
  const float *restrict from = floats;
  float *restrict to = results;
  for (int round = 0; round < COUNT / ROWS; round++) {
    for (int i = 0; i < ROWS; i++) to[4 * i] = from[i] * from[i] * 3 + 1;
    __asm__ volatile("" ::: "memory");
  }
}

TIMED walk_columns(void) {
  for (int column = 0; column < COUNT / ROWS; column++)
    for (int row = 0; row < ROWS; row++) ((volatile unsigned *)words)[row * ROWS + column]++;
}

TIMED run_groups(void) {
  int length = opaque(SHORT_RUN);
  for (int group = 0; group < COUNT; group++) {
    float *restrict to = results + group % 64 * SHORT_RUN;
    const float *restrict from = floats + group % 64 * SHORT_RUN;
    KEEP(length);
    for (int i = 0; i < length; i++) to[i] = from[i] * 3;
  }
}

TIMED restore_status(void) {
  for (int i = 0; i < COUNT; i++) {
#ifdef __SSE2__
    unsigned status = __builtin_ia32_stmxcsr();
    results[i] = floats[i] / 3;
    __asm__ volatile("" ::: "memory");
    __builtin_ia32_ldmxcsr(status & ~(unsigned)FE_INEXACT);
#endif
  }
}

/* What a loop over records commonly calls. */
TIMED call_library(void) {
  char text[32];
  for (int i = 0; i < COUNT / 4; i++) {
    void *block = malloc(64);
    KEEP(block);
    free(block);
    snprintf(text, sizeof text, "%d", i);
    words[i] = (unsigned)strtol(text, NULL, 10);
  }
}

static void draw_flags(unsigned one_clear_in) {
  for (int i = 0; i < COUNT; i++) flags[i] = !one_clear_in || (next_random() >> 12) % one_clear_in;
}

/* Fresh flags for each trial keep the predictor from learning them. */
static double nanoseconds(void (*work)(void), unsigned one_clear_in) {
  int64_t best = INT64_MAX;
  for (int trial = 0; trial < 200; trial++) {
    draw_flags(one_clear_in);
    int64_t start = now_ns();
    work();
    int64_t took = now_ns() - start;
    if (took < best) best = took;
  }
  return (double)best / COUNT;
}

static double cycles(void (*work)(void), unsigned one_clear_in) {
  return nanoseconds(work, one_clear_in) / nanoseconds(add_in_turn, 0);
}

int main(void) {
  words = random_bytes(sizeof *words * ROWS * ROWS);
  places = random_bytes(COUNT * sizeof *places);
  flags = random_bytes(COUNT);
  floats = random_floats(COUNT);
  results = random_floats(COUNT);
  for (unsigned i = 0; i < COUNT; i++) places[i] = (i * 37 + 11) % ROWS;
  printf("FAST_DIVIDE_32 %f\n", cycles(divide_32, 0) - 1);
  printf("FAST_DIVIDE_64 %f\n", cycles(divide_64, 0) - 1);
  printf("LOAD_LATENCY %f\n", cycles(follow_places, 0));
  printf("MISS_CREDITS %f\n", 2 * (cycles(branch_on_flags, 2) - cycles(branch_on_flags, 0)));
  printf("BIT_BRANCH_OPERATIONS %f\n",
         ISSUE_WIDTH * (cycles(branch_on_flags, 10) - cycles(branch_on_flags, 0)));
  printf("GATHER_CYCLES %f\n", cycles(gather, 0));
  printf("SCATTER_CYCLES %f\n", cycles(scatter, 0));
  printf("MISS_CYCLES %f\n", cycles(walk_columns, 0));
  printf("VECTOR_RUN %f\n", cycles(run_groups, 0));
  printf("STATUS_CYCLES %f\n", cycles(restore_status, 0));
  printf("CALL_OPERATIONS %f\n", ISSUE_WIDTH * cycles(call_library, 0));
  return 0;
}
