/* Functions whose vector forms round otherwise. gfortran offers GCC those of glibc under any flags.

   A rewrite keeps such a call scalar. That is right only if GCC would have, so only if a division has to stay
   in the call's loop, however GCC distributes, unswitches or versions it. */
#include "plugin/lift/lifter.h"

namespace {

using Names = std::set<tree>;

tree result_of(gimple *stmt) {
  return gimple_code(stmt) == GIMPLE_PHI ? gimple_phi_result(stmt)
                                         : SINGLE_SSA_TREE_OPERAND(stmt, SSA_OP_DEF);
}

std::vector<gimple *> users_in(class loop *loop, tree name) {
  std::vector<gimple *> users;
  for (gimple *user : users_of(name))
    if (flow_bb_inside_loop_p(loop, gimple_bb(user))) users.push_back(user);
  return users;
}

bool varies_in(tree value, class loop *loop) {
  gimple *definition = TREE_CODE(value) == SSA_NAME ? SSA_NAME_DEF_STMT(value) : nullptr;
  while (definition && is_gimple_assign(definition) && !expr_invariant_in_loop_p(loop, value)) {
    std::vector<tree> inputs = names_read_by(definition);
    auto moving = std::find_if_not(inputs.begin(), inputs.end(),
                                   [&](tree input) { return expr_invariant_in_loop_p(loop, input); });
    if (moving == inputs.end()) return false;
    definition = SSA_NAME_DEF_STMT(value = *moving);
  }
  return definition && gimple_bb(definition) == loop->header && gimple_code(definition) == GIMPLE_PHI;
}

/* GCC may replace any other loop by its final values. */
bool walks_memory(class loop *loop) {
  for (gimple *stmt : statements_in(loop))
    for (tree name : gimple_vuse(stmt) ? names_read_by(stmt) : std::vector<tree>())
      if (!expr_invariant_in_loop_p(loop, name) &&
          (!gimple_assign_single_p(stmt) || name != gimple_assign_rhs1(stmt)))
        return true;
  return false;
}

/* GCC may make a version in which a value that the loop tests, or steps by, is a constant. */
bool is_lasting_division(gimple *stmt) {
  class loop *loop = gimple_bb(stmt)->loop_father;
  if (!stmt_uses_divider(stmt) || !varies_in(gimple_assign_rhs1(stmt), loop)) return false;
  std::vector<gimple *> users = users_in(loop, gimple_assign_rhs2(stmt));
  return std::all_of(users.begin(), users.end(), stmt_uses_divider);
}

/* True if the statement needs one of the names on every path. */
bool needs(gimple *stmt, const Names &names) {
  auto is_named = [&](tree name) { return names.count(name) != 0; };
  if (gphi *join = dyn_cast<gphi *>(stmt)) {
    for (unsigned i = 0; i < gimple_phi_num_args(join); i++)
      if (!is_named(gimple_phi_arg_def(join, i)) &&
          (!is_header(gimple_bb(join)) || is_back_edge(gimple_phi_arg_edge(join, i))))
        return false;
    return true;
  }
  if (is_gimple_assign(stmt) && gimple_assign_rhs_code(stmt) == COND_EXPR)
    return is_named(gimple_assign_rhs2(stmt)) && is_named(gimple_assign_rhs3(stmt));
  std::vector<tree> inputs = names_read_by(stmt);
  return std::any_of(inputs.begin(), inputs.end(), is_named);
}

/* The names, and those that follow from them within the loop by way of the statements that pass the test. */
template <typename Test> Names spread(class loop *loop, std::vector<tree> pending, Test passes) {
  Names names(pending.begin(), pending.end());
  while (!pending.empty()) {
    tree name = pending.back();
    pending.pop_back();
    for (gimple *user : users_in(loop, name))
      if (result_of(user) && passes(user, names) && names.insert(result_of(user)).second)
        pending.push_back(result_of(user));
  }
  return names;
}

bool has_effect_in(class loop *loop, gimple *stmt) {
  return gimple_code(stmt) == GIMPLE_PHI ? gimple_bb(stmt) == loop->header
                                         : gimple_vdef(stmt) || !result_of(stmt);
}

/* True if each store, test and total that the call leads to needs a quotient too. */
bool is_tied_to_division(gimple *call, class loop *loop) {
  std::vector<tree> quotients;
  for (gimple *stmt : statements_in(loop))
    if (is_lasting_division(stmt) &&
        (gimple_bb(stmt)->loop_father == loop || walks_memory(gimple_bb(stmt)->loop_father)))
      quotients.push_back(gimple_assign_lhs(stmt));
  Names divided = spread(loop, quotients, needs);
  if (needs(call, divided)) return true;
  if (has_effect_in(loop, call)) return false;
  bool has_effect = false;
  for (tree name : spread(loop, {result_of(call)}, [](gimple *, const Names &) { return true; }))
    for (gimple *user : users_in(loop, name)) {
      if (!has_effect_in(loop, user)) continue;
      if (!needs(user, divided)) return false;
      has_effect = true;
    }
  return has_effect;
}

int count_lasting_loops(const class loop *outer) {
  int count = 0;
  for (class loop *loop = outer->inner; loop; loop = loop->next)
    if (walks_memory(loop)) count += 1 + count_lasting_loops(loop);
  return count;
}

/* The vectorizer takes innermost loops, and those around a single one. */
bool has_vectorizable_shape(const class loop *loop) {
  return loop_outer(loop) && count_lasting_loops(loop) < 2;
}

std::vector<gimple *> inexact_calls_around(class loop *root) {
  std::vector<gimple *> calls;
  class loop *outer = loop_outer(root);
  for (gimple *stmt : outer &&loop_outer(outer) ? statements_in(outer) : calls)
    if (gimple_bb(stmt)->loop_father == outer && has_inexact_vector_form(stmt)) calls.push_back(stmt);
  return calls;
}

} // namespace

bool may_get_inexact_vector_form(gimple *stmt) {
  class loop *loop = gimple_bb(stmt)->loop_father;
  return has_inexact_vector_form(stmt) && has_vectorizable_shape(loop) &&
         (!VECTORS_LACK_DIVISION || !is_tied_to_division(stmt, loop));
}

bool may_get_inexact_vector_form_around(class loop *root) {
  std::vector<gimple *> calls = inexact_calls_around(root);
  return std::any_of(calls.begin(), calls.end(), may_get_inexact_vector_form);
}
