/* Keeps debug information. Nothing here may change the code: it must be the same without -g. */
#include "plugin/lower/lowerer.h"

namespace {

std::vector<gimple *> debug_uses(tree name) {
  std::vector<gimple *> found;
  use_operand_p use;
  imm_use_iterator uses;
  FOR_EACH_IMM_USE_FAST (use, uses, name)
    if (gimple_debug_bind_p(USE_STMT(use))) found.push_back(USE_STMT(use));
  return found;
}

/* The statements that bind a variable to exactly this name, in the block that defines it. */
std::vector<gimple *> bindings_of(tree name) {
  std::vector<gimple *> found;
  for (gimple *use : debug_uses(name))
    if (gimple_debug_bind_get_value(use) == name && gimple_bb(use) == gimple_bb(SSA_NAME_DEF_STMT(name)) &&
        TREE_CODE(gimple_debug_bind_get_var(use)) != DEBUG_EXPR_DECL)
      found.push_back(use);
  return found;
}

void append(const Lowerer &lowerer, gimple *stmt) {
  gimple_stmt_iterator at = gsi_last_bb(lowerer.block);
  gsi_insert_after(&at, stmt, GSI_NEW_STMT);
}

void reset_uses_outside(const Lowerer &lowerer, tree name) {
  const std::vector<tree> &kept = lowerer.origin.live_out;
  if (!name || virtual_operand_p(name) || std::find(kept.begin(), kept.end(), name) != kept.end()) return;
  for (gimple *use : debug_uses(name))
    if (!lowerer.origin.contains(gimple_bb(use))) {
      gimple_debug_bind_reset_value(use);
      update_stmt(use);
    }
}

} // namespace

void bind_variables(const Lowerer &lowerer, tree name, tree value) {
  for (gimple *binding : bindings_of(name))
    append(lowerer,
           gimple_build_debug_bind(gimple_debug_bind_get_var(binding), unshare_expr(value), binding));
}

void lower_note(Lowerer &lowerer, const Stmt *note) {
  tree name = lowerer.site(note).value;
  if (bindings_of(name).empty()) return;
  List atoms = {};
  expr_collect_atoms(note->operands[0], &atoms);
  EACH_ITEM (const Atom, atom, atoms) {
    bool plain = atom->op == OP_WRAP || atom->op == OP_EXACT ||
                 (atom->symbol && !DECL_P(lowerer.values.at(atom->symbol)));
    bool shifts =
        operator_floors(atom->op) && expr_is_power_of_two(atom->args[1]) && operation_type(atom).bits <= 64;
    if (!plain && !shifts) return;
  }
  lowerer.for_debugger = true;
  bind_variables(lowerer, name, lower_expr(lowerer, note->operands[0], TREE_TYPE(name)));
  lowerer.for_debugger = false;
}

/* A source statement's marker goes with its last part, such as its store: earlier parts may be hoisted. */
void copy_line_markers(const Lowerer &lowerer, gimple *original) {
  if (!MAY_HAVE_DEBUG_MARKER_STMTS) return;
  gimple_stmt_iterator at = gsi_for_stmt(original);
  for (gsi_next(&at); !gsi_end_p(at) && !gimple_debug_begin_stmt_p(gsi_stmt(at)); gsi_next(&at))
    if (!is_gimple_debug(gsi_stmt(at))) return;
  for (at = gsi_for_stmt(original); !gsi_end_p(at); gsi_prev(&at))
    if (gimple_debug_begin_stmt_p(gsi_stmt(at))) return append(lowerer, gimple_copy(gsi_stmt(at)));
}

void reset_stale_bindings(const Lowerer &lowerer) {
  std::set<tree> reset;
  for (basic_block block : lowerer.origin.blocks) {
    for (gphi_iterator at = gsi_start_phis(block); !gsi_end_p(at); gsi_next(&at))
      reset_uses_outside(lowerer, gimple_phi_result(at.phi()));
    for (gimple_stmt_iterator at = gsi_start_bb(block); !gsi_end_p(at); gsi_next(&at)) {
      gimple *stmt = gsi_stmt(at);
      reset_uses_outside(lowerer, SINGLE_SSA_TREE_OPERAND(stmt, SSA_OP_DEF));
      if (gimple_debug_bind_p(stmt) && reset.insert(gimple_debug_bind_get_var(stmt)).second)
        append(lowerer, gimple_build_debug_bind(gimple_debug_bind_get_var(stmt), NULL_TREE, stmt));
    }
  }
}
