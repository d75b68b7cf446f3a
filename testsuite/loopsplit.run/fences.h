/* Arrays that end where a page without access begins. */
#include <sys/mman.h>

enum { AREAS = 4, AREA_BYTES = 65536 };

/* Room for `bytes` at the end of one of the areas. */
static inline void *ending_at_fence(int area, size_t bytes) {
  static char *areas[AREAS];
  if (!areas[area]) {
    areas[area] = (char *)mmap(NULL, 2 * AREA_BYTES, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (areas[area] == MAP_FAILED || mprotect(areas[area], AREA_BYTES, PROT_READ | PROT_WRITE)) abort();
  }
  return areas[area] + AREA_BYTES - bytes;
}
