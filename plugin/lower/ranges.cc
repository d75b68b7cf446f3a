/* Gives copies the ranges by which the vectorizer narrows bytes and shorts that C has promoted. Those of the
   source hold only where it ran, so they are taken from the bits that constant propagation has found to be
   clear. */
#include "plugin/lower/lower.h"

unsigned restore_ranges() {
  for (gimple *stmt : copied_statements()) {
    tree name = is_gimple_assign(stmt) ? gimple_assign_lhs(stmt) : NULL_TREE;
    wide_int low;
    wide_int high;
    if (!name || TREE_CODE(name) != SSA_NAME || !INTEGRAL_TYPE_P(TREE_TYPE(name)) ||
        recorded_bounds(name, &low, &high))
      continue;
    high = get_nonzero_bits(name);
    if (wi::clz(high) >= BITS_PER_UNIT) record_bounds(name, wi::zero(high.get_precision()), high);
  }
  return 0;
}

/* To convert to a narrower float, GCC 14 and later first drop the upper bits of an integer whose bounds fit.
   They read the bounds as signed, so one that is just short of the largest unsigned value seems to fit. */
unsigned hide_misread_ranges() {
  for (gimple *stmt : copied_statements()) {
    if (!is_gimple_assign(stmt) || gimple_assign_rhs_code(stmt) != FLOAT_EXPR) continue;
    tree name = gimple_assign_rhs1(stmt);
    wide_int low;
    wide_int high;
    if (TREE_CODE(name) == SSA_NAME && TYPE_UNSIGNED(TREE_TYPE(name)) && recorded_bounds(name, &low, &high) &&
        wi::neg_p(high))
      reset_flow_sensitive_info(name);
  }
  return 0;
}
