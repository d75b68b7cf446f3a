/* Keeps the fast path from slowing the short calls that its gate turns away.

   GCC gives a value one register wherever it is used, and saves registers on entry unless only one part of
   the function needs them. So, once its optimizations are through, all that the fast path uses from outside
   reaches it through memory. A copy in a register would not do, since the allocator tries to give both the
   same one. */
#include "plugin/lower/lower.h"

namespace {

const char FAST_PATH[] = "/* loopsplit: fast path */";

bool is_border(const gimple *stmt) { return is_comment(stmt, FAST_PATH); }

struct Border {
  basic_block start;
  std::map<tree, tree> cells, copies;
  gimple_seq transfers;

  bool is_behind(basic_block block) const { return block && dominated_by_p(CDI_DOMINATORS, block, start); }
};

/* A 'return' must name the address of its result as the caller gave it. */
bool is_return_slot(tree name) { return SSA_NAME_VAR(name) && TREE_CODE(SSA_NAME_VAR(name)) == RESULT_DECL; }

bool fits_register(tree name) {
  tree type = TREE_TYPE(name);
  return TREE_CODE(name) == SSA_NAME && !virtual_operand_p(name) &&
         (POINTER_TYPE_P(type) || INTEGRAL_TYPE_P(type)) && type_has_mode_precision_p(type) &&
         TYPE_PRECISION(type) <= BITS_PER_WORD && !SSA_NAME_OCCURS_IN_ABNORMAL_PHI(name) &&
         !is_return_slot(name);
}

/* Makes a new name for the value, at the end of the sequence. */
gassign *reload(Border &border, tree name, gimple_seq *into) {
  tree &cell = border.cells[name];
  if (!cell) {
    cell = create_volatile_cell(TREE_TYPE(name), "input");
    gimple_seq_add_stmt(&border.transfers, gimple_build_assign(cell, name));
  }
  gassign *load = gimple_build_assign(make_ssa_name(TREE_TYPE(name)), cell);
  gimple_seq_add_stmt(into, load);
  return load;
}

void redirect(Border &border, use_operand_p use) {
  tree name = USE_FROM_PTR(use);
  if (!fits_register(name) || border.is_behind(gimple_bb(SSA_NAME_DEF_STMT(name)))) return;
  tree &copy = border.copies[name];
  if (!copy) {
    copy = gimple_assign_lhs(reload(border, name, &border.transfers));
    if (POINTER_TYPE_P(TREE_TYPE(name)) && SSA_NAME_PTR_INFO(name))
      duplicate_ssa_name_ptr_info(copy, SSA_NAME_PTR_INFO(name));
  }
  SET_USE(use, copy);
}

/* Returns the ways out of the fast path. */
std::vector<edge> redirect_uses(Border &border) {
  std::vector<edge> exits;
  basic_block block;
  FOR_EACH_BB_FN (block, cfun) {
    if (!border.is_behind(block)) continue;
    for (gimple_stmt_iterator at = gsi_start_nondebug_bb(block); !gsi_end_p(at); gsi_next_nondebug(&at)) {
      use_operand_p use;
      ssa_op_iter uses;
      FOR_EACH_SSA_USE_OPERAND (use, gsi_stmt(at), uses, SSA_OP_USE) redirect(border, use);
      update_stmt(gsi_stmt(at));
    }
    edge way;
    edge_iterator edges;
    FOR_EACH_EDGE (way, edges, block->succs) {
      bool leaves = !border.is_behind(way->dest) || way->dest == border.start;
      if (leaves && !(way->flags & EDGE_COMPLEX) && way->dest != EXIT_BLOCK_PTR_FOR_FN(cfun))
        exits.push_back(way);
      for (gphi_iterator at = gsi_start_nonvirtual_phis(way->dest); !leaves && !gsi_end_p(at);
           gsi_next_nonvirtual_phi(&at))
        redirect(border, PHI_ARG_DEF_PTR_FROM_EDGE(at.phi(), way));
    }
  }
  return exits;
}

/* The blocks that control can reach from the ways out. */
std::set<basic_block> blocks_past(const std::vector<edge> &exits) {
  std::set<basic_block> past;
  for (std::vector<edge> pending = exits; !pending.empty();) {
    basic_block block = pending.back()->dest;
    pending.pop_back();
    for (unsigned i = 0, ways = past.insert(block).second ? EDGE_COUNT(block->succs) : 0; i < ways; i++)
      pending.push_back(EDGE_SUCC(block, i));
  }
  return past;
}

bool is_used_in(tree name, const std::set<basic_block> &blocks) {
  use_operand_p use;
  imm_use_iterator uses;
  bool used = false;
  FOR_EACH_IMM_USE_FAST (use, uses, name)
    used |= !is_gimple_debug(USE_STMT(use)) && blocks.count(gimple_bb(USE_STMT(use)));
  return used;
}

/* A parameter that is used after the nest would otherwise hold a register all through it. Beside 'setjmp', a
   second definition would draw -Wclobbered. */
void hand_back(Border &border, const std::vector<edge> &exits) {
  std::set<basic_block> past = blocks_past(exits);
  std::vector<tree> names;
  for (tree parameter = DECL_ARGUMENTS(current_function_decl); parameter; parameter = DECL_CHAIN(parameter)) {
    tree name = ssa_default_def(cfun, parameter);
    if (name && fits_register(name) && is_used_in(name, past)) names.push_back(name);
  }
  if (past.count(border.start) || names.empty() || cfun->calls_setjmp) return;
  for (edge way : exits) {
    gimple_stmt_iterator end = gsi_last_bb(split_edge(way));
    for (tree name : names) {
      gimple_seq load = nullptr;
      gassign *back = reload(border, name, &load);
      gsi_insert_seq_after(&end, load, GSI_CONTINUE_LINKING);
      create_new_def_for(name, back, SINGLE_SSA_DEF_OPERAND(back, SSA_OP_DEF));
    }
  }
}

void part_registers(gimple *marker) {
  Border border = {gimple_bb(marker), {}, {}, nullptr};
  remove_stmt(marker);
  hand_back(border, redirect_uses(border));
  gimple_stmt_iterator first = gsi_after_labels(border.start);
  gsi_insert_seq_before(&first, border.transfers, GSI_SAME_STMT);
  mark_virtual_operands_for_renaming(cfun);
  update_ssa(TODO_update_ssa_full_phi);
}

} // namespace

gimple *build_border() { return build_comment(FAST_PATH); }

void protect_short_paths(bool has_cells) {
  std::vector<gimple *> borders = statements_where(is_border);
  if (borders.empty()) return;
  calculate_dominance_info(CDI_DOMINATORS);
  for (gimple *border : borders) (has_cells ? part_registers : remove_stmt)(border);
  free_dominance_info(CDI_DOMINATORS);
  align_small_loops();
}
