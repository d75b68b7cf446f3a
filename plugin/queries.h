/* Small questions about GIMPLE that all parts of the glue ask. */
#ifndef LOOPSPLIT_QUERIES_H
#define LOOPSPLIT_QUERIES_H

#include "plugin/glue.h"

/* True for integer division, remainder, right shift and mask. */
bool stmt_divides(const gimple *stmt);
bool stmt_uses_divider(const gimple *stmt);
/* True for a call whose vector form may round otherwise. */
bool has_inexact_vector_form(const gimple *stmt);
/* True for `pow(x, 2)`, which GCC turns into a product. */
bool is_square(const gimple *stmt);
/* True if GCC fuses products with sums at will, but may not regroup them. */
inline bool fusion_is_pinned() { return flag_fp_contract_mode == FP_CONTRACT_FAST && !flag_associative_math; }
/* True if a copy of a product gets brackets, so that GCC does not fuse it. */
inline bool products_get_brackets() {
  return !flag_associative_math && (VECTORIZER_IGNORES_FP_CONTRACT || fusion_is_pinned());
}
bool is_product(const gimple *stmt);
/* -ffreestanding and -fno-builtin clear the first flag, which reaches a link-time optimization but does not
   survive `#pragma GCC optimize`. The second exists only in the compilers for C and its kin. */
inline bool is_freestanding() {
  return !flag_tree_loop_distribute_patterns || builds_kernel() ||
         ((lang_GNU_C() || lang_GNU_CXX() || lang_GNU_OBJC()) && !flag_hosted);
}
bool is_index_type(tree type);
/* The statements that read the name, once for each use. Those for the debugger do not count. */
std::vector<gimple *> users_of(tree name);
/* The SSA names that a statement reads, each once. */
std::vector<tree> names_read_by(gimple *stmt);
/* For `walk_tree`: adds SSA names to a vector, each once. */
tree collect_name(tree *node, int *descend, void *names);
std::vector<gimple *> statements_in(class loop *loop);
/* The caller frees them with `free_data_refs`. */
vec<data_reference_p> data_references_in(class loop *loop);
/* Searches the whole function. */
std::vector<gimple *> statements_where(bool (*wanted)(const gimple *));
/* True if GCC's vectorizer takes loops of unknown length unasked, as at -O3. */
bool vectorizes_any_loop();
/* True if the loop's counts are measured. */
inline bool has_profile(const class loop *loop) { return loop->header->count.reliable_p(); }
/* Zero without a profile. */
inline long measured_runs(profile_count count) {
  return count.ipa().nonzero_p() ? count.ipa().to_gcov_type() : 0;
}
/* As `mkdir -p` does. A failure shows when a file is written there. */
void make_folders(const std::string &path);
tree create_volatile_cell(tree type, const char *name);
void remove_stmt(gimple *stmt);
/* That of an `asm` which hides an operand. It tells the plugin's own from a user's empty one. */
constexpr char FENCE_TEXT[] = "\t";
/* A list of that one operand. */
vec<tree, va_gc> *asm_operand(const char *constraint, tree value);
/* A volatile `asm` that does nothing. */
gasm *build_comment(const char *text);
bool is_comment(const gimple *stmt, const char *text);
/* An `asm` that copies a value into a register of that kind, and so hides it from GCC. */
gasm *build_hidden_copy(const char *text, tree result, tree value, const char *constraint);

#endif
