// A note advises nothing that the source or the flags have, and blames nothing that they lack.
// flags: -fplugin-arg-loopsplit-report -fno-math-errno
// needs-avx2: yes
struct List {
  int count;
};

void plain(int *y, const int *const *planes, int n, int channels) {
#pragma loopsplit
  // note: may have a dependence; the 'ivdep' directive, or C's 'restrict', rules that out
  for (int i = 0; i < n; i++) y[i] = planes[i % channels][i / channels];
}

void restricted(int *restrict y, int *const *planes, int n, int channels) {
#pragma loopsplit
  // unsaid: restrict
  for (int i = 0; i < n; i++) y[i] = planes[i % channels][i / channels];
}

void rounded(float *restrict y, const float *x, int n, int d) {
#pragma loopsplit
  // note: might trap; use -fno-trapping-math
  // unsaid: SSE4
  for (int i = 0; i < n; i++) y[i] = __builtin_roundf(x[i]) * x[i / d];
}

#pragma GCC push_options
#pragma GCC optimize "fast-math"
void fast(float *restrict y, const float *x, int n, int d) {
#pragma loopsplit
  // note: 'tgammaf' has no vector form here
  // unsaid: fast-math
  for (int i = 0; i < n; i++) y[i] = __builtin_tgammaf(x[i]) * x[i / d];
}
#pragma GCC pop_options

float ignored_directive(const float *x, const float *scale, int n, int d) {
  float sum = 0;
#pragma loopsplit
#pragma omp simd reduction(+ : sum)
  // note: sum in order; -fopenmp-simd, or -ffast-math frees the order
  for (int i = 0; i < n; i++) sum += x[i] * scale[i / d];
  return sum;
}

void bound_in_memory(int *y, const int *x, const int *at, const struct List *list, int d) {
#pragma loopsplit
  // note: not vectorized: its stores may overlap what decides its end
  for (int i = 0; i < list->count; i++) y[at[i]] = x[i] / d;
}

void flag_in_memory(int *y, const int *x, const int *at, int n, const int *stop, int d) {
#pragma loopsplit
  // note: not vectorized: its stores may overlap what decides its end
  // unsaid: stop early
  for (int i = 0; i < n && !*stop; i++) y[at[i]] = x[i] / d;
}

void scrambled(float *y, const float *x, long n, int rank, const __int128 *size) {
#pragma loopsplit
  // warning: its loop over dimensions is not of a form that loopsplit understands
  for (long i = 0; i < n; i++) {
    __int128 rest = i;
    // unsaid: changes in the loop
    for (int k = 0; k < rank; k++) rest = rest / size[k] ^ k;
    y[i] = x[rest];
  }
}

unsigned overruled(const char *s, int n, unsigned long m) {
  unsigned long h = 0;
#pragma loopsplit
  // verdict: '\(h \* 31 \+ s\[i\]\) % m' stays, as no rewrite would pay
  // note: \n    the cost model overrules the pragma, unless it has 'require'
  for (int i = 0; i < n; i++) h = (h * 31 + s[i]) % m;
  return h;
}

void constant(int *y, int n) {
#pragma loopsplit require
  // verdict: the loop stays, though it has 'require': GCC needs no divider for it
  for (int i = 0; i < n; i++) y[i] /= 7;
}

void masked(int *y, const int *x, int n, int mask) {
#pragma loopsplit require
  // note: 'x\[i\] & mask' stays.*\n    'require' lets it stay
  for (int i = 0; i < n; i++) y[i] = x[x[i] & mask];
}
