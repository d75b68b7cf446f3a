/* Training: input gradient of a strided depthwise convolution (NCHW), gathered per input pixel with
   divisibility tests. */
#include "../kernels/harness.h"

KERNEL dwconv_bwd_data(int C, int H, int W, int OH, int OW, int K, int stride, int pad, const float *dy,
                       const float *wgt, float *dx) {
#ifndef BY_HAND
#pragma loopsplit
  for (int c = 0; c < C; c++)
    for (int h = 0; h < H; h++)
      for (int w = 0; w < W; w++) {
        float sum = 0;
        for (int kh = 0; kh < K; kh++)
          for (int kw = 0; kw < K; kw++) {
            int oh = h + pad - kh, ow = w + pad - kw;
            if (oh % stride != 0 || ow % stride != 0) continue;
            oh /= stride;
            ow /= stride;
            if (oh >= 0 && oh < OH && ow >= 0 && ow < OW)
              sum += dy[(c * OH + oh) * OW + ow] * wgt[(c * K + kh) * K + kw];
          }
        dx[(c * H + h) * W + w] = sum;
      }
#else
  for (int i = 0; i < C * H * W; i++) dx[i] = 0;
  for (int kh = 0; kh < K; kh++)
    for (int kw = 0; kw < K; kw++) { /* each pixel still takes its taps in (kh, kw) order */
      int h0 = 0, h1 = OH, w0 = 0, w1 = OW;
      while (h0 < h1 && h0 * stride + kh - pad < 0) h0++;
      while (h0 < h1 && (h1 - 1) * stride + kh - pad >= H) h1--;
      while (w0 < w1 && w0 * stride + kw - pad < 0) w0++;
      while (w0 < w1 && (w1 - 1) * stride + kw - pad >= W) w1--;
      if (h0 >= h1 || w0 >= w1) continue;
      for (int c = 0; c < C; c++) {
        const float f = wgt[(c * K + kh) * K + kw];
        for (int oh = h0; oh < h1; oh++) {
          const float *restrict g = dy + (c * OH + oh) * OW + w0;
          float *restrict o = dx + (c * H + oh * stride + kh - pad) * W + w0 * stride + kw - pad;
          for (int i = 0; i < w1 - w0; i++) o[i * stride] += g[i] * f;
        }
      }
    }
#endif
}

int main(void) {
  int C = opaque(16), H = opaque(28), W = opaque(28), K = opaque(3), s = opaque(2), p = opaque(1);
  int OH = (H + 2 * p - K) / s + 1, OW = (W + 2 * p - K) / s + 1;
  float *dy = random_floats(C * OH * OW), *w = random_floats(C * K * K), *dx = random_floats(C * H * W);
  MEASURE(dwconv_bwd_data(C, H, W, OH, OW, K, s, p, dy, w, dx), dx, 4 * C * H * W);
}

// limit: oh % stride != 0 || ow % stride != 0 => (oh | ow) & 1
// limit: oh /= stride => oh >>= 1
// limit: ow /= stride => ow >>= 1
