/* A linear crossfade between two tracks of interleaved 16-bit PCM. */
#include "../kernels/harness.h"

KERNEL crossfade(const int16_t *restrict from, const int16_t *restrict to, int16_t *restrict out, int frames,
                 int channels, int position, int fade_frames) {
#ifdef BY_HAND
  if (fade_frames > 0) {
    /* Half a step away from zero keeps the product clear of every integer, so it truncates exactly. */
    double inverse = 1.0 / fade_frames;
#define FADE(CHANNELS)                                                                                       \
  for (int f = 0; f < frames; f++)                                                                           \
    for (int c = 0; c < CHANNELS; c++) {                                                                     \
      int i = f * CHANNELS + c, t = position + f;                                                            \
      double mix = from[i] * (fade_frames - t) + to[i] * t;                                                  \
      out[i] = (int16_t)(int)((mix + copysign(0.5, mix)) * inverse);                                         \
    }
    if (channels == 1)
      FADE(1)
    else if (channels == 2)
      FADE(2)
    else
      FADE(channels)
    return;
  }
#else
#pragma loopsplit
#endif
  for (int f = 0; f < frames; f++)
    for (int c = 0; c < channels; c++) {
      int i = f * channels + c, t = position + f;
      out[i] = (int16_t)((from[i] * (fade_frames - t) + to[i] * t) / fade_frames);
    }
}

int main(void) {
  int frames = opaque(4096), channels = opaque(2);
  size_t size = (size_t)frames * channels * sizeof(int16_t);
  int16_t *from = random_bytes(size), *to = random_bytes(size), *out = random_bytes(size);
  MEASURE(crossfade(from, to, out, frames, channels, opaque(8192), opaque(22050)), out, size);
}

// limit: to[i] * t) / fade_frames => to[i] * t) >> 15
