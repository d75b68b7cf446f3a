/* Each `shows:` comment is a pattern that the unfolded text of the loop before it must match. */
struct point {
  float x, y, z;
};
struct image {
  int width;
  short rows[16][8];
};
int period;
float weights[64];
void log_value(const char *what, int value);

void scale(float *restrict y, const float *x, const float *mean, int n, int d) {
#pragma loopsplit
  for (int c = 0; c < n; c++) y[c] = (x[c] - mean[c / d]) * 0.1f;
}
// shows: (?s)version 'main'.*version 'original'.*/\* the original loop \*/
// shows: float mean_g = mean\[g\];
// shows: \(x\[d \* g \+ r\] - mean_g\) \* 0\.1f;
// shows: char table\[\d+\]; +// on the stack\s+float \*mean_column = \(float \*\)\(table \+ \d+\);
// shows: // fills mean_column
// shows: for \(int r = 0; r < \w+; r\+\+\) +// SIMD

void members(struct point *restrict p, const struct image *image, int n) {
#pragma loopsplit require
  for (int i = 0; i < n; i++) p[i].z += image->rows[i / image->width][3] * weights[i / image->width];
}
// shows: p\[image->width \* g \+ r\]\.z
// shows: image->rows\[g\]\[3\]
// shows: weights\[g\]

long total(const unsigned *x, unsigned d, long n) {
  long sum = 0;
#pragma loopsplit require
  for (long i = 0; i < n; i++) {
    if (x[i] == 7) return -1;
    sum += x[i] * 31 % d;
  }
  return sum;
}
// shows: u32\(31 \* x_i\)|u32\(x_i \* 31\)
// shows: \n *(sum|result) = \w+

void choose(int *y, const int *x, int n) {
#pragma loopsplit require
  for (int i = 0; i < n; i++) switch (x[i]) {
    case 1:
    case 2:
    case 3: log_value("low\n", i); break;
    case 9: y[i] = 0; break;
    case 20: y[i]++; break;
    case 40: y[i + 1]--; break;
    default: y[i] = x[i] / period;
    }
}
// shows: >= 1 && \w+ <= 3|- 1\) <= 2
// shows: log_value\("low\\n", i\);
