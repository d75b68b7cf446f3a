/* Finds the local arrays that `registers` and `inline` clauses name. */
#ifndef LOOPSPLIT_ARRAYS_H
#define LOOPSPLIT_ARRAYS_H

#include "analysis/ir/ir.h"

typedef struct {
  Stmt *array;         /* Its param. */
  int site;            /* Of the loop that names it. */
  const char *refusal; /* Why the latest attempt failed, or null. */
} ArrayRequest;

/* Takes the clauses off their loops. An array that the nest no longer uses is left out. */
List requested_arrays(Nest *nest, bool to_inline);

#endif
