/* Lists what stands between a loop and SIMD. GCC's own reason is that of its last and narrowest try, in words
   for its developers. */
#include "plugin/lower/lower.h"
#include "plugin/report/frames.h"
#include "plugin/report/report.h"

namespace {

enum { FEW_ITERATIONS = 8 };

/* Null if the target has no such vectors. */
tree vector_of(tree type) {
  scalar_mode mode;
  if (!is_a<scalar_mode>(TYPE_MODE(type), &mode) || (!INTEGRAL_TYPE_P(type) && !SCALAR_FLOAT_TYPE_P(type)))
    return NULL_TREE;
  machine_mode vector = targetm.vectorize.preferred_simd_mode(mode);
  return VECTOR_MODE_P(vector) && TREE_CODE(type) != BOOLEAN_TYPE ? build_vector_type_for_mode(type, vector)
                                                                  : NULL_TREE;
}

bool has_vector_form(gcall *call) {
  tree callee = gimple_call_fndecl(call);
  if (gimple_vdef(call) || !callee || !gimple_call_lhs(call)) return false;
  if (lookup_attribute("omp declare simd", DECL_ATTRIBUTES(callee))) return true;
  tree vector = vector_of(TREE_TYPE(gimple_call_lhs(call)));
  if (!vector || !gimple_call_builtin_p(call, BUILT_IN_NORMAL)) return false;
  internal_fn operation = associated_internal_fn(callee);
  return (operation != IFN_LAST && direct_internal_fn_p(operation) &&
          direct_internal_fn_supported_p(operation, tree_pair(vector, vector), OPTIMIZE_FOR_SPEED)) ||
         targetm.vectorize.builtin_vectorized_function(gimple_call_combined_fn(call), vector, vector);
}

bool rounds(gcall *call) {
  internal_fn operation = associated_internal_fn(gimple_call_fndecl(call));
  return operation == IFN_FLOOR || operation == IFN_CEIL || operation == IFN_TRUNC || operation == IFN_ROUND;
}

bool is_of_library(tree function) {
  return fndecl_built_in_p(function) || DECL_IN_SYSTEM_HEADER(function) || DECL_IS_OPERATOR_NEW_P(function);
}

void check_call(gcall *call, const char **found) {
  if (gimple_call_internal_p(call) || has_vector_form(call)) return;
  bool is_builtin = gimple_call_builtin_p(call, BUILT_IN_NORMAL);
  int code = is_builtin ? DECL_FUNCTION_CODE(gimple_call_fndecl(call)) : BUILT_IN_NONE;
  bool is_math =
      is_builtin && gimple_call_num_args(call) && FLOAT_TYPE_P(TREE_TYPE(gimple_call_arg(call, 0)));
  const char *name = gimple_call_fndecl(call) ? name_of_callee(call) : nullptr;
  if (code >= BUILT_IN_COMPLEX_MUL_MIN && code <= BUILT_IN_COMPLEX_DIV_MAX)
    found[OBSTACLE_COMPLEX] = code <= BUILT_IN_COMPLEX_MUL_MAX ? "multiplication" : "division";
  else if (is_math && gimple_vdef(call) && flag_errno_math &&
           associated_internal_fn(gimple_call_fndecl(call)) == IFN_SQRT)
    found[OBSTACLE_ERRNO] = name;
  else if (is_math)
    found[flag_trapping_math && rounds(call) ? OBSTACLE_ROUNDING : OBSTACLE_MATH] = name;
  else if (is_builtin && (!strncmp(name, "__atomic", 8) || !strncmp(name, "__sync", 6)))
    found[OBSTACLE_VOLATILE] = "";
  else if (is_builtin && !gimple_vuse(call))
    found[OBSTACLE_OPERATION] = arena_format(lasting_arena(), "'%s'", name);
  else if (!name || is_of_library(gimple_call_fndecl(call)))
    found[OBSTACLE_LIBRARY_CALL] =
        name ? arena_format(lasting_arena(), "of '%s'", name) : "through a pointer";
  else
    found[OBSTACLE_CALL] = name;
}

void check_operation(gassign *stmt, class loop *loop, const char **found) {
  tree_code code = gimple_assign_rhs_code(stmt);
  tree type = TREE_TYPE(gimple_assign_lhs(stmt));
  tree input = TREE_TYPE(gimple_assign_rhs1(stmt));
  int bits = INTEGRAL_TYPE_P(type) ? TYPE_PRECISION(type) : 0;
  bool divides = stmt_divides(stmt) && code != RSHIFT_EXPR && code != BIT_AND_EXPR;
  if (stmt_uses_divider(stmt)) found[OBSTACLE_DIVISION] = "";
  if (bits > 64 ||
      (bits == 64 && (code == MULT_HIGHPART_EXPR || (divides && !integer_pow2p(gimple_assign_rhs2(stmt))))))
    found[OBSTACLE_WIDE] = "128-bit arithmetic";
  if (SCALAR_FLOAT_TYPE_P(type) && !vector_of(type) && vector_of(double_type_node))
    found[OBSTACLE_WIDE] = "a floating-point type";
  if (AGGREGATE_TYPE_P(type) && !gimple_clobber_p(stmt)) found[OBSTACLE_WIDE] = "a copy of a whole structure";
  if (((code == FLOAT_EXPR && TYPE_PRECISION(input) == 64) || (code == FIX_TRUNC_EXPR && bits == 64)) &&
      !vectors_convert_long_integers())
    found[OBSTACLE_OPERATION] = "conversions between 64-bit integers and floating point";
  if ((code == LSHIFT_EXPR || code == RSHIFT_EXPR) &&
      !expr_invariant_in_loop_p(loop, gimple_assign_rhs2(stmt)) && !vectors_shift_by_lane())
    found[OBSTACLE_OPERATION] = "shifts by a count that varies";
}

/* The plugin fences floating-point work with an `asm` or volatile variables of its own. */
bool is_fence(gimple *stmt) {
  if (is_comment(stmt, FENCE_TEXT)) return true;
  tree cell = gimple_assign_single_p(stmt) ? gimple_op(stmt, !gimple_store_p(stmt)) : NULL_TREE;
  return cell && VAR_P(cell) && DECL_ARTIFICIAL(cell);
}

void check_condition(gimple *stmt, const char **found) {
  found[OBSTACLE_BRANCH] = "";
  if (!is_gimple_assign(stmt) || gimple_clobber_p(stmt)) return;
  if (gimple_vdef(stmt) || (gimple_vuse(stmt) && gimple_could_trap_p(stmt)))
    found[OBSTACLE_MASKED_ACCESS] = gimple_vdef(stmt) ? "stores" : "loads";
  else if (gimple_could_trap_p(stmt) && !stmt_divides(stmt))
    found[OBSTACLE_TRAPPING_BRANCH] = "";
}

/* A test of what stands still would have left the loop, were it not for the stores. */
void check_exits(class loop *loop, const char **found) {
  int moving = 0;
  bool is_counted = true;
  for (edge way : get_loop_exit_edges(loop)) {
    gcond *test = safe_dyn_cast<gcond *>(last_real_stmt(way->src));
    int fixed = 0;
    bool reloads = false;
    for (tree side :
         test ? std::vector<tree>{gimple_cond_lhs(test), gimple_cond_rhs(test)} : std::vector<tree>()) {
      reloads |= is_reloaded(side, loop);
      fixed += is_reloaded(side, loop) || expr_invariant_in_loop_p(loop, side);
    }
    tree_niter_desc length;
    if (reloads)
      found[OBSTACLE_RELOADED_END] = "";
    else
      is_counted &= test && number_of_iterations_exit_assumptions(loop, way, &length, nullptr);
    moving += !reloads || fixed < 2;
  }
  if (moving != 1 && !(found[OBSTACLE_RELOADED_END] && !moving))
    found[OBSTACLE_EXIT] = "";
  else if (!is_counted)
    found[OBSTACLE_UNCOUNTED] = "";
}

} // namespace

const char *name_of_callee(const gimple *call) {
  std::string name = source_name(gimple_call_fndecl(call), syntax_of(LOCATION_FILE(gimple_location(call))));
  bool hides_prefix =
      !name.compare(0, 10, "__builtin_") && DECL_ASSEMBLER_NAME_SET_P(gimple_call_fndecl(call));
  return plain_function_name(lasting_arena(), name.c_str() + (hides_prefix ? 10 : 0));
}

bool works_on_vectors(const gimple *stmt) {
  for (unsigned i = 0; i < gimple_num_ops(stmt); i++) {
    tree operand = gimple_op(stmt, i);
    if (operand && TREE_CODE(operand) != TREE_LIST && TREE_TYPE(operand) && VECTOR_TYPE_P(TREE_TYPE(operand)))
      return true;
  }
  return false;
}

void find_obstacles(class loop *loop, Part *part) {
  const char **found = part->obstacles;
  if (user_disabled_vectorizer() && !loop->force_vectorize) found[OBSTACLE_TURNED_OFF] = "";
  if (!vector_of(integer_type_node)) found[OBSTACLE_NO_VECTORS] = "";
  found[OBSTACLE_UNTESTED] = part->untested ? part->untested : refused_feature(loop);
  if (loop->dont_vectorize && !found[OBSTACLE_UNTESTED]) found[OBSTACLE_FORBIDDEN] = "";
  if (!loop->force_vectorize && !vectorizes_any_loop()) found[OBSTACLE_LEVEL] = "";
  if (!loop->force_vectorize && !loop->dont_vectorize && !optimize_loop_nest_for_speed_p(loop))
    found[OBSTACLE_COLD] = "";
  bool was_flattened = !loop->dont_vectorize && (loop->force_vectorize || flag_tree_loop_vectorize);
  for (gimple *stmt : statements_in(loop)) {
    if (works_on_vectors(stmt)) found[OBSTACLE_VECTORS] = "";
    if (gimple_code(stmt) == GIMPLE_ASM || (gimple_has_volatile_ops(stmt) && !gimple_clobber_p(stmt)))
      found[is_fence(stmt) ? OBSTACLE_TRAPPING_BRANCH : OBSTACLE_VOLATILE] = "";
    if (gcall *call = dyn_cast<gcall *>(stmt)) check_call(call, found);
    if (gassign *assignment = dyn_cast<gassign *>(stmt)) check_operation(assignment, loop, found);
    if (was_flattened && !dominated_by_p(CDI_DOMINATORS, loop->latch, gimple_bb(stmt)))
      check_condition(stmt, found);
  }
  if (was_flattened && loop->num_nodes > 2) found[OBSTACLE_BRANCH] = "";
  check_exits(loop, found);
  HOST_WIDE_INT most = get_likely_max_loop_iterations_int(loop);
  if (most >= 0 && most + 1 < FEW_ITERATIONS) found[OBSTACLE_SHORT] = "";
  find_dependences(loop, part);
}
