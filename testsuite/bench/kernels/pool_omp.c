// flags: -fopenmp
/* Adaptive max pooling of each channel to a fixed length, parallel over channels;
   window edges are the position times a ratio, rounded down and up. */
#include "harness.h"

KERNEL kernel(float *out, const float *in, int channels, int in_len, int out_len, int threads) {
  (void)threads;
#pragma loopsplit
#pragma omp parallel for num_threads(threads)
  for (int c = 0; c < channels; c++) {
    const float *src = in + c * in_len;
    for (int o = 0; o < out_len; o++) {
      int from = o * in_len / out_len;
      int to = ((o + 1) * in_len + out_len - 1) / out_len;
      float peak = src[from];
      for (int i = from + 1; i < to; i++) peak = src[i] > peak ? src[i] : peak;
      out[c * out_len + o] = peak;
    }
  }
}

int main(void) {
  enum { CHANNELS = 128, IN_LEN = 375, OUT_LEN = 160 };
  static float in[CHANNELS * IN_LEN], out[CHANNELS * OUT_LEN];
  fill_floats(in, CHANNELS * IN_LEN);

  MEASURE(kernel(out, in, CHANNELS, IN_LEN, OUT_LEN, 1), out, sizeof out);
}

// limit: o * in_len / out_len => o * (in_len / out_len)
// limit: ((o + 1) * in_len + out_len - 1) / out_len => from + in_len / out_len + 1
