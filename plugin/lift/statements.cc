/* Lifts the statements within a block: arithmetic, and as opaque all that is no access. */
#include "plugin/lift/arrays.h"
#include "plugin/lift/lifter.h"
#include "plugin/pragma/markers.h"
#include "plugin/profile.h"
#include "plugin/report/report.h"

namespace {

bool is_errno_math(gcall *call) {
  if (!flag_errno_math || !gimple_call_builtin_p(call, BUILT_IN_NORMAL) ||
      associated_internal_fn(gimple_call_fndecl(call)) == IFN_LAST)
    return false;
  for (unsigned i = 0; i < gimple_call_num_args(call); i++)
    if (!SCALAR_FLOAT_TYPE_P(TREE_TYPE(gimple_call_arg(call, i)))) return false;
  return !gimple_store_p(call);
}

unsigned call_effects(gcall *call) {
  int flags = gimple_call_flags(call);
  if (gimple_vdef(call) && is_errno_math(call))
    return OPAQUE_ERRNO | OPAQUE_TRAPS | (has_inexact_vector_form(call) ? OPAQUE_INEXACT : 0);
  bool has_vector_form = gimple_call_internal_p(call) || replacement_internal_fn(call) != IFN_LAST;
  unsigned effects = has_vector_form ? OPAQUE_TRAPS : OPAQUE_TRAPS | OPAQUE_SCALAR;
  if (has_inexact_vector_form(call)) effects |= OPAQUE_INEXACT | OPAQUE_SCALAR;
  if (!(flags & (ECF_CONST | ECF_PURE)) || flags & ECF_LOOPING_CONST_OR_PURE)
    effects |= OPAQUE_READS | OPAQUE_WRITES | OPAQUE_LEAVES;
  return effects;
}

/* GCC reasons from the absence of overflow in whatever runs. */
bool may_overflow(gimple *stmt) {
  tree type = is_gimple_assign(stmt) ? TREE_TYPE(gimple_assign_lhs(stmt)) : void_type_node;
  return ANY_INTEGRAL_TYPE_P(type) && TYPE_OVERFLOW_UNDEFINED(type) &&
         arith_code_with_undefined_signed_overflow(gimple_assign_rhs_code(stmt));
}

unsigned effects_of(const Origin &origin, gimple *stmt) {
  unsigned effects = is_gimple_call(stmt)                              ? call_effects(as_a<gcall *>(stmt))
                     : gimple_could_trap_p(stmt) || may_overflow(stmt) ? OPAQUE_TRAPS
                                                                       : 0;
  if (gimple_vuse(stmt) && !(effects & OPAQUE_ERRNO))
    effects |= gimple_vdef(stmt) ? OPAQUE_READS | OPAQUE_WRITES : OPAQUE_READS;
  if (gimple_has_volatile_ops(stmt) || gimple_code(stmt) == GIMPLE_ASM || stmt_could_throw_p(cfun, stmt))
    effects |= OPAQUE_READS | OPAQUE_WRITES | OPAQUE_LEAVES;
  /* GCC moves and merges arithmetic even if it may throw. */
  return effects & OPAQUE_LEAVES && !is_gimple_assign(stmt) ? effects
                                                            : effects | floating_effects(origin, stmt);
}

/* A fused addition reads the factors in place of their product. */
std::vector<tree> inputs_of(const Origin &origin, gimple *stmt) {
  if (!origin.fusions.count(stmt)) return names_read_by(stmt);
  std::vector<tree> names;
  for (tree operand : origin.fusions.at(stmt).operands) walk_tree(&operand, collect_name, &names, nullptr);
  return names;
}

void check_copyable(Lifter &lifter, gimple *stmt) {
  if (gimple_code(stmt) == GIMPLE_ASM && NUM_SSA_OPERANDS(stmt, SSA_OP_DEF) > 1)
    lifter.refuse("it has an 'asm' with several outputs");
  if (gimple_code(stmt) == GIMPLE_ASM && gimple_asm_nlabels(as_a<gasm *>(stmt)))
    lifter.refuse("it has an 'asm goto'");
}

tree collect_array(tree *node, int *descend, void *data) {
  auto *arrays = static_cast<std::vector<tree> *>(data);
  *descend = !TYPE_P(*node);
  if (is_local_array(*node)) arrays->push_back(*node);
  return NULL_TREE;
}

bool may_be_regrouped(gimple *stmt) {
  tree type = TREE_TYPE(gimple_assign_lhs(stmt));
  if (SCALAR_FLOAT_TYPE_P(type))
    return (flag_associative_math || updates_lane(stmt)) && !DECIMAL_FLOAT_TYPE_P(type);
  return TREE_CODE(type) == INTEGER_TYPE && type_has_mode_precision_p(type) && !TYPE_OVERFLOW_TRAPS(type);
}

Merge merge_of(const Stmt *opaque, gimple *stmt) {
  if (!is_gimple_assign(stmt) || opaque->operand_count != 2 || opaque->region_count ||
      stmt_effects(opaque) & (OPAQUE_LEAVES | OPAQUE_EXCESS))
    return MERGE_NONE;
  const tree_code *code =
      std::find(std::begin(MERGE_CODES), std::end(MERGE_CODES), gimple_assign_rhs_code(stmt));
  return code != std::end(MERGE_CODES) && may_be_regrouped(stmt) ? static_cast<Merge>(code - MERGE_CODES)
                                                                 : MERGE_NONE;
}

/* The 1 of `counts[k]++`, or null. As an operand, it makes that a merge. */
tree counted_step(gimple *stmt) {
  if (!is_gimple_assign(stmt) || gimple_assign_rhs_code(stmt) != PLUS_EXPR) return NULL_TREE;
  tree count = gimple_assign_rhs1(stmt);
  tree step = gimple_assign_rhs2(stmt);
  use_operand_p use;
  gimple *store;
  bool updates = TREE_CODE(count) == SSA_NAME && TREE_CODE(step) == INTEGER_CST &&
                 is_index_type(TREE_TYPE(step)) && gimple_assign_load_p(SSA_NAME_DEF_STMT(count)) &&
                 single_imm_use(gimple_assign_lhs(stmt), &use, &store) && gimple_store_p(store) &&
                 !stmt_could_throw_p(cfun, stmt);
  return updates ? step : NULL_TREE;
}

void describe_integer(Stmt *opaque, gimple *stmt) {
  if (!is_gimple_assign(stmt) || !opaque->result || opaque->result->type.kind > ::TYPE_UNSIGNED) return;
  tree_code code = gimple_assign_rhs_code(stmt);
  if ((code == LSHIFT_EXPR || code == RSHIFT_EXPR) && opaque->operand_count == 2)
    as_opaque(opaque)->flags |= OPAQUE_SHIFTS;
  tree result = gimple_assign_lhs(stmt);
  wide_int low;
  wide_int high;
  if (stmt_merge(opaque) || TREE_CODE(result) != SSA_NAME || !INTEGRAL_TYPE_P(TREE_TYPE(result)) ||
      !recorded_bounds(result, &low, &high))
    return;
  signop sign = wi::neg_p(low, TYPE_SIGN(TREE_TYPE(result))) ? SIGNED : UNSIGNED;
  unsigned bits = std::max(wi::min_precision(low, sign), wi::min_precision(high, sign));
  if (2 * bits > TYPE_PRECISION(TREE_TYPE(result))) return;
  as_opaque(opaque)->fits = bits;
  as_opaque(opaque)->is_signed = sign == SIGNED;
}

/* The pointer to an array of variable size bears the array's name. */
void describe_opaque(Lifter &lifter, Stmt *opaque, gimple *stmt) {
  as_opaque(opaque)->merge = merge_of(opaque, stmt);
  number_operation(lifter, opaque, stmt);
  describe_integer(opaque, stmt);
  if (stmt_uses_divider(stmt)) {
    as_opaque(opaque)->flags |= OPAQUE_DIVIDES;
    opaque->source_text = quote(lifter.outline, nest_arena(lifter.nest), stmt);
  }
  if (stmt_effects(opaque) & OPAQUE_ERRNO && associated_internal_fn(gimple_call_fndecl(stmt)) == IFN_SQRT)
    as_opaque(opaque)->flags |= OPAQUE_EDOM;
  if (!opaque->result || !gimple_call_builtin_p(stmt, BUILT_IN_ALLOCA_WITH_ALIGN) ||
      !SSA_NAME_IDENTIFIER(gimple_call_lhs(stmt)))
    return;
  const char *name = IDENTIFIER_POINTER(SSA_NAME_IDENTIFIER(gimple_call_lhs(stmt)));
  as_opaque(opaque)->array.name =
      arena_format(nest_arena(lifter.nest), "%.*s", static_cast<int>(strcspn(name, ".")), name);
  as_opaque(opaque)->array.local = as_opaque(opaque)->array.is_private = !loop_outer(lifter.origin.root);
}

bool lift_arithmetic(Lifter &lifter, gimple *stmt) {
  bool updates_bit = is_gimple_assign(stmt) && lifter.bit_updates.count(gimple_assign_lhs(stmt));
  tree result = updates_bit || is_index_operation(stmt) ? gimple_assign_lhs(stmt) : NULL_TREE;
  bool is_index = lifter.arithmetic.count(result);
  const Expr *value = is_index      ? operation_value(lifter, as_a<gassign *>(stmt), 0)
                      : updates_bit ? bit_update_value(lifter, as_a<gassign *>(stmt))
                      : result      ? bit_value(lifter, as_a<gassign *>(stmt))
                                    : nullptr;
  if (!value) return false;
  if (is_index && stmt_divides(stmt) && TYPE_PRECISION(TREE_TYPE(result)) > 1) {
    Stmt *let = lifter.emit(
        stmt_define(make_unary(lifter.nest, STMT_LET, expr_bare(value)), new_symbol(lifter, result)));
    let->site = lifter.add_site(stmt, result);
    as_let(let)->division = true;
    as_let(let)->usual = stmt_uses_divider(stmt) ? usual_divisor(stmt) : 0;
    as_let(let)->is_small = dividend_is_mostly_small(stmt);
    let->source_text = quote(lifter.outline, nest_arena(lifter.nest), stmt);
    value = let->result->expr;
  }
  if (lifter.sides.count(result))
    value = lifter
                .emit(make_kept(lifter.nest, new_symbol(lifter, result)->name,
                                ir_type(lifter, TREE_TYPE(result)), value))
                ->result->expr;
  assume_narrow_sum(lifter, stmt);
  lifter.values[result] = value;
  if (SSA_NAME_VAR(result)) add_note(lifter, result);
  return true;
}

} // namespace

void add_note(Lifter &lifter, tree name) {
  lifter.emit(make_unary(lifter.nest, STMT_NOTE, lifter.values.at(name)))->site =
      lifter.add_site(nullptr, name);
}

Stmt *lift_opaque(Lifter &lifter, gimple *stmt, int arms) {
  check_copyable(lifter, stmt);
  int site = lifter.add_site(stmt, NULL_TREE);
  std::vector<tree> &inputs = lifter.inputs = lifter.origin.sites[site].names =
      inputs_of(lifter.origin, stmt);
  /* Local arrays that it mentions are operands too, so that passes see every use. */
  for (unsigned i = 0; i < gimple_num_ops(stmt); i++)
    walk_tree(gimple_op_ptr(stmt, i), collect_array, &inputs, nullptr);
  if (tree step = counted_step(stmt)) inputs.push_back(step);
  Stmt *opaque = stmt_new(lifter.nest, STMT_OPAQUE, static_cast<int>(inputs.size()), arms);
  for (size_t i = 0; i < inputs.size(); i++)
    opaque->operands[i] = DECL_P(inputs[i]) ? base_param(lifter, inputs[i]) : value_of(lifter, inputs[i]);
  opaque->site = site;
  as_opaque(opaque)->flags = effects_of(lifter.origin, stmt);
  int weight = estimate_num_insns(stmt, &eni_time_weights);
  if (weight > 2) as_opaque(opaque)->weight = weight;
  if (gimple_assign_load_p(stmt) && !gimple_store_p(stmt) && !gimple_has_volatile_ops(stmt) &&
      stmt_could_throw_p(cfun, stmt))
    as_opaque(opaque)->alignment = get_object_alignment(gimple_assign_rhs1(stmt)) / BITS_PER_UNIT;
  if (tree result = SINGLE_SSA_TREE_OPERAND(stmt, SSA_OP_DEF))
    lifter.values[result] = stmt_define(opaque, new_symbol(lifter, result))->result->expr;
  describe_opaque(lifter, opaque, stmt);
  return lifter.emit(opaque);
}

void lift_statement(Lifter &lifter, gimple *stmt) {
  enum gimple_code code = gimple_code(stmt);
  /* Dropping a clobber only makes its object live longer. */
  if (code == GIMPLE_LABEL || code == GIMPLE_PREDICT || code == GIMPLE_NOP || gimple_clobber_p(stmt)) return;
  if (marker_kind(stmt) == MarkerKind::cut)
    lifter.emit(stmt_new(lifter.nest, STMT_CUT, 0, 0));
  else if (code != GIMPLE_ASSIGN && code != GIMPLE_CALL && code != GIMPLE_ASM)
    lifter.refuse("it rethrows an exception, or has control flow that cannot be copied");
  else if (!lift_lane_call(lifter, stmt) && !lift_selected_extreme(lifter, stmt) &&
           !lift_arithmetic(lifter, stmt) && !lift_access(lifter, stmt))
    lift_opaque(lifter, stmt, 0);
}
