/* The edits that passes share. */
#ifndef LOOPSPLIT_EDIT_H
#define LOOPSPLIT_EDIT_H

#include "analysis/cost/cost.h"

/* visit.c: visits a nest's loops, statements and operands. */
/* WITH_COPIES is for a rewrite that copies other loops. Those are visited in every copy, and so is a loop
   that the rewrite marks as `pending`. */
typedef enum { OUTER_FIRST, INNER_FIRST, WITH_COPIES } LoopOrder;
/* Visits the loops that are active now. True if any visit changed the nest. */
bool rewrite_loops(Nest *nest, LoopOrder order, bool (*rewrite)(Nest *, Stmt *));
/* Applies the rewriter to every operand in the region. */
void rewrite_operands(Region *region, AtomRewriter *rewriter, void *context);
void speculate_operands(Stmt *stmt);
/* Visits all that lowering will emit, with the facts that held before any visit. */
void visit_with_facts(Nest *nest, Region *region, Facts facts, void (*visit)(Nest *, Stmt *, Facts));
/* Puts a let of the value in the statement's place, to define its result. Returns the let. */
Stmt *replace_with_let(Nest *nest, Stmt *stmt, const Expr *value);

/* simplify.c: tidying, which the manager does after each pass that changes a nest. */
void simplify_region(Nest *nest, Region *region, Facts facts);
void simplify_nest(Nest *nest);
void prune_region(Region *region);

/* guards.c: turns what cannot be proved into run-time guards. */
/* Guards go to the outermost version that can state them. They are kept on a list, so that
   a pass that gives up half way can take them back. */
typedef struct {
  Nest *nest;
  List added;
  bool provisional; /* The nest is right only if guards that are yet to come will pass. */
  bool for_digits;  /* The claims are about an index, so the divisions in them may be guarded too. */
} Guards;

/* Each is true once a proof or a guard ensures its claim wherever `at` runs. */
bool need_nonnegative(Guards *guards, const Stmt *at, const Expr *e, Reason why);
bool need_fits(Guards *guards, const Stmt *at, const Expr *e, Type type, Reason why);
bool need_moderate(Guards *guards, const Stmt *at, const Expr *e);
bool need_condition(Guards *guards, const Stmt *at, const Expr *condition, Reason why);
bool need_divisor(Guards *guards, const Stmt *at, const Expr *divisor);
/* The divisor is positive, and the division floors or its dividend is not negative. */
bool need_floor(Guards *guards, const Division *division);
/* The same for all divisions of an index that reach an address, which gives the addresses simple bounds. */
bool need_quotients_floored(Guards *guards, Stmt *outer);
/* Only their divisors are positive, which is enough for some bounds. */
bool need_quotients_bounded(Guards *guards, Stmt *outer);
/* The two lists of accesses share no byte in one run of `at`, or else `excuse` holds, if given. */
bool need_apart(Guards *guards, const Stmt *at, const List *first, const List *second, const Expr *excuse);
/* The test that `need_apart` would make just before `place`, or null. */
const Expr *apart_condition(const Nest *nest, const Stmt *place, const List *first, const List *second);

typedef struct {
  const Expr *start, *length;
} Extent;

/* The bytes that the accesses may touch while `place` runs. */
bool find_extent(const List *accesses, const Stmt *place, Extent *extent);
const Expr *extents_are_apart(const Nest *nest, Extent a, Extent b);
/* Puts the statement before the anchor, to be taken back with the guards. */
Stmt *insert_for_now(Guards *guards, Stmt *anchor, Stmt *stmt);
/* Takes back all guards past the first `kept`, and returns false. */
bool guards_undo(Guards *guards, int kept);

/* versions.c: copies of code, of which one is picked at run time. */
/* Wraps the statements from `first` to `last` in a version whose fallback is a copy of them. */
Stmt *make_version(Nest *nest, Stmt *first, Stmt *last);
typedef struct {
  Stmt *copy;   /* Null if the condition never holds, and the statement itself if it always does. */
  Region *path; /* All that runs under the test, or null if nothing was copied. */
  Stmt *known;  /* With a path: the condition holds from this statement to the end of its region. */
} Branch;

/* A guess, in percent, at how often the test of such a version holds. */
long purpose_chance(Purpose purpose);
/* Gives the statement a copy that runs where the condition holds. The test goes outside the outermost loop
   that leaves it alone, so far as the loops around are small enough to copy too. */
Branch branch_off(Nest *nest, Stmt *stmt, const Expr *condition, Purpose purpose);
typedef struct {
  Stmt *loop, *whole; /* The copy of the loop, and of all that was copied. */
} SecondTry;

/* Gives the loop a copy, to run if a guard fails that the loop gets from now on. The loops around are copied
   as for `branch_off`, so far as they lie inside `within`. */
SecondTry give_second_try(Nest *nest, Stmt *loop, const Stmt *within);
typedef struct {
  Stmt *copy, *version;
} Attempted;

/* The reverse: the copy runs if `pays` holds and its guards pass. It includes the loops around up to `scope`,
   or more. Both are null if it never pays. */
Attempted give_first_try(Nest *nest, Stmt *loop, Stmt *scope, const Expr *pays);
/* What stands for `part` in an unchanged copy of `whole`. */
Stmt *copy_of_part(Nest *nest, Stmt *whole, Stmt *copy, const Stmt *part);
/* Tells the report that its loops are not the main version. A version of such a version has no name. */
void name_version(Nest *nest, Stmt *stmt, const char *name);
/* Puts in the place of each version in the region the code that is right without its guards. */
void drop_versions(Nest *nest, Region *region);
/* Has the loop test, for all its iterations, what the guards in its body test for each, so far as it can.
   Returns the condition under which the loop is still right. */
const Expr *take_over_guards(Nest *nest, Stmt *loop);
bool is_cheap_to_copy(Nest *nest, const Stmt *outer, const Stmt *loop);
/* A version for guards that are tested in each run. Its fallback has no division either, and stays scalar. */
Stmt *make_graceful_version(Nest *nest, Stmt *loop);

/* spans.c: copies of a loop's iterations. What appends puts them at the end of `into`. */
/* Puts the statement under `if (condition)`, and returns the `if`. */
Stmt *wrap_in_if(Nest *nest, Stmt *stmt, const Expr *condition);
/* Makes sure that what is put before the loop runs only if the loop does. */
void ensure_entered(Nest *nest, Stmt *loop);
/* Returns the value as a number, or as a symbol of at most that type which stays where it is put. */
const Expr *keep_before(Nest *nest, Stmt *anchor, const char *stem, Type type, const Expr *value);
void append_iteration(Nest *nest, const Stmt *loop, Region *into, const Expr *index);
/* An empty loop that stands for part of `loop`. */
Stmt *append_loop_like(Nest *nest, const Stmt *loop, Region *into, const Expr *low, const Expr *high,
                       Role role);
Stmt *append_span(Nest *nest, const Stmt *loop, Region *into, const Expr *start, const Expr *count,
                  Role role);

typedef struct {
  Stmt *loop;
  const Expr *first, *rest; /* The source's index at the start of each tile, and past the last one. */
} Tiles;

/* Puts an empty loop over the full tiles after the loop, in a region that has room for the rest. */
Tiles strip_mine(Nest *nest, Stmt *loop, long size);
void fill_tiles(Nest *nest, const Stmt *loop, Tiles tiles, long size);
/* Needs at least `size` iterations, and that repeating them is harmless. */
void append_overlapped_tiles(Nest *nest, const Stmt *loop, Region *into, long size);
/* Replaces a loop whose index stays in [low, high) with a guarded copy for each value. */
void unroll_fully(Nest *nest, Stmt *loop, long low, long high);

/* A second try is seldom run, so it gets few versions. */
static inline Role role_of_runs(const Stmt *loop) {
  return planned(loop, "plain") || as_loop(loop)->is.second ? ROLE_EDGE : ROLE_RUN;
}
/* Makes a source's loop that has lost its division a part, with no plan. */
void become_run(Nest *nest, Stmt *loop);
/* Leaves the loop a minor part, and no clause but `require`. */
void demote(Stmt *loop, Role role);
/* For a version whose groups are shorter than a vector. */
void keep_edges_scalar(Region *region, int site);
/* Call before unrolling an inner loop. If that is the run of `groups`, these take its place. */
void absorb_run(Stmt *groups, const Stmt *run);
/* Gives the iterations before the turn to a copy, which it returns, and leaves the loop those past it. The
   one between, if any, stands alone. */
Stmt *cut_at_turn(Nest *nest, Stmt *loop, Turn turn);

/* bypass.c: cheaper ways to the results of a division, which stays for the operands that they do not serve.
 */
/* The arm of a new `if`, which holds with that chance. */
Region *append_arm(Nest *nest, Region *into, const Expr *condition, long chance);
/* Those of the divisions, in text order, whose results can be computed together with this one's. */
List twins_among(Nest *nest, const List *divisions, const Division *first);

typedef struct {
  Nest *nest;
  List twins, results;
  Region *ways; /* The division runs if none of these is taken. */
} Bypass;

Bypass open_bypass(Nest *nest, List twins);
/* Ends an arm among the ways, in which these are the results. */
void take_bypass(const Bypass *bypass, Region *arm, Parts parts);
/* Adds the divisions that it leaves to the list, if there is one. */
void close_bypass(const Bypass *bypass, List *rare_divisions);

/* variables.c: gives a value that is copied from variable to variable a single one. */
/* The variables that the region reads or sets. */
List variables_in(Nest *nest, const Region *region);
/* Has each use of a variable's value read the variable itself, if that still holds it. */
void read_variables_late(Nest *nest, Region *region);
/* Does that first. All that the region declares ends up at its start. False if it has too many. */
bool merge_variables(Nest *nest, Region *region);

/* storage.c: tables on the stack, and the merges of partial totals in them. */
/* An alias class that nothing is said to be apart from. */
long unused_class(const Nest *nest);
/* Puts an empty table before the scope, with `columns` new alias classes that are apart from each other and
   from all in the scope. Gives the first of them. */
Stmt *insert_table(Nest *nest, Stmt *scope, long bytes, int columns, long *first_class);
/* The entries of one column of a table. */
typedef struct {
  const Expr *start;
  Type type;
  long alias_class;
} Entries;

Stmt *make_entry_load(Nest *nest, Entries entries, const Expr *place);
Stmt *make_entry_store(Nest *nest, Entries entries, const Expr *place, const Expr *value);
const Expr *append_entry_load(Nest *nest, Region *into, Entries entries, const Expr *place);
void append_entry_store(Nest *nest, Region *into, Entries entries, const Expr *place, const Expr *value);
/* An empty loop over entries, on behalf of `model`. */
Stmt *append_entry_loop(Nest *nest, Region *into, const Stmt *model, const Expr *low, const Expr *high,
                        bool is_scalar);
/* With the notes that mention it. */
void remove_update(Nest *nest, Update update, Stmt *loop);
/* What a partial total of this type starts at, if its merge starts at zero. Of floats, that is -0.0. */
const Expr *append_zero(Nest *nest, Region *into, Type type);
Stmt *make_merge(Nest *nest, Merge merge, Type type, const Expr *a, const Expr *b);
const Expr *append_merge(Nest *nest, Region *into, Merge merge, Type type, const Expr *a, const Expr *b);

/* reorder.c: when accesses may change places over all the rounds of a loop. */
/* No store in the scope ever changes what the load reads. Types show that only if the load moves ahead. */
bool need_unchanged_in(Guards *guards, Stmt *scope, const Stmt *load, bool trust_types);
/* None of the others touches a byte of the store's class while the scope runs. */
bool need_apart_from(Guards *guards, Stmt *scope, const Stmt *store, const List *others);
/* The condition under which the scope may run once for each strip of the inner loop's iterations, or null.
   The versions between the two have no guard then, and must get none. The `exempt` accesses may move. */
const Expr *reordering_condition(Nest *nest, Stmt *scope, Stmt *inner, const List *exempt);

#endif
