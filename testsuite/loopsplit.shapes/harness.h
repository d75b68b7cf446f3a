/* What the sweep's three parts share: the kernels, their twins at -O0, and the program that compares them. */
#include <stddef.h>
#include <stdint.h>

enum { ARRAYS = 8, INDICES = 0, MASK = 1 };

/* Each array has the case's element type, but for the indices, which are `int`. */
typedef uint64_t Kernel(void *, void *, void *, void *, void *, void *, void *, void *, long n, long d,
                        long p);

typedef struct {
  const char *name;
  Kernel *kernel, *twin;
  int element_bytes;
  int is_float;
  int is_exact;    /* Its sums are regrouped, so its data must be whole numbers. */
  int may_overlap; /* Its pointers lack `restrict`. */
  int has_divisor, has_pitch;
} Case;

extern const Case cases[];

/* A twin tells which elements it touches. */
long touch(int array, long index);
