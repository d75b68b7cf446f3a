// flags: -fplugin-arg-loopsplit-report
// needs-avx2: yes
// rewritten-lines: 3
/* A divisor of 1 in a chain gets a loop of its own, 'only' builds nothing else, and an outer loop is not
   copied for a sliver of its work. */
void broadcast(float *y, const float *a, const float *b, long n, long an, long bn) {
#pragma loopsplit
  // note: ; vectorized.*specialized for divisors smaller than a vector
  for (long i = 0; i < n; i++) y[i] = a[i % an] + b[i % bn];
}

void channels_last(float *y, const float *bias, long n, long inner, long channels) {
#pragma loopsplit
  // note: ; vectorized.*specialized for divisors smaller than a vector.*split on 'i / inner % channels'
  for (long i = 0; i < n; i++) y[i] += bias[i / inner % channels];
}

void closed(float *restrict y, const signed char *q, const float *scale, int n, int block) {
#pragma loopsplit expect(32) only
  // note: split on 'i / block'; vectorized if [^\n]*block == 32.*for the divisor 32.*is an expected one
  // vectorized
  for (int i = 0; i < n; i++) y[i] = q[i] * scale[i / block];
}

void heads(float *restrict y, const float *keys, const float *query, int count, int shared, int length,
           int width) {
#pragma loopsplit
  // note: 'h / shared' stays, as no rewrite would pay
  for (int h = 0; h < count; h++)
    for (int t = 0; t < length; t++) {
      const float *key = keys + (h / shared + t) * width;
      float score = 0;
      for (int i = 0; i < width; i++) score += query[h * width + i] * key[i];
      y[h * length + t] = score;
    }
}
