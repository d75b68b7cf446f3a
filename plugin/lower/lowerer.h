/* The state that the parts of lower share. */
#ifndef LOOPSPLIT_LOWERER_H
#define LOOPSPLIT_LOWERER_H

#include "plugin/lower/lower.h"

/* A loop's index, with a counter of its own for each narrower width that the body computes in. */
struct Counter {
  const Stmt *loop;
  edge entry, back;
  std::map<unsigned, tree> by_width;
};

/* Under `measure`: what a call of the nest hands over when it ends. */
struct Probes {
  const MeasuredNest *measured = nullptr;
  tree cell, start, reason;
  std::vector<tree> slots;
};

struct Lowerer {
  Nest *nest;
  const Origin &origin;
  Stack &stack;
  basic_block block = nullptr; /* Where statements go. Null where control cannot reach. */
  basic_block start = nullptr;
  class loop *loop = nullptr;
  location_t location = UNKNOWN_LOCATION;
  bool for_debugger = false; /* Build trees, not statements. */
  int rank = 0;
  unsigned tag = 0; /* Of the loop that is being lowered, if the report watches it. */
  std::map<const Stmt *, unsigned> tags;
  std::map<const Symbol *, tree> values; /* Variables too. */
  std::map<const Symbol *, tree> trapless_tests;
  std::map<std::pair<tree, basic_block>, tree> hidden_divisors;
  std::map<const Symbol *, tree> other_divisors; /* While a division is lowered: those not in `values`. */
  std::map<tree, tree> margins; /* By floating-point type, from the last read of the status. */
  std::map<const Symbol *, Counter> counters;
  Probes probes = {};
  std::map<const Stmt *, tree> tops; /* Of the stack, before each table that is taken on demand. */
  std::map<const Stmt *, std::vector<basic_block>>
      arrivals; /* The blocks that go on after a statement, or into its fallback. */

  Lowerer(Nest *nest, const Origin &origin, Stack &stack) : nest(nest), origin(origin), stack(stack) {}
  const Site &site(const Stmt *stmt) const { return origin.sites[stmt->site]; }
  void emit(gimple *stmt) const;
  void define(Symbol *symbol, tree value);
};

inline bool fits_a_register(tree type) {
  return TREE_CODE(type) == INTEGER_TYPE && type_has_mode_precision_p(type) &&
         TYPE_PRECISION(type) <= BITS_PER_WORD;
}

struct Comparison {
  tree_code code;
  tree left, right;
  bool inverted;
};

/* lower.cc: ends the block, and returns the blocks for true and for false. */
std::pair<basic_block, basic_block> branch(Lowerer &lowerer, Comparison test, profile_probability chance);
/* Goes on in a block that all of these lead to. */
void join(Lowerer &lowerer, const std::vector<basic_block> &sources);

/* trace.cc: under `trace`, makes the program say once that the nest around `at` fell back here. */
void trace_fallback(Lowerer &lowerer, const Stmt *at, const char *why);

/* probes.cc: the code of `measure`. Until the first has been called, the others do nothing. */
void start_probes(Lowerer &lowerer, const MeasuredNest *measured);
/* Leads to the original if the program was told to run that. */
void offer_original(Lowerer &lowerer);
/* For before the loop, and for within it. */
void count_iterations(Lowerer &lowerer, const Stmt *loop, tree low, tree high);
void count_iteration(Lowerer &lowerer, const Stmt *loop);
void count_fallback(Lowerer &lowerer, Reason reason);
void stop_probes(Lowerer &lowerer);
void probe_original(Lowerer &lowerer);

/* values.cc */
tree gimple_type(const Lowerer &lowerer, Type type);
/* Emits one operation, and folds nothing. */
tree operate(Lowerer &lowerer, tree_code code, tree type, tree a, tree b = NULL_TREE, tree c = NULL_TREE);
tree lower_expr(Lowerer &lowerer, const Expr *e, tree type);
tree lower_let(Lowerer &lowerer, const Stmt *let);
Comparison lower_condition(Lowerer &lowerer, const Expr *condition);
tree lower_truth(Lowerer &lowerer, const Expr *condition);
tree as_name(Lowerer &lowerer, tree value, tree type);

/* products.cc: null unless the atom is the upper word of a product that suits the target. */
tree high_product(Lowerer &lowerer, const Atom *shift);

/* stack.cc */
void open_table(Lowerer &lowerer, const Stmt *table);
void close_table(Lowerer &lowerer, const Stmt *table);
void close_tables_left_by(Lowerer &lowerer, const Stmt *jump);

/* floats.cc */
tree through_memory(Lowerer &lowerer, tree value);
tree hidden(Lowerer &lowerer, tree value);
/* Gives the statement operands that raise no exception, except where `runs` holds. */
void idle_unless(Lowerer &lowerer, tree runs, gimple *stmt);
/* The value of a branch's ordered comparison, in a form that GCC may run in vain. Null for other tests. */
tree trapless_twin(Lowerer &lowerer, gimple *comparison);
tree unfusable(Lowerer &lowerer, tree value);
/* The statement that gives `result` as the fusion of these operands. It is to follow `before`. */
gimple *build_fused(gimple_seq *before, Fusion fusion, tree result);
/* True for a call of a math function, which GCC would round otherwise if it knew the arguments. */
bool is_library_math(gimple *stmt);
/* Returns the statement, or the last of several that replace it, which is yet to be emitted. */
gimple *quieted(Lowerer &lowerer, gimple *stmt);

/* float_division.cc */
void lower_floats(Lowerer &lowerer, const Stmt *stmt);

/* statements.cc */
void lower_param(Lowerer &lowerer, const Stmt *param);
void lower_access(Lowerer &lowerer, const Stmt *access);
/* Returns the copy, or null for what has no statement in the source. */
gimple *lower_opaque(Lowerer &lowerer, const Stmt *opaque);

/* debug.cc */
void lower_note(Lowerer &lowerer, const Stmt *note);

void copy_line_markers(const Lowerer &lowerer, gimple *original);
/* Binds the variables that `name` holds to its copy. */
void bind_variables(const Lowerer &lowerer, tree name, tree value);
/* Forgets what the debugger could no longer be told truly. */
void reset_stale_bindings(const Lowerer &lowerer);

#endif
