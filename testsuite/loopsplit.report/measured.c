/* Calls the loops of measured_kernels.c in the way that its argument names, and prints a sum of the results.
 */
#include <errno.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum { LENGTH = 4096, WORKERS = 4, CALLS = 500 };

void scale(float *y, const float *x, const float *factor, int n, int d);
void bucket(unsigned *y, const unsigned *x, int n, unsigned size);

static float source[2 * LENGTH];

__attribute__((noipa)) static unsigned fold(const unsigned *x, int n, int d) {
  unsigned sum = 0;
#pragma loopsplit
  for (int i = 0; i < n; i++) sum += x[i] * x[i / d];
  return sum;
}

static unsigned call(int times, int n, int d) {
  float y[LENGTH];
  unsigned bits[LENGTH];
  for (int i = 0; i < times; i++) scale(y, source, source + LENGTH, n, d);
  memcpy(bits, y, (size_t)n * sizeof *y);
  unsigned sum = 0;
  for (int i = 0; i < n; i++) sum = sum * 31 + bits[i];
  return sum;
}

static void *work(void *unused) {
  call(CALLS, LENGTH / 4, 64);
  return unused;
}

int main(int argc, char **argv) {
  const char *way = argc > 1 ? argv[1] : "";
  for (int i = 0; i < 2 * LENGTH; i++) source[i] = (float)(i & 63);
  if (!strcmp(way, "title")) {
    char *originals = getenv("LOOPSPLIT_ORIGINAL");
    memset(originals, 0, strlen(originals));
    return chdir("/") || work(NULL);
  }
  if (!strcmp(way, "idle")) return 0;
  if (!strcmp(way, "threads")) {
    pthread_t threads[WORKERS];
    for (int i = 0; i < WORKERS; i++) pthread_create(&threads[i], NULL, work, NULL);
    for (int i = 0; i < WORKERS; i++) pthread_join(threads[i], NULL);
  } else if (!strcmp(way, "openmp")) {
#pragma omp parallel for num_threads(WORKERS)
    for (int i = 0; i < WORKERS; i++) work(NULL);
  } else if (!strncmp(way, "fork", 4)) {
    if (way[4]) work(NULL);
    for (int i = 1; i < WORKERS; i++)
      if (!fork()) work(NULL), (i & 1 ? _exit : exit)(0);
    if (!way[4]) work(NULL);
    while (wait(NULL) > 0) continue;
  } else if (!strcmp(way, "killed")) {
    work(NULL), raise(SIGKILL);
  } else if (!strcmp(way, "divisor")) {
    printf("%u\n", call(10, LENGTH, atoi(argv[2])));
  } else {
    unsigned x[LENGTH], y[LENGTH];
    for (int i = 0; i < LENGTH; i++) x[i] = i * 2654435761U;
    errno = EDOM;
    for (int i = 0; i < 10; i++) bucket(y, x, LENGTH, 16);
    unsigned sum = call(20, LENGTH, 64) + call(5, LENGTH, 2) + call(3, 2, 64) + call(2, LENGTH, -1);
    printf("%u %u %d\n", sum, fold(y, LENGTH, 32), errno);
  }
}
