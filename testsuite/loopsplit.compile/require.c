void unknown(void);
int divisor;

void stays(int *o, int n, int d, __int128 x) {
#pragma loopsplit require
  // error: 'x / divisor' stays
  for (int i = 0; i < n; i++) o[i] = i / d + x / divisor, unknown();
}
