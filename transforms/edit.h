/* Steps that several passes share. */
#ifndef LOOPSPLIT_EDIT_H
#define LOOPSPLIT_EDIT_H

#include "analysis/accesses.h"
#include "analysis/cost.h"
#include "analysis/effects.h"
#include "analysis/reasons.h"
#include "transforms/passes.h"

/* What a pass may spoil once it rebuilds expressions, or loops. */
enum { PROPERTIES_OF_EXPRESSIONS = PROPERTY_TRUNCATING | PROPERTY_MACHINE };

/* simplify.c and prune.c */
void simplify_region(Nest *nest, Region *region, Facts facts);
void simplify_nest(Nest *nest);
void prune_region(Nest *nest, Region *region);

/* guards.c. Guards go to the outermost version that can state them. They are kept on a list, so that
   a pass that gives up half way can take them back. */
typedef struct {
  Nest *nest;
  List added;
  bool provisional; /* The nest is right only if guards that are yet to come will pass. */
} Guards;

/* Each is true once a proof or a guard ensures its claim wherever `at` runs. */
bool need_nonnegative(Guards *guards, const Stmt *at, const Expr *e, Reason why);
bool need_fits(Guards *guards, const Stmt *at, const Expr *e, Type type, Reason why);
bool need_moderate(Guards *guards, const Stmt *at, const Expr *e);
bool need_condition(Guards *guards, const Stmt *at, const Expr *condition, Reason why);
bool need_divisor(Guards *guards, const Stmt *at, const Expr *divisor);
/* The divisor is positive, and the division floors or its dividend is not negative. */
bool need_floor(Guards *guards, const Division *division);
/* The same for all divisions of an index that reach an address, which makes the addresses boundable. */
bool need_quotients_bounded(Guards *guards, Stmt *outer);
/* The two lists of accesses share no byte in one run of `at`, or else `excuse` holds, if given. */
bool need_apart(Guards *guards, const Stmt *at, const List *first, const List *second, const Expr *excuse);
/* Takes back all guards past the first `kept`, and returns false. */
bool guards_undo(Guards *guards, int kept);
/* Wraps the statements from `first` to `last` in a version whose fallback is a copy of them. */
Stmt *make_version(Nest *nest, Stmt *first, Stmt *last);
/* The accesses of one class. */
List accesses_of_class(Nest *nest, const List *accesses, long class_id);

/* induction.c and trips.c */
typedef struct {
  Stmt *get, *set;
  const Expr *step;
  Operator bounded_by; /* OP_WRAP or OP_EXACT */
} Induction;

bool find_induction(Stmt *get, Induction *induction);
bool count_trips(Guards *guards, Stmt *loop);
bool rewrite_inductions(Guards *guards);
/* cyclic.c and unwrap.c */
bool rewrite_cyclic_counters(Nest *nest, Stmt *loop);
bool unwrap_indices(Guards *guards, Stmt *loop);

/* hoist.c and promote.c. With `pinned`, memory is taken to be apart; the accesses that this moves out
   of the loop are listed there, for the caller to guard. */
bool hoist_loop(Guards *guards, Stmt *loop, List *pinned);
bool hoist_stale_loads(Guards *guards, Stmt *loop, List *pinned);
bool promote_loop(Nest *nest, Stmt *loop, List *pinned);

/* split.c: `always` leaves no copy for short trip counts, and peels partial groups in any loop. */
bool split_loop(Nest *nest, Stmt *loop, const Division *division, bool always);

/* spans.c: copies of a loop's iterations. Each goes at the end of `into`. */
/* Puts the statement under `if (condition)`, and returns the `if`. */
Stmt *wrap_in_if(Nest *nest, Stmt *stmt, const Expr *condition);
/* Makes sure that what is put before the loop runs only if the loop does. */
void ensure_entered(Nest *nest, Stmt *loop);
/* A let that stays where it is put. Returns its value. */
const Expr *keep_before(Nest *nest, Stmt *anchor, const char *stem, Type type, const Expr *value);
void append_iteration(Nest *nest, const Stmt *loop, Region *into, const Expr *index);
/* An empty loop that stands for part of `loop`. */
Stmt *append_loop_like(Nest *nest, const Stmt *loop, Region *into, const Expr *low, const Expr *high,
                       Role role);
Stmt *append_span(Nest *nest, const Stmt *loop, Region *into, const Expr *start, const Expr *count,
                  Role role);
/* Runs the loop where the condition holds, and returns a copy that runs elsewhere. */
Stmt *fork_loop(Nest *nest, Stmt *loop, const Expr *condition, Role role);
/* Replaces a loop whose index stays in [low, high) with a guarded copy for each value. */
void unroll_fully(Nest *nest, Stmt *loop, long low, long high);
const Expr *expr_and(const Expr *a, const Expr *b);
const Expr *at_least(const Expr *e, long least);

/* walk.c */
typedef enum { OUTER_FIRST, INNER_FIRST } LoopOrder;
/* Visits the loops that are active now. True if any visit changed the nest. */
bool rewrite_loops(Nest *nest, LoopOrder order, bool (*rewrite)(Nest *, Stmt *));
/* Applies the rewriter to every operand in the region. */
void rewrite_operands(Region *region, AtomRewriter *rewriter, void *context);
/* Visits all that lowering will emit, with the facts that held before any visit. */
void visit_with_facts(Nest *nest, Region *region, Facts facts, void (*visit)(Nest *, Stmt *, Facts));
/* Uses that `e` equals the constant throughout the statement. */
void assume_constant(Nest *nest, Stmt *stmt, const Expr *e, long value);

/* audit.c: call before any pass. */
void record_slow_divisions(Nest *nest);

/* arrays.c */
typedef struct {
  Stmt *array; /* Its param. */
  int site;    /* Of the loop that names it. */
} ArrayRequest;

/* Takes the clauses off their loops. An array that the nest no longer uses is left out. */
List requested_arrays(Nest *nest, bool to_inline);

/* tile.c */
void tile_loop(Nest *nest, Stmt *loop, long size, TailPolicy tail);
/* Needs at least `size` iterations, and that repeating them is harmless. */
void append_overlapped_tiles(Nest *nest, const Stmt *loop, Region *into, long size);
/* Each says that the clause is dropped when it returns false. */
bool clause_has_trips(Nest *nest, const Stmt *loop, const char *clause);
bool clause_fits(Nest *nest, const Stmt *loop, const char *clause, long copies);

#endif
