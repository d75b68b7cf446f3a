void unknown(void);
int divisor;

void stays(int *o, int n, int d) {
#pragma loopsplit require
  // error: 'i / divisor' stays
  for (int i = 0; i < n; i++) o[i] = i / d + i / divisor, unknown();
}
