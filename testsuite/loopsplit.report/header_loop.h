// All the time of header_loop.cc goes here.
template <class T> __attribute__((noinline)) void fill(volatile T *y, int n, int d) {
  for (int i = 0; i < n; i++) y[i & 255] = i / d;
}
