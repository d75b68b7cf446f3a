/* A feedback echo: one block of samples through a circular delay line. */
#include "../kernels/harness.h"

KERNEL echo(const float *restrict in, float *restrict out, float *restrict line, int frames, int length,
            int write_pos, int delay, float feedback, float wet) {
#ifdef BY_HAND
  if (length > 0 && write_pos >= 0 && delay >= 0 && delay <= length && frames > 0) {
    int w = write_pos % length, r = w >= delay ? w - delay : w - delay + length;
    for (int i = 0; i < frames;) {
      int run = frames - i;
      if (run > length - w) run = length - w;
      if (run > length - r) run = length - r;
      for (int k = 0; k < run; k++) {
        float delayed = line[r + k];
        line[w + k] = in[i + k] + feedback * delayed;
        out[i + k] = in[i + k] + wet * delayed;
      }
      i += run, w += run, r += run;
      if (w == length) w = 0;
      if (r == length) r = 0;
    }
    return;
  }
#else
#pragma loopsplit
#endif
  for (int i = 0; i < frames; i++) {
    int w = (write_pos + i) % length;
    float delayed = line[(w - delay + length) % length];
    line[w] = in[i] + feedback * delayed;
    out[i] = in[i] + wet * delayed;
  }
}

int main(void) {
  int frames = opaque(2048), length = opaque(24000);
  float *in = random_floats(frames), *out = random_floats(frames), *line = random_floats(length);
  MEASURE(echo(in, out, line, frames, length, opaque(22900), opaque(18000), 0.45f, 0.3f), out,
          frames * sizeof *out);
}

// limit: (write_pos + i) % length => i
// limit: (w - delay + length) % length => w + delay
