/* The nest IR. docs/ir.md gives its text and meaning. */
#ifndef LOOPSPLIT_IR_H
#define LOOPSPLIT_IR_H

#include <assert.h>

#include "analysis/ir/payloads.h"

enum { IR_FORMAT_VERSION = 3, MAX_NESTING = 200, MAX_STATEMENTS = 20000, DEFAULT_GROWTH = 100, NO_SITE = -1 };

typedef enum {
  STMT_PARAM,   /* A value from outside the nest. */
  STMT_LET,     /* value */
  STMT_VAR,     /* Declares a variable, which carries values around loops and out of regions. */
  STMT_GET,     /* Reads the variable `target`. */
  STMT_SET,     /* value */
  STMT_LOAD,    /* address */
  STMT_STORE,   /* address, value */
  STMT_OPAQUE,  /* Any operands. It may go on into one of its regions. */
  STMT_FOR,     /* low, high (excluded; absent if endless), period of a loop over groups */
  STMT_IF,      /* condition; two regions */
  STMT_BLOCK,   /* A region that `break` leaves. */
  STMT_BREAK,   /* Leaves the block `target`. */
  STMT_VERSION, /* Runs its first region, or, once a guard there fails, its second. */
  STMT_GUARD,   /* condition */
  STMT_ASSUME,  /* A condition that holds here. */
  STMT_APART,   /* For the rest of the region two classes share no byte, if the operand holds. */
  STMT_NOTE,    /* A source variable's value, for the debugger. */
  STMT_CUT,     /* The marker of `rotate`. */
  STMT_EXIT,    /* Leaves the nest with its operands. */
  STMT_TABLE    /* Has `bytes` of stack while its region runs. */
} StmtKind;

typedef struct Region {
  Stmt *first, *last, *owner;
} Region;

struct Stmt {
  StmtKind kind;
  Stmt *prev, *next;
  Region *region;
  Symbol *result; /* Also a loop's index, a variable or a label. */
  Symbol *target;
  const Expr **operands;
  Region *regions;
  int operand_count, region_count;
  int site;                /* Names the source construct. Copies share it. */
  const char *source_text; /* How messages quote that. */
  bool unneeded;           /* The pruner has found no use for it. */
  Payload payload;         /* For its kind. The `as_` functions reach it. */
};

#define PAYLOAD(Data, name, member, first, last)                                                             \
  static inline Data *name(const Stmt *stmt) {                                                               \
    assert(stmt->kind >= (first) && stmt->kind <= (last));                                                   \
    return (Data *)&stmt->payload.member;                                                                    \
  }
PAYLOAD(ArrayData, as_param, param, STMT_PARAM, STMT_PARAM)
PAYLOAD(LetData, as_let, let, STMT_LET, STMT_LET)
PAYLOAD(AccessData, as_access, access, STMT_LOAD, STMT_STORE)
PAYLOAD(OpaqueData, as_opaque, opaque, STMT_OPAQUE, STMT_OPAQUE)
PAYLOAD(LoopData, as_loop, loop, STMT_FOR, STMT_FOR)
PAYLOAD(IfData, as_if, branch, STMT_IF, STMT_IF)
PAYLOAD(VersionData, as_version, version, STMT_VERSION, STMT_VERSION)
PAYLOAD(GuardData, as_guard, guard, STMT_GUARD, STMT_GUARD)
PAYLOAD(ApartData, as_apart, apart, STMT_APART, STMT_APART)
PAYLOAD(TableData, as_table, table, STMT_TABLE, STMT_TABLE)

/* These may be asked of any statement. */
static inline unsigned stmt_effects(const Stmt *stmt) {
  return stmt->kind == STMT_OPAQUE ? as_opaque(stmt)->flags : 0;
}
static inline Merge stmt_merge(const Stmt *stmt) {
  return stmt->kind == STMT_OPAQUE ? as_opaque(stmt)->merge : MERGE_NONE;
}
static inline Floats stmt_floats(const Stmt *stmt) {
  return stmt->kind == STMT_OPAQUE ? as_opaque(stmt)->floats : FLOATS_NONE;
}
/* The type that an opaque statement's result fits. */
static inline Type opaque_fit(const Stmt *opaque) {
  const OpaqueData *data = as_opaque(opaque);
  bool is_narrower = data->fits && data->fits < opaque->result->type.bits && !data->merge &&
                     opaque->result->type.kind <= (data->is_signed ? TYPE_SIGNED : TYPE_UNSIGNED);
  return is_narrower ? type_of(data->is_signed ? TYPE_SIGNED : TYPE_UNSIGNED, (int)data->fits)
                     : opaque->result->type;
}
static inline long stmt_weight(const Stmt *stmt) {
  return stmt->kind == STMT_OPAQUE ? as_opaque(stmt)->weight : 0;
}
static inline bool stmt_is_kept(const Stmt *stmt) { return stmt->kind == STMT_LET && as_let(stmt)->kept; }
static inline bool stmt_is_gate(const Stmt *stmt) {
  return stmt->kind == STMT_GUARD && as_guard(stmt)->optional;
}
static inline bool stmt_has_original(const Stmt *stmt) {
  return stmt->kind == STMT_VERSION && as_version(stmt)->original;
}
/* Of a loop or a let. */
static inline const Step **plan_of(const Stmt *stmt) {
  return stmt->kind == STMT_LET ? &as_let(stmt)->plan : &as_loop(stmt)->plan;
}
static inline long planned(const Stmt *stmt, const char *name) { return plan_get(*plan_of(stmt), name); }
#define EACH_STEP(step, stmt, called)                                                                        \
  for (const Step *step = plan_find(*plan_of(stmt), called); step; step = plan_find(step->next, called))
/* Zero takes the step off the plan. */
void set_planned(Stmt *stmt, const char *name, long value);
/* Its name is null if the statement gives no array. */
ArrayData stmt_array(const Stmt *stmt);

typedef enum {
  REMARK_REWRITE,
  REMARK_GUARD,
  REMARK_MISSED,
  REMARK_VARYING,
  REMARK_CHEAP,
  REMARK_DROPPED,
  REMARK_LIMITED,
  REMARK_OVERRULED,
  REMARK_PLAN
} RemarkKind;

/* `site` is a loop's. Missed: a division by an invariant stays. Varying: so does one by something
   else. Cheap: one stays that needs no divider. Dropped: a clause is not applied. Limited: a limit leaves
   less than was asked for. Overruled: no rewrite would pay. Plan: a line of the planner's reckoning. */
typedef struct {
  RemarkKind kind;
  int site;
  const char *text;
} Remark;

/* What the planner expects of its choice for the loop at `site`. */
typedef struct {
  int site;
  double gain; /* The speed-up. Zero for a later round, which only adds bytes. */
  long bytes;
} Estimate;

typedef struct {
  long vector_bits, pointer_bits, widest_bits;
  long masked;   /* The target masks its own tails. */
  long maskable; /* The narrowest element, in bits, that vectors load and store under a mask. Or zero. */
  long big_endian;
  long uniform_shifts; /* Vectors shift all their lanes by one count. */
  long gathers;        /* GCC vectorizes loads whose index is data. */
  long floats;         /* The floating-point status can be read and put back. */
  long growth;
  long room;                         /* Its share of the bytes that the file may grow by. */
  long cautious;                     /* No pragma asked for this nest. */
  long eager;                        /* Rewrite whatever can be, at every trip count. */
  long nested;                       /* A loop of the function lies around the nest. */
  long profiled;                     /* Trip counts and chances are measured. */
  long measured;                     /* A measurement has timed its rewrite, and gives divisors. */
  long divide32, divide64, multiply; /* Latencies in cycles. */
  long vector_cost;                  /* Of a vector operation, in percent of a scalar one. */
  long tuned;                        /* These figures describe the processor that will run the code. */
  long vectorizes, reorders; /* GCC vectorizes loops of any length unasked; it may reorder sums of data. */
  long stack, lanes;         /* The bytes that a table may take, and those for partial totals by lane. */
} Settings;

/* What a pass may require of a nest. The text lists those that hold. */
typedef enum {
  PROPERTY_VERSIONED = 1 << 0,
  PROPERTY_COUNTED = 1 << 1,
  PROPERTY_UNSPLIT = 1 << 2,
  PROPERTY_UNSCHEDULED = 1 << 3,
  PROPERTY_TRUNCATING = 1 << 4,
  PROPERTY_MACHINE = 1 << 5,
  PROPERTY_COUNT = 6
} Property;

typedef struct Nest {
  Pool pool;
  Region body;
  Settings settings;
  unsigned properties;
  bool planned;        /* Passes build only what plans name. Until then, each does all that it can. */
  bool rewritten;      /* A division has gone or a clause is applied, so the nest is to replace its source. */
  bool is_past_limits; /* It has started over with less effort. No part of the text. */
  long source_size, names;
  List remarks, estimates;
  List slow_divisions; /* Of the input, for `audit`: a remark for each, with its text and its loop. */
} Nest;

/* The current statement may be removed or moved. */
#define EACH_STMT(stmt, in)                                                                                  \
  for (Stmt *stmt = (in)->first, *stmt##_next; stmt && (stmt##_next = stmt->next, true); stmt = stmt##_next)
/* Every statement at any depth, in text order. The structure must not change meanwhile. */
#define EACH_NESTED(stmt, in) for (Stmt *stmt = (in)->first; stmt; stmt = stmt_following(stmt, in))

/* Each symbol in an operand, and each statement directly in a region. A `break` leaves neither. */
#define EACH_USE(symbol, stmt)                                                                               \
  for (int symbol##_in = 0; symbol##_in < (stmt)->operand_count; symbol##_in++)                              \
    EACH_ITEM (Symbol, symbol, (stmt)->operands[symbol##_in]->symbols)
#define EACH_INNER(inner, stmt)                                                                              \
  for (int inner##_in = 0; inner##_in < (stmt)->region_count; inner##_in++)                                  \
    EACH_STMT (inner, &(stmt)->regions[inner##_in])

/* ir.c */
extern const Settings default_settings;
Nest *nest_new(void);
/* Also frees all that was taken from its arena. */
void nest_clear(Nest *nest);
void nest_free(Nest *nest);
static inline Arena *nest_arena(Nest *nest) { return &nest->pool.arena; }
/* The name is `stem` and a fresh number. */
Symbol *nest_symbol(Nest *nest, const char *stem, Type type);
Type nest_index_type(void);
/* Repeats of a remark are dropped. */
void nest_remark(Nest *nest, RemarkKind kind, int site, const char *format, ...)
    __attribute__((format(printf, 4, 5)));
/* Marks the nest as rewritten, and says how. */
void nest_rewrote(Nest *nest, int site, const char *format, ...) __attribute__((format(printf, 3, 4)));

Stmt *stmt_new(Nest *nest, StmtKind kind, int operand_count, int region_count);
Stmt *stmt_define(Stmt *stmt, Symbol *result);
/* The one way to change an operand. For a let, it forgets the proofs that rest on the old value. */
void stmt_set_operand(Stmt *stmt, int index, const Expr *value);
Stmt *make_unary(Nest *nest, StmtKind kind, const Expr *operand);
Stmt *make_let(Nest *nest, const char *stem, Type type, const Expr *value);
Stmt *make_kept(Nest *nest, const char *stem, Type type, const Expr *value);
/* Makes the let stand for the same division of the source as `model`. */
void let_stands_for(Stmt *let, const Stmt *model);
Stmt *make_get(Nest *nest, Symbol *variable);
Stmt *make_set(Nest *nest, Symbol *variable, const Expr *value);
Stmt *make_if(Nest *nest, const Expr *condition);
Stmt *make_block(Nest *nest);
Stmt *make_break(Nest *nest, Symbol *label);
/* A null `high` makes an endless loop. */
Stmt *make_for(Nest *nest, const char *stem, const Expr *low, const Expr *high);

/* These take the statement from wherever it was, and return it. A null `before` is the end. */
Stmt *region_insert(Region *region, Stmt *before, Stmt *stmt);
Stmt *region_append(Region *region, Stmt *stmt);
Stmt *insert_before(Stmt *anchor, Stmt *stmt);
Stmt *insert_after(Stmt *anchor, Stmt *stmt);
/* These declare a variable, and set it unless `value` is null. */
Symbol *insert_var(Nest *nest, Stmt *anchor, const char *stem, Type type, const Expr *value);
Symbol *append_var(Nest *nest, Region *into, const char *stem, Type type, const Expr *value);
static inline const Expr *append_get(Nest *nest, Region *into, Symbol *variable) {
  return region_append(into, make_get(nest, variable))->result->expr;
}
static inline void append_set(Nest *nest, Region *into, Symbol *variable, const Expr *value) {
  region_append(into, make_set(nest, variable, value));
}
static inline void append_assume(Nest *nest, Region *into, const Expr *condition) {
  region_append(into, make_unary(nest, STMT_ASSUME, condition));
}
Stmt *stmt_remove(Stmt *stmt);
/* Moves `first` and all after it. */
void region_splice(Region *region, Stmt *before, Stmt *first);
/* Puts the statements of one of its regions in the statement's place. */
void stmt_dissolve(Stmt *stmt, Region *kept);

static inline Stmt *stmt_parent(const Stmt *stmt) { return stmt->region ? stmt->region->owner : NULL; }
Stmt *stmt_following(const Stmt *stmt, const Region *within);
/* The nearest loop around the statement, or null. */
Stmt *enclosing_loop(const Stmt *stmt);
Stmt *enclosing_table(const Stmt *stmt);
/* True also for `outer` itself. */
bool stmt_contains(const Stmt *outer, const Stmt *inner);
bool region_contains(const Region *region, const Stmt *inner);
bool region_has_kind(const Region *region, StmtKind kind);
/* True if `a` starts before `b` in the text. */
bool stmt_precedes(const Stmt *a, const Stmt *b);
/* The statement and all in it, in text order. */
List stmt_subtree(Nest *nest, Stmt *stmt);
List stmts_where(Nest *nest, bool (*holds)(const Stmt *));

/* operands.c: what the operands of accesses and loops mean. */
static inline bool stmt_is_access(const Stmt *stmt) {
  return stmt->kind == STMT_LOAD || stmt->kind == STMT_STORE;
}
static inline Type access_type(const Stmt *access) {
  return access->result ? access->result->type : as_access(access)->type;
}
static inline long access_bytes(const Stmt *access) { return access_type(access).bits / 8; }
/* Every atom of its operands, inner ones first. */
List stmt_atoms(const Stmt *stmt);
/* Drops what cannot matter modulo the size of the address space. */
const Expr *address_reduce(const Nest *nest, const Expr *address);
/* The pointer that the address is an offset from, or null. */
const Symbol *pointer_in(const Expr *address);
static inline const Symbol *access_base(const Stmt *access) { return pointer_in(access->operands[0]); }
/* Of a load that says how much can be read from its param on. Else null. */
const Expr *readable_offset(const Stmt *stmt);

static inline Region *loop_body(const Stmt *loop) { return loop->regions; }
static inline bool loop_is(const Stmt *loop, Trait trait) { return role_has(as_loop(loop)->role, trait); }
static inline bool loop_is_counted(const Stmt *loop) { return loop->operand_count > 1; }
static inline const Expr *loop_low(const Stmt *loop) { return loop->operands[0]; }
static inline const Expr *loop_high(const Stmt *loop) { return loop->operands[1]; }
static inline const Expr *loop_trips(const Stmt *loop) { return expr_sub(loop_high(loop), loop_low(loop)); }
/* Counted, by a number that only the run will tell. */
static inline bool loop_length_varies(const Stmt *loop) {
  return loop_is_counted(loop) && !expr_as_number(loop_trips(loop));
}
/* GCC can describe an `int` index to the debugger after it has replaced it, but not a wider one. */
static inline Type loop_counter_type(const Stmt *loop) {
  return type_of(TYPE_SIGNED, as_loop(loop)->is.narrow ? 32 : 64);
}

/* clone.c */
/* Copies with fresh names. `values` maps symbols to what stands for them, and learns the new names. */
Stmt *stmt_clone(Nest *nest, const Stmt *stmt, Map *values);
Stmt *stmt_copy(Nest *nest, const Stmt *stmt);
void region_clone(Nest *nest, const Region *from, Region *into, Stmt *before, Map *values);
/* Equal but for the names that they define. */
bool regions_match(Nest *nest, const Region *a, const Region *b);

#endif
