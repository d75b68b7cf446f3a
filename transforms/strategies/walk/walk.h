/* The parts of the walk. */
#ifndef LOOPSPLIT_WALK_H
#define LOOPSPLIT_WALK_H

#include "transforms/edit/edit.h"

/* slice.c: finds the index arithmetic of a loop that is linear over a run of iterations: up to the next
   breakpoint, quotients and tests stand still and remainders step. Such a slice may hold branches and whole
   loops, and its statements may lie among any others. Those others are the rest. */
typedef struct {
  Evolution evolution;
  Nest *nest;
  Stmt *loop;
  unsigned breaks; /* The kinds of breakpoint that it is for. */
  bool has_rows;   /* It is linear across equal runs too, in which quotients move. */
  List body;       /* All live statements of the loop, in order. */
  List jumps;      /* Its breaks and exits. */
  Map unable;      /* The statements that cannot be in it. */
  Map members;
  List divisions; /* The lets that end runs. */
  Stmt *scratch;  /* A store of digits into the only array that the slice writes, or null. */
  Course stored;  /* Of what it stores there. */
  List updates;   /* The stores into that array that may follow a load from it. */
  List watched;   /* Its loads that only a test in each run can spare, */
  List threats;   /* and the stores of the rest that might reach them. */
} Slice;

/* It has no members if there is none. The divisions of `excluded` stay out. */
Slice find_slice(Nest *nest, Stmt *loop, unsigned breaks, const List *excluded, bool has_rows);
static inline bool is_member(const Slice *slice, const Stmt *stmt) { return map_get(&slice->members, stmt); }
static inline Slope slope_in(const Slice *slice, const Expr *e) {
  return course_of(&slice->evolution, e).slope;
}
/* Takes in all that `e` needs. False if any of that cannot join. */
bool take_value(Slice *slice, const Expr *e);
/* True if members alone decide whether the statement runs. If not, the slice may run it in vain. */
bool slice_decides(const Slice *slice, const Stmt *stmt);
/* True if the slice can find the value and the slope of `e`, given its symbols. */
bool can_follow(const Slice *slice, const Stmt *at, const Expr *e);
/* True for an arm in an inner loop that runs once at most, since each of its ways out leaves that loop. */
bool arm_ends_loop(const Region *arm, const Stmt *inner);
/* True if the division is taken to pass a moving dividend on when its divisor is 1, as a last stride is. */
bool passes_ones(const Slice *slice, const Stmt *let);
/* The regions that count. Of a version, that is the one that is right without a guard. */
bool region_is_live(const Region *region);

/* slopes.c: copies a slice so that it also finds how each value moves, and for how long: along a run, and
   across the rows that follow it, which are runs a fixed distance apart. */
typedef enum { ALONG, ACROSS, DIRECTIONS } Direction;

#define EACH_WAY(way) for (Direction way = ALONG; way < DIRECTIONS; way++)

/* How a value changes in one step, modulo 2^64. */
typedef struct {
  const Expr *in[DIRECTIONS];
} Rates;

enum { ALL_BITS = 65 }; /* Of a slope that is to be the true one. */

typedef struct {
  Nest *nest;
  const Slice *slice;
  const Expr *row;            /* A guess at the distance between rows. They hold only if it is right. */
  bool repeats_rows;          /* A row has several runs, and all are found before any is run. */
  Stmt *block;                /* Holds the copy, which leaves it where the iteration would leave the loop. */
  Map values, slopes;         /* For each symbol, its copy and its Rates. A variable's is in variables. */
  Map *limited;               /* For each division, test and wrap, where it has set its limits. */
  Symbol *steps[DIRECTIONS];  /* The length and the rows, which each breakpoint lowers. */
  Symbol *carry;              /* The length that the divisions alone allow. */
  Symbol *span;               /* How many iterations on the last row must end. */
  Symbol *cell[DIRECTIONS];   /* The offset of the one element of the scratch array that moves, */
  Symbol *change[DIRECTIONS]; /* and its slope, or zero. */
  Symbol *filled_from, *filled_to; /* Offsets between which this iteration has filled that array. */
  List results;                    /* What the rest reads. */
  Map operands;                    /* By statement and number, an operand of the rest in terms of those. */
  Map places;                      /* For each watched load and each threat, where it is. */
} Slopes;

/* `first` is the run's first index, and `most` its greatest length. A `row` of zero asks for no rows. */
Slopes append_slice(const Slice *slice, Region *into, const Expr *first, const Expr *most, const Expr *row,
                    bool repeats_rows);
/* The slope modulo 2^bits. Also sets the limits within which it holds. */
Rates slope_of(const Slopes *slopes, Region *into, const Expr *e, int bits);
/* A variable that holds `value` when the copy starts. */
Symbol *declare_result(const Slopes *slopes, const char *stem, Type type, const Expr *value);
/* A copy with empty regions. */
Stmt *append_shell(Nest *nest, Region *into, const Stmt *stmt, Map *values);

static inline const Expr *as_word(const Expr *e) { return expr_unary(OP_WRAP, nest_index_type(), e); }
static inline const Expr *as_bits(const Expr *e) {
  return expr_unary(OP_WRAP, type_of(TYPE_UNSIGNED, 64), e);
}
static inline const Expr *equals(const Expr *e, long value) {
  return expr_binary(OP_EQ, e, expr_long(e->pool, value));
}
static inline const Expr *is_nonzero(const Expr *e) { return expr_not(equals(e, 0)); }
static inline Rates standing(Pool *pool) { return (Rates){{expr_long(pool, 0), expr_long(pool, 0)}}; }
static inline bool moves(Rates slope) { return slope.in[ALONG]->count || slope.in[ACROSS]->count; }

/* limits.c: ends the run and the rows before a value leaves its room. */
/* A value may rise `up` - 1 or fall `down` - 1, if `is_regular`. Else it may not move. */
typedef struct {
  const Expr *up, *down, *is_regular;
} Room;

/* Returns the two arms. */
Region *append_if(const Slopes *slopes, Region *into, const Expr *condition, long chance);
void lower_limit(const Slopes *slopes, Region *into, Symbol *limit, const Expr *steps);
/* `length` is the variable that the length goes to. */
void stay_within(const Slopes *slopes, Region *into, Symbol *length, Rates slope, Room room);
/* Keeps a value negative, or not negative, as it is. */
void hold_sign(const Slopes *slopes, Region *into, const Expr *value, Rates slope, const Expr *is_regular);
void allow_one_step(const Slopes *slopes, Region *into, Symbol *limit);
/* The same rates, each computed once. */
Rates kept_rates(const Slopes *slopes, Region *into, Rates slope);
/* Keeps a value from wrapping, which makes its slope a true one. */
Rates unwrapped(const Slopes *slopes, Region *into, const Expr *value, Type type, Rates slope);
/* Near an end of 64 bits, a slope of 1 might stand for a leap to the other end. */
const Expr *is_moderate(const Expr *e);
/* Both are moderate, and neither is negative. */
const Expr *are_natural(const Expr *a, const Expr *b);

/* scratch.c: an array that only passes digits on within an iteration. */
void find_scratch(Slice *slice);
bool touches_scratch(const Slice *slice, const Stmt *stmt);
/* Follows an access that the slice has just copied. Returns the slope of what it loads. */
Rates track_scratch(const Slopes *slopes, Region *into, const Stmt *access, const Stmt *copy, Rates stored);
/* Moves the array on by `count` - 1 steps, as the last of them would have left it. */
void append_last_digit(const Slopes *slopes, Region *into, Direction way, const Expr *count);

/* memory.c: what the slice reads and writes must be its own for the whole run. */
/* Guards that, or else has the loads watched, if there are no rows. */
bool need_own_memory(Guards *guards, Slice *slice);
/* Notes where a watched load or a threat is, at the run's first iteration. */
void watch_access(Slopes *slopes, Region *into, const Stmt *access);
/* The condition under which no threat reaches a watched load in a run of that length. */
const Expr *append_watch_test(const Slopes *slopes, Region *into, const Expr *length);

/* rest.c: the statements outside the slice, which make the body of a run. */
/* A value that the slice hands to the rest. */
typedef struct {
  const Expr *e;
  Region *region;                    /* Of the slice's copy, where it is found. */
  Symbol *name;                      /* Stands for it until the rest is copied. */
  Operator fit;                      /* OP_EXACT or OP_WRAP, or OP_SYMBOL for a part of an address. */
  const Expr *parts[1 + DIRECTIONS]; /* The first value and its slopes, each a variable or an invariant. */
} Result;

/* Has the slice's copy find what a statement of the rest needs of it. */
void hand_over_operands(Slopes *slopes, Region *into, const Stmt *stmt);
/* Has it tell that an arm was taken, which ends an inner loop of the slice. */
void hand_over_arm(Slopes *slopes, Region *into, const Region *arm);
/* `values` has the index, and the name of each result. */
void append_rest(const Slopes *slopes, Region *into, Map *values);

/* runs.c */
void split_into_runs(Nest *nest, const Slice *slice);

/* walk.c: walks from one turn of a test to the next, in a run that has lost its divisions. */
bool walk_turns(Nest *nest, Stmt *run);

#endif
