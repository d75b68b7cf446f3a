/* Sums up a loop's code, so that `use` can tell whether it is the one that was measured.

   What edits elsewhere in the file may change is left out: the line of its function, the numbers of names and
   clones, and the order of statements and of operands that commute. */
#include "plugin/measure/measure.h"
#include "plugin/report/frames.h"

namespace {

/* How far a value from before the loop is followed. */
enum { OUTER_DEPTH = 2 };

uint64_t of_name(uint64_t hash, tree identifier) {
  const char *name = identifier ? IDENTIFIER_POINTER(identifier) : "";
  return hash_text(hash, std::string(name, strcspn(name, ".")).c_str());
}

/* A value's hash holds those of all that the loop computes it from. */
struct Hasher {
  const class loop *loop;
  std::map<const gimple *, uint64_t> known;

  uint64_t of_tree(tree node, int depth);
  uint64_t of_phi(const gphi *phi, int depth);
  uint64_t of_operation(const gimple *stmt, int depth);
  uint64_t of_statement(const gimple *stmt, int depth);
};

uint64_t Hasher::of_tree(tree node, int depth) {
  if (!node) return 0;
  tree type = EXPR_P(node) || TREE_CODE(node) == SSA_NAME ? TREE_TYPE(node) : NULL_TREE;
  uint64_t hash = hash_mix(TREE_CODE(node), type ? 2 * TYPE_MODE(type) + TYPE_UNSIGNED(type) : 0);
  if (TREE_CODE(node) == INTEGER_CST) return hash_mix(hash, TREE_INT_CST_LOW(node));
  if (TREE_CODE(node) == REAL_CST) return hash_mix(hash, real_hash(TREE_REAL_CST_PTR(node)));
  if (DECL_P(node)) return DECL_ARTIFICIAL(node) ? hash : of_name(hash, DECL_NAME(node));
  if (TREE_CODE(node) == SSA_NAME)
    return hash_mix(hash, SSA_NAME_IS_DEFAULT_DEF(node) ? of_tree(SSA_NAME_VAR(node), 0)
                                                        : of_statement(SSA_NAME_DEF_STMT(node), depth));
  for (int i = 0; EXPR_P(node) && i < TREE_OPERAND_LENGTH(node); i++)
    hash = hash_mix(hash, of_tree(TREE_OPERAND(node, i), depth));
  return hash;
}

/* What comes around a loop is left out, and counts as a statement of its own. */
uint64_t Hasher::of_phi(const gphi *phi, int depth) {
  uint64_t hash = 0;
  for (unsigned i = 0; i < gimple_phi_num_args(phi); i++) {
    edge way = gimple_phi_arg_edge(phi, i);
    if (!dominated_by_p(CDI_DOMINATORS, way->src, way->dest))
      hash += hash_mix(0, of_tree(gimple_phi_arg_def(phi, i), depth));
  }
  return hash;
}

uint64_t Hasher::of_operation(const gimple *stmt, int depth) {
  tree_code code = is_gimple_call(stmt) ? CALL_EXPR : gimple_expr_code(stmt);
  bool swaps = TREE_CODE_CLASS(code) == tcc_comparison && swap_tree_comparison(code) < code;
  unsigned first = is_gimple_assign(stmt);
  uint64_t hash = hash_mix(0, swaps ? swap_tree_comparison(code) : code);
  for (unsigned i = 0; i < gimple_num_ops(stmt); i++) {
    tree operand = gimple_op(stmt, i);
    if (!operand || (operand == gimple_get_lhs(stmt) && TREE_CODE(operand) == SSA_NAME)) continue;
    hash += hash_mix(commutative_tree_code(code) ? 0
                     : swaps                     ? 2 * first + 1 - i
                                                 : i,
                     of_tree(operand, depth));
  }
  return hash;
}

uint64_t Hasher::of_statement(const gimple *stmt, int depth) {
  bool is_inside = flow_bb_inside_loop_p(loop, gimple_bb(stmt));
  if (is_inside ? !known.emplace(stmt, 0).second : !depth) return is_inside ? known[stmt] : 0;
  depth = is_inside ? OUTER_DEPTH : depth - 1;
  bool is_operation = is_gimple_assign(stmt) || is_gimple_call(stmt) || gimple_code(stmt) == GIMPLE_COND;
  const auto *phi = dyn_cast<const gphi *>(stmt);
  uint64_t hash = hash_mix(gimple_code(stmt), phi            ? of_phi(phi, depth)
                                              : is_operation ? of_operation(stmt, depth)
                                                             : 0);
  return is_inside ? known[stmt] = hash : hash;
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
  Hasher hasher = {loop, {}};
  for (gimple *stmt : statements_in(loop))
    if (gimple_code(stmt) != GIMPLE_LABEL) hash += hasher.of_statement(stmt, 0);
  return hash;
}
