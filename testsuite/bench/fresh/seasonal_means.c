/* Time series: the seasonal figure of a classical decomposition, the mean detrended value of each phase, less
 * gaps. */
#include "../kernels/harness.h"

#ifndef BY_HAND
KERNEL seasonal(double *restrict mean, int *restrict count, const double *x, const double *trend, int n,
                int period, int first) {
  for (int p = 0; p < period; p++) mean[p] = 0, count[p] = 0;
#pragma loopsplit
  for (int t = 0; t < n; t++) {
    double v = x[t] - trend[t];
    if (isnan(v)) continue;
    int p = (first + t) % period;
    mean[p] += v;
    count[p]++;
  }
  for (int p = 0; p < period; p++) mean[p] /= count[p];
}
#else
KERNEL seasonal(double *restrict mean, int *restrict count, const double *x, const double *trend, int n,
                int period, int first) {
  for (int p = 0; p < period; p++) mean[p] = 0, count[p] = 0;
  if (period <= 0 || first < 0) {
    for (int t = 0; t < n; t++) {
      double v = x[t] - trend[t];
      if (isnan(v)) continue;
      int p = (first + t) % period;
      mean[p] += v;
      count[p]++;
    }
  } else {
    for (long t = 0, p = first % period; t < n; p = 0) {
      long run = period - p < n - t ? period - p : n - t;
      for (long k = 0; k < run; k++) { /* A sum that starts at +0 is never -0, so adding +0 keeps it. */
        double v = x[t + k] - trend[t + k];
        mean[p + k] += v == v ? v : 0.0;
        count[p + k] += v == v;
      }
      t += run;
    }
  }
  for (int p = 0; p < period; p++) mean[p] /= count[p];
}
#endif

int main(void) {
  int n = opaque(17520), period = opaque(168), first = opaque(53);
  double *x = random_bytes(n * sizeof *x), *trend = random_bytes(n * sizeof *trend);
  double *mean = random_bytes(period * sizeof *mean);
  int *count = random_bytes(period * sizeof *count);
  for (int t = 0; t < n; t++) {
    x[t] = next_random() % 199 ? next_random() / 1e5 : NAN;
    trend[t] = t < period / 2 || t >= n - period / 2 ? NAN : 80 + t * 1e-3;
  }
  MEASURE(seasonal(mean, count, x, trend, n, period, first), mean, period * sizeof *mean);
}
