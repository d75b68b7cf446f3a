#include "plugin/queries.h"

bool stmt_divides(const gimple *stmt) {
  if (!is_gimple_assign(stmt) || !INTEGRAL_TYPE_P(TREE_TYPE(gimple_assign_lhs(stmt)))) return false;
  tree_code code = gimple_assign_rhs_code(stmt);
  return code == TRUNC_DIV_EXPR || code == TRUNC_MOD_EXPR || code == FLOOR_DIV_EXPR ||
         code == FLOOR_MOD_EXPR || code == RSHIFT_EXPR || code == BIT_AND_EXPR;
}

bool stmt_uses_divider(const gimple *stmt) {
  return stmt_divides(stmt) && gimple_assign_rhs_code(stmt) != RSHIFT_EXPR &&
         gimple_assign_rhs_code(stmt) != BIT_AND_EXPR && TREE_CODE(gimple_assign_rhs2(stmt)) == SSA_NAME;
}

/* GCC makes the vector forms of a C or C++ function that it sees from the same operations. */
bool has_inexact_vector_form(const gimple *stmt) {
  tree callee = is_gimple_call(stmt) ? gimple_call_fndecl(stmt) : NULL_TREE;
  return callee && !flag_unsafe_math_optimizations &&
         lookup_attribute("omp declare simd", DECL_ATTRIBUTES(callee)) &&
         (DECL_EXTERNAL(callee) || (!lang_GNU_C() && !lang_GNU_CXX()));
}

bool is_square(const gimple *stmt) {
  if (!gimple_call_builtin_p(stmt, BUILT_IN_POW) && !gimple_call_builtin_p(stmt, BUILT_IN_POWF)) return false;
  tree exponent = gimple_call_arg(stmt, 1);
  return TREE_CODE(exponent) == REAL_CST && real_equal(TREE_REAL_CST_PTR(exponent), &dconst2);
}

std::vector<gimple *> users_of(tree name) {
  std::vector<gimple *> users;
  use_operand_p use;
  imm_use_iterator uses;
  FOR_EACH_IMM_USE_FAST (use, uses, name)
    if (!is_gimple_debug(USE_STMT(use))) users.push_back(USE_STMT(use));
  return users;
}

bool is_index_type(tree type) {
  if (POINTER_TYPE_P(type))
    return ADDR_SPACE_GENERIC_P(TYPE_ADDR_SPACE(TREE_TYPE(type))) &&
           !FUNC_OR_METHOD_TYPE_P(TREE_TYPE(type)) && TYPE_PRECISION(type) == TYPE_PRECISION(sizetype);
  return INTEGRAL_TYPE_P(type) && TYPE_PRECISION(type) <= MAX_FIXED_MODE_SIZE && TYPE_PRECISION(type) <= 128;
}

tree collect_name(tree *node, int *descend, void *data) {
  auto *names = static_cast<std::vector<tree> *>(data);
  *descend = !TYPE_P(*node);
  if (TREE_CODE(*node) == SSA_NAME && std::find(names->begin(), names->end(), *node) == names->end())
    names->push_back(*node);
  return NULL_TREE;
}

std::vector<tree> names_read_by(gimple *stmt) {
  std::vector<tree> names;
  bool is_phi = gimple_code(stmt) == GIMPLE_PHI;
  for (unsigned i = 0; i < (is_phi ? gimple_phi_num_args(stmt) : gimple_num_ops(stmt)); i++)
    walk_tree(is_phi ? gimple_phi_arg_def_ptr(as_a<gphi *>(stmt), i) : gimple_op_ptr(stmt, i), collect_name,
              &names, nullptr);
  if (!is_phi)
    names.erase(std::remove(names.begin(), names.end(), SINGLE_SSA_TREE_OPERAND(stmt, SSA_OP_DEF)),
                names.end());
  return names;
}

std::vector<gimple *> statements_in(class loop *loop) {
  std::vector<gimple *> statements;
  basic_block *blocks = get_loop_body(loop);
  for (unsigned i = 0; i < loop->num_nodes; i++)
    for (gimple_stmt_iterator at = gsi_start_nondebug_bb(blocks[i]); !gsi_end_p(at); gsi_next_nondebug(&at))
      statements.push_back(gsi_stmt(at));
  free(blocks);
  return statements;
}

vec<data_reference_p> data_references_in(class loop *loop) {
  vec<data_reference_p> accesses = vNULL;
  for (gimple *stmt : statements_in(loop))
    if (!gimple_clobber_p(stmt)) find_data_references_in_stmt(loop, stmt, &accesses);
  return accesses;
}

std::vector<gimple *> statements_where(bool (*wanted)(const gimple *)) {
  std::vector<gimple *> found;
  basic_block block;
  FOR_EACH_BB_FN (block, cfun)
    for (gimple_stmt_iterator at = gsi_start_nondebug_bb(block); !gsi_end_p(at); gsi_next_nondebug(&at))
      if (wanted(gsi_stmt(at))) found.push_back(gsi_stmt(at));
  return found;
}

bool is_product(const gimple *stmt) {
  return is_gimple_assign(stmt) && gimple_assign_rhs_code(stmt) == MULT_EXPR &&
         FLOAT_TYPE_P(TREE_TYPE(gimple_assign_lhs(stmt)));
}

bool vectorizes_any_loop() {
  return flag_tree_loop_vectorize && flag_vect_cost_model != VECT_COST_MODEL_VERY_CHEAP;
}

void make_folders(const std::string &path) {
  for (size_t end = 0; end != std::string::npos;)
    mkdir(path.substr(0, end = path.find('/', end + 1)).c_str(), 0777);
}

void remove_stmt(gimple *stmt) {
  gimple_stmt_iterator at = gsi_for_stmt(stmt);
  unlink_stmt_vdef(stmt);
  gsi_remove(&at, true);
  release_defs(stmt);
}

gasm *build_comment(const char *text) {
  gasm *comment = gimple_build_asm_vec(text, nullptr, nullptr, nullptr, nullptr);
  gimple_asm_set_volatile(comment, true);
  gimple_asm_set_inline(comment, true);
  return comment;
}

bool is_comment(const gimple *stmt, const char *text) {
  return gimple_code(stmt) == GIMPLE_ASM && !strcmp(gimple_asm_string(as_a<const gasm *>(stmt)), text);
}

vec<tree, va_gc> *asm_operand(const char *constraint, tree value) {
  vec<tree, va_gc> *operands = nullptr;
  tree text = build_string(static_cast<int>(strlen(constraint)) + 1, constraint);
  vec_safe_push(operands, build_tree_list(build_tree_list(NULL_TREE, text), value));
  return operands;
}

gasm *build_hidden_copy(const char *text, tree result, tree value, const char *constraint) {
  gasm *copy =
      gimple_build_asm_vec(text, asm_operand("0", value), asm_operand(constraint, result), nullptr, nullptr);
  gimple_asm_set_inline(copy, true);
  SSA_NAME_DEF_STMT(result) = copy;
  return copy;
}

tree create_volatile_cell(tree type, const char *name) {
  tree cell = create_tmp_var(build_qualified_type(TYPE_MAIN_VARIANT(type), TYPE_QUAL_VOLATILE), name);
  TREE_THIS_VOLATILE(cell) = TREE_SIDE_EFFECTS(cell) = true;
  return cell;
}
