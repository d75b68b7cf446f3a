/* Runs each case at many lengths, on arrays of exactly the touched size that end at a guard page, and then on
   ones that start at one. Prints a line for each case that faults, or differs from its twin. */
#define _DEFAULT_SOURCE
#include "harness.h"

#include <limits.h>
#include <setjmp.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>

/* GAP is in elements. No subscript is negative, or reaches REACH. */
enum { REACH = 8192, ROOM = 8 * REACH, GUARD = 65536, GAP = 100 };
typedef enum { AT_END, AT_START, OVERLAPPING } Placement;

typedef struct {
  long n, d, p;
} Sizes;

static long lowest[ARRAYS], highest[ARRAYS];
static char *fenced[ARRAYS];
static _Alignas(64) char first[ARRAYS][ROOM], expected[ARRAYS][ROOM];
static sigjmp_buf faulted;

long touch(int array, long index) {
  if (index < lowest[array]) lowest[array] = index;
  if (index > highest[array]) highest[array] = index;
  return index;
}

static long bytes_of(const Case *c, int array) { return array == INDICES ? 4 : c->element_bytes; }

static void set_element(const Case *c, int array, long index, uint64_t noise) {
  char *at = first[array] + index * bytes_of(c, array);
  double real = c->is_exact || array == MASK ? (double)(noise % 16) : (double)(noise % 9973) / 613;
  float narrow = (float)real;
  uint64_t whole = array == INDICES ? noise % 200 : array == MASK ? noise % 16 : noise;
  const void *value = !c->is_float || array == INDICES ? (const void *)&whole
                      : c->element_bytes == 4          ? (const void *)&narrow
                                                       : (const void *)&real;
  memcpy(at, value, (size_t)bytes_of(c, array));
}

static void make_data(const Case *c) {
  uint64_t state = 1;
  for (int array = 0; array < ARRAYS; array++)
    for (long index = 0; index < REACH; index++) {
      state = state * 6364136223846793005U + 1442695040888963407U;
      set_element(c, array, index, state ^ state >> 31);
    }
}

static uint64_t call(Kernel *kernel, char *const *at, Sizes sizes) {
  return kernel(at[0], at[1], at[2], at[3], at[4], at[5], at[6], at[7], sizes.n, sizes.d, sizes.p);
}

/* Leaves the twin's memory in `expected`, which is `first` in all but the elements that it last touched. */
static uint64_t run_twin(const Case *c, Sizes sizes) {
  char *at[ARRAYS];
  for (int array = 0; array < ARRAYS; array++) {
    at[array] = expected[array];
    memcpy(at[array], first[array], (size_t)((highest[array] + 1) * bytes_of(c, array)));
    lowest[array] = LONG_MAX;
    highest[array] = -1;
  }
  return call(c->twin, at, sizes);
}

static int agrees_fenced(const Case *c, Sizes sizes, Placement placement, uint64_t result) {
  char *at[ARRAYS];
  long starts[ARRAYS];
  long lengths[ARRAYS];
  for (int array = 0; array < ARRAYS; array++) {
    starts[array] = highest[array] < 0 ? 0 : lowest[array] * bytes_of(c, array);
    lengths[array] = (highest[array] + 1) * bytes_of(c, array) - starts[array];
    at[array] = fenced[array] + (placement == AT_END ? ROOM - lengths[array] : 0) - starts[array];
    memcpy(at[array] + starts[array], first[array] + starts[array], (size_t)lengths[array]);
  }
  int agrees = call(c->kernel, at, sizes) == result;
  for (int array = 0; array < ARRAYS; array++)
    agrees &= !memcmp(at[array] + starts[array], expected[array] + starts[array], (size_t)lengths[array]);
  return agrees;
}

/* The arrays are near enough to fail a test of overlap for the nest, and to pass some for a group. */
static int agrees_overlapping(const Case *c, Sizes sizes) {
  static _Alignas(64) char areas[2][ROOM];
  size_t used = REACH * (size_t)c->element_bytes;
  uint64_t results[2];
  for (int side = 0; side < 2; side++) {
    char *at[ARRAYS] = {first[INDICES], first[MASK]};
    for (long array = MASK + 1; array < ARRAYS; array++)
      at[array] = areas[side] + array * GAP * c->element_bytes;
    memcpy(areas[side], first[MASK + 1], used);
    results[side] = call(side ? c->kernel : c->twin, at, sizes);
  }
  return results[0] == results[1] && !memcmp(areas[0], areas[1], used);
}

static int passes(const Case *c, Sizes sizes) {
  static const char *const places[] = {"ending at a guard page", "starting at a guard page", "overlapping"};
  uint64_t result = run_twin(c, sizes);
  for (volatile Placement placement = AT_END; placement <= (c->may_overlap ? OVERLAPPING : AT_START);
       placement++) {
    const char *problem = "faults";
    if (!sigsetjmp(faulted, 0)) {
      if (placement == OVERLAPPING ? agrees_overlapping(c, sizes)
                                   : agrees_fenced(c, sizes, placement, result))
        continue;
      problem = "differs";
    }
    printf("%s %s for n = %ld, d = %ld, p = %ld, with arrays %s\n", c->name, problem, sizes.n, sizes.d,
           sizes.p, places[placement]);
    return 0;
  }
  return 1;
}

/* Every length up to two vectors of bytes, and then those around each whole number of vectors. */
static long next_length(long n) { return n < 65 || n % 32 != 1 ? n + 1 : n + 30; }

static void sweep(const Case *c) {
  static const long divisors[] = {2, 1, 3, 4, 5, 8, 13, 32, 0};
  static const long pitches[] = {5, 1, 2, -3, 0};
  make_data(c);
  memcpy(expected, first, sizeof first);
  for (const long *d = divisors; *d && (d == divisors || c->has_divisor); d++)
    for (const long *p = pitches; *p && (p == pitches || c->has_pitch); p++)
      for (long n = 0; n < 290; n = next_length(n))
        if (!passes(c, (Sizes){n, *d, *p})) return;
  for (long n = 767; n < 770; n++)
    if (!passes(c, (Sizes){n, 8, 1})) return;
}

static void leave_kernel(int signal) { siglongjmp(faulted, signal); }

int main(void) {
  sigaction(SIGSEGV, &(struct sigaction){.sa_handler = leave_kernel, .sa_flags = SA_NODEFER}, NULL);
  for (int array = 0; array < ARRAYS; array++) {
    fenced[array] =
        (char *)mmap(NULL, ROOM + 2 * GUARD, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0) + GUARD;
    if (mprotect(fenced[array], ROOM, PROT_READ | PROT_WRITE)) return 1;
  }
  for (const Case *c = cases; c->name; c++) sweep(c);
  return 0;
}
