/* Molecular dynamics: threads particles with fixed-point coordinates into linked cell lists. */
#include "../kernels/harness.h"

typedef struct {
  uint32_t x, y, z;
} Pos;

#ifndef BY_HAND
KERNEL link_cells(int *head, int *next, const Pos *pos, int n, uint32_t width, int nx, int ny, int nz) {
  for (int c = 0; c < nx * ny * nz; c++) head[c] = -1;
#pragma loopsplit
  for (int i = 0; i < n; i++) {
    int cx = pos[i].x / width, cy = pos[i].y / width, cz = pos[i].z / width;
    int c = (cz * ny + cy) * nx + cx;
    next[i] = head[c];
    head[c] = i;
  }
}
#else
static inline uint32_t quot(uint32_t a, uint64_t m) { return (uint32_t)((unsigned __int128)m * a >> 64); }

KERNEL link_cells(int *head, int *next, const Pos *pos, int n, uint32_t width, int nx, int ny, int nz) {
  for (int c = 0; c < nx * ny * nz; c++) head[c] = -1;
  if (width < 2) {
    for (int i = 0; i < n; i++) {
      int cx = pos[i].x / width, cy = pos[i].y / width, cz = pos[i].z / width;
      int c = (cz * ny + cy) * nx + cx;
      next[i] = head[c];
      head[c] = i;
    }
    return;
  }
  uint64_t m = UINT64_MAX / width + 1;
  for (int i = 0; i < n; i++) {
    int cx = quot(pos[i].x, m), cy = quot(pos[i].y, m), cz = quot(pos[i].z, m);
    int c = (cz * ny + cy) * nx + cx;
    next[i] = head[c];
    head[c] = i;
  }
}
#endif

int main(void) {
  int n = opaque(8000), nx = opaque(14), ny = opaque(12), nz = opaque(10);
  uint32_t width = opaque(1100000);
  Pos *pos = random_bytes(n * sizeof *pos);
  for (int i = 0; i < n; i++) {
    pos[i].x = next_random() % (nx * width);
    pos[i].y = next_random() % (ny * width);
    pos[i].z = next_random() % (nz * width);
  }
  size_t size = (n + nx * ny * nz) * sizeof(int);
  int *lists = random_bytes(size);
  MEASURE(link_cells(lists + n, lists, pos, n, width, nx, ny, nz), lists, size);
}
