/* What the passes for clauses share. */
#ifndef LOOPSPLIT_CLAUSES_CLAUSES_H
#define LOOPSPLIT_CLAUSES_CLAUSES_H

#include "transforms/edit/edit.h"

/* limits.c: what clauses need of a loop. */
/* Each says that the clause is dropped when it returns false. */
bool clause_has_trips(Nest *nest, const Stmt *loop, const char *clause);
bool clause_fits(Nest *nest, const Stmt *loop, const char *clause, long copies);

/* Drops the clause that multiplies the code most, outermost first, and says so. False if there is none. */
bool drop_largest_clause(Nest *nest);

/* arrays.c: finds the local arrays that `registers` and `inline` clauses name. */
typedef struct {
  Stmt *array;         /* Its param. */
  int site;            /* Of the loop that names it. */
  const char *refusal; /* Why the latest attempt failed, or null. */
} ArrayRequest;

/* Takes the clauses off their loops. An array that the nest no longer uses is left out. */
List requested_arrays(Nest *nest, bool to_inline);

/* producers.c: the legality of `inline`. A text is null, or says why the array must stay. */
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
