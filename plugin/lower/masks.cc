/* Keeps GCC before 14 from what it gets wrong once it knows a mask's value. */
#include "plugin/lower/lower.h"

static tree hidden_before(gimple *stmt, tree mask, const char *constraint) {
  tree hidden = make_ssa_name(TREE_TYPE(mask));
  gimple_stmt_iterator at = gsi_for_stmt(stmt);
  gsi_insert_before(&at, build_hidden_copy("", hidden, mask, constraint), GSI_SAME_STMT);
  return hidden;
}

/* The vectorizer skips masked stores if the mask is all zero. Past that test, an invariant mask is taken to
   be 1 in each lane, where a gather looks at the sign. */
unsigned hide_tested_masks() {
  basic_block block;
  FOR_EACH_BB_FN (block, cfun) {
    gcond *test = safe_dyn_cast<gcond *>(gsi_stmt(gsi_last_nondebug_bb(block)));
    tree mask = test ? gimple_cond_lhs(test) : NULL_TREE;
    if (!mask || !VECTOR_BOOLEAN_TYPE_P(TREE_TYPE(mask)) || !VECTOR_MODE_P(TYPE_MODE(TREE_TYPE(mask))))
      continue;
    gimple_cond_set_lhs(test, hidden_before(test, mask, "=x"));
    update_stmt(test);
  }
  return 0;
}

/* For AVX-512, a load under a constant mask may become a blend with memory, which reads every lane. Such
   masks arise when a short run that tests its index is vectorized and unrolled. */
void hide_constant_masks(gimple *stmt) {
  if (!KNOWN_MASKS_GO_WRONG || !gimple_call_internal_p(stmt, IFN_MASK_LOAD)) return;
  int index = internal_fn_mask_index(IFN_MASK_LOAD);
  tree mask = gimple_call_arg(stmt, index);
  if (!VECTOR_TYPE_P(TREE_TYPE(mask)) || !SCALAR_INT_MODE_P(TYPE_MODE(TREE_TYPE(mask)))) return;
  gimple_call_set_arg(stmt, index, hidden_before(stmt, mask, "=k"));
  update_stmt(stmt);
}
