/* Keeps masked loads masked.

   For AVX-512, GCC before 14 may turn a load under a constant mask into a blend with memory, which reads
   every lane. Such masks arise when a short run that tests its index is vectorized and unrolled. */
#include "plugin/lower/lower.h"

void hide_constant_masks(gimple *stmt) {
  if (!CONSTANT_MASKS_READ_ALL_LANES || !gimple_call_internal_p(stmt, IFN_MASK_LOAD)) return;
  int index = internal_fn_mask_index(IFN_MASK_LOAD);
  tree mask = gimple_call_arg(stmt, index);
  if (!VECTOR_TYPE_P(TREE_TYPE(mask)) || !SCALAR_INT_MODE_P(TYPE_MODE(TREE_TYPE(mask)))) return;
  tree hidden = make_ssa_name(TREE_TYPE(mask));
  gimple_stmt_iterator at = gsi_for_stmt(stmt);
  gsi_insert_before(&at, build_hidden_copy("", hidden, mask, "=k"), GSI_SAME_STMT);
  gimple_call_set_arg(stmt, index, hidden);
  update_stmt(stmt);
}
