/* Sums up a loop's code, so that `use` can tell whether it is the one that was measured.

   What edits elsewhere in the file may change is left out: the line of its function, the numbers of names and
   clones, and the order of statements and of operands that commute. */
#include "plugin/measure/measure.h"
#include "plugin/report/frames.h"

namespace {

enum { TRACE_DEPTH = 2 };

uint64_t of_statement(const gimple *stmt, int depth);

uint64_t of_name(uint64_t hash, tree identifier) {
  const char *name = identifier ? IDENTIFIER_POINTER(identifier) : "";
  return hash_text(hash, std::string(name, strcspn(name, ".")).c_str());
}

uint64_t of_tree(tree node, int depth) {
  if (!node) return 0;
  tree type = EXPR_P(node) || TREE_CODE(node) == SSA_NAME ? TREE_TYPE(node) : NULL_TREE;
  uint64_t hash = hash_mix(TREE_CODE(node), type ? 2 * TYPE_MODE(type) + TYPE_UNSIGNED(type) : 0);
  if (TREE_CODE(node) == INTEGER_CST) return hash_mix(hash, TREE_INT_CST_LOW(node));
  if (TREE_CODE(node) == REAL_CST) return hash_mix(hash, real_hash(TREE_REAL_CST_PTR(node)));
  if (DECL_P(node)) return DECL_ARTIFICIAL(node) ? hash : of_name(hash, DECL_NAME(node));
  if (TREE_CODE(node) == SSA_NAME) {
    if (SSA_NAME_IS_DEFAULT_DEF(node)) return hash_mix(hash, of_tree(SSA_NAME_VAR(node), 0));
    return depth ? hash_mix(hash, of_statement(SSA_NAME_DEF_STMT(node), depth - 1)) : hash;
  }
  for (int i = 0; EXPR_P(node) && i < TREE_OPERAND_LENGTH(node); i++)
    hash = hash_mix(hash, of_tree(TREE_OPERAND(node, i), depth));
  return hash;
}

uint64_t of_statement(const gimple *stmt, int depth) {
  uint64_t hash = gimple_code(stmt);
  bool has_code = is_gimple_assign(stmt) || gimple_code(stmt) == GIMPLE_COND;
  if (!has_code && !is_gimple_call(stmt)) return hash;
  tree_code code = has_code ? gimple_expr_code(stmt) : CALL_EXPR;
  bool compares = TREE_CODE_CLASS(code) == tcc_comparison;
  hash = hash_mix(hash, compares ? std::min(code, swap_tree_comparison(code)) : code);
  for (unsigned i = 0; i < gimple_num_ops(stmt); i++) {
    tree operand = gimple_op(stmt, i);
    if (operand == gimple_get_lhs(stmt) && operand && TREE_CODE(operand) == SSA_NAME) continue;
    hash += hash_mix(compares || commutative_tree_code(code) ? 0 : i, of_tree(operand, depth));
  }
  return hash;
}

} // namespace

uint64_t fingerprint_of_loop(SourceFunction *function, const SourceLoop *source) {
  class loop *loop = gcc_loop(source);
  const Frame &frame = home_of(*static_cast<Outline *>(function), loop).frames[0];
  expanded_location place = expand_location(in_text(frame.location));
  uint64_t hash = hash_text(of_name(0, DECL_ASSEMBLER_NAME(current_function_decl)),
                            place.file ? lbasename(place.file) : "");
  hash = hash_mix(of_name(hash, DECL_NAME(frame.function)),
                  place.line - expand_location(in_text(DECL_SOURCE_LOCATION(frame.function))).line);
  hash = hash_mix(hash, loop_depth(loop));
  for (gimple *stmt : statements_in(loop))
    if (gimple_code(stmt) != GIMPLE_LABEL) hash += hash_mix(0, of_statement(stmt, TRACE_DEPTH));
  return hash;
}
