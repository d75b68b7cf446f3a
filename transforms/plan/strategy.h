/* What the planner and a strategy say to each other. A strategy proposes candidates for a loop, says what
   they cost, and builds those that are chosen. docs/architecture.md shows how to add one. */
#ifndef LOOPSPLIT_STRATEGY_H
#define LOOPSPLIT_STRATEGY_H

#include "transforms/passes.h"

typedef struct Strategy Strategy;
typedef struct Candidate Candidate;

typedef enum {
  RANK_BASE,      /* It takes the loop's place, for any trip count and divisor. A plan has one at most. */
  RANK_VERSION,   /* It stands beside the base. */
  RANK_EXTENSION, /* It adds to its parent, which it brings along. */
  RANK_REFINEMENT /* It is a faster form of its parent, or else of the loop, for some calls. */
} Rank;

typedef enum { DEMAND_NONE, DEMAND_IF_ALONE, DEMAND_ALWAYS } Demand;

/* One way to rewrite a loop. Set-up is in cycles. */
struct Candidate {
  const Strategy *strategy;
  const char *name;
  Rank rank;
  Candidate *parent;
  const Step *plan;       /* What the loop's plan gets if it is chosen. */
  Map methods;            /* For each division that it removes. */
  Cycles cycles;          /* `offer` works them out. */
  double entry, shared;   /* Set-up: for each run of the loop, and what leaves the loop around. */
  long size, bytes;       /* The statements that it adds, and the code that GCC is likely to make of them. */
  long period;            /* The length of group that it is meant for. Zero stands for long ones. */
  double rows;            /* If above 1, so many runs of the loop are likely to share what it prepares. */
  double least_speed_up;  /* That it must promise, if that is more than others must. */
  Demand demand;          /* When it is built whatever it gains. */
  Candidate *backup;      /* It is built too, in a plain form, for the calls that fail this one's guards. */
  bool is_partial;        /* A later strategy may extend it to the divisions that it leaves. */
  bool is_in_place;       /* It has no set-up, and so needs no gate. */
  bool is_general;        /* It serves every divisor, so the base may go. */
  bool is_rare;           /* Few calls run it, so it gets only spare budget. */
  bool is_unsure;         /* Its guards fail half the time. */
  bool is_kept;           /* It stays even if later choices leave it little to gain. */
  bool may_be_simd;       /* Although the model may see no vectors in it. */
  bool chosen, is_backup; /* The planner sets these. */
  const Candidate *draft; /* What it was before `offer` priced it. */
  void *own;              /* The strategy's. */
};

typedef struct {
  double entry, shared;
} SetUp;

/* A loop, as the planner sees it. */
typedef struct {
  Nest *nest;
  Stmt *loop;
  List divisions;     /* Those by an invariant that matter. */
  List all_divisions; /* Those, and any other that uses the divider. */
  const Division *by; /* The one whose groups the workloads have, if a strategy names one. */
  bool forced;        /* The user's word wins. */
  bool falls_back;    /* Short trip counts can run the source's code. */
  bool is_vectorized; /* By GCC, left as it is. */
  bool leaves_early;  /* Its bound is not its trip count. */
  bool has_fields;    /* The groups are the fields of a word. */
  bool moves_inward;  /* An interchange is foreseen for it. */
  bool is_bypassed;   /* By the calls with short groups, which an earlier version takes. */
  bool is_claimed;    /* A strategy has seen that no later one of its round can serve. */
  double baseline;    /* Cycles an iteration, left as it is. */
  double nest_set_up; /* What the nest pays before any version. */
  double nest_guards; /* The part of that which its guards take. */
  double share;       /* How likely it is to be the version that runs. */
  double entries;     /* How many runs are likely to share a set-up. */
  long lanes;         /* The iterations in a vector. */

  long trips, period;         /* Zero unless known. A profile has only the mean, which may hide long runs. */
  long most_trips;            /* Zero unless a small bound is proved. */
  Cycles as_is;               /* With no division rewritten. */
  Candidate start;            /* What every new candidate begins as. */
  const Candidate *unchanged; /* Prices the loop as it is, or else null for its baseline. */
  const SetUp *overlap_tests; /* Null until they are priced. */
  List candidates;
} Subject;

/* A run of the loop that a price is asked for. */
typedef struct {
  long trips; /* Zero stands for so many that no set-up counts. */
  long period;
  bool has_many_rows;
} Workload;

/* When a strategy is asked. Each round of partition also asks those that replace, which give the base. */
typedef enum { ROUND_REPLACE, ROUND_PARTITION, ROUND_VECTORS, ROUND_ORDER } Round;

/* When a step is built. The first four follow each other in the phase `partition`: as a test of the gate, as
   a version that is tried before all others, as a test that parts versions, and as the parts of the loop. The
   others are in the phases `periods`, `replace`, `simd` and `nest`. */
typedef enum {
  AT_GATE,
  AT_FIRST_TRY,
  AT_BRANCH,
  AT_PARTITION,
  AT_UNROLLING,
  AT_REPLACE,
  AT_VECTORS,
  AT_ORDER
} Stage;

typedef struct {
  const char *step;
  Stage stage;
  /* The step is off the plan by now, and `value` was its number. True if it changes the nest. */
  bool (*build)(Nest *nest, Stmt *loop, long value);
  bool outer_first; /* Else the last loop of the text is first. */
  bool multiplies;  /* It makes several copies, which a copy of the loop around would double. */
} Builder;

enum { MOST_BUILDERS = 4 };

struct Strategy {
  const char *name, *summary;
  Round round;
  void (*propose)(Subject *subject);
  Builder builders[MOST_BUILDERS];
  /* The rest may be null. */
  /* True for the loops that it wants to see. By default, those are the ones that divide. */
  bool (*applies)(Nest *nest, Stmt *loop);
  /* True if the loops in this one are to wait for the next round, as it may yet rearrange them. */
  bool (*postpones)(Nest *nest, Stmt *loop);
  /* Gives a division that the candidate leaves the method that a later round would find, if any. */
  bool (*foresee)(const Subject *subject, Candidate *candidate, const Division *division, Course dividend);
  /* Cycles an iteration, or infinity if it does not serve the workload. By default, those of its body. */
  double (*pace)(const Subject *subject, const Candidate *candidate, Workload workload);
  /* A factor on the worth of any candidate, as its own one bears on that. Zero excludes it. */
  double (*weigh)(const Subject *subject, Candidate *own, Candidate *any);
  /* Adds to the loop's plan what depends on the whole choice, such as the trip count from which it runs. */
  void (*write)(const Subject *subject, const Candidate *candidate);
};

/* In the order in which they are asked, up to a null. strategies/strategies.am lists them. */
extern const Strategy *const strategies[];

/* candidates.c */
/* The test of a version, in bytes of x86 code. */
enum { VERSION_BYTES = 60 };
/* A copy of `model`, which is not on offer yet. */
Candidate *candidate_like(const Subject *subject, const Candidate *model, const Strategy *strategy,
                          const char *name, Rank rank);
/* Works out its cycles and bytes from its methods, and offers it. */
void offer(Subject *subject, Candidate *candidate);
void add_step(const Subject *subject, Candidate *candidate, const char *step, long value);
void set_method(const Subject *subject, Candidate *candidate, const Stmt *stmt, Method method);
static inline const Method *method_for(const Candidate *candidate, const Division *division) {
  return map_get(&candidate->methods, division->let);
}
/* Those that matter, and that the candidate has no method for. */
List divisions_left(const Subject *subject, const Candidate *candidate);
/* Gives the division a method, and the candidate the steps and set-up for it. False if it cannot. */
typedef bool Taker(const Subject *subject, Candidate *candidate, const Division *division);
/* Offers the loop as it starts, and each partial candidate, with all that the strategy takes of the divisions
   that they leave. Returns the first of these, or null. */
Candidate *offer_extensions(Subject *subject, const Strategy *strategy, Taker *take);
/* What it pays once in a call of the nest. */
double shared_set_up(const Subject *subject, const Candidate *candidate);
/* Asks each strategy what it would make of the divisions that are left. */
void foresee_divisions_left(const Subject *subject, Candidate *candidate, const Iteration *iteration);
/* Adds work on `input` and the divisor, which is shared if it can leave the loop around. */
void add_set_up(const Subject *subject, Candidate *candidate, const Expr *input, const Division *division,
                double cycles);
/* The cycles of one such division before the loop. */
double set_up_division(const Subject *subject, const Division *division);
const Expr *first_dividend(const Subject *subject, const Division *division);
/* Adds the tests that the loop's arrays do not overlap, beside the guards so far. True if there are any. */
bool add_overlap_tests(Subject *subject, Candidate *candidate, Guards *guards);
/* False if a copy of the loop would be wasted on a fill, or would copy all versions of an inner loop. */
bool merits_refinement(const Subject *subject);

/* describe.c */
double likely_entries(const Stmt *loop);
/* True for a part of a split, which is as long as a group. */
bool loop_is_group(const Stmt *loop);

/* prices.c */
enum { USUAL_GROUP = 32, LONG_GROUP = 256 };
/* Cycles for each run of GCC's vector loop with its tails, from the sweep of divisors on Zen 3. */
enum { VECTOR_RUN = 4 };
/* Of a loop as GCC compiles it, with its tails. */
long loop_bytes(const Cycles *cycles);
static inline double body_pace(const Cycles *cycles) {
  return cycles->simd > 0 ? cycles->simd : cycles->scalar;
}
/* The cycles of GCC's vector loop with its tails. */
double vector_loop_cycles(const Subject *subject, const Cycles *cycles, long trips);
/* Cycles an iteration of a long loop, in groups of that length. */
double candidate_pace(const Subject *subject, const Candidate *candidate, long period);
/* The same with the last of its chosen extensions that serves such groups. */
double version_pace(const Subject *subject, const Candidate *version, long period);
bool period_is_possible(const Subject *subject, long period);

/* choose.c */
/* True if it beats the loop as it is by more than the model's error, once set-up is repaid. */
bool promises_enough(const Subject *subject, const Candidate *candidate);
/* What it adds to those that are chosen. */
double gain_of(const Subject *subject, Candidate *candidate);
/* The first of that rank but for `except`, or null. */
Candidate *chosen_of_rank(const Subject *subject, Rank rank, const Candidate *except);

/* thresholds.c */
/* How many iterations gain that many cycles. */
long iterations_repaying(double cycles, double gain);
/* The trip count from which a version beats the base, and repays the whole set-up in one run. */
long crossing(const Subject *subject, const Candidate *version, double pace, double worst_pace);
/* For the first version of a loop, which takes over from the source's code. */
void write_entry(const Subject *subject, const Candidate *first, double pace);

/* build.c: the loop's divisions that the step is to remove. */
List planned_divisions(Nest *nest, const Stmt *loop, const char *step);
/* Marks its loop as rewritten, and says by what means. */
void note_replaced(Nest *nest, const Division *division, const char *means);

/* plan.c: true if one of the loop's own divisions uses the divider, whatever its divisor. */
bool loop_divides_slowly(Nest *nest, Stmt *loop);

/* gate.c: false if the nest's gate cannot make this test of profit. */
bool add_to_gate(Nest *nest, const Stmt *loop, const Expr *condition, Reason why);

#endif
