/* Memory accesses, and which of them can meet. */
#ifndef LOOPSPLIT_ACCESSES_H
#define LOOPSPLIT_ACCESSES_H

#include "analysis/proof/facts.h"

bool version_has_guards(const Stmt *version);
/* The accesses in the statement, leaving out fallbacks that nothing leads to. */
List accesses_in(Nest *nest, Stmt *stmt);
List accesses_of_class(Nest *nest, const List *accesses, long class_id);
/* True if both move the same bytes in the same way, and all that is known of one holds for the other.
   Their alignments may differ. */
bool accesses_agree(const Stmt *a, const Stmt *b);
/* The `apart` statement that covers the two accesses best, or null. */
const Stmt *find_apart(Facts facts, const Stmt *a, const Stmt *b);
/* True if `other` never touches the fixed location. Types tell only whether a load sees a store. */
bool location_is_spared(Facts facts, const Stmt *fixed, const Stmt *other, bool trust_types);
/* The change of the address in one iteration, if it is constant. */
bool access_stride(const Stmt *access, const Stmt *loop, long *stride);

typedef struct {
  bool independent;       /* No iteration touches what another stores. */
  const Expr *repeatable; /* Where this holds, running iterations twice changes nothing. Or null. */
} Dependence;

Dependence loop_dependence(Nest *nest, Stmt *loop);
/* The gap is how many bytes `other` lies past the store. */
bool constant_gap(const Stmt *store, const Stmt *other, long *gap);
bool accesses_overlap(const Stmt *store, const Stmt *other, long gap);

#endif
