/* A small program on the stb libraries, for docs/walk-through.md. It makes a tile of noise, scales it, lays
   it over the frames of a film, tints each frame, and writes the last one to standard output as a PNG file.
 */
#define STB_IMAGE_RESIZE_IMPLEMENTATION
#define STB_IMAGE_WRITE_IMPLEMENTATION
#define STB_PERLIN_IMPLEMENTATION
#include <stb/stb_image_resize.h>
#include <stb/stb_image_write.h>
#include <stb/stb_perlin.h>

enum { NOISE = 32, WIDTH = 640, HEIGHT = 360, FRAMES = 200 };

struct picture {
  unsigned char *bytes;
  int width, height, channels;
};

static struct picture new_picture(int width, int height, int channels) {
  struct picture picture = {calloc((size_t)width * height, channels), width, height, channels};
  if (!picture.bytes) exit(1);
  return picture;
}

void paint_noise(struct picture to) {
  for (int i = 0; i < to.width * to.height * to.channels; i++) {
    int pixel = i / to.channels, x = pixel % to.width, y = pixel / to.width;
    float noise = stb_perlin_noise3((float)x / 8, (float)y / 8, (float)(i % to.channels), 4, 4, 0);
    to.bytes[i] = (unsigned char)(128 + 120 * noise);
  }
}

void lay_tiles(struct picture to, struct picture tile, int scroll) {
  int row_bytes = to.width * to.channels, tile_bytes = tile.width * tile.channels;
  for (int y = 0; y < to.height; y++) {
    const unsigned char *from = tile.bytes + (y + scroll) % tile.height * tile_bytes;
    for (int x = 0; x < row_bytes; x++) to.bytes[y * row_bytes + x] = from[x % tile_bytes];
  }
}

void tint(struct picture to, const unsigned char *gains) {
  for (int i = 0; i < to.width * to.height * to.channels; i++)
    to.bytes[i] = (unsigned char)(to.bytes[i] * gains[i % to.channels] >> 8);
}

static void write_bytes(void *file, void *bytes, int count) { fwrite(bytes, 1, count, file); }

/* The arguments are the side of a tile and the number of channels. */
int main(int argc, char **argv) {
  int side = argc > 1 ? atoi(argv[1]) : 96, channels = argc > 2 ? atoi(argv[2]) : 3;
  if (side < 1 || channels < 1 || channels > 4) return 2;
  struct picture noise = new_picture(NOISE, NOISE, channels), tile = new_picture(side, side, channels);
  struct picture frame = new_picture(WIDTH, HEIGHT, channels);
  paint_noise(noise);
  stbir_resize_uint8(noise.bytes, NOISE, NOISE, 0, tile.bytes, side, side, 0, channels);
  for (int time = 0; time < FRAMES; time++) {
    lay_tiles(frame, tile, time);
    tint(frame, (unsigned char[]){(unsigned char)time, 200, 120, 255});
  }
  return !stbi_write_png_to_func(write_bytes, stdout, WIDTH, HEIGHT, channels, frame.bytes, 0);
}
