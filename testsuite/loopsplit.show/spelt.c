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

int compare(const int *x, const int *y, int n, int d) {
#pragma loopsplit require
  for (int i = 0; i < n; i++) {
    if (x[i / d] < y[i]) return -1;
    if (x[i / d] > y[i]) return 1;
  }
  return 0;
}
// shows: (?s)result = -1;.*result = 1;.*result = 0;

void mask(char *restrict start, char *end, const char *restrict key, const char *key_end) {
  unsigned long n = end - start, length = key_end - key;
#pragma loopsplit require
  for (unsigned long i = 0; i < n; i++) start[i] ^= key[i % length];
}
// shows: ^(?!(.|\n)*apart)
// shows: size\d* = u64\(u64\(key_end\) - u64\(key\)\);

__attribute__((const)) int g(int value);

void earlier(struct image *image, int *restrict y, const int *restrict x, int n, int d) {
  int old = image->width++;
#pragma loopsplit require
  for (int i = 0; i < n; i++) y[i] = g(x[i / d]) + old;
}
// shows: int width = image->width; +// from line \d+
// shows: g\(x\[g2\]\)

struct cell {
  float mass, speed[3];
};

void from_one(struct cell *restrict y, const float *restrict x, int n, int d) {
#pragma loopsplit require
  for (int i = 1; i <= n; i++) y[i - 1].speed[1] = x[i / d];
}
// shows: y\[d \* g \+ r - 1\]\.speed\[1\] = x_g;

void wide(__int128 *restrict y, const __int128 *restrict x, int n, int d) {
#pragma loopsplit require
  for (int i = 0; i < n; i++) y[i] = x[i / d] * (((__int128)3 << 70) + 5);
}
// shows: \* 3541774862152233910277
