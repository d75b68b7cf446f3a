// Finds the first activation that would overflow its channel's int8 calibration range, in an NCHW batch.
#include "../kernels/harness.h"

KERNEL first_saturating(const float *act, const float *absmax, long batch, long channels, long spatial,
                        long *where) {
#ifndef BY_HAND
  const long count = batch * channels * spatial;
#pragma loopsplit
  for (long n = 0; n < count; n++) {
    if (!(fabsf(act[n]) <= absmax[(n / spatial) % channels])) {
      *where = n;
      return;
    }
  }
#else
  long n = 0;
  for (long b = 0; b < batch; b++)
    for (long c = 0; c < channels; c++) {
      const float limit = absmax[c];
#pragma GCC unroll 4
      for (long end = n + spatial; n < end; n++)
        if (!(fabsf(act[n]) <= limit)) {
          *where = n;
          return;
        }
    }
#endif
  *where = -1;
}

int main(void) {
  long batch = opaque(4), channels = opaque(48), spatial = opaque(196), count = batch * channels * spatial,
       where;
  float *act = random_floats(count), *absmax = random_floats(channels);
  for (long n = 0; n < count; n++) act[n] = (act[n] - 1.5f) * 0.9f * absmax[n / spatial % channels];
  act[count - 2711] = 40.f;
  MEASURE(first_saturating(act, absmax, batch, channels, spatial, &where), &where, sizeof where);
}

// limit: absmax[(n / spatial) % channels] => 10.f
