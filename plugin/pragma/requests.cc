/* Decides which loops are to be rewritten, and with which clauses. */
#include "plugin/origin.h"

namespace {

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

std::vector<gimple *> statements_where(bool (*wanted)(const gimple *)) {
  std::vector<gimple *> found;
  basic_block block;
  FOR_EACH_BB_FN (block, cfun)
    for (gimple_stmt_iterator at = gsi_start_nondebug_bb(block); !gsi_end_p(at); gsi_next_nondebug(&at))
      if (wanted(gsi_stmt(at))) found.push_back(gsi_stmt(at));
  return found;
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
    clauses_inherit(&clauses, &inherited);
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
