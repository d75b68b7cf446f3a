void g(int);

void f(int *o, int n, int d) {
#pragma loopsplit
  // warning: it has an 'asm goto'
  for (int i = 0; i < n; i++) {
    o[i] = i / d;
    __asm__ goto("" : : : : skip);
    g(i);
  skip:;
  }
}
