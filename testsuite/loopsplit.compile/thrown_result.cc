// A result that is used after the loop does not exist on the way out of its own call's handler.
unsigned may_throw(unsigned);

unsigned first_large(unsigned *o, int n, int d) {
#pragma loopsplit require
  // optimized: 'i / d'
  for (int i = 0; i < n; i++) {
    if (o[i / d]) {
      try {
        unsigned v = may_throw(i);
        if (v > 100) return v * 3 + i;
      } catch (int) {
        o[0] = 5;
      }
    }
    o[i] = i;
  }
  return 0;
}
