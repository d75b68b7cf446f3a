/* What `measure` counts of a nest, and what `use` reads back. docs/measuring.md describes both. */
#ifndef LOOPSPLIT_MEASURE_H
#define LOOPSPLIT_MEASURE_H

#include "runtime/runtime.h"
#include "transforms/rows.h"

/* A loop that runs iterations of a source loop. */
typedef struct {
  int slot;
  long pace; /* The source's iterations in each of its own. */
  const char *version;
  const Part *part; /* Or null. */
} CountedLoop;

typedef struct {
  Place place;
  int number;   /* As GCC has it. */
  List counted; /* The last is the original. */
} MeasuredLoop;

/* A division whose divisor the original notes. */
typedef struct {
  int slot, site;
  const char *text;
} WatchedDivision;

typedef struct {
  uint64_t key;      /* Names the source's nest in any build. */
  uint64_t layout;   /* Names the loops that the rewrite made of it. */
  uint64_t id;       /* Names both, and the place. */
  long room, growth; /* With these, a later build makes the same loops. */
  bool can_switch;   /* The program can be told to run the original. */
  bool counts_original;
  bool is_required;
  const char *names; /* By which it can be told, the id first. Each has a comma before and after. */
  const char *slots; /* The kind of each value that a call hands over. */
  int counters;      /* The first so many slots are those of the rewrite's loops. */
  uint64_t reasons;  /* A bit for each that it may fall back for. */
  List loops, divisions;
} MeasuredNest;

typedef enum {
  VERDICT_KEEP,
  VERDICT_PLAIN, /* The measured build did not rewrite it. */
  VERDICT_SLOWER,
  VERDICT_EVEN,
  VERDICT_MINOR,
  VERDICT_SHORT,
  VERDICT_UNUSED,
  VERDICT_WRONG,
  VERDICT_COUNT
} Verdict;

typedef struct {
  uint64_t key, layout;
  Verdict verdict;
  long room, growth; /* Without a growth, the nest gets the usual limits. */
  List ran;          /* The counters that did. Empty if all versions are to stay. */
  List usual;        /* For each watched division, the divisor that dominated or zero. */
} Choice;

const char *verdict_word(Verdict verdict);
/* Reads FOLDER/choices.txt. Returns null, or what is wrong, with the file's name. */
const char *read_choices(Arena *arena, const char *folder, Map *choices);

#endif
