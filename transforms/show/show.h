/* Writes a finished nest as C-like text. docs/show.md says how that reads.

   The nest has been handed over as text by then, so these steps rearrange it freely: `structure` turns its
   jumps into branches, `order_versions` puts the main version first, and `write_nest` prints it. */
#ifndef LOOPSPLIT_SHOW_H
#define LOOPSPLIT_SHOW_H

#include "transforms/report/report.h"

/* The condition of an `if`. Its parts are tried in order, as in C. */
typedef struct Test {
  enum { TEST_PLAIN, TEST_APART, TEST_NAMED, TEST_ALL, TEST_ANY } kind;
  const Expr *expr;  /* A plain one, or the difference of the pointers that are apart. */
  List parts;        /* A named one has one, which is its meaning. */
  const char **name; /* It is chosen when the lines are written. */
  bool fails;        /* It has been negated, which a plain one's expression shows. */
  Reason claim;
} Test;

/* What an `if` is beside its arms. */
typedef struct {
  const Test *test;
  bool picks_version;
  bool is_link;     /* It goes on with the choice around it, as an `else if`. */
  List named_tests; /* Those to be worked out before it. */
} Branch;

/* What is known of a statement that gives a value. */
typedef struct {
  List users;   /* The statements that have it in an operand. */
  List readers; /* Those in whose lines it ends up. */
  long uses;    /* How often it does so. */
  bool is_named;
  bool may_inline; /* It may be written out where it is used. */
  Code code;
} Value;

/* What the nest said of a loop before it was rearranged. */
typedef struct {
  const Part *part; /* Of an innermost one. */
  const char *version;
  const char *index_name; /* The source's, or null. */
  bool is_fallback;
} LoopFacts;

typedef struct {
  Speller speller;
  SourceFunction *function;
  const Attempt *attempt;
  Nest *nest;
  Arena *arena;
  Map spellings, loops, branches, values, positions, columns;
  List outer_symbols; /* The variables that the nest's exits set, and constants that they get. */
  List taken_names;   /* Those in scope. */
  List lines;
  const Stmt *at;    /* The statement that is being written. */
  const Stmt *named; /* The loop whose version the lines around have named, or null. */
  int depth, labels;
} Shower;

/* show.c */
const Spelling *spelling_of(Shower *shower, const Stmt *stmt);
int line_of_loop(const Shower *shower, int site);
static inline Branch *branch_of(const Shower *shower, const Stmt *stmt) {
  return map_get(&shower->branches, stmt);
}
static inline LoopFacts *facts_of(const Shower *shower, const Stmt *loop) {
  return map_get(&shower->loops, loop);
}
/* It stands for the untouched nest. */
static inline bool is_original_mark(const Stmt *stmt) { return stmt->kind == STMT_CUT; }

/* code.c */
/* Fills the places that `code_operand` has marked. */
Code with_operands(Arena *arena, Code pattern, const Code *operands);
size_t identifier_length(const char *text);
bool is_identifier(const char *text);

/* tests.c */
const Test *test_of(Shower *shower, const Expr *condition, Reason claim);
const Test *test_not(Shower *shower, const Test *test);
const Test *test_both(Shower *shower, const Test *first, const Test *second);
/* Its plain and apart parts, at any depth. */
List test_leaves(Shower *shower, const Test *test);
Code spell_condition(Shower *shower, const Test *test);

/* flow.c */
void structure(Shower *shower);
Stmt *make_branch(Shower *shower, const Test *test);
void swap_arms(Shower *shower, Stmt *branch);
/* True if it only gives a value. */
bool is_pure(const Stmt *stmt);
/* True if the `if` is last in its region, and its test could be made at the region's start. */
bool test_may_move_up(Shower *shower, const Stmt *branch);
/* Tells where control goes from there. Equal places give equal pointers. */
const void *landing_after(const Stmt *stmt);
const void *landing_at_end(const Region *region);

/* versions.c */
void order_versions(Shower *shower);
/* The loop that does most of the work, or the mark of the original. Or null. */
const Stmt *busiest_in(const Shower *shower, const Region *region);
const Stmt *busiest_of(const Shower *shower, const Stmt *stmt);
/* True for a loop that runs the source's iterations itself. */
bool does_work(const Shower *shower, const Stmt *stmt);
const char *version_at(const Shower *shower, const Stmt *busiest);
/* True if it has versions of different names. */
bool has_named_versions(const Shower *shower, const Region *region);

/* values.c */
void study_values(Shower *shower);
/* With the parts of a branch's test. */
List shown_operands(Shower *shower, const Stmt *stmt);
/* True if it divides by what may be zero. */
bool may_trap(const Expr *e);
static inline Value *value_of(const Shower *shower, const Stmt *definition) {
  return map_get(&shower->values, definition);
}
Code spell_symbol(Speller *speller, const Symbol *symbol);
/* What a let, a get, a load or an opaque statement computes. */
Code spell_definition(Shower *shower, const Stmt *stmt);
Code spell_with_operands(Shower *shower, Code pattern, const Stmt *opaque);
Code spell_value(Shower *shower, const Expr *e);

/* names.c */
/* It is new in the current scope. */
const char *take_name(Shower *shower, const char *words);
void reserve_names_in(Shower *shower, const char *code);
const char *stem_of(Shower *shower, const Stmt *definition, const char *code);
const char *stem_of_index(const Shower *shower, const Stmt *loop);
const char *type_text(Shower *shower, Type type);
/* `int name` or `float *name`. */
const char *declaration(Shower *shower, const Symbol *symbol, const char *name);

/* places.c */
Element target_of(Shower *shower, const Symbol *pointer);
Code spell_pointer(Speller *speller, const Expr *address);
/* A pointer for the variable or value that is declared as `symbol`. */
Code spell_value_for(Shower *shower, const Symbol *symbol, const Expr *e);
Code spell_place(Shower *shower, const Stmt *access);
/* Names the table's columns, and returns a declaration for each. */
List declare_columns(Shower *shower, const Stmt *table);
/* Their names. It may be empty. */
const char *columns_filled_by(Shower *shower, const Stmt *stmt);

/* lines.c */
/* A long one is wrapped. Returns its last part. */
ShownLine *add_line(Shower *shower, const char *note, const char *format, ...)
    __attribute__((format(printf, 3, 4)));
int room_in_line(const Shower *shower);

/* inputs.c */
void write_inputs(Shower *shower);

/* How much of a region is shown at first. */
typedef enum {
  SHOW_ALL,
  SHOW_VERSIONS, /* Only the way to each version in it. */
  SHOW_NOTHING
} Detail;

/* compounds.c */
/* One level deeper, with names of its own. */
void write_scope(Shower *shower, const Region *region, Detail detail);
/* A loop or an `if`. */
void write_compound(Shower *shower, const Stmt *stmt, Detail detail);

/* statements.c */
void write_region(Shower *shower, const Region *region, Detail detail);
void write_nest(Shower *shower);

#endif
