// Only the fast path reaches the return, which must still name the caller's own slot.
struct Sum {
  int total;
  Sum() {}
  Sum(const Sum &);
  ~Sum();
};
[[noreturn]] void give_up();

Sum add_up(const float *x, int n, int d) {
  Sum sum;
  float lanes[4] = {};
#pragma loopsplit registers(lanes)
  // optimized: 'i / d'
  for (int i = 0; i < n; i++)
    for (int k = 0; k < 4; k++) lanes[k] += x[i / d * 4 + k];
  if (n < 200) give_up();
  sum.total = (int)(lanes[0] + lanes[1] + lanes[2] + lanes[3]);
  return sum;
}
