/* The code that counts and times nests in a program built with `measure`. The plugin holds it as assembly and
   adds it to each file that has a measured nest, so that the link needs nothing. All of its symbols are weak.

   The figures of a nest are a page of a file, mapped into memory. So forked processes add to them, and a
   process may end in any way. docs/measuring.md has the format.

   SPDX-License-Identifier: CC0-1.0
   This file becomes part of users' programs, and may be used for any purpose, with no conditions. */
#define _GNU_SOURCE
#include <fcntl.h>
#include <limits.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "runtime/runtime.h"
#include "runtime/system.h"

#define SHARED __attribute__((weak, visibility("hidden")))

enum { RUN_VERSION = 1, READS_IN_BATCH = 16, BATCHES = 8, SLOWDOWN = 3 };
/* In nanoseconds. The scheduler's slices are several times as long. */
enum { SHORTEST_PAUSE = 100000 };
#define RUN_MAGIC 0x6c6f6f7073706c74U

typedef struct {
  uint64_t calls, iterations;
} Count;

/* A majority vote by time: `lead` is how much longer the nest has run with `value` than with all others. */
typedef struct {
  uint64_t value, lead;
} Vote;

typedef struct {
  uint64_t magic, version, bytes;
  uint64_t id; /* Zero in the block that says that a process has ended normally. */
  uint64_t slot_count, runs_original, clock_picoseconds;
  uint64_t calls, timed_calls, nanoseconds;
  Count reasons[MOST_REASONS];
  union {
    Count count;
    Vote vote;
  } slots[];
} Figures;

/* The plugin defines it after this code. */
extern __attribute__((visibility("hidden"))) const char __loopsplit_folder[];

/* A program and each of its shared libraries have one. */
SHARED struct {
  bool has_started, has_ended, has_complained, sees_pauses;
  bool dawdles;
  bool is_watched; /* Whoever has named a folder wants a file there, even if no nest runs. */
  const char *originals;
  char folder[PATH_MAX], path[PATH_MAX + 64];
} __loopsplit_run;

/* A thread's clock leaves out the time that it has spent in nests, so a nest is not charged for those that it
   calls. It also leaves out the time in which other threads had its processor. */
__attribute__((weak)) __thread struct { uint64_t left_out, checked_at, processor_time; } __loopsplit_thread;

/* The processor's time takes a system call, so it is read only when a pause would fit in. */
INLINE uint64_t own_time(void) {
  typeof(__loopsplit_thread) *thread = &__loopsplit_thread;
  uint64_t now = read_clock(CLOCK_MONOTONIC);
  uint64_t passed = now - thread->checked_at;
  if (passed < SHORTEST_PAUSE || !__loopsplit_run.sees_pauses) return now - thread->left_out;
  uint64_t used = read_clock(CLOCK_THREAD_CPUTIME_ID) - thread->processor_time;
  if (used <= passed - SHORTEST_PAUSE) thread->left_out += passed - used;
  thread->processor_time += used;
  thread->checked_at = read_clock(CLOCK_MONOTONIC);
  thread->left_out += thread->checked_at - now;
  return thread->checked_at - thread->left_out;
}

/* Some sandboxes count it only in ticks. */
INLINE bool processor_time_is_fine(void) {
  uint64_t first = read_clock(CLOCK_THREAD_CPUTIME_ID);
  uint64_t step = read_clock(CLOCK_THREAD_CPUTIME_ID) - first;
  return step && step < SHORTEST_PAUSE;
}

INLINE uint64_t clock_picoseconds(void) {
  uint64_t least = UINT64_MAX;
  for (int batch = 0; batch < BATCHES; batch++) {
    uint64_t first = own_time();
    uint64_t last = first;
    for (int i = 0; i < READS_IN_BATCH; i++) last = own_time();
    if (last - first < least) least = last - first;
  }
  return least * 1000 / READS_IN_BATCH;
}

INLINE void add(uint64_t *total, uint64_t amount) { __atomic_fetch_add(total, amount, __ATOMIC_RELAXED); }

/* `names` has a comma before and after each. A place may be given with a folder and a column. */
INLINE bool is_named(const char *wanted, const char *names) {
  for (size_t length; wanted += strspn(wanted, ", \t\r\n"), (length = strcspn(wanted, ", \t\r\n"));
       wanted += length) {
    const char *first = wanted + length;
    while (first > wanted && first[-1] != '/') first--;
    size_t size = strcspn(first, ":, \t\r\n");
    if (first[size] == ':') size += 1 + strcspn(first + size + 1, ":, \t\r\n");
    for (const char *name = names; size && (name = strchr(name, ',')); name++)
      if (!strncmp(name + 1, first, size) && name[size + 1] == ',') return true;
  }
  return false;
}

INLINE void choose_folder(const char *folder) {
  char *path = __loopsplit_run.path;
  bool is_relative = *folder && *folder != '/' && call_system(SYS_getcwd, (long)path, PATH_MAX, 0, 0) > 0;
  snprintf(__loopsplit_run.folder, PATH_MAX, "%.*s%s%s", is_relative ? PATH_MAX / 2 : 0, path,
           is_relative ? "/" : "", folder);
  snprintf(path, sizeof __loopsplit_run.path, "%s/run-%llx-%lx.counts", __loopsplit_run.folder,
           (unsigned long long)read_clock(CLOCK_REALTIME), call_system(SYS_getpid, 0, 0, 0, 0));
}

/* It runs before the program can fork, change its folder, or write over its environment. */
SHARED __attribute__((constructor(101))) void __loopsplit_start(void) {
  if (__loopsplit_run.has_started) return;
  const char *moved = getenv("LOOPSPLIT_FOLDER");
  const char *originals = getenv("LOOPSPLIT_ORIGINAL");
  char *copy = originals ? new_memory(strlen(originals) + 1) : NULL;
  __loopsplit_run.originals = copy ? memcpy(copy, originals, strlen(originals) + 1) : "";
  __loopsplit_run.dawdles = is_named(__loopsplit_run.originals, ",slowly,");
  choose_folder(moved ? moved : __loopsplit_folder);
  __loopsplit_run.is_watched = moved;
  __loopsplit_run.sees_pauses = processor_time_is_fine();
  __loopsplit_run.has_started = true;
}

/* Adds the block to the run's file in one write, and maps that part of the file in its place. */
INLINE bool store_block(Figures *block, int flags) {
  if (flags & O_CREAT) call_system(SYS_mkdirat, AT_FDCWD, (long)__loopsplit_run.folder, 0777, 0);
  long file = call_system(SYS_openat, AT_FDCWD, (long)__loopsplit_run.path,
                          flags | O_RDWR | O_APPEND | O_CLOEXEC, 0666);
  if (file < 0) return false;
  long bytes = (long)block->bytes;
  errno = ENOSPC;
  bool is_stored = call_system(SYS_write, file, (long)block, bytes, 0) == bytes &&
                   map_memory(block, (size_t)bytes, MAP_SHARED | MAP_FIXED, (int)file,
                              call_system(SYS_lseek, file, 0, SEEK_CUR, 0) - bytes) != MAP_FAILED;
  call_system(SYS_close, file, 0, 0, 0);
  return is_stored;
}

INLINE Figures *new_block(uint64_t id, size_t slots) {
  size_t page = page_bytes();
  size_t bytes = (sizeof(Figures) + slots * sizeof(Count) + page - 1) / page * page;
  Figures *block = new_memory(bytes);
  if (!block) return NULL;
  block->magic = RUN_MAGIC, block->version = RUN_VERSION;
  block->bytes = bytes, block->id = id, block->slot_count = slots;
  return block;
}

INLINE void complain(void) {
  const char *words[] = {"loopsplit: cannot write figures into '", __loopsplit_run.folder,
                         "': ", strerror(errno), "\n"};
  if (__atomic_exchange_n(&__loopsplit_run.has_complained, true, __ATOMIC_RELAXED)) return;
  for (size_t i = 0; i < sizeof words / sizeof *words; i++)
    call_system(SYS_write, STDERR_FILENO, (long)words[i], (long)strlen(words[i]), 0);
}

/* Threads that come here together make a block each, and the reader adds them up. */
INLINE Figures *open_nest(const char *names, const char *slots) {
  int saved_errno = errno;
  Figures *block = new_block(strtoull(names + 1, NULL, 16), strlen(slots));
  if (block) {
    block->runs_original = is_named(__loopsplit_run.originals, names);
    block->clock_picoseconds = clock_picoseconds();
  }
  if (*__loopsplit_run.folder && !(block && store_block(block, O_CREAT))) complain();
  errno = saved_errno;
  return block;
}

/* Returns the time, shifted past the bits STARTS_ORIGINAL and STARTS_TIMED. */
SHARED uint64_t __loopsplit_enter(Figures **cell, const char *names, const char *slots) {
  Figures *nest = __atomic_load_n(cell, __ATOMIC_ACQUIRE);
  if (!nest) {
    __loopsplit_start();
    if (!(nest = open_nest(names, slots))) return 0;
    __atomic_store_n(cell, nest, __ATOMIC_RELEASE);
  }
  uint64_t way = nest->runs_original ? STARTS_ORIGINAL : 0;
  if (!*__loopsplit_run.folder) return way;
  add(&nest->calls, 1);
  return own_time() << START_BITS | STARTS_TIMED | way;
}

SHARED uint64_t __loopsplit_elapsed(uint64_t start) {
  return start & STARTS_TIMED
             ? ((own_time() << START_BITS) - (start >> START_BITS << START_BITS)) >> START_BITS
             : 0;
}

/* It is only a hint, so threads may disturb each other. */
INLINE void cast_vote(Vote *vote, uint64_t value, uint64_t weight) {
  uint64_t lead = __atomic_load_n(&vote->lead, __ATOMIC_RELAXED);
  if (value == __atomic_load_n(&vote->value, __ATOMIC_RELAXED)) return add(&vote->lead, weight);
  if (weight > lead) __atomic_store_n(&vote->value, value, __ATOMIC_RELAXED);
  __atomic_store_n(&vote->lead, weight > lead ? weight - lead : lead - weight, __ATOMIC_RELAXED);
}

/* It shows whether what a program prints depends on how long its nests take. */
INLINE void dawdle(uint64_t nanoseconds) {
  for (uint64_t start = read_clock(CLOCK_MONOTONIC); read_clock(CLOCK_MONOTONIC) - start < nanoseconds;)
    continue;
}

/* `reason` is one more than that of the call's first fallback, or zero. A value for each slot follows. */
SHARED void __loopsplit_leave(Figures **cell, const char *slots, uint64_t start, uint64_t elapsed,
                              uint64_t reason, ...) {
  if (!(start & STARTS_TIMED)) return;
  Figures *nest = __atomic_load_n(cell, __ATOMIC_ACQUIRE);
  /* A coroutine may have moved to another thread, which has another clock. */
  if (elapsed < UINT64_MAX >> (START_BITS + 1)) {
    __loopsplit_thread.left_out += elapsed + nest->clock_picoseconds / 1000;
    add(&nest->timed_calls, 1);
    add(&nest->nanoseconds, elapsed);
    if (__loopsplit_run.dawdles) dawdle(SLOWDOWN * elapsed);
  }
  uint64_t fallback_iterations = 0;
  va_list values;
  va_start(values, reason);
  for (size_t i = 0; slots[i]; i++) {
    uint64_t value = va_arg(values, uint64_t);
    if (!value) continue;
    if (slots[i] == SLOT_DIVISOR) {
      cast_vote(&nest->slots[i].vote, value, elapsed);
      continue;
    }
    add(&nest->slots[i].count.calls, 1);
    add(&nest->slots[i].count.iterations, value);
    if (slots[i] == SLOT_FALLBACK) fallback_iterations += value;
  }
  va_end(values);
  if (!reason) return;
  add(&nest->reasons[reason - 1].calls, 1);
  add(&nest->reasons[reason - 1].iterations, fallback_iterations);
}

SHARED __attribute__((destructor)) void __loopsplit_end(void) {
  if (!*__loopsplit_run.folder || __loopsplit_run.has_ended) return;
  __loopsplit_run.has_ended = true;
  Figures *block = new_block(0, 0);
  if (!block) return;
  store_block(block, __loopsplit_run.is_watched ? O_CREAT : 0);
  call_system(SYS_munmap, (long)block, (long)block->bytes, 0, 0);
}
