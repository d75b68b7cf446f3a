/* What each kind of statement holds beside its operands. A number that is zero says nothing. */
#ifndef LOOPSPLIT_PAYLOADS_H
#define LOOPSPLIT_PAYLOADS_H

#include "analysis/expr/expr.h"
#include "analysis/ir/clauses.h"
#include "analysis/ir/plan.h"
#include "analysis/ir/reasons.h"
#include "analysis/ir/roles.h"

/* The local array that a param or an opaque statement gives the address of. */
typedef struct {
  const char *name;
  long bytes;      /* If its size is constant. */
  bool local;      /* No other pointer leads to it when the nest starts. */
  bool is_private; /* Nothing outside the nest mentions it. */
} ArrayData;

typedef struct {
  bool kept;        /* It is computed once, here. A division in it counts as set-up. */
  bool division;    /* It stands for a division, shift or mask of the source. */
  bool is_small;    /* A profile has seen its dividend mostly below twice the divisor. */
  long usual;       /* The divisor that a profile has mostly seen. */
  long dominant;    /* The one that a measurement has. GCC does not know of it, so only `observe` uses it. */
  Reason stays_for; /* Why the planner has left that division. */
  const Step *plan; /* The steps that are to remove it. */
} LetData;

typedef struct {
  Type type; /* Of a store. */
  long alias_class;
  long alias_type; /* The type that it says its memory has. */
  long alignment;  /* What it says its address is a multiple of. */
  bool maybe_errno;
  long readable; /* Within so many bytes from its param, a load cannot fault anywhere in the nest. */
  /* GCC tracks pointers in it apart from the bytes before, so it must start its own access. */
  bool own_field;
} AccessData;

typedef enum {
  OPAQUE_READS = 1 << 0,       /* Reads any memory. */
  OPAQUE_WRITES = 1 << 1,      /* Writes any memory, or is ordered like a volatile access. */
  OPAQUE_LEAVES = 1 << 2,      /* May never come back. */
  OPAQUE_TRAPS = 1 << 3,       /* Must not run where the source would not run it. */
  OPAQUE_ERRNO = 1 << 4,       /* May set errno. */
  OPAQUE_EDOM = 1 << 5,        /* The only errno that it sets is EDOM. */
  OPAQUE_SCALAR = 1 << 6,      /* Has no vector form. */
  OPAQUE_EXCESS = 1 << 7,      /* Its scalar form keeps more bits than its vector form, as on x87. */
  OPAQUE_INEXACT = 1 << 15,    /* Calls a function whose vector form rounds otherwise. */
  OPAQUE_FENV = 1 << 8,        /* Rounds or raises exceptions, as what leaves may see or change. */
  OPAQUE_ROUNDS = 1 << 9,      /* Its result depends on a rounding mode that calls may set. */
  OPAQUE_FRESH = 1 << 10,      /* GCC cannot move it across a call outside the nest. */
  OPAQUE_SPECULABLE = 1 << 11, /* Traps, but GCC would run it in vain. */
  OPAQUE_FENCED = 1 << 12,     /* Its operands are hidden from GCC, which then leaves it in place. */
  OPAQUE_PREDICATED = 1 << 13, /* Gets harmless operands unless its last operand holds. */
  OPAQUE_PINNED = 1 << 17,     /* Is a fusion or a product in brackets, which GCC leaves in its branch. */
  OPAQUE_CONVERTED = 1 << 18,  /* Plain GCC would take it out of its branch, to vectorize the loop. */
  OPAQUE_SINKS = 1 << 19,      /* GCC would move it into the one arm that needs its result. */
  OPAQUE_SHIFTS = 1 << 16,     /* Shifts its first operand by its second. */
  OPAQUE_DIVIDES = 1 << 14     /* Is an integer division by its last operand. */
} OpaqueFlag;

/* What an opaque statement does with its two operands, if a chain of them may run in any order. With no
   operands, it gives the value that the merge leaves every other unchanged by. */
typedef enum {
  MERGE_NONE,
  MERGE_ADD,
  MERGE_SUBTRACT,
  MERGE_MIN,
  MERGE_MAX,
  MERGE_AND,
  MERGE_OR,
  MERGE_XOR
} Merge;

/* What an opaque statement does that a rewrite has added, to divide integers in floating point. */
typedef enum {
  FLOATS_NONE,
  FLOATS_SINGLE, /* Gives the truncated quotient of its first two operands, and may raise the inexact flag. */
  FLOATS_DOUBLE,
  FLOATS_STATUS, /* Gives the floating-point status, with the bits below. */
  FLOATS_AWAIT,  /* Its operand is computed by now. */
  FLOATS_RESTORE /* Puts a status back. */
} Floats;

/* No exception traps; the flag for an inexact result is up. */
enum { STATUS_QUIET = 1, STATUS_INEXACT = 2 };

typedef struct {
  unsigned flags;
  Merge merge;
  Floats floats;
  long operation; /* Statements with the same number compute the same function of their operands. */
  bool commutes;  /* Its first two operands may change places. */
  long weight;    /* What it costs, in simple operations. */
  long alignment; /* Of a load that may throw. */
  long fits;      /* Its integer result has no more bits, wherever it is of use. No merge says so. */
  bool is_signed; /* Those include a sign. */
  ArrayData array;
} OpaqueData;

typedef struct {
  bool off;       /* It is left alone, with all in it. */
  bool host;      /* It is left alone, but holds loops that are not. */
  bool frame;     /* It only repeats a pragma's loop, and keeps its own divisions. */
  bool scalar;    /* It is not to be vectorized. */
  bool vectorize; /* It is worth vectorizing, at -O2 too. */
  bool quiet;     /* Vectors keep its comparisons quiet. */
  bool rewritten; /* It has lost a division. */
  bool narrow;    /* Its bounds fit 32 bits. */
  bool entered;   /* It runs at least once. */
  bool planned;   /* The planner has seen it. */
  bool second;    /* It serves the calls in which a dividend wraps, and gets one rewrite. */
  bool walked;    /* A walk has made it, and has taken what turns it could. */
  bool warm_up;   /* Short calls end in it. */
  bool serves;    /* It runs none of the source's iterations, as a fill does. No part of the text. */
  bool observed;  /* It is in the version for the divisors that a measurement has mostly seen. */
  bool idle;      /* A measurement has seen no iteration in it. */
} LoopFlags;

typedef struct {
  LoopFlags is;
  Role role;
  long safelen;    /* So many consecutive iterations may run side by side. */
  long margin;     /* If it runs, another loop then runs so many more of its iterations. */
  long trips;      /* An estimate of its trip count. */
  long baseline;   /* What an iteration of the source's loop costs, in hundredths of a cycle. */
  long counter;    /* A measuring program counts its iterations under this number. */
  Reason runs_for; /* Why the source's code runs as this loop. */
  Clauses clauses;
  const Step *plan;
  /* These are no part of the text. */
  bool pending;              /* The running pass has yet to visit it. */
  const char *version_name;  /* For the report. Null in the main version, empty in a nameless one. */
  const char *version_names; /* Those of all versions that it is in. */
  const char *scalar_cause;  /* Why the rewrite keeps it from the vectorizer. */
  bool has_widened;          /* Since it stays scalar anyway, a reciprocal in it uses whole words. */
  const char *untested;      /* What its shape has that no listed one does. */
} LoopData;

/* What an `if` is for. */
typedef enum {
  PURPOSE_WORK,
  PURPOSE_CHECK,  /* Its unlikely arm leaves a loop, and is not meant to be taken, as for `abort()`. */
  PURPOSE_USUAL,  /* Its first arm is the version that most calls are expected to run. */
  PURPOSE_MODE,   /* Its arms are versions of equal standing. */
  PURPOSE_SPECIAL /* Its first arm is one version among many. */
} Purpose;

typedef struct {
  Purpose purpose;
  long chance; /* An estimate of how often it holds, from 1 to 100. */
} IfData;

/* GCC guesses 1 or 2 for the way to `abort()` or a throw. */
static inline bool chance_marks_check(long chance) { return chance && (chance <= 2 || chance >= 99); }

typedef struct {
  bool original; /* Its fallback is the untouched nest. */
  bool sealed;   /* The guards for what it holds go no further out. */
  bool graceful; /* Its fallback is rewritten too. */
} VersionData;

typedef struct {
  Reason claim;
  bool optional; /* It only predicts profit. */
} GuardData;

typedef struct {
  long classes[2];
  bool typed; /* They are apart only so far as their types tell. */
} ApartData;

typedef struct {
  long bytes;
} TableData;

typedef union {
  ArrayData param;
  LetData let;
  AccessData access;
  OpaqueData opaque;
  LoopData loop;
  IfData branch;
  VersionData version;
  GuardData guard;
  ApartData apart;
  TableData table;
} Payload;

#endif
