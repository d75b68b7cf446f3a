/* GroupNorm's apply step. Prints a checksum of the result, and the nanoseconds that one call takes. */
#include <stdint.h>
#include <stdio.h>
#include <string.h>
#include <time.h>

enum { PIXELS = 32, CHANNELS = 960, GROUPS = 32, CALLS = 2000 };

__attribute__((noipa)) static void groupnorm(float *y, const float *x, const float *mean, const float *rstd,
                                             int pixels, int channels, int d) {
#pragma loopsplit
  for (int p = 0; p < pixels; p++)
    for (int c = 0; c < channels; c++)
      y[p * channels + c] = (x[p * channels + c] - mean[c / d]) * rstd[c / d];
}

static long long nanoseconds(void) {
  struct timespec now;
  timespec_get(&now, TIME_UTC);
  return now.tv_sec * 1000000000LL + now.tv_nsec;
}

int main(void) {
  static float x[PIXELS * CHANNELS];
  static float y[PIXELS * CHANNELS];
  static float mean[GROUPS];
  static float rstd[GROUPS];
  for (int i = 0; i < PIXELS * CHANNELS; i++) x[i] = (float)(i * 37 % 1001) / 7;
  for (int g = 0; g < GROUPS; g++) {
    mean[g] = (float)g / 3;
    rstd[g] = 1 / (float)(g + 3);
  }

  long long best = INT64_MAX;
  for (int call = 0; call < CALLS; call++) {
    long long start = nanoseconds();
    groupnorm(y, x, mean, rstd, PIXELS, CHANNELS, CHANNELS / GROUPS);
    long long took = nanoseconds() - start;
    if (took < best) best = took;
  }

  unsigned long long checksum = 0;
  for (int i = 0; i < PIXELS * CHANNELS; i++) {
    uint32_t bits;
    memcpy(&bits, &y[i], sizeof bits);
    checksum = checksum * 1000003 + bits;
  }
  printf("%016llx %lld\n", checksum, best);
}
