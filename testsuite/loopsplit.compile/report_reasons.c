// flags: -fplugin-arg-loopsplit-report -fplugin-arg-loopsplit-auto
// Every loop that keeps a division gets one note, with the true reason.
// notes: 12
void unknown(int);

void calls(int *y, int n, int d) {
  // note: 'i / d' stays, as no rewrite would pay: one division is little beside a call
  for (int i = 0; i < n; i++) unknown(i / d);
}

void conditional(int *restrict y, const int *x, int n, int d, int key) {
  // note: 'y\[i\] / d' stays\s+automatic mode leaves a division that runs only under a test for equality
  // note: '#pragma loopsplit' would pay here: .*an estimated \d
  for (int i = 0; i < n; i++)
    if (x[i] == key) y[i] = y[i] / d;
}

void varying(int *restrict y, const int *x, int n) {
  // note: 'y\[i - 1\] / x\[i\]' stays: its divisor changes in the loop
  for (int i = 1; i < n; i++) y[i] = y[i - 1] / x[i];
}

unsigned gcd(unsigned a, unsigned b) {
  // note: 'a % b' stays: its divisor changes in the loop
  while (b) {
    unsigned rest = a % b;
    a = b, b = rest;
  }
  return a;
}

void endless(unsigned *x, unsigned d) {
  // note: stays\s+automatic mode leaves a division of data in a loop whose length is not known
  for (; *x; x++) *x %= d;
}

void switched_off(int *y, int n, int d) {
#pragma loopsplit off
  // note: 'i / d' stays: the pragma says 'off'
  for (int i = 0; i < n; i++) y[i] = i / d;
}

void around_a_pragma(int *restrict y, const int *x, int n, int d) {
  // note: 'k / d' stays
  for (int k = 0; k < n; k++) {
    int *row = y + k / d * n;
#pragma loopsplit
    // note: split on 'i / d'
    for (int i = 0; i < n; i++) row[i] += x[i / d];
  }
}

void unrolled(int *y, const int *x, int d) {
#pragma loopsplit tile(2)
// note: 'i / d' stays: GCC has already unrolled its loop, so 'tile\(2\)' did nothing
#pragma GCC unroll 4
  for (int i = 2; i < 6; i++) y[i] = x[i / d];
}

void unrolled_without_division(int *y, const int *x) {
#pragma loopsplit unroll(2)
// note: 'unroll\(2\)' did nothing: GCC has already unrolled or removed its loop
#pragma GCC unroll 4
  for (int i = 0; i < 4; i++) y[i] = x[i] + 1;
}

__attribute__((cold)) void rare(int *y, const int *x, int n, int d) {
  // note: 'i / d' stays: automatic mode leaves code that GCC takes to be cold
  for (int i = 0; i < n; i++) y[i] = x[i / d];
}

void by_memory(char *y, int n, __int128 x, const int *d, void (*each)(void)) {
  // note: 'x / \*d' stays: its divisor is read from memory that the loop may change
  for (int i = 0; i < n; i++) y[i] = (char)(x / *d), each();
}

void only_masks(unsigned *y, int n) {
  for (int i = 0; i < n; i++) y[i] = (y[i] >> 3) & 15;
}
