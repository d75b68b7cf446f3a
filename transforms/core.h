/* All that the GCC glue may use: the IR, its text, and the decisions about a function.

   The glue outlines a function's loops and gives them their pragmas. `optimize_function` then has it lift the
   nests that are worth a look, and returns what to lower and what to say. */
#ifndef LOOPSPLIT_CORE_H
#define LOOPSPLIT_CORE_H

#include "analysis/base/spelling.h"
#include "analysis/loops/loops.h"
#include "analysis/text/text.h"
#include "transforms/measure.h"
#include "transforms/shown.h"

enum { MAX_LOOP_DEPTH = 16, MAX_STACK = 16384, MAX_CODE = 1000000000 };

typedef struct {
  bool automatic, report, quiet, trace, eager, round_trip;
  bool instrumented; /* The build adds checks, counters or calls to loops, which no pragma could help. */
  const char *dump_folder, *record_folder, *measure_folder;
  const char *working_folder;
  const Map *choices; /* Those of `use`, by key. Or null. */
  List functions;     /* The patterns that automatic mode keeps to. */
  long growth;        /* Zero if not given. */
  long stack, code;   /* Negative if not given. */
} Options;

static inline bool wants_records(const Options *options) {
  return options->record_folder || options->measure_folder;
}
static inline bool wants_rows(const Options *options) { return options->report || wants_records(options); }
static inline bool needs_no_pragma(const Options *options) { return options->automatic || options->choices; }

/* What is quick to see of a division, shift or mask. Fixed: only a store could change it in the loop. */
typedef struct {
  void *origin; /* The glue's own. */
  bool uses_divider, is_remainder;
  bool divisor_is_fixed, divisor_is_fixed_outside; /* In the loop around too. */
  bool dividend_is_fixed;
  bool dividend_is_regular; /* It is made of counters and what is fixed. */
  bool dividend_is_carried; /* As in a loop over dimensions. */
} DivisionSurvey;

/* True if unrolling its loop early would leave the division in none that keeps its divisor. */
bool needs_its_loop(const DivisionSurvey *division);

/* What is quick to see of a loop without lifting it. */
typedef struct {
  long statements;
  long profiled_trips; /* Negative without a profile. */
  long runs;           /* Of its busiest block, by a profile. Or zero. */
  bool cold, calls;
  bool stores;              /* To other than local variables. */
  bool divides;             /* It has a division, shift or mask, at any depth. */
  bool calls_inexact_math;  /* Itself, of a function whose vector form rounds otherwise. */
  bool has_fragile_vectors; /* GCC may vectorize it, but not every copy: it has conditional floating point. */
  List divisions;           /* Its own. */
  const char *dividing_callee; /* A function that it calls, and that is known to divide. */
  const char *local_callee;    /* One that this file defines. */
  List subscripted;            /* The names of the local arrays that it has variable subscripts in. */
  /* The core sums up the rest. */
  bool keeps_divider; /* It divides by a run-time value. */
  bool uses_divider;  /* It divides by an invariant. */
  bool repeats_one;   /* It divides one invariant by another. */
  bool promises;      /* It has a division that a rewrite may well remove. */
  bool takes_digits;  /* It may be a loop over dimensions, which serves the loop around it. */
  bool has_digits;    /* Such a loop is in it. */
  List notable;       /* The divisions that use the divider, or else the cheaper ones of its index. */
} LoopSurvey;

/* A loop as GCC has it. The root of a function's loops stands for its body. */
typedef struct SourceLoop {
  struct SourceLoop *outer;
  List inner; /* In the order of the source. */
  int number;
  const struct Pragma *pragma;
  const LoopSurvey *survey; /* Null until the core has asked for it. */
  const Place *place;       /* So is this. */
  uint64_t key;             /* Zero until the core has asked for it. */
  const char *left_for;     /* Why `use` leaves it alone, or null. */
  bool is_replaced;         /* Its nest is to be lowered. */
  bool lacks_room;          /* The file's budget kept it from being one nest with the loops in it. */
  bool awaits_interchange;  /* By GCC, which a test in it would prevent. */
  List parts;               /* Those that the report or `require(simd)` waits for. */
  const Rewrite *shown;     /* That of its nest, for a record. Or null. */
} SourceLoop;

typedef struct Pragma {
  Clauses clauses;
  uint64_t location;   /* Zero if the user did not write it. It then draws no warning. */
  bool source_divides; /* The loop divided or called before GCC optimized it. */
  bool is_handed_down; /* It was written on another statement. */
} Pragma;

typedef struct {
  void *origin; /* The glue's own. */
  List loops;   /* The source loop at each site, or null. */
  List parts;   /* For each loop of the text `after`, a part to watch, or null. */
  const char *before, *after;
  long room, growth;            /* The limits that the passes got. */
  const MeasuredNest *measured; /* Null without `measure`. */
  bool commits;
} Attempt;

typedef enum { SAY_NOTHING, SAY_OPTIMIZED, SAY_MISSED, SAY_NOTE, SAY_WARNING, SAY_ERROR } Tone;

typedef struct {
  Tone tone;
  const char *text;
  const SourceLoop *loop;
} Message;

/* What bears on the size of a function's frame. */
typedef struct {
  long locals;  /* At least the bytes of its own variables. */
  long watched; /* The least limit on a frame that GCC warns of. */
  bool is_scarce;
  bool recurses;                         /* It is in a cycle of the calls that GCC sees. */
  bool has_inner_calls, has_final_calls; /* That may lead back to it. */
  bool has_addressed_locals;
  bool warns_of_alloca;
  bool arrays_need_library; /* The stack protector's, in a freestanding build. */
} StackSurvey;

typedef struct {
  long bytes;              /* For tables and lanes together. */
  bool is_taken_on_demand; /* They last only while their loops run. */
  bool has_cells;          /* The inputs of a fast path may pass through memory. */
  bool limits_spills;      /* The frame is to grow by 512 bytes at most. */
  bool is_nearly_full;     /* A rewrite would likely take the frame past the watched limit. */
  bool is_probed;          /* The frame may grow past a guard page, so each page is to be touched. */
  bool passes_limit;       /* The function's own variables may pass the watched limit. */
} StackPlan;

/* A nest that may want a share of the file's budget. */
typedef struct {
  int function;
  long statements, runs;
  bool has_pragma;
} Applicant;

typedef struct {
  long bytes;    /* That rewrites may still add. */
  long hot_runs; /* A nest that runs more often is hot. */
  List waiting;
} FileBudget;

/* For when the file's applicants are listed. It has so many statements and written pragmas. */
void open_budget(FileBudget *budget, const Options *options, long statements, long pragmas);
/* For when a function is compiled. */
void release_budget(FileBudget *budget, int function);

typedef struct SourceFunction {
  Arena *arena;
  Arena *lasting; /* For rows, parts and places. It ends with the compilation. */
  const Options *options;
  FileBudget *budget;
  int number; /* Among those of the file. */
  SourceLoop *root;
  bool interchanges;   /* GCC will try to interchange loops. */
  bool vectors_divide; /* The target may have vector instructions that divide integers. */
  StackSurvey frame;
  LoopSurvey (*survey)(struct SourceFunction *function, const SourceLoop *loop);
  Place (*place)(struct SourceFunction *function, const SourceLoop *loop);
  /* Sums up the loop's code, and where in which function it stands. */
  uint64_t (*fingerprint)(struct SourceFunction *function, const SourceLoop *loop);
  /* Fills the nest, and the attempt's origin and loops. Returns null, or why it cannot. */
  const char *(*lift)(struct SourceFunction *function, const SourceLoop *root, Nest *nest, Attempt *attempt);
  /* For the text of a rewrite: how the source has the statement, and the type of data with that tag. */
  Spelling (*spell)(struct SourceFunction *function, const Attempt *attempt, const Stmt *stmt);
  const char *(*data_type)(struct SourceFunction *function, const Attempt *attempt, int tag);
  List attempts, messages, rows;
  List left_loops; /* Under `measure`: a choice for each that might have been rewritten, and is not. */
  StackPlan stack;
  bool scalarizes; /* Local arrays are to go into registers, so no original loop may keep them. */
} SourceFunction;

void optimize_function(SourceFunction *function);

/* True if `vectors` has parted a tail from wide vectors, and masks would serve it. */
bool gains_by_masks(const Nest *nest);
/* What a shape allows: a tail under a mask of iterations, and vectors by each listing in turn. */
enum { PERMIT_MASKS = 1, PERMIT_FIRST_LISTING = 2 };
unsigned permits_of_loop(Nest *nest, Stmt *loop);
/* Those that a loop keeps if it gains the feature. */
unsigned permits_of_feature(const char *feature);
/* A function has two places for tables, of the sizes `lanes` and `stack`. */
bool table_takes_small_place(const Nest *nest, const Stmt *table);

void annotate_loop(SourceFunction *function, SourceLoop *loop, Pragma pragma);
/* For a loop in the code of a pragma that is on no loop around it. A `do { } while (0)` wrapper is none. */
void hand_down(SourceFunction *function, SourceLoop *loop, Pragma pragma, bool is_wrapper);
/* True if GCC must not unroll the pragma's dividing loops before the rewrite. */
bool holds_loops(const Clauses *clauses);

/* `ns::f` for `void ns::f<int>(int)::{lambda(int)#1}::operator()(int) const`. */
const char *plain_function_name(Arena *arena, const char *declaration);
/* Adds the patterns of a `functions=` argument. Returns null, or what is wrong with them. */
const char *read_function_patterns(Arena *arena, const char *text, List *patterns);
/* The names are a function's and then those of the functions that it is in. */
bool patterns_pick(Arena *arena, const List *patterns, const List *names);
/* Adds those that match the name to `matched`. */
void note_matches(Arena *arena, const List *patterns, const FunctionName *name, List *matched);

/* Why a pragma, or a part of it, reaches no loop. */
typedef enum {
  UNSERVED_SUSPENDED,
  UNSERVED_TANGLED,
  UNSERVED_NO_LOOP,
  UNSERVED_UNROLLED, /* The subject is a division. */
  UNSERVED_VANISHED, /* GCC has left no loop, and no division that repeats. */
  UNSERVED_OPENMP_REGION,
  UNSERVED_ARRAY, /* For these two, the subject is a clause. */
  UNSERVED_RESULT
} Unserved;

/* `divides` says that a division stays for that cause. */
Message judge_unserved(Arena *arena, const Options *options, const Clauses *clauses, Unserved cause,
                       const char *subject, bool divides);

#endif
