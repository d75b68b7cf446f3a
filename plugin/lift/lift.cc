/* Lifts a nest's control flow. GIMPLE is only read.

   Any reducible graph becomes blocks and breaks. A basic block with one way in is emitted where that
   branch is taken. Any other follows a labelled block around its immediate dominator's branch, or
   around the loop that holds that dominator. PHI nodes become variables, set on the edges. */
#include "plugin/lift/lifter.h"
#include "plugin/report/report.h"

namespace {

void lift_node(Lifter &lifter, basic_block block);

Symbol *declare(Lifter &lifter, tree name) {
  return lifter.emit(stmt_define(stmt_new(lifter.nest, STMT_VAR, 0, 0), new_symbol(lifter, name)))->result;
}

void declare_phis(Lifter &lifter, basic_block block) {
  for (gphi_iterator at = gsi_start_nonvirtual_phis(block); !gsi_end_p(at); gsi_next_nonvirtual_phi(&at))
    lifter.phi_variables[gimple_phi_result(at.phi())] = declare(lifter, gimple_phi_result(at.phi()));
}

edge exception_edge(basic_block block) {
  for (unsigned i = 0; i < EDGE_COUNT(block->succs); i++)
    if (EDGE_SUCC(block, i)->flags & EDGE_EH) return EDGE_SUCC(block, i);
  return nullptr;
}

/* The result of a statement that throws does not exist on its exception edge, or in its own handler. */
bool is_defined_on(tree name, edge way) {
  gimple *definition = SSA_NAME_DEF_STMT(name);
  basic_block home = gimple_bb(definition);
  if (!dominated_by_p(CDI_DOMINATORS, way->src, home)) return false;
  edge thrown = definition == last_real_stmt(home) ? exception_edge(home) : nullptr;
  return !thrown || (way != thrown && !(single_pred_p(thrown->dest) &&
                                        dominated_by_p(CDI_DOMINATORS, way->src, thrown->dest)));
}

void lift_exit(Lifter &lifter, edge way) {
  int site = lifter.add_site(nullptr, NULL_TREE);
  lifter.origin.sites[site].exit = way;
  Stmt *exit = stmt_new(lifter.nest, STMT_EXIT, static_cast<int>(lifter.origin.live_out.size()), 0);
  exit->operand_count = 0;
  exit->site = site;
  for (tree name : lifter.origin.live_out)
    if (is_defined_on(name, way)) {
      exit->operands[exit->operand_count++] = value_of(lifter, name);
      lifter.origin.sites[site].names.push_back(name);
    }
  lifter.emit(exit);
}

void lift_edge(Lifter &lifter, edge way) {
  lifter.block = way->src;
  if (!lifter.origin.contains(way->dest)) return lift_exit(lifter, way);
  for (class loop *left = way->src->loop_father; !flow_bb_inside_loop_p(left, way->dest);
       left = loop_outer(left))
    for (tree name : lifter.escaping[left])
      if (is_defined_on(name, way))
        lifter.emit(make_set(lifter.nest, lifter.escape_variables.at(name), value_of(lifter, name)));
  bool jumps = is_back_edge(way) || lifter.labelled.count(way->dest);
  if (!jumps) declare_phis(lifter, way->dest);
  for (gphi_iterator at = gsi_start_nonvirtual_phis(way->dest); !gsi_end_p(at); gsi_next_nonvirtual_phi(&at))
    lifter.emit(make_set(lifter.nest, lifter.phi_variables.at(gimple_phi_result(at.phi())),
                         value_of(lifter, PHI_ARG_DEF_FROM_EDGE(at.phi(), way))));
  if (jumps)
    lifter.emit(make_break(lifter.nest, lifter.labels.at({way->dest, is_back_edge(way)})));
  else
    lift_node(lifter, way->dest);
}

template <typename Body> void inside(Lifter &lifter, Region *region, Body body) {
  if (++lifter.depth > MAX_NESTING / 2) lifter.refuse("its branches are nested more than 100 deep");
  Region *outer = lifter.into;
  lifter.into = region;
  body();
  lifter.into = outer;
  lifter.depth--;
}

void lift_arm(Lifter &lifter, Region *arm, edge way) {
  inside(lifter, arm, [&] { lift_edge(lifter, way); });
}

void lift_branch(Lifter &lifter, gcond *test) {
  edge ways[2];
  extract_true_false_edges_from_block(gimple_bb(test), &ways[0], &ways[1]);
  /* A way to `__builtin_unreachable` is no exit. From GCC 15 on, `std::vector::size` has one. */
  for (edge way : ways)
    if (lifter.origin.contains(way->dest) && assert_unreachable_fallthru_edge_p(way))
      return lift_edge(lifter, way);
  const Expr *condition =
      sign_bit_test(lifter, gimple_cond_code(test), gimple_cond_lhs(test), gimple_cond_rhs(test));
  if (!condition)
    condition =
        comparison_value(lifter, gimple_cond_code(test), gimple_cond_lhs(test), gimple_cond_rhs(test));
  if (!condition)
    condition =
        stmt_define(lift_opaque(lifter, test, 0), nest_symbol(lifter.nest, "test", type_of(TYPE_UNSIGNED, 1)))
            ->result->expr;
  Stmt *branch = lifter.emit(make_if(lifter.nest, condition));
  branch->site = lifter.add_site(test, NULL_TREE);
  if (ways[0]->probability.initialized_p())
    as_if(branch)->chance = 1 + 99L * ways[0]->probability.to_reg_br_prob_base() / REG_BR_PROB_BASE;
  /* A profile shows the one way out of a long loop to be as rare as a failed check. */
  class loop *loop = gimple_bb(test)->loop_father;
  edge rare = ways[as_if(branch)->chance > 50];
  if (chance_marks_check(as_if(branch)->chance) && loop_outer(loop) && loop_exit_edge_p(loop, rare) &&
      !(has_profile(loop) && rare->count().nonzero_p()))
    as_if(branch)->purpose = PURPOSE_CHECK;
  for (int i = 0; i < 2; i++) lift_arm(lifter, &branch->regions[i], ways[i]);
}

bool branches(gimple *stmt) { return gimple_code(stmt) == GIMPLE_COND || gimple_code(stmt) == GIMPLE_SWITCH; }

void lift_ways_out(Lifter &lifter, basic_block block) {
  gimple *last = last_real_stmt(block);
  lifter.block = block;
  if (last && gimple_code(last) == GIMPLE_COND) return lift_branch(lifter, as_a<gcond *>(last));
  if (!last || !branches(last)) return lift_edge(lifter, find_fallthru_edge(block->succs));
  Stmt *choice = lift_opaque(lifter, last, static_cast<int>(EDGE_COUNT(block->succs)));
  as_opaque(choice)->flags |= OPAQUE_SCALAR;
  for (int i = 0; i < choice->region_count; i++) lift_arm(lifter, &choice->regions[i], EDGE_SUCC(block, i));
}

/* Emits `core` within a labelled block for each of the first `count` joins, each followed by its code. */
template <typename Core>
void lift_joins(Lifter &lifter, const std::vector<basic_block> &joins, size_t count, Core core) {
  if (!count) return core();
  basic_block join = joins[count - 1];
  declare_phis(lifter, join);
  Stmt *scope = lifter.emit(make_block(lifter.nest));
  lifter.labels[{join, false}] = scope->result;
  inside(lifter, scope->regions, [&] { lift_joins(lifter, joins, count - 1, core); });
  lift_node(lifter, join);
}

void lift_block(Lifter &lifter, basic_block block) {
  lifter.block = block;
  for (gphi_iterator at = gsi_start_nonvirtual_phis(block); !gsi_end_p(at); gsi_next_nonvirtual_phi(&at)) {
    tree name = gimple_phi_result(at.phi());
    const Expr *extreme = lift_extreme(lifter, at.phi());
    lifter.values[name] =
        extreme ? extreme : lifter.emit(make_get(lifter.nest, lifter.phi_variables.at(name)))->result->expr;
    add_note(lifter, name);
  }
  edge thrown = exception_edge(block);
  gimple *last = last_real_stmt(block);
  for (gimple_stmt_iterator at = gsi_start_nondebug_bb(block); !gsi_end_p(at); gsi_next_nondebug(&at))
    if (gsi_stmt(at) != last || (!thrown && !branches(last))) lift_statement(lifter, gsi_stmt(at));
  if (thrown && !is_gimple_call(last) && !is_gimple_assign(last)) lifter.refuse("it rethrows an exception");
  if (thrown && EDGE_COUNT(block->succs) == 1) lifter.refuse("it throws an exception and catches it");
  const std::vector<basic_block> &joins = lifter.joins[{block, false}];
  /* A result that a join may use travels there in a variable. */
  tree result = thrown && !joins.empty() ? SINGLE_SSA_TREE_OPERAND(last, SSA_OP_DEF) : NULL_TREE;
  if (result) lifter.thrown_results[result] = declare(lifter, result);
  lift_joins(lifter, joins, joins.size(), [&] {
    if (thrown) lift_arm(lifter, lift_opaque(lifter, last, 1)->regions, thrown);
    if (result) lifter.emit(make_set(lifter.nest, lifter.thrown_results[result], lifter.values.at(result)));
    lift_ways_out(lifter, block);
  });
}

Stmt *make_loop(Lifter &lifter, class loop *loop) {
  Stmt *stmt = make_for(lifter.nest, "n", expr_long(lifter.pool(), 0), nullptr);
  stmt->site = lifter.add_site(nullptr, NULL_TREE);
  lifter.origin.sites[stmt->site].loop = loop;
  lifter.origin.sites[stmt->site].location = loop_location(lifter.outline.find(loop));
  if (options.trace)
    lifter.origin.traced_at[loop] = message_location(lifter.outline, lifter.outline.find(loop));
  /* With all iterations in one lane, they depend on each other through its elements. */
  as_loop(stmt)->safelen = loop->simduid ? 0 : std::max(loop->safelen, 0);
  as_loop(stmt)->trips = std::min<long>(expected_loop_iterations_unbounded(loop), INT_MAX - 1) + 1;
  if (loop->dont_vectorize) as_loop(stmt)->is.scalar = true;
  return stmt;
}

void lift_node(Lifter &lifter, basic_block block) {
  if (!is_header(block)) return lift_block(lifter, block);
  for (tree name : lifter.declared_before[block->loop_father])
    lifter.escape_variables[name] = declare(lifter, name);
  const std::vector<basic_block> &joins = lifter.joins[{block, true}];
  lift_joins(lifter, joins, joins.size(), [&] {
    Stmt *body =
        region_append(loop_body(lifter.emit(make_loop(lifter, block->loop_father))), make_block(lifter.nest));
    lifter.labels[{block, true}] = body->result;
    inside(lifter, body->regions, [&] { lift_block(lifter, block); });
  });
}

bool lift_into(Lifter &lifter) {
  lifter.pool()->too_big = &lifter.refused;
  if (setjmp(lifter.refused)) return false;
  describe_target(&lifter.nest->settings, lifter.origin.root);
  study_graph(lifter);
  if (flag_trapv && is_freestanding()) lifter.refuse("under -ftrapv its new arithmetic would need libgcc");
  find_fusions(lifter);
  find_arithmetic(lifter);
  lifter.into = &lifter.nest->body;
  lifter.first_code = lifter.emit(make_block(lifter.nest));
  assume_entry_conditions(lifter);
  lift_edge(lifter, lifter.origin.entry);
  declare_aliases(lifter);
  stmt_remove(lifter.first_code);
  return true;
}

} // namespace

void Lifter::refuse(const char *why) {
  refusal = why;
  longjmp(refused, 1);
}

int Lifter::add_site(gimple *stmt, tree value) {
  origin.sites.push_back({stmt, value, nullptr, UNKNOWN_LOCATION, nullptr, {}, false});
  return static_cast<int>(origin.sites.size()) - 1;
}

const char *lift(Outline &outline, class loop *root, Nest *nest, Origin *origin) {
  origin->root = root;
  auto is_effectful_call = [](const gimple *stmt) {
    return is_gimple_call(stmt) && gimple_has_side_effects(stmt);
  };
  origin->function_has_calls = !statements_where(is_effectful_call).empty();
  Lifter lifter(nest, *origin, outline);
  bool lifted = lift_into(lifter);
  nest->pool.too_big = nullptr;
  return lifted ? nullptr : lifter.refusal ? lifter.refusal : "its index expressions are too large";
}
