#include "plugin/pragma/front_end.h"

namespace {

/* Returns those that `wanted` accepts, and does not look inside them. */
template <typename Test> std::vector<tree *> find_all(tree *root, Test wanted) {
  struct Search {
    Test wanted;
    std::vector<tree *> found;
  } search = {wanted, {}};
  walk_tree_fn visit = [](tree *node, int *descend, void *data) {
    auto *search = static_cast<Search *>(data);
    *descend = !search->wanted(*node);
    if (!*descend) search->found.push_back(node);
    return NULL_TREE;
  };
  walk_tree_without_duplicates(root, visit, &search);
  return search.found;
}

tree test_of(tree loop) {
  tree_code code = TREE_CODE(loop);
  tree test = code == DO_STMT      ? DO_COND(loop)
              : code == WHILE_STMT ? WHILE_COND(loop)
              : code == FOR_STMT   ? FOR_COND(loop)
                                   : NULL_TREE;
  return test ? tree_strip_nop_conversions(test) : NULL_TREE;
}

} // namespace

bool is_openmp_loop(tree node) {
  tree_code code = TREE_CODE(node);
  return code == OMP_FOR || code == OMP_SIMD || code == OMP_DISTRIBUTE || code == OMP_TASKLOOP ||
         code == OMP_LOOP;
}

tree *body_of_loop(tree node) {
  if (is_openmp_loop(node)) return OMP_FOR_INIT(node) ? &OMP_FOR_BODY(node) : nullptr;
  tree_code code = TREE_CODE(node);
  return code == FOR_STMT     ? &FOR_BODY(node)
         : code == WHILE_STMT ? &WHILE_BODY(node)
         : code == DO_STMT    ? &DO_BODY(node)
                              : nullptr;
}

bool is_outlined(tree node) {
  tree_code code = TREE_CODE(node);
  return code == OMP_PARALLEL || code == OMP_TASK || code == OMP_TASKLOOP || code == OMP_TARGET ||
         code == OMP_TEAMS;
}

bool never_repeats(tree loop) {
  return TREE_CODE(loop) != FOR_STMT && test_of(loop) && integer_zerop(test_of(loop));
}

bool ends_by_its_test(tree loop) {
  return test_of(loop) && !TREE_CONSTANT(test_of(loop)) &&
         (TREE_CODE(loop) != DO_STMT || block_may_fallthru(DO_BODY(loop)));
}

bool divides_by_variable(tree node) {
  auto divides = [](tree part) {
    return (TREE_CODE(part) == TRUNC_DIV_EXPR || TREE_CODE(part) == TRUNC_MOD_EXPR) &&
           !TREE_CONSTANT(TREE_OPERAND(part, 1));
  };
  return !find_all(&node, divides).empty();
}

std::vector<tree *> jumps_out_of(tree *body) {
  std::set<tree> labels;
  for (tree *label : find_all(body, [](tree node) { return TREE_CODE(node) == LABEL_EXPR; }))
    labels.insert(LABEL_EXPR_LABEL(*label));
  return find_all(body, [&](tree node) {
    return TREE_CODE(node) == RETURN_EXPR ||
           (TREE_CODE(node) == GOTO_EXPR && TREE_CODE(GOTO_DESTINATION(node)) == LABEL_DECL &&
            !labels.count(GOTO_DESTINATION(node)));
  });
}

tree *place_of(tree statement, tree_stmt_iterator at) {
  for (;; tsi_next(&at))
    for (tree *place : find_all(tsi_stmt_ptr(at), [&](tree node) { return node == statement; })) return place;
}

tree in_sequence(tree first, tree second) {
  tree statements = NULL_TREE;
  append_to_statement_list_force(first, &statements);
  append_to_statement_list_force(second, &statements);
  return statements;
}
