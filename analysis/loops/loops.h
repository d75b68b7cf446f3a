/* What a loop does. */
#ifndef LOOPSPLIT_LOOPS_H
#define LOOPSPLIT_LOOPS_H

#include "analysis/proof/facts.h"

#include <stdint.h>

/* effects.c: what statements do. */
/* True if it computes nothing at run time. */
bool stmt_is_annotation(const Stmt *stmt);
/* True if running it in vain cannot be seen from outside `scope`. Guards follow only such statements. */
bool stmt_is_preamble(const Stmt *stmt, const Region *scope);
/* True if control may fail to reach the statement after it. */
bool stmt_may_leave(const Stmt *stmt);
bool region_falls_through(const Region *region);
/* The union of the flags of all opaque statements in the region. */
unsigned region_effects(const Region *region);
/* True for a call that may set errno, and for an access that may be of it. */
bool stmt_touches_errno(const Stmt *stmt);
/* True if opaque statements with these flags may store where the access touches. */
bool effects_may_change(unsigned effects, const Stmt *access);
/* True if nothing in the region can tell when, or how often, its math calls run. */
bool errno_has_one_value(const Region *region);
/* True if control can leave the region other than at its end. */
bool region_has_exit(const Region *region);
bool region_uses(const Region *region, StmtKind kind, const Symbol *target);
bool stmt_uses(const Stmt *stmt, StmtKind kind, const Symbol *target);
/* True if the statement, or one in it, has the symbol in an operand. Annotations do not count. */
bool tree_uses(const Stmt *stmt, const Symbol *symbol);
/* True if a value that the loop leaves in the variable may be read. */
bool variable_is_read_after(const Symbol *variable, const Stmt *loop);

/* loops.c: how loops are arranged, and what varies in them. */
static inline bool loop_is_innermost(const Stmt *loop) { return !region_has_kind(loop_body(loop), STMT_FOR); }
/* Counted and innermost, with no effect but its loads, stores and errno. */
bool loop_is_simple(const Stmt *loop);
/* That, with no exit. */
bool loop_is_plain(const Stmt *loop);
/* True if GCC will not see the loop as the source had it. */
static inline bool loop_is_touched(const Stmt *loop) {
  return !loop_is(loop, TRAIT_WHOLE) || as_loop(loop)->is.rewritten;
}
bool region_is_fallback(const Region *region);
/* True in a version's fallback and in loops that are off. Passes do not restructure such code. */
bool stmt_is_frozen(const Stmt *stmt);
/* True in the fallback that stands for the untouched nest. Lowering never copies it. */
bool stmt_is_original(const Stmt *stmt);
/* The loops that passes may rewrite, outer ones first. */
List active_loops(Nest *nest);
/* True if `e` uses nothing that `scope` defines. */
bool expr_is_invariant(const Expr *e, const Stmt *scope);
bool operands_are_invariant(const Stmt *stmt, const Stmt *scope);
/* True if every iteration that starts reaches the statement. */
bool runs_every_iteration(const Stmt *stmt, const Stmt *loop);
/* True if the counted loop is proved to have no more iterations. */
bool runs_at_most(const Stmt *loop, long trips);
/* True if a variable passes a value from one iteration to the next, or out of the loop. */
bool loop_carries_values(const Stmt *loop);
/* The value of `e` in the iteration `index`. */
const Expr *expr_at(const Expr *e, const Stmt *loop, const Expr *index);
/* The only other statement of the loop that touches the variable, if it is a later, unconditional set. */
Stmt *only_set_after(const Stmt *get);
/* All that may have given the variable this value. None if it may come from an earlier iteration. */
List sets_reaching(const Stmt *get);
/* True if a clause schedules the loop, one around it or one in it. */
bool loop_is_scheduled(const Stmt *loop);
/* True if the statement gets the same operands again in each round of the loop around its own. */
bool repeats_in_outer_loop(const Stmt *stmt);
/* True if another version reads a table, and leaves this loop the calls that it declines. */
bool loop_is_beside_table(const Nest *nest, const Stmt *loop);

/* accesses.c: memory accesses, and which of them can meet. */
bool version_has_guards(const Stmt *version);
/* The accesses in the statement, leaving out fallbacks that nothing leads to. */
List accesses_in(Nest *nest, Stmt *stmt);
List accesses_of_class(Nest *nest, const List *accesses, long class_id);
/* A list for each class. */
List accesses_by_class(Nest *nest, const List *accesses);
/* True if both move the same bytes in the same way, and all that is known of one holds for the other.
   Their alignments may differ. */
bool accesses_agree(const Stmt *a, const Stmt *b);
/* The `apart` statement that covers the two accesses best, or null. */
const Stmt *find_apart(Facts facts, const Stmt *a, const Stmt *b);
/* True if `other` never touches the fixed location. Types tell only whether a load sees a store. */
bool location_is_spared(Facts facts, const Stmt *fixed, const Stmt *other, bool trust_types);
/* True for a load that could not fault just before the loop. */
bool load_is_safe(const Stmt *stmt, const Stmt *loop);
/* The change of the address in one iteration, if it is constant. */
bool access_stride(const Stmt *access, const Stmt *loop, long *stride);
/* The same, or zero. */
long access_step(const Stmt *access, const Stmt *loop);
/* True if it has a constant stride, which it does not fill with its neighbours of the same size. */
bool access_leaves_holes(Nest *nest, const Stmt *access, Stmt *loop);

typedef struct {
  bool independent;       /* No iteration touches what another stores. */
  const Expr *repeatable; /* Where this holds, running iterations twice changes nothing. Or null. */
} Dependence;

Dependence loop_dependence(Nest *nest, Stmt *loop);
/* True if each iteration of the counted loop loads what was there before the first. */
bool load_sees_old_memory(Nest *nest, const Stmt *load, Stmt *loop);
/* For two accesses of one array at a distance that only the run knows: the bytes from the end of all that one
   touches to the start of the other, around the address space. Else null. */
const Expr *room_between(const Stmt *loop, const Stmt *lower, const Stmt *upper);
/* The gap is how many bytes `other` lies past the store. */
bool constant_gap(const Stmt *store, const Stmt *other, long *gap);
bool accesses_overlap(const Stmt *store, const Stmt *other, long gap);

/* divisions.c: finds the source's divisions and relates them to a loop's index. */
typedef struct {
  Stmt *let;
  Operator op; /* OP_AND is a remainder if its mask turns out to be 2^k - 1. */
  const Expr *dividend, *divisor;
  const Expr *slope, *offset; /* Null unless the dividend is slope * index + offset. */
  bool is_period; /* It is not the let's own, but counts the periods in which that one repeats its steps. */
  bool varies;    /* Its divisor is not invariant, and keeps its promise. */
} Division;

typedef struct {
  const Expr *quotient, *remainder;
} Parts;

static inline const Expr *part_for(const Division *division, Parts parts) {
  return operator_is_quotient(division->op) ? parts.quotient : parts.remainder;
}

/* The operation of a let that stands for a division, shift or mask of the source, or null. */
const Atom *source_division(const Stmt *stmt);
/* The divisions by an invariant whose nearest loop is this one. */
List loop_divisions(Nest *nest, const Stmt *loop);
/* Those, and the ones that use the divider for a divisor that varies. */
List all_divisions(Nest *nest, const Stmt *loop);
/* What stands for a division of `loop` in an unchanged copy of it. */
const Division *division_in_copy(Nest *nest, const Stmt *copy, const Stmt *loop, const Division *division);
/* True if the machine would use its divider, other than on a rare path that a rewrite has left. */
bool let_uses_divider(const Stmt *stmt);
static inline bool division_is_slow(const Division *division) { return let_uses_divider(division->let); }
/* The dividend, without the promises that hold only in the iterations that divide. */
const Expr *dividend_throughout(const Division *division, const Stmt *loop);
bool division_truncates(const Division *division);
bool divisions_agree(const Division *a, const Division *b);
/* True if the loop takes the quotient of the same operands. */
bool quotient_is_wanted(const Stmt *let);
/* How far from its index a stencil is likely to reach: a few places for each tap. */
long reach_of_taps(Nest *nest, const Stmt *loop);
/* True if its result reaches an address, or with `counts_tests` a branch. */
bool division_steers(Nest *nest, const Division *division, const Stmt *loop, bool counts_tests);
/* True if a remainder by the divisor says how far to shift, as for the fields of a word. */
bool counts_fields(const Stmt *loop, const Expr *divisor);
/* True if the loop, or one in it, uses the divider. */
bool loop_uses_divider(const Stmt *loop);
/* The same for a divisor that is not invariant in it. */
bool loop_has_varying_divisor(const Stmt *loop);
/* True if the loop, or one in it, has a division or a scheduling clause. */
bool loop_has_work(const Stmt *loop);
/* True if one in it has. */
bool has_inner_work(const Stmt *loop);
/* In the index, with both parts invariant. */
Affine affine_in(const Expr *e, const Stmt *loop);
/* `e` in terms of the loop's index and invariants, with its divisions written out. Null if it needs more. */
const Expr *expr_of_index(const Expr *e, const Stmt *loop);
/* True if the source's loop used the divider. */
bool source_loop_divided(const Nest *nest, const Stmt *loop);
/* True if the loop is not brief, and has lost a division to a strategy or all of them on the way. */
bool loop_merits_versions(const Nest *nest, const Stmt *loop);

/* constancy.c: a guess that each round of the scope gives `e` the same value, or the same ones along the
   `inner` loop, if that is not null. */
bool seldom_changes(const Expr *e, const Stmt *scope, const Stmt *inner);

/* indices.c: the indices that a loop takes from data. */
/* The address is `scale * value` past an invariant one. */
typedef struct {
  const Expr *value, *scale;
} Index;

Type narrow_index_type(void);
/* The condition that the index fits that type, and the index of which a statement assumes so, or null. */
const Expr *index_is_narrow(const Expr *index);
const Expr *assumed_narrow(const Stmt *stmt);
/* Its value is null unless it depends on data and fits 32 bits. */
Index narrow_index(const Stmt *access, const Stmt *loop);

/* totals.c: a total is a value that a loop only merges others into, in an order that is free. */
/* The merge that joins two partial totals. */
static inline Merge joining_merge(Merge merge) { return merge == MERGE_SUBTRACT ? MERGE_ADD : merge; }
/* A partial total starts at zero, or else at the total itself, which is harmless to merge in twice. */
static inline bool merge_starts_at_zero(Merge merge) {
  return joining_merge(merge) == MERGE_ADD || merge == MERGE_XOR;
}

/* `p[k] = p[k] + x`, or for integers `if (x > p[k]) p[k] = x`, at the top of a loop's body. */
typedef struct {
  Merge merge;
  Stmt *load, *store;
  Stmt *step; /* The merge, or the test around the store. */
  const Expr *term;
} Update;

/* Its merge is MERGE_NONE if the store makes none. */
Update update_stored_by(Stmt *store, const Stmt *loop);
/* The same for a sum of integers, under any condition. */
Update count_stored_by(Stmt *store, const Stmt *loop);
/* True if each of the accesses that agrees with this one is part of such a sum. */
bool is_only_counted(const Stmt *access, const List *accesses, const Stmt *loop);
/* How all that the scope does with the variable merges values into it, or MERGE_NONE. `loop`, in the scope or
   the scope itself, may then keep its part aside. The merges go to `updates`, if given. */
Merge merge_into(Nest *nest, const Symbol *variable, const Stmt *scope, const Stmt *loop, List *updates);

/* liveness.c: where a variable holds a value that may yet be read. */
enum { MOST_TRACKED_VARIABLES = 64 };
typedef uint64_t VariableSet;

typedef struct {
  List variables; /* Each has the bit of its place. */
  Map before, after;
} Liveness;

/* Those that the region does not declare are live wherever it is left. */
Liveness find_liveness(Nest *nest, const Region *region, List variables);
/* Empty for one that is not tracked. */
VariableSet only_variable(const Liveness *liveness, const Symbol *variable);
VariableSet live_before(const Liveness *liveness, const Stmt *stmt);
VariableSet live_after(const Liveness *liveness, const Stmt *stmt);

/* tests.c: the conditions in a loop that stand still, and its checks. */
/* Adds the largest parts of the condition that are invariant in the loop, and safe to evaluate before it. */
void collect_fixed_tests(Nest *nest, const Stmt *loop, const Expr *condition, List *tests);
/* The condition for a place before its own. It compares true values, so that it says as much. */
const Expr *condition_moved(const Nest *nest, const Expr *condition);
/* The condition with an outcome put in for the test. */
const Expr *with_outcome(const Expr *condition, const Expr *test, bool holds);
/* True for an `exit`, or a `break` out of the loop, and for an arm that ends in one. */
bool jump_leaves(const Stmt *jump, const Stmt *loop);
bool arm_leaves(const Region *arm, const Stmt *loop);
/* True if an iteration that takes the arm of an `if` does not reach the statement. */
bool arm_skips(const Region *arm, const Stmt *stmt);
/* True if the arm leaves the loop, and the source expects that never to happen, as for `abort()`. */
bool is_check(const Stmt *branch, const Stmt *loop);

/* `and(word, pow2(place))`, with a place that the loop changes. */
typedef struct {
  const Atom *test; /* Null if there is none. */
  const Expr *word;
  const Atom *power;
} Bit;

/* The first in the statement's operands. */
Bit bit_in(const Stmt *stmt, const Stmt *loop);

/* shapes.c: how an innermost loop moves through memory, and what it carries. */
/* The names of the loop's features, such as "falling dense load" or "ordered total", each once. */
List loop_shape(Nest *nest, Stmt *loop);
/* Accesses that move in the same vectors. The gaps are their distances in bytes from one of them. */
typedef struct {
  const long *gaps;
  int count;
  long bytes, stride;
  bool is_store, is_masked;
} AccessGroup;
/* The feature of the access whose gap is zero. */
const char *group_feature(Arena *arena, const AccessGroup *group);
/* True if it stores to one dense array, and carries or does nothing else, as `memcpy` and `memset`. */
bool loop_only_moves(Nest *nest, Stmt *loop);

#endif
