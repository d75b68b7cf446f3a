/* 60 small nests called in turn, with short, varying sizes. */
#include "../kernels/harness.h"

// clang-format off
#define F(j) KERNEL f##j(float *y, const float *x, const float *t, int n, int d) { _Pragma("loopsplit") for (int i = 0; i < n; i++) y[i] = x[i] * (j + 2) + t[i / d]; }
F(0) F(1) F(2) F(3) F(4) F(5) F(6) F(7) F(8) F(9) F(10) F(11) F(12) F(13) F(14) F(15) F(16) F(17) F(18) F(19) F(20) F(21) F(22) F(23) F(24) F(25) F(26) F(27) F(28) F(29) F(30) F(31) F(32) F(33) F(34) F(35) F(36) F(37) F(38) F(39) F(40) F(41) F(42) F(43) F(44) F(45) F(46) F(47) F(48) F(49) F(50) F(51) F(52) F(53) F(54) F(55) F(56) F(57) F(58) F(59)
void (*const all[])(float *, const float *, const float *, int, int) = {f0, f1, f2, f3, f4, f5, f6, f7, f8, f9, f10, f11, f12, f13, f14, f15, f16, f17, f18, f19, f20, f21, f22, f23, f24, f25, f26, f27, f28, f29, f30, f31, f32, f33, f34, f35, f36, f37, f38, f39, f40, f41, f42, f43, f44, f45, f46, f47, f48, f49, f50, f51, f52, f53, f54, f55, f56, f57, f58, f59};
// clang-format on

int main(void) {
  float *x = random_floats(64), *t = random_floats(64), *y = random_floats(64);
  unsigned char *r = random_bytes(40000);
  MEASURE(for (int c = 0; c < 20000; c++) all[c % 60](y, x, t, 12 + r[c] % 8, 1 + r[c + 20000] % 12), y,
          64 * 4);
}

// limit: i / d => 0
