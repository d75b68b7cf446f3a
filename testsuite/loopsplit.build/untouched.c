/* Loops that automatic mode looks at, or not, and leaves. */
void unknown(int);

int varying(const int *x, int n) {
  int sum = 0;
  for (int i = 0; i < n; i++) sum = sum / (x[i] >> 3) + i;
  return sum;
}

void rare(int *x, int n, int d) {
  for (int i = 0; i < n; i++)
    if (x[i] == 12345) x[i] = i / d;
}

void calling(int n, int d) {
  for (int i = 0; i < n; i++) unknown(i / d);
}

int digits(unsigned value, unsigned base) {
  int count = 0;
  for (; value; value /= base) count++;
  return count;
}

void once_a_row(float *y, int rows, int n, int d) {
  for (int row = 0; row < rows; row++)
    for (int i = 0; i < n; i++) y[row % d * n + i] *= 2;
}
