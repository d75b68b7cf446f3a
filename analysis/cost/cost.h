/* The cost model. */
#ifndef LOOPSPLIT_COST_H
#define LOOPSPLIT_COST_H

#include "analysis/evolution/evolution.h"

/* cycles.c: the cycles of an iteration, as it is or once its divisions are rewritten. */
/* Operations that start in a cycle. A counted GroupNorm of 13 takes 3.4 cycles on Zen 3. */
enum { ISSUE_WIDTH = 4 };

/* How a rewritten iteration gets the value of a division, or of another statement. */
typedef struct {
  const char *step;       /* The one of the plan that builds it, if any. */
  double operations;      /* Simple instructions in each iteration, of which ISSUE_WIDTH start in a cycle. */
  double twin_operations; /* For a second result of the same division. */
  double latency;         /* Cycles from the dividend to the result. */
  double divider;         /* Cycles for which it holds the divider, on average. */
  double pace;            /* The iterations can follow each other no faster. */
  int bits;               /* That it computes in. Zero is the width of its result. */
  bool reads_dividend;    /* It computes from the dividend. GCC then gives it vectors only if that is data. */
  bool has_vector_form;
  bool follows_groups; /* In each group the quotient stands still, and the remainder steps. */
  bool is_elsewhere;   /* It is worked out before the loop, where `operations` only fetch it. */
} Method;

#define METHOD_OF_GROUPS ((Method){.has_vector_form = true, .follows_groups = true})

typedef struct {
  double scalar;
  double simd;           /* Zero if it would stay scalar. */
  double unrolled_simd;  /* The same where the counts of shifts that step have become constants. */
  double each_group;     /* What a split takes out of the iterations. */
  double long_inner;     /* What its inner loops and calls take beside that, unless they are short. */
  bool groups_divide;    /* That includes a division. */
  bool is_masked;        /* Its vectors would load or store under a mask. */
  bool loses_by_vectors; /* To strides, so that `simd` is zero. */
  bool waits;            /* A recurrence through a division sets the pace. */
  long scalar_bytes, vector_bytes; /* Of the body's code. */
} Cycles;

/* `methods` maps the lets of divisions, and what a table replaces, to a Method. It may be null. */
Cycles iteration_cycles(Nest *nest, Stmt *loop, const Map *methods);
/* Once the divisions by an invariant that have no method yet are multiplications in lanes. */
Cycles multiplied_cycles(Nest *nest, Stmt *loop, const Map *methods);
/* Of a loop that has lost its divisions, once its fixed tests and loads have left it too. */
Cycles rewritten_cycles(Nest *nest, Stmt *loop);
double divider_latency(const Nest *nest, int bits);
bool divider_is_fast(const Nest *nest);
/* What it takes to evaluate the expression once. `seen` has the parts that are already computed. */
double expr_cycles(const Nest *nest, const Expr *e, Map *seen);

/* iteration.c: an iteration as the cost model sees it, once its divisions are rewritten. */
typedef struct {
  Evolution evolution; /* In which only what can leave the iterations of a group is grouped. */
  Nest *nest;
  Stmt *loop;
  const Map *methods;
  List stores;
  bool has_only_counters;
} Iteration;

Iteration iteration_of(Nest *nest, Stmt *loop, const Map *methods);
static inline Course course_in(const Iteration *iteration, const Expr *e) {
  return course_of(&iteration->evolution, e);
}
/* A test is settled if the rewrite takes it out of the loop, by a cut or as one that stands still in a group.
 */
bool test_is_settled(const Iteration *iteration, const Stmt *branch);
/* True if only settled tests decide whether the statement runs, or whether the loop is left. */
bool runs_once_settled(const Iteration *iteration, const Stmt *stmt);
bool exits_are_settled(const Iteration *iteration);
/* True if a split runs the statement once for each group. */
bool runs_by_group(const Iteration *iteration, Stmt *stmt);
/* How GCC divides by that constant. Zero stands for one that is no power of two. */
Method constant_division_method(const Nest *nest, const Stmt *let, long divisor);
/* The one that it is given, or else how GCC divides. */
Method division_method(const Iteration *iteration, const Stmt *let);

/* recurrences.c */
typedef struct {
  double latency; /* Of the longest chain from one iteration into the next. */
  bool divides;   /* That chain has a division. */
  bool blocks_simd;
} Recurrences;

Recurrences find_recurrences(const Iteration *iteration);

/* simd.c: how a loop suits vectors. */
bool loop_looks_vectorizable(const Stmt *loop);
/* The same, but for exits, which a cut or a version may yet take out. */
bool loop_may_get_vectors(const Stmt *loop);
static inline bool target_masks(const Nest *nest, const Stmt *access) {
  return nest->settings.maskable && access_type(access).bits >= nest->settings.maskable;
}
/* True if GCC can fill a vector from the load's places, which data picks. */
bool load_is_gathered(const Nest *nest, const Stmt *load, const Stmt *loop);
/* True if the address moves only with quotients by run-time divisors, so that a split takes it out of runs.
 */
bool stays_for_groups(const Expr *address, const Stmt *loop);
/* True if it tests the bits of that word, or of any if that is null, one after the other. */
bool loop_tests_bits(const Stmt *loop, const Symbol *word);
/* How many iterations fill a vector of the loop's narrowest element. */
long loop_lanes(Nest *nest, Stmt *loop);

/* size.c: how large code is, and how large it may get. */
enum {
  MAX_AUTOMATIC_STATEMENTS = 1100, /* What strategies may add, whatever the growth factor. */
  MAX_SCHEDULED_STATEMENTS = 6000  /* What clauses may make of a nest. */
};

long stmt_size(const Stmt *stmt);
long nest_size(const Nest *nest);
/* All statements, as the limit on the text counts them. */
long text_size(const Region *region);
/* How many statements strategies may still add. */
long budget_left(const Nest *nest);
/* The same for what only serves rare divisors or a minor loop. The main loop may still need the rest. */
long spare_budget(const Nest *nest);
bool budget_allows_copies(const Nest *nest, const Stmt *loop, long copies);
static inline bool budget_allows(const Nest *nest, long extra) { return extra <= budget_left(nest); }
/* The code that GCC is likely to make of it, beside the original. */
long stmt_bytes(const Stmt *stmt);
long nest_bytes(const Nest *nest);
/* What is left of the nest's share of the file's budget, in bytes. Its one best version may overdraw that. */
long room_left(const Nest *nest);
/* True if both budgets allow so many copies, for a version that the nest can do without. */
bool extra_fits(const Nest *nest, const Stmt *stmt, long copies);

/* relevance.c: a first look at a division, before any costs are worked out. */
/* True if removing the division could show in the loop's time. */
bool division_matters(Nest *nest, const Division *division, Stmt *loop);
/* True if automatic mode takes it that few iterations reach the division. */
bool seems_rare(const Nest *nest, const Stmt *let, const Stmt *loop);
/* What kind of thing it is that only a pragma would have rewritten, or null. */
const char *why_automatic_mode_leaves(const Nest *nest, const Stmt *let, const Stmt *loop);

/* interchange.c: what a loop gains by moving inside the loops that it holds, once it runs in groups. */
/* A vector of elements that lie further apart loads mostly what it does not need. */
enum { WIDEST_STEP = 4 };

typedef struct {
  double before, after; /* Cycles for an iteration. */
  double set_up;        /* Cycles for each strip. */
  List steps;           /* The strides, in elements, that only the run can show to be small. */
} Interchange;

/* Null unless the inner loops walk through memory better along this loop than along their own index. */
const Interchange *foresee_interchange(Nest *nest, Stmt *loop);

/* rival.c: foresees GCC's loop interchange, which any rewrite of the nest would prevent. */
/* True if the nest is two counted loops that GCC would swap. */
bool nest_invites_interchange(Nest *nest);

#endif
