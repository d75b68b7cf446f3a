/* What the IR's sites and data tags stand for in GIMPLE. Lift fills it in, and lower reads it. */
#ifndef LOOPSPLIT_ORIGIN_H
#define LOOPSPLIT_ORIGIN_H

#include "plugin/pragma/markers.h"

struct Site {
  gimple *stmt;
  tree value; /* A param's value, an access's reference, or the name that a note describes. */
  class loop *loop;
  location_t location; /* Of the loop. */
  edge exit;
  std::vector<tree> names; /* The SSA names that the operands replace. */
  bool may_be_unset;       /* A param that has no value on some paths. */
};

struct Origin {
  class loop *root; /* The function's root stands for its whole body. */
  edge entry;
  std::vector<basic_block> blocks; /* In reverse postorder. */
  std::map<basic_block, int> order;
  std::vector<Site> sites;
  std::vector<tree> data_types;
  std::vector<tree> alias_types; /* Pointer types, by an access's number less one. */
  std::vector<tree> live_out;
  bool function_has_calls; /* With side effects, in the nest or outside it. */

  bool contains(basic_block block) const { return order.count(block) != 0; }
  bool defines(tree value) const {
    return TREE_CODE(value) == SSA_NAME && contains(gimple_bb(SSA_NAME_DEF_STMT(value)));
  }
  /* A restrict promise from a function inlined into the nest holds for one call only. */
  bool trusts_clique(unsigned clique) const { return clique <= 1 || clique == root->owned_clique; }
};

/* requests.cc: what the user asked of each loop. */
struct Requests {
  const Pragmas &pragmas;
  bool automatic; /* No pragma asked for the nest in hand. */
  size_t earlier; /* How many nests of the function are already to be rewritten. */
};

/* The loop's own clauses, with the `require`, `off` and `expect` of the loops around it. */
Clauses clauses_for(Arena *arena, const Requests &requests, class loop *loop);
bool is_requested(const Requests &requests, class loop *loop);
/* Gives the `registers` clause to the other loops that subscript its array. */
void extend_registers(Pragmas *pragmas);
std::vector<gimple *> statements_in(class loop *loop);
/* Searches the whole function. */
std::vector<gimple *> statements_where(bool (*wanted)(const gimple *));
/* In the order of the source. */
std::vector<class loop *> inner_loops(class loop *loop);

/* describe.cc: a statement as the user might have written it. */
const char *describe(Arena *arena, gimple *stmt);

/* survey.cc */
LoopSurvey survey_loop(class loop *loop);
/* True if the loop's own iterations share the divisor, and those of the loop around it do not. */
bool is_divisor_of_this_loop_only(gimple *division, class loop *loop);
/* Remembers whether the current function divides outside its loops. GCC compiles callees first. */
void survey_function();
bool is_dividing_helper(tree function);

/* lift.cc: returns the nest's text, or an empty string and why not. */
std::string lift(class loop *root, const Requests &requests, Origin *origin, std::string *refusal);
/* lower.cc: builds the nest beside the original. SSA form and loops are repaired afterwards.
   `keep_original` keeps that for its warnings even where no guard leads to it. */
void lower(Nest *nest, const Origin &origin, bool keep_original);

/* slice.cc */
bool is_index_type(tree type);
/* The SSA names that a statement reads, each once. */
std::vector<tree> names_read_by(gimple *stmt);

#endif
