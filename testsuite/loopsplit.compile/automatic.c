// flags: -fplugin-arg-loopsplit-auto
// Automatic mode honours `off`, skips cold code, and never warns.
// rewritten-lines: 2
void unknown(void);
int divisor;

void hot(float *y, const float *x, int n, int d) {
  // optimized: split on 'i / d'
  for (int i = 0; i < n; i++) y[i] *= x[i / d];
}

void switched_off(float *kept, const float *x, int n, int d) {
#pragma loopsplit off
  for (int k = 0; k < n; k++)
    for (int i = 0; i < n; i++) kept[i] *= x[i / d];
}

__attribute__((cold)) void cold(float *kept, const float *x, int n, int d) {
  for (int i = 0; i < n; i++) kept[i] *= x[i / d];
}

void clobbered(int *o, int n) {
  for (int i = 0; i < n; i++) o[i] = i / divisor, unknown();
}

int past[101], cursor;

int with_global_cursor(const int *weights) {
  int sum = 0;
  // optimized: cut at
  for (int t = 0; t < 101; t++) sum += weights[t] * past[cursor++], cursor %= 101;
  return sum;
}
