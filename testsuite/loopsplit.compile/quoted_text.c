// flags: -fplugin-arg-loopsplit-report
// Notes quote the source, whatever GCC has made of it.
#define DIV(a, b) ((a) / (b))
#define TWICE(a) (2 * (a))
#define UPSAMPLE(y, x, n, d)                                                                                 \
  for (int at = 0; at < (n); at++) (y)[at] += (x)[at / (d)]

struct shape {
  int width, height;
};

static inline int wrap(int at, int size) { return (at + size) % size; }

void assigned(int *restrict y, const int *x, int n, const struct shape *s) {
  // note: split on 'i / s->width'
  for (int i = 0; i < n; i++) {
    int row = i / s->width, twice = 2 * row;
    y[i] = x[twice];
  }
}

void subtracted(int *restrict y, const int *x, int n, int d) {
  // note: split on '(i / d|i - q \* d)'
  for (int i = 0; i < n; i++) {
    int q = i / d;
    y[i] = x[i - q * d];
  }
}

void chosen(int *restrict y, const int *x, int n, int a, int b, int first) {
  // note: split on '\(long\)i % \(first \? a : b\)'
  for (int i = 0; i < n; i++) y[i] = x[(long)i % (first ? a : b)];
}

void continued(int *restrict y, const int *x, int n, int d) {
  // note: split on '\(i \+ 1\) / d'
  for (int i = 0; i < n; i++)
    y[i] = x[(i + 1) /* the next one's */
             / d];
}

void folded_to_mask(int *restrict y, const int *x, unsigned n) {
  // note: 'i % 4'
  for (unsigned i = 0; i < n; i++) y[i] += x[i % 4];
}

void in_macro(int *restrict y, const int *x, int n, int d) {
  // note: split on '\(a\) / \(b\)' in 'DIV\(i, d\)'
  for (int i = 0; i < n; i++) y[i] = x[DIV(i, d)];
}

void in_argument(int *restrict y, const int *x, int n, int d) {
  // note: split on 'i / d'(?! in)
  for (int i = 0; i < n; i++) y[i] = x[TWICE(i / d)];
}

void loop_in_macro(int *restrict y, const int *x, int n, int factor) {
  // note: split on 'at / \(d\)'(?! in)
  UPSAMPLE(y, x, n, factor);
}

void in_helper(int *restrict y, const int *x, int n, int d) {
  // note: split on '\(at \+ size\) % size'
  for (int i = 0; i < n; i++) y[i] = x[wrap(i, d)];
}

void compound(unsigned *y, int n, unsigned d) {
  // note: replaced 'y\[i\] %= d'
  for (int i = 0; i < n; i++)
    if (y[i] > 7) y[i] %= d;
}

void cast_then_unary(int *restrict y, const short *x, int n) {
  // note: replaced 'y\[i\] / \(int\)\*x\+\+' with
  for (int i = 0; i < n; i++) y[i] = y[i] / (int)*x++;
}

void text_stays_text(int *restrict y, int n, int d) {
  // note: '\(i \+ '%' \+ sizeof "%s%n"\) / d'
  for (int i = 0; i < n; i++) y[i] = (i + '%' + sizeof "%s%n") / d;
}

void before_comment_end(int *restrict y, const int *x, int n, int d) {
  // note: split on 'i / d'
  for (int i = 0; i < n; i++) y[i] += 5 * x[i / d];
  y[n] = sizeof "*/";
}
