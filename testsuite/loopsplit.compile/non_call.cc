// flags: -fnon-call-exceptions
void f(int *o, int n, int d) {
#pragma loopsplit
  // warning: it may throw
  for (int i = 0; i < n; i++) o[i] = i / d;
}
