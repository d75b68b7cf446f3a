// Vocoder upsampling: a strided transposed 1D convolution in gather form, which tests each tap for
// divisibility by the stride.
#include "../kernels/harness.h"

KERNEL conv_transpose(float *out, const float *in, const float *weight, const float *bias, int cin, int cout,
                      int lin, int ksize, int stride, int pad) {
  int lout = (lin - 1) * stride - 2 * pad + ksize;
#ifndef BY_HAND
#pragma loopsplit
  for (int t = 0; t < lout; t++)
    for (int oc = 0; oc < cout; oc++) {
      float sum = bias[oc];
      for (int k = 0; k < ksize; k++) {
        int pos = t + pad - k;
        if (pos < 0 || pos % stride != 0) continue;
        int s = pos / stride;
        if (s >= lin) continue;
        for (int ic = 0; ic < cin; ic++) sum += in[s * cin + ic] * weight[(k * cin + ic) * cout + oc];
      }
      out[t * cout + oc] = sum;
    }
#else
  int s0 = pad / stride, k0 = pad % stride;
  for (int t = 0; t < lout; t++) {
    int skip = s0 >= lin ? s0 - lin + 1 : 0, oc = 0;
#define CHANNELS(width)                                                                                      \
  for (; oc + width <= cout; oc += width) {                                                                  \
    float acc[width];                                                                                        \
    for (int l = 0; l < width; l++) acc[l] = bias[oc + l];                                                   \
    for (int k = k0 + skip * stride, s = s0 - skip; k < ksize && s >= 0; k += stride, s--)                   \
      for (int ic = 0; ic < cin; ic++) {                                                                     \
        float x = in[s * cin + ic];                                                                          \
        const float *w = weight + (k * cin + ic) * cout + oc;                                                \
        for (int l = 0; l < width; l++) acc[l] += x * w[l];                                                  \
      }                                                                                                      \
    for (int l = 0; l < width; l++) out[t * cout + oc + l] = acc[l];                                         \
  }
    CHANNELS(32)
    CHANNELS(8)
    CHANNELS(1)
    if (++k0 == stride) k0 = 0, s0++;
  }
#endif
}

int main(void) {
  int cin = opaque(32), cout = opaque(16), lin = opaque(32), ksize = opaque(8), stride = opaque(4),
      pad = opaque(2);
  int lout = (lin - 1) * stride - 2 * pad + ksize;
  float *in = random_floats(lin * cin), *weight = random_floats(ksize * cin * cout),
        *bias = random_floats(cout);
  float *out = random_floats(lout * cout);
  MEASURE(conv_transpose(out, in, weight, bias, cin, cout, lin, ksize, stride, pad), out,
          lout * cout * sizeof *out);
}

// limit: pos % stride != 0 => pos & 3
// limit: pos / stride => pos >> 2
