int total(const int *x) {
  int sums[4] = {0};
#pragma loopsplit require(simd) registers(sums)
  // error: 'require\(simd\)' is not met.*unrolled or removed
  for (int i = 0; i < 4; i++) sums[i] += x[i];
  return sums[0] * sums[1] + sums[2] * sums[3];
}
