/* A version that is right only for some data. A scan reads each strip of the loop first, and the loop itself
   takes over from the first strip that fails. */
#ifndef LOOPSPLIT_SCREEN_H
#define LOOPSPLIT_SCREEN_H

#include "transforms/plan/strategy.h"

/* What is to hold whenever a statement is reached. Where it does not, the alarm's top bit is set. */
typedef struct {
  Stmt *at;
  const Expr *holds, *alarm;
  int bits;
} Claim;

typedef struct {
  Nest *nest;
  Stmt *loop;
  Region *start;     /* It runs before the tests. */
  const Expr *suits; /* What the version needs of invariants. */
  List claims;
  bool is_unsure; /* Ordinary data may fail a claim. */
  Region *version;
  Stmt *scan, *fast; /* The scan is null if there is no claim. */
  Symbol *stop;      /* The index at which the loop goes on. */
} Screen;

/* scan.c. The value must fit so many bits, and the limit lie between 1 and half of their range. */
void claim_below(Screen *screen, Stmt *at, const Expr *value, const Expr *limit, int bits);
void claim_nonzero(Screen *screen, Stmt *at, const Expr *value, int bits);
/* True if a scan needs only loads to get the value. */
bool is_known_ahead(const Screen *screen, const Expr *e);
/* Appends the version to `start`, with a copy of the loop that assumes the claims. False if they need what a
   scan cannot know ahead. */
bool append_screened(Screen *screen);

/* version.c: how a strategy uses a screen. */
typedef struct {
  const Strategy *strategy;
  /* Adds the claims and tests. False if the strategy has nothing to offer. */
  bool (*examine)(Screen *screen);
  /* Removes divisions from the fast loop. Those that it leaves get reciprocals. False if it fails. */
  bool (*rewrite)(Screen *screen);
  const char *means; /* For the report. */
  double entry;      /* Cycles for each run that the statements do not show. */
} Screener;

void propose_screened(Subject *subject, const Screener *screener);
bool build_screened(Nest *nest, Stmt *loop, long from, const Screener *screener);
void write_screened(const Subject *subject, const Candidate *candidate);

#endif
