// 60,000 frames fit the stack only without tables, lanes and cells, and a million calls only if they stay
// jumps.
// rewrites: 2
// prints: 2520000 42
#include "harness.h"

struct node {
  struct node *next;
  int *x, *w, n, d;
};

NOIPA unsigned walk(const struct node *p) {
  if (!p) return 0;
  int total = 0;
  int n = p->n;
  int d = p->d;
#pragma loopsplit
  for (int i = 0; i < n; i++) total += p->x[i] * p->w[i / d];
  unsigned rest = walk(p->next);
  return (rest ^ out[0]) + (unsigned)total;
}

static int (*volatile resume)(const struct node *, int);
NOIPA static void pause(void) {}

NOIPA int step(const struct node *p, int left) {
  int total = 0;
  int n = p->n;
  int d = p->d;
  pause();
#pragma loopsplit
  for (int i = 0; i < n; i++) total += p->x[i] * p->w[i / d];
  return left ? resume(p, left - 1) : total;
}

int main(void) {
  enum { DEPTH = 60000 };
  static struct node list[DEPTH];
  static int x[] = {1, 2, 3, 4};
  static int w[] = {7, 3};
  for (int i = 0; i < DEPTH; i++) list[i] = (struct node){i + 1 < DEPTH ? &list[i + 1] : NULL, x, w, 4, 2};
  resume = step;
#ifdef __OPTIMIZE__
  printf("%u %d\n", walk(list), step(list, 1000000));
#else
  printf("%u %d\n", walk(list), step(list, 1));
#endif
}
