/* Finds the accesses of a block that lie at a constant distance from each other, which GCC may put into one
   vector, or pass from one iteration to another. */
#include "plugin/lift/fusion/fusion.h"

namespace {

enum { STEP_DEPTH = 12 };
/* Arithmetic on it gives it again. */
const double UNKNOWN = __builtin_nan("");

struct Address {
  tree varying;
  HOST_WIDE_INT constant;
};

Address address_of(gimple *access) {
  poly_int64 size;
  poly_int64 position;
  tree offset;
  machine_mode mode;
  int ignored;
  tree base = get_inner_reference(gimple_op(access, !gimple_store_p(access)), &size, &position, &offset,
                                  &mode, &ignored, &ignored, &ignored);
  bool is_indirect = TREE_CODE(base) == MEM_REF;
  tree start = is_indirect ? TREE_OPERAND(base, 0) : build_fold_addr_expr(base);
  Address address;
  tree constant;
  split_constant_offset(offset ? fold_build_pointer_plus(start, offset) : start, &address.varying, &constant);
  address.constant = TREE_INT_CST_LOW(constant) + position.coeffs[0] / BITS_PER_UNIT +
                     (is_indirect ? mem_ref_offset(base).coeffs[0].to_shwi() : 0);
  return address;
}

std::vector<HOST_WIDE_INT> gaps_to_neighbours(gimple *access) {
  std::vector<HOST_WIDE_INT> gaps;
  Address own = address_of(access);
  for (gimple_stmt_iterator at = gsi_start_bb(gimple_bb(access)); !gsi_end_p(at); gsi_next(&at)) {
    gimple *other = gsi_stmt(at);
    if (other == access || !is_gimple_assign(other) || gimple_clobber_p(other) ||
        !(gimple_store_p(access) ? gimple_store_p(other) : gimple_assign_load_p(other)) ||
        !types_compatible_p(TREE_TYPE(gimple_assign_lhs(other)), TREE_TYPE(gimple_assign_lhs(access))))
      continue;
    Address address = address_of(other);
    if (operand_equal_p(address.varying, own.varying)) gaps.push_back(address.constant - own.constant);
  }
  return gaps;
}

/* What each iteration adds to the value, if that is a small constant. */
double step_of(tree value, class loop *loop, int depth) {
  if (expr_invariant_in_loop_p(loop, value)) return 0;
  if (!depth) return UNKNOWN;
  tree_code code = TREE_CODE(value);
  gimple *definition = code == SSA_NAME ? SSA_NAME_DEF_STMT(value) : nullptr;
  if (definition && gimple_code(definition) == GIMPLE_PHI && gimple_bb(definition) == loop->header) {
    for (tree next : names_read_by(definition)) {
      gimple *update = SSA_NAME_DEF_STMT(next);
      tree_code how = is_gimple_assign(update) ? gimple_assign_rhs_code(update) : ERROR_MARK;
      if ((how == PLUS_EXPR || how == POINTER_PLUS_EXPR) && gimple_assign_rhs1(update) == value &&
          cst_and_fits_in_hwi(gimple_assign_rhs2(update)))
        return static_cast<double>(int_cst_value(gimple_assign_rhs2(update)));
    }
    return UNKNOWN;
  }
  if (definition && (!is_gimple_assign(definition) || gimple_vuse(definition))) return UNKNOWN;
  if (definition) code = gimple_assign_rhs_code(definition);
  auto operand = [&](int i) { return definition ? gimple_op(definition, 1 + i) : TREE_OPERAND(value, i); };
  auto step = [&](int i) { return step_of(operand(i), loop, depth - 1); };
  switch (code) {
  case SSA_NAME:
  case CONVERT_EXPR:
  case NOP_EXPR: return step(0);
  case NEGATE_EXPR: return -step(0);
  case PLUS_EXPR:
  case POINTER_PLUS_EXPR: return step(0) + step(1);
  case MINUS_EXPR: return step(0) - step(1);
  case MULT_EXPR:
    return cst_and_fits_in_hwi(operand(1)) ? step(0) * static_cast<double>(int_cst_value(operand(1)))
                                           : UNKNOWN;
  default: return UNKNOWN;
  }
}

} // namespace

bool fusion::has_neighbour(gimple *access) { return !gaps_to_neighbours(access).empty(); }

bool fusion::recurs_in_other_iteration(gimple *access) {
  if (!access || !is_gimple_assign(access) || !gimple_vuse(access) ||
      !loop_outer(gimple_bb(access)->loop_father))
    return false;
  double step = step_of(address_of(access).varying, gimple_bb(access)->loop_father, STEP_DEPTH);
  HOST_WIDE_INT bytes = -INT_MAX < step && step < INT_MAX ? static_cast<HOST_WIDE_INT>(step) : 0;
  for (HOST_WIDE_INT gap : gaps_to_neighbours(access))
    if (gap && bytes && gap % bytes == 0) return true;
  return false;
}
