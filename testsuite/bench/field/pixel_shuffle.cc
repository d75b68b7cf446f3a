// Super-resolution: pixel shuffle (depth to space) of an NCHW tensor, over the flat output index.
#include "../kernels/harness.h"

#ifdef BY_HAND
template <int R>
static inline void shuffle(float *__restrict out, const float *__restrict in, int64_t channels,
                           int64_t height, int64_t width, int64_t factor) {
  const int64_t r = R ? R : factor, plane = height * width;
  for (int64_t c = 0; c < channels; c++)
    for (int64_t h = 0; h < height; h++)
      for (int64_t i = 0; i < r; i++, out += width * r) {
        const float *from = in + (c * r + i) * r * plane + h * width;
        for (int64_t w = 0; w < width; w++)
          for (int64_t j = 0; j < r; j++) out[w * r + j] = from[j * plane + w];
      }
}
#endif

KERNEL pixel_shuffle(float *out, const float *in, int64_t channels, int64_t height, int64_t width,
                     int64_t r) {
#ifndef BY_HAND
  const int64_t out_h = height * r, out_w = width * r, numel = channels * out_h * out_w;
#pragma loopsplit
  for (int64_t index = 0; index < numel; index++) {
    int64_t ow = index % out_w, oh = (index / out_w) % out_h, c = index / (out_w * out_h);
    int64_t ic = c * r * r + (oh % r) * r + ow % r;
    out[index] = in[(ic * height + oh / r) * width + ow / r];
  }
#else
  switch (r) {
  case 2: shuffle<2>(out, in, channels, height, width, r); break;
  case 3: shuffle<3>(out, in, channels, height, width, r); break;
  case 4: shuffle<4>(out, in, channels, height, width, r); break;
  default: shuffle<0>(out, in, channels, height, width, r);
  }
#endif
}

int main() {
  int channels = opaque(3), height = opaque(48), width = opaque(48), r = opaque(2),
      n = channels * height * width * r * r;
  float *in = random_floats(n), *out = random_floats(n);
  MEASURE(pixel_shuffle(out, in, channels, height, width, r), out, n * sizeof *out);
}

// limit: in[(ic * height + oh / r) * width + ow / r] => in[index]
