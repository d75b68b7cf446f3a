// A pragma that achieves nothing says why, unless GCC did the work itself.
void unknown(void);
static __attribute__((noinline)) int helper(int a, int b) { return a / b; }
static inline int by(int a, int b) { return a / b; }
int divisor;

void none(int *o, int n) {
#pragma loopsplit
  // warning: no integer division
  for (int i = 0; i < n; i++) o[i] = i;
}

void varying(int *o, int n) {
#pragma loopsplit require
  // warning: its divisor changes in the loop
  for (int i = 1; i < n; i++) o[i] = n / o[i - 1];
}

void clobbered(int *o, __int128 n) {
#pragma loopsplit
  // warning: copy it to a local variable
  // missed: 'n / divisor' stays
  for (int i = 0; i < 1000; i++) o[i] = n / divisor, unknown();
}

void hidden(int *o, int n, int d) {
#pragma loopsplit
  // warning: let GCC inline it
  for (int i = 0; i < n; i++) o[i] = helper(i, d);
}

void outputs(int *o, int n, int d) {
#pragma loopsplit
  // warning: left alone because it has an 'asm' with several outputs
  for (int i = 0; i < n; i++) {
    int low, high;
    __asm__("" : "=r"(low), "=r"(high));
    o[i] = i / d + low + high;
  }
}

void folded(int *o, int n) {
#pragma loopsplit require
  for (int i = 0; i < n; i++) o[i] = by(i, 1);
}

void unrolled(int *o, int d) {
  for (int k = 0; k < d; k++) {
#pragma loopsplit require tile(2)
    for (int i = 0; i < 1; i++) o[i] += k / d;
  }
}

void shifts_data(int *o, int n) {
#pragma loopsplit require
  // note: the loop stays, though it has 'require'
  for (int i = 0; i < n; i++) o[i] = (o[i] >> 3) + o[i] / 7;
}
