// A clause that cannot be applied is dropped; the rest still applies.
void unknown(int *);
int shared[64];

void no_count(int *o, int d) {
#pragma loopsplit tile(4) unroll(2)
  // warning: 'tile' needs a loop whose trip count
  // warning: 'unroll' needs a loop whose trip count
  // optimized: with a counter
  for (int i = 0; o[i]; i++) o[i] = i / d;
}

void in_place(int *o, int n) {
#pragma loopsplit tile(8) tail(overlap)
  // warning: 'tail\(overlap\)' needs
  // optimized: tiled by 8
  for (int i = 0; i < n; i++) o[i]++;
}

void too_large(int *o, int n) {
#pragma loopsplit unroll(64)
  // warning: 'unroll' would make the nest larger
  for (int k = 0; k < n; k++) {
#pragma loopsplit unroll(64)
    for (int i = 0; i < n; i++) o[i] += k;
  }
}

void no_cut(int *o, int n) {
#pragma loopsplit rotate
  // warning: 'rotate' needs a '#pragma loopsplit cut'
  for (int i = 0; i < n; i++) o[i]++;
}

void conditional_cut(int *o, int n) {
#pragma loopsplit rotate
  // warning: that every iteration reaches
  for (int i = 0; i < n; i++)
    if (o[i]) {
#pragma loopsplit cut
      unknown(o);
    }
}

void not_local(int *o, int n) {
// warning: not a local array
#pragma loopsplit registers(shared)
  for (int i = 0; i < n; i++) shared[i % 4] += o[i];
}

int by_data(const int *x, int n) {
  int bins[4] = {0};
#pragma loopsplit registers(bins)
  // warning: 'registers\(bins\)' leaves a variable subscript: .*depends on data
  for (int i = 0; i < n; i++) bins[x[i] & 3]++;
  return bins[0] * bins[3];
}

int too_long(const int *x, int n) {
  int acc[200] = {0};
#pragma loopsplit registers(acc)
  for (int k = 0; k < n; k++)
    // warning: it follows this loop's index
    for (int i = 0; i < 200; i++) acc[i] += x[i + k];
  return acc[0] * acc[199];
}

#define CONSUME                                                                                              \
  for (int i = 0; i < n; i++) o[i] = t[i] + 1

void escapes(int *o, int n) {
  int t[64];
  for (int i = 0; i < n; i++) t[i] = i * i;
  unknown(t);
#pragma loopsplit inline(t)
  // warning: other than element by element
  CONSUME;
}

void two_producers(int *o, int n) {
  int t[64];
  for (int i = 0; i < n; i++) t[i] = i * i;
  t[n / 2] = 0;
#pragma loopsplit inline(t)
  // warning: more than one statement stores
  CONSUME;
}

void running_sum(int *restrict o, const int *x, int n) {
  int t[64];
  for (int i = 0, s = 0; i < n; i++) t[i] = s += x[i];
#pragma loopsplit inline(t)
  // warning: carries a value
  CONSUME;
}

void impure(int *o, int n, int (*next)(void)) {
  int t[64];
  for (int i = 0; i < n; i++) t[i] = next();
#pragma loopsplit inline(t)
  // warning: calls a function with effects
  CONSUME;
}

void overwritten(int *o, int n) {
  int t[64];
  for (int i = 0; i < n; i++) t[i] = o[n - i] * 3;
#pragma loopsplit inline(t)
  // warning: inputs may be overwritten
  CONSUME;
}

void sometimes(int *restrict o, const int *x, int n) {
  int t[64];
  for (int i = 0; i < n; i++)
    if (x[i]) t[i] = x[i];
#pragma loopsplit inline(t)
  // warning: only under a condition
  CONSUME;
}

void gathered(int *restrict o, const int *x, int n) {
  int t[64];
  for (int i = 0; i < n; i++) t[i] = x[i] * 3;
#pragma loopsplit inline(t)
  // warning: outside the produced range
  for (int i = 0; i < n; i++) o[i] = t[x[i]];
}
