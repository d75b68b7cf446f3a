/* The system, as runtime.c reaches it. A program may have its own `open`, `mmap` or `syscall`, as emulators
   do, so on x86-64 none of those names is used.

   SPDX-License-Identifier: CC0-1.0 */
#ifndef LOOPSPLIT_SYSTEM_H
#define LOOPSPLIT_SYSTEM_H

#include <errno.h>
#include <stdint.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

#define INLINE static inline __attribute__((always_inline))

#if defined __x86_64__ && defined __LP64__
INLINE long call_with_six(long number, long a, long b, long c, long d, long e, long f) {
  register long r10 __asm__("r10") = d;
  register long r8 __asm__("r8") = e;
  register long r9 __asm__("r9") = f;
  __asm__ volatile("syscall"
                   : "+a"(number)
                   : "D"(a), "S"(b), "d"(c), "r"(r10), "r"(r8), "r"(r9)
                   : "rcx", "r11", "memory");
  if (number >= 0) return number;
  errno = (int)-number;
  return -1;
}

INLINE long call_system(long number, long a, long b, long c, long d) {
  return call_with_six(number, a, b, c, d, 0, 0);
}

INLINE void *map_memory(void *at, size_t bytes, int flags, int file, long offset) {
  return (void *)call_with_six(SYS_mmap, (long)at, (long)bytes, PROT_READ | PROT_WRITE, flags, file, offset);
}

INLINE size_t page_bytes(void) { return 4096; }
#else
INLINE long call_system(long number, long a, long b, long c, long d) { return syscall(number, a, b, c, d); }

INLINE void *map_memory(void *at, size_t bytes, int flags, int file, long offset) {
  return mmap(at, bytes, PROT_READ | PROT_WRITE, flags, file, offset);
}

INLINE size_t page_bytes(void) { return (size_t)sysconf(_SC_PAGESIZE); }
#endif

/* Null if there is none. */
INLINE void *new_memory(size_t bytes) {
  void *memory = map_memory(NULL, bytes, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  return memory == MAP_FAILED ? NULL : memory;
}

INLINE uint64_t read_clock(clockid_t clock) {
  struct timespec now;
  clock_gettime(clock, &now);
  return (uint64_t)now.tv_sec * 1000000000 + (uint64_t)now.tv_nsec;
}

#endif
