/* Runs a loop on a stack of STACK bytes, in a frame with OWN bytes of its own. Below the stack lie a guard
   page and then memory that must stay as it is. Prints "ok", or "guard" if the stack ran out there. */
#define _DEFAULT_SOURCE
#include <signal.h>
#include <stdio.h>
#include <sys/mman.h>
#include <ucontext.h>
#include <unistd.h>

#ifndef STACK
#define STACK 8192
#define OWN 1
#endif

enum { PAGE = 4096, BELOW = 8 * PAGE, ROOM = 4 * PAGE };
static float y[4096];
static float gains[3];
static char *memory;

__attribute__((noipa)) void gain(float *restrict to, const float *restrict by, int n, int channels) {
  volatile char own[OWN];
  own[OWN - 1] = 0;
#pragma loopsplit
  for (int i = 0; i < n; i++) to[i] *= by[i % channels];
  own[OWN - 1]++;
}

static void task(void) { gain(y, gains, 4096, 3); }

static void finish(int signal) {
  int is_intact = 1;
  for (int i = 0; i < BELOW; i++) is_intact &= !memory[i];
  _exit(dprintf(STDOUT_FILENO, !is_intact ? "overwritten" : signal ? "guard" : "ok") < 0);
}

int main(void) {
  static char spare[1 << 16];
  static ucontext_t outer;
  static ucontext_t inner;
  sigaltstack(&(stack_t){.ss_sp = spare, .ss_size = sizeof spare}, NULL);
  sigaction(SIGSEGV, &(struct sigaction){.sa_handler = finish, .sa_flags = SA_ONSTACK}, NULL);
  gains[0] = gains[1] = gains[2] = 1;
  memory = mmap(NULL, BELOW + PAGE + ROOM, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  mprotect(memory + BELOW, PAGE, PROT_NONE);
  getcontext(&inner);
  inner.uc_stack = (stack_t){.ss_sp = memory + BELOW + PAGE, .ss_size = STACK};
  inner.uc_link = &outer;
  makecontext(&inner, task, 0);
  swapcontext(&outer, &inner);
  finish(0);
}
