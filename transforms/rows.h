/* The report as data: a row for each loop, from the rewrite to the notes and records. */
#ifndef LOOPSPLIT_ROWS_H
#define LOOPSPLIT_ROWS_H

#include "analysis/base/arena.h"

#include <stdint.h>

typedef struct {
  const char *name; /* With its scopes, and without template arguments or parameters. */
  bool ignores_case;
} FunctionName;

/* What the source of a loop and its flags already have. The report neither advises nor denies that. */
typedef struct {
  bool stops_early;
  bool forbids_vectors;
  bool has_restrict;       /* On all that it stores through. */
  bool has_ivdep;          /* Or a directive that says as much. */
  bool has_simd_reduction; /* Even one that GCC ignores. */
  bool is_fortran;
  bool heeds_simd, fast_math, no_trapping_math, level_3; /* Flags. */
  bool lacks_sse4;                                       /* On x86. */
} Givens;

/* Where the user finds a loop. */
typedef struct {
  uint64_t location;
  const char *file;
  int line, column;
  int last_line;        /* Of its statements, with those of the loops in it. */
  List functions;       /* The name of the function that holds it, and then of those that it is in. */
  const char *instance; /* Tells this copy from those in other instances and callers. */
  const char *symbol;
  List divisions;     /* The user's text for each. */
  List lines;         /* Of its own statements, as keys. */
  bool takes_pragma;  /* Not in Fortran, nor in a system header. */
  bool is_standard;   /* The loop and its divisions are the C++ library's, or the compiler's own. */
  bool is_in_library; /* And no call of the user's is known to lead there. */
  double cycles;      /* By a profile, or else negative. */
  Givens givens;
} Place;

/* What may keep GCC from vectorizing a loop. The surest come first. */
typedef enum {
  OBSTACLE_TURNED_OFF,
  OBSTACLE_NO_VECTORS,
  OBSTACLE_FORBIDDEN,
  OBSTACLE_COLD,
  OBSTACLE_VECTORS,
  OBSTACLE_COMPLEX,
  OBSTACLE_ERRNO,
  OBSTACLE_CALL,
  OBSTACLE_LIBRARY_CALL,
  OBSTACLE_ROUNDING,
  OBSTACLE_MATH,
  OBSTACLE_VOLATILE,
  OBSTACLE_EXIT,
  OBSTACLE_RELOADED_END,
  OBSTACLE_UNCOUNTED,
  OBSTACLE_DIVISION,
  OBSTACLE_WIDE,
  OBSTACLE_DEPENDENCE,
  OBSTACLE_MEMORY_TOTAL,
  OBSTACLE_TRAPPING_BRANCH,
  OBSTACLE_MASKED_ACCESS,
  OBSTACLE_BRANCH,
  OBSTACLE_RECURRENCE,
  OBSTACLE_FLOAT_ORDER,
  OBSTACLE_COUNTER,
  OBSTACLE_WRAP,
  OBSTACLE_SCATTER,
  OBSTACLE_OVERLAP,
  OBSTACLE_OPERATION,
  OBSTACLE_UNTESTED,
  OBSTACLE_LEVEL,
  OBSTACLE_GATHER,
  OBSTACLE_OPEN_STRIDE,
  OBSTACLE_STRIDE,
  OBSTACLE_SHORT,
  OBSTACLE_COUNT
} Obstacle;

typedef enum {
  FATE_UNSEEN, /* No loop reached the vectorizer. */
  FATE_LIBRARY,
  FATE_SCALAR,
  FATE_VECTORIZED
} Fate;

/* One of the tests that a call must pass to reach a loop. */
typedef struct {
  const char *text;
  bool is_formula;   /* And not plain words. */
  bool is_usual;     /* Only odd inputs fail it. */
  bool is_exception; /* It only sends a special case to a version of its own. */
  List exceptions;   /* The parts of that version. */
} Requirement;

/* An innermost loop that GCC gets for a source loop. The glue fills in what became of it. */
typedef struct Part {
  const char *version;      /* Null for the main one, and empty for a version of another version. */
  const char *scalar_cause; /* The rewrite's own doing, if any. */
  bool has_widened;         /* Its reciprocals use whole words. */
  const char *untested;     /* What the rewrite kept it scalar for, if its shape is not listed. */
  bool divides_rarely;      /* It keeps a division only on a rare path. */
  List condition;           /* The requirements under which it runs, the innermost first. */
  const void *owner;        /* Tells the loops of the source apart. */
  bool tests_overlap;       /* GCC's vector loop would need a run-time test of its own. */
  bool mixes_arrays;        /* Its doubtful dependence is between different pointers. */
  Fate fate;
  const char *obstacles[OBSTACLE_COUNT]; /* Null if absent, and else a name for the message, or empty. */
  const char *routine;                   /* Of the library, which took its place. */
  struct Part *twin; /* Another loop that GCC has made of it, by unswitching or the like. */
} Part;

typedef enum { STATUS_REWRITTEN, STATUS_WOULD_PAY, STATUS_STAYS } Status;
typedef enum { SIMD_UNKNOWN, SIMD_NO, SIMD_YES } Simd;

typedef struct {
  Place place;
  int depth;
  Status status;
  bool automatic; /* Automatic mode rewrites it, or would. */
  bool requires_simd;
  bool holds_parts;   /* The main ones are those of a loop inside. */
  const char *action; /* What was done or would be, or why it stays, on one line. */
  const char *note; /* A verdict, and lines of details. Null if the row is only there for `require(simd)`. */
  double gain;      /* The planner's estimates, or zero. */
  long bytes;
  List parts;
  const struct Rewrite *shown; /* That of its nest, or null. */
  Simd simd;
  const char *verdict; /* On SIMD, without its condition. Or empty. */
} Row;

typedef struct {
  uint64_t location;
  const char *text;
} Note;

/* For when the vectorizer is through. Completes the row, and returns null or the error of `require(simd)`. */
const char *conclude_row(Arena *arena, Row *row);
/* The report of a compilation, in the order of the source: a note for each loop and outcome. */
List notes_of_rows(Arena *arena, const List *rows);

typedef enum { SYNTAX_C, SYNTAX_FORTRAN, SYNTAX_FIXED_FORTRAN } Syntax;

/* Some lines of a source file, and what is known of a division in them. */
typedef struct {
  const char *text;
  size_t line; /* Where the division's line starts. */
  int column;  /* From 1. Zero if it is not known. */
  Syntax syntax;
  bool is_remainder;
  bool is_of_use;      /* The place is only that of a use, so the division may stand on an earlier line. */
  const char *divisor; /* A name that it may have, or null. */
} Excerpt;

/* The division as it is written, on one line. Null if the text does not show it. */
const char *quote_division(Arena *arena, const Excerpt *excerpt);
/* The same for the call or the use of a macro at the column. A long one goes by its name. */
const char *quote_call(Arena *arena, const Excerpt *excerpt);

#endif
