// Stacked lines in a template, as the body of another statement.
// flags: -g
template <int N, class T> void stacked(T *o, int n) {
  if (n > 1)
#pragma loopsplit tile(4 * N)
#pragma loopsplit tail(guard)
#pragma loopsplit unroll(sizeof(T))
    // optimized: tiled by 12
    // optimized: tiled by 20
    // optimized: unrolled by 4
    // optimized: unrolled by 2
    for (int i = 0; i < n; i++) o[i] += i;
}
template void stacked<3>(int *, int);
template void stacked<5>(short *, int);
