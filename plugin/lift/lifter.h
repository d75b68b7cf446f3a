/* The state that the parts of lift share. A refusal leaves through longjmp, so nothing with a
   destructor may be live in a frame that can refuse; containers live here. */
#ifndef LOOPSPLIT_LIFTER_H
#define LOOPSPLIT_LIFTER_H

#include "plugin/lift/lift.h"

struct AliasClass {
  tree root, reference;
  bool stored;
};

/* A loop stands in its parent as one node, named by its header. */
using Node = std::pair<basic_block, bool>;

struct Lifter {
  Nest *nest;
  Origin &origin;
  Outline &outline;
  jmp_buf refused = {};
  const char *refusal = nullptr;

  Region *into = nullptr;      /* Where statements go. */
  basic_block block = nullptr; /* The block that they come from. */
  Stmt *first_code = nullptr;  /* Params go before it. */
  int depth = 0;

  std::set<tree> arithmetic;    /* The names that become index expressions. */
  std::set<tree> bit_updates;   /* Those that do so on the way of one bit into its word. */
  std::set<tree> data_integers; /* The integers that an innermost loop takes from data. */
  std::set<tree> sides;         /* Sums that stay whole, as the factors of a large divisor. */
  bool takes_digits = false;    /* The nest has a loop over dimensions. */
  std::map<tree, const Expr *> values, params;
  std::map<tree, Symbol *> phi_variables, escape_variables, thrown_results;
  std::map<class loop *, std::vector<tree>> escaping, declared_before;
  std::map<Node, std::vector<basic_block>> joins; /* The blocks that follow each node and need a label. */
  std::map<Node, Symbol *> labels;                /* For a loop, the end of its body. */
  std::set<basic_block> labelled;
  std::vector<AliasClass> classes;
  std::vector<edge> entry_tests;
  std::vector<tree> inputs;
  std::vector<int> operations; /* The first site of each. */

  Lifter(Nest *nest, Origin &origin, Outline &outline) : nest(nest), origin(origin), outline(outline) {}
  Pool *pool() const { return &nest->pool; }
  Stmt *emit(Stmt *stmt) const { return region_append(into, stmt); }
  [[noreturn]] void refuse(const char *why);
  int add_site(gimple *stmt, tree value);
};

/* graph.cc */
/* The loop that defines the name, or null. */
class loop *loop_of(tree name);
bool is_header(basic_block block);
bool is_back_edge(edge way);
void study_graph(Lifter &lifter);

/* target.cc */
void describe_target(Settings *settings, const class loop *root);

/* arithmetic.cc */
bool is_index_operation(gimple *stmt);
/* True for a division, in an inner loop, of what that loop carries or is given by a divisor that it picks. */
bool divides_carried_value(gimple *stmt);
void find_arithmetic(Lifter &lifter);

/* values.cc */
Type ir_type(Lifter &lifter, tree type);
Symbol *new_symbol(Lifter &lifter, tree name);
const Expr *value_of(Lifter &lifter, tree operand);
const Expr *number(Lifter &lifter, const wide_int &value, signop sign);
const Expr *number(Lifter &lifter, tree constant);
/* These three return null for what is not index arithmetic, or is too large. */
const Expr *product(const Expr *a, const Expr *b);
const Expr *operation_value(Lifter &lifter, gassign *assign, int depth);
const Expr *comparison_value(Lifter &lifter, tree_code code, tree left, tree right);

/* bits.cc: returns null unless the operation takes one bit, which the index picks, out of a word of data. */
const Expr *bit_value(Lifter &lifter, gassign *assign);
/* The same for a comparison with zero, which GCC makes of a test of the top bit. */
const Expr *sign_bit_test(Lifter &lifter, tree_code code, tree left, tree right);

/* bitmaps.cc: if the statement stores a word with one new bit, adds the steps to `bit_updates`. */
void find_bit_updates(Lifter &lifter, gimple *stmt);
const Expr *bit_update_value(Lifter &lifter, gassign *step);

/* addresses.cc: returns null for a reference that has no plain address. */
const Expr *address_of(Lifter &lifter, tree reference);
/* These two keep what an address would lose: that an index from data fits 32 bits. */
void assume_narrow_sum(Lifter &lifter, gimple *widening);
void assume_narrow_offset(Lifter &lifter, tree reference, const Expr *address);

/* params.cc */
const Expr *outside_value(Lifter &lifter, tree value, int depth);
const Expr *base_param(Lifter &lifter, tree object);
void assume_entry_conditions(Lifter &lifter);

/* accesses.cc: returns false for a statement that is no plain load, store or copy. */
bool lift_access(Lifter &lifter, gimple *stmt);
/* Loads the location of a store, and stores it back. */
void lift_touch(Lifter &lifter, gimple *store);

/* loads.cc: what is known of a load beside its address. */
/* How much of the object that the reference lies in can be read anywhere in the nest. */
long readable_bytes(const Lifter &lifter, tree reference);
/* For an element of a small constant table, assumes that it lies between the least and the greatest. */
void assume_table_range(Lifter &lifter, tree reference, const Symbol *element);

/* operations.cc: gives statements that differ only in their names one number. */
void number_operation(Lifter &lifter, Stmt *opaque, gimple *stmt);

/* lanes.cc */
/* One spelling for all references to a lane's element. Others stay as they are. */
tree plain_element(tree reference);
bool lift_lane_call(Lifter &lifter, gimple *stmt);
/* True for a sum on the way from a lane's element back to it. */
bool updates_lane(gimple *stmt);
/* The value of a join that picks the greater or lesser of a lane's element and another, or null. */
const Expr *lift_extreme(Lifter &lifter, gphi *join);
/* The same as a selection, which GCC 14 makes of the join. */
bool lift_selected_extreme(Lifter &lifter, gimple *stmt);

/* floats.cc */
bool computes_with_floats(gimple *stmt);
unsigned floating_effects(const Origin &origin, gimple *stmt);
/* The value as memory will hold it, also if the store is optimized away. */
const Expr *stored_value(Lifter &lifter, tree value);

/* fusion/forecast.cc */
void find_fusions(Lifter &lifter);
/* True if plain GCC may vectorize the loop, and it has floating-point work under a test. */
bool has_fragile_vectors(class loop *loop);

/* statements.cc */
void lift_statement(Lifter &lifter, gimple *stmt);
Stmt *lift_opaque(Lifter &lifter, gimple *stmt, int arms);
void add_note(Lifter &lifter, tree name);

/* aliases.cc */
/* The object or pointer that the reference's address is an offset from. */
tree root_of(tree reference);
long alias_type(Lifter &lifter, tree reference);
long alias_class(Lifter &lifter, tree reference, bool stored);
void declare_aliases(Lifter &lifter);

#endif
