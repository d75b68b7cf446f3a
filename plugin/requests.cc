/* Decides which loops are to be rewritten, and with which clauses. */
#include "plugin/origin.h"

namespace {

enum { TRACE_DEPTH = 6, LEAST_PROFILED_TRIPS = 6 };

Clauses own_clauses(Arena *arena, const Pragmas &pragmas, class loop *loop) {
  Clauses clauses = {};
  auto pragma = pragmas.find(loop->num);
  if (pragma != pragmas.end()) clauses_parse(arena, pragma->second.clauses.c_str(), &clauses);
  return clauses;
}

/* The local array that a reference has a variable subscript in. */
tree subscripted_array(tree reference) {
  tree base = get_base_address(reference);
  bool local = base && VAR_P(base) && DECL_NAME(base) && !is_global_var(base) &&
               TREE_CODE(TREE_TYPE(base)) == ARRAY_TYPE;
  poly_int64 offset;
  return local && !get_addr_base_and_unit_offset(reference, &offset) ? base : NULL_TREE;
}

void add_registers(Pragmas *pragmas, class loop *loop, const std::set<std::string> &arrays) {
  if (pragmas->count(loop->num)) return;
  std::set<std::string> used;
  bool holds_pragma = false;
  for (gimple *stmt : statements_in(loop)) {
    holds_pragma |= pragmas->count(gimple_bb(stmt)->loop_father->num) != 0;
    for (unsigned i = 0; i < 2 && gimple_assign_single_p(stmt); i++)
      if (tree array = subscripted_array(gimple_op(stmt, i)))
        used.insert(IDENTIFIER_POINTER(DECL_NAME(array)));
  }
  if (holds_pragma || !loop_outer(loop)) {
    for (class loop *inner : inner_loops(loop)) add_registers(pragmas, inner, arrays);
    return;
  }
  std::string clauses;
  for (const std::string &name : used)
    if (arrays.count(name)) clauses += " registers(" + name + ")";
  if (!clauses.empty()) (*pragmas)[loop->num] = {clauses, UNKNOWN_LOCATION, true, true};
}

gimple *definition_in(tree operand, class loop *loop) {
  gimple *definition = TREE_CODE(operand) == SSA_NAME ? SSA_NAME_DEF_STMT(operand) : nullptr;
  return definition && gimple_bb(definition) && flow_bb_inside_loop_p(loop, gimple_bb(definition))
             ? definition
             : nullptr;
}

/* Invariant, or so if stores spare it. With `counters`, steps by constants are allowed too. */
bool is_regular(tree operand, class loop *loop, bool counters, int depth) {
  gimple *definition = definition_in(operand, loop);
  if (!definition) return true;
  if (gimple_code(definition) == GIMPLE_PHI) {
    if (!counters || gimple_bb(definition) != loop->header || !loop->latch) return false;
    gimple *step = definition_in(PHI_ARG_DEF_FROM_EDGE(definition, loop_latch_edge(loop)), loop);
    return step && is_gimple_assign(step) && gimple_assign_rhs_code(step) == PLUS_EXPR &&
           TREE_CODE(gimple_assign_rhs2(step)) == INTEGER_CST;
  }
  if (!depth || !is_gimple_assign(definition)) return false;
  for (tree input : names_read_by(definition))
    if (!is_regular(input, loop, counters && !gimple_vuse(definition), depth - 1)) return false;
  return true;
}

bool reaches_address(tree name, int depth) {
  use_operand_p use;
  imm_use_iterator uses;
  bool reaches = false;
  FOR_EACH_IMM_USE_FAST (use, uses, name) {
    gimple *user = USE_STMT(use);
    if (reaches || !is_gimple_assign(user)) continue;
    reaches = gimple_vuse(user) ? gimple_assign_rhs1(user) != name
                                : depth && reaches_address(gimple_assign_lhs(user), depth - 1);
  }
  return reaches;
}

bool is_promising(gimple *division, class loop *loop) {
  tree_code code = gimple_assign_rhs_code(division);
  tree divisor = gimple_assign_rhs2(division);
  bool shifts = code == RSHIFT_EXPR || code == BIT_AND_EXPR;
  if (!is_regular(divisor, loop, false, TRACE_DEPTH)) return false;
  if (!shifts && TREE_CODE(divisor) == SSA_NAME) return true;
  return !loop->inner && is_regular(gimple_assign_rhs1(division), loop, true, TRACE_DEPTH) &&
         reaches_address(gimple_assign_lhs(division), TRACE_DEPTH);
}

} // namespace

std::vector<gimple *> statements_in(class loop *loop) {
  std::vector<gimple *> statements;
  basic_block *blocks = get_loop_body(loop);
  for (unsigned i = 0; i < loop->num_nodes; i++)
    for (gimple_stmt_iterator at = gsi_start_nondebug_bb(blocks[i]); !gsi_end_p(at); gsi_next_nondebug(&at))
      statements.push_back(gsi_stmt(at));
  free(blocks);
  return statements;
}

std::vector<class loop *> inner_loops(class loop *loop) {
  std::vector<class loop *> loops;
  for (class loop *inner = loop->inner; inner; inner = inner->next) loops.push_back(inner);
  std::sort(loops.begin(), loops.end(),
            [](class loop *a, class loop *b) { return a->header->index < b->header->index; });
  return loops;
}

Clauses clauses_for(Arena *arena, const Requests &requests, class loop *loop) {
  Clauses clauses = own_clauses(arena, requests.pragmas, loop);
  for (class loop *outer = loop_outer(loop); outer; outer = loop_outer(outer)) {
    Clauses inherited = own_clauses(arena, requests.pragmas, outer);
    if (inherited.off) return inherited;
    clauses.require |= inherited.require && !clauses.off;
    if (clauses.expected_count || clauses.off) continue;
    clauses.expected_count = inherited.expected_count;
    std::copy(inherited.expected, inherited.expected + MAX_EXPECTED, clauses.expected);
  }
  return clauses;
}

bool is_requested(const Requests &requests, class loop *loop) {
  while (loop && !requests.pragmas.count(loop->num)) loop = loop_outer(loop);
  return loop || requests.automatic;
}

void extend_registers(Pragmas *pragmas) {
  std::set<std::string> arrays;
  ScopedArena arena;
  for (const auto &pragma : *pragmas) {
    Clauses clauses = own_clauses(&arena, *pragmas, get_loop(cfun, pragma.first));
    EACH_ITEM (const char, name, clauses.registers) arrays.insert(name);
  }
  if (!arrays.empty()) add_registers(pragmas, current_loops->tree_root, arrays);
}

bool looks_promising(class loop *loop) {
  if (!optimize_loop_for_speed_p(loop)) return false;
  if (loop->header->count.reliable_p() && expected_loop_iterations(loop) < LEAST_PROFILED_TRIPS) return false;
  bool promising = false;
  for (gimple *stmt : statements_in(loop)) {
    if (is_gimple_call(stmt) && gimple_vdef(stmt) && !gimple_call_builtin_p(stmt, BUILT_IN_NORMAL))
      return false;
    promising =
        promising || (gimple_bb(stmt)->loop_father == loop && stmt_divides(stmt) && is_promising(stmt, loop));
  }
  return promising;
}
