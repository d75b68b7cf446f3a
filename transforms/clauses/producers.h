/* The legality of `inline`. Functions that return text return null, or why the array must stay. */
#ifndef LOOPSPLIT_PRODUCERS_H
#define LOOPSPLIT_PRODUCERS_H

#include "transforms/edit/guards.h"

typedef struct {
  Guards guards;
  const Stmt *array;
  Stmt *store;
  Stmt *producer; /* The statement around the store, in the region that it shares with the read. */
  List loops;     /* Around the store within the producer, widest stride first. */
} Inliner;

bool touches_array(const Inliner *inliner, const Stmt *stmt);
/* Sets `store`. */
const char *find_store(Inliner *inliner);
/* Sets `producer` and `loops`. */
const char *find_producer(Inliner *inliner, const Stmt *read);
/* Proves or guards that the producer's value can be recomputed at the read, and maps each of its indices. */
const char *trace_read(Inliner *inliner, Stmt *read, Map *indices);

#endif
