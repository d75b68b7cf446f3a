/* Writes GIMPLE, and looks after it through the later passes. */
#ifndef LOOPSPLIT_LOWER_H
#define LOOPSPLIT_LOWER_H

#include "plugin/origin.h"

/* stack.cc: the places that a function's nests share. */
struct Stack {
  tree arrays[2] = {}; /* For a table, and for lanes. */
  std::map<tree, tree> cells;

  explicit Stack(const StackPlan &plan);
  /* A volatile variable, to be stored and at once loaded. */
  tree cell_for(tree type);
};
void finish_frame();
opt_pass *make_frame_pass();

/* lower.cc: builds the nest beside the original. SSA form and loops are repaired afterwards.
   `keep_original` keeps that for its warnings even where no guard leads to it. */
void lower(Nest *nest, const Origin &origin, Stack &stack, const Attempt &attempt, bool keep_original);

/* silence.cc */
/* What GCC derives from the statement inherits the mark and the tag. */
void mark_as_copy(gimple *stmt, unsigned tag = 0);
bool is_copy(const gimple *stmt);
unsigned tag_of_copy(const gimple *stmt);
void mark_as_copy(class loop *loop);
void silence_unset_values(std::vector<tree> names);
/* Sets an `int` to zero, in a way that GCC sees through only after its warnings. */
gimple *build_hidden_zero(tree result);
bool function_has_copies();
void forget_copies();
/* What remains of the copies, with all that GCC has made of them. */
std::vector<gimple *> copied_statements();
unsigned silence_copies();
unsigned finish_silencing();

/* short_path.cc */
/* Marks where a fast path starts, past its gate. */
gimple *build_border();
void protect_short_paths(bool has_cells);

/* shields.cc */
gimple *build_shield(bool only_moves);
unsigned lower_shields_of_moves();
unsigned lower_shields();

/* overrides.cc: the option has the value until the function is compiled. */
void override_option(int &option, int value);
void override_option(HOST_WIDE_INT &option, HOST_WIDE_INT value);
void restore_options();

/* long_division.cc */
void spell_out_long_divisions();

/* floats.cc */
/* Makes the original fuse what its copies do, and nothing else. Call it once SSA form is repaired. */
void pin_original(const Origin &origin);
/* For just before GCC fuses. */
void keep_products_apart();
/* For just after GCC has put straight-line code into vectors. */
unsigned keep_conversions_apart();

/* alignment.cc */
void align_small_loops();
opt_pass *make_alignment_pass();

/* vectorizing.cc */
void request_vectorizing(class loop *loop, bool seems_cold);
/* GCC has one switch for a function, so this does nothing if the user has set it, or has loops beside the
   root. */
void request_masked_tails(const class loop *root);
/* For the whole function, whatever the user or the processor's tuning asks for. */
void forbid_masked_tails();
bool vectorizer_options_changed();
unsigned restore_vectorizer_options();

/* shapes.cc */
void grant_permits(class loop *loop, unsigned permits);
unsigned check_shapes();
/* Null, or the feature for which `check_shapes` has kept the loop scalar. */
const char *refused_feature(const class loop *loop);

/* slots.cc */
void name_locals_in_use();

/* ranges.cc */
unsigned restore_ranges();
unsigned hide_misread_ranges();

/* products.cc */
void widen_scalar_products();
void protect_signs_of_factors();

/* masks.cc */
unsigned hide_tested_masks();
void hide_constant_masks(gimple *stmt);

#endif
