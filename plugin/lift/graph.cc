/* Finds a nest's blocks, the joins that need labels, and the values that outlive their loops. */
#include "plugin/lift/lifter.h"

namespace {

enum { MAX_LIFTED_STATEMENTS = 5000 };

/* The whole body of a function leaves out the blocks that end it. */
void find_blocks(Lifter &lifter) {
  Origin &origin = lifter.origin;
  class loop *root = origin.root;
  edge way;
  edge_iterator edges;
  if (!loop_outer(root)) origin.entry = single_succ_edge(ENTRY_BLOCK_PTR_FOR_FN(cfun));
  FOR_EACH_EDGE (way, edges, root->header->preds) {
    if (is_back_edge(way)) continue;
    if (origin.entry) lifter.refuse("it can be entered in more than one way");
    origin.entry = way;
  }
  std::vector<std::pair<basic_block, unsigned>> path = {{origin.entry->dest, 0}};
  origin.order[origin.entry->dest] = 0;
  while (!path.empty()) {
    basic_block block = path.back().first;
    if (path.back().second == EDGE_COUNT(block->succs)) {
      origin.blocks.push_back(block);
      path.pop_back();
      continue;
    }
    basic_block next = EDGE_SUCC(block, path.back().second++)->dest;
    bool ends = EDGE_COUNT(next->succs) == 0 || find_edge(next, EXIT_BLOCK_PTR_FOR_FN(cfun));
    if (!ends && flow_bb_inside_loop_p(root, next) && origin.order.insert({next, 0}).second)
      path.emplace_back(next, 0);
  }
  std::reverse(origin.blocks.begin(), origin.blocks.end());
  for (size_t i = 0; i < origin.blocks.size(); i++) origin.order[origin.blocks[i]] = static_cast<int>(i);
}

void check_blocks(Lifter &lifter) {
  const Origin &origin = lifter.origin;
  int statements = 0;
  if (origin.entry->flags & EDGE_COMPLEX) lifter.refuse("it is entered by an exception or a computed 'goto'");
  for (basic_block block : origin.blocks) {
    edge way;
    edge_iterator edges;
    FOR_EACH_EDGE (way, edges, block->succs) {
      if (way->flags & EDGE_ABNORMAL || !can_duplicate_block_p(block))
        lifter.refuse("it has a computed 'goto', a 'setjmp' or the like");
      if (origin.contains(way->dest) && origin.order.at(way->dest) <= origin.order.at(block) &&
          !is_back_edge(way))
        lifter.refuse("a 'goto' leads into the middle of a loop");
    }
    if (loop_depth(block->loop_father) > loop_depth(origin.root) + MAX_LOOP_DEPTH)
      lifter.refuse("its loops are nested more than 16 deep");
    for (gimple_stmt_iterator at = gsi_start_nondebug_bb(block); !gsi_end_p(at); gsi_next_nondebug(&at))
      statements++;
  }
  if (statements > MAX_LIFTED_STATEMENTS) lifter.refuse("it has more than 5000 statements");
}

void find_joins(Lifter &lifter) {
  for (basic_block block : lifter.origin.blocks) {
    if (block == lifter.origin.entry->dest) continue;
    class loop *level = is_header(block) ? loop_outer(block->loop_father) : block->loop_father;
    basic_block dominator = get_immediate_dominator(CDI_DOMINATORS, block);
    bool after_loop = dominator->loop_father != level;
    int ways_in = 0;
    edge way;
    edge_iterator edges;
    FOR_EACH_EDGE (way, edges, block->preds) ways_in += !is_back_edge(way);
    if (ways_in == 1 && !after_loop) continue;
    if (after_loop) dominator = superloop_at_depth(dominator->loop_father, loop_depth(level) + 1)->header;
    lifter.joins[{dominator, after_loop}].push_back(block);
    lifter.labelled.insert(block);
  }
}

/* A name that is used outside the loop that defines it gets a variable, or leaves with an exit. */
void find_escape(Lifter &lifter, tree name) {
  if (virtual_operand_p(name)) return;
  if (SSA_NAME_OCCURS_IN_ABNORMAL_PHI(name))
    lifter.refuse("it sets a value that lives across 'setjmp' or a computed 'goto'");
  class loop *widest = loop_of(name);
  bool leaves_nest = false;
  use_operand_p use;
  imm_use_iterator uses;
  FOR_EACH_IMM_USE_FAST (use, uses, name) {
    gimple *user = USE_STMT(use);
    if (is_gimple_debug(user)) continue;
    basic_block block = gimple_bb(user);
    leaves_nest |= !lifter.origin.contains(block);
    if (gimple_code(user) == GIMPLE_PHI)
      block = gimple_phi_arg_edge(as_a<gphi *>(user), PHI_ARG_INDEX_FROM_USE(use))->src;
    widest = find_common_loop(widest, lifter.origin.contains(gimple_bb(user)) ? block->loop_father
                                                                              : lifter.origin.root);
  }
  if (leaves_nest) lifter.origin.live_out.push_back(name);
  if (widest == loop_of(name)) return;
  lifter.escaping[loop_of(name)].push_back(name);
  lifter.declared_before[superloop_at_depth(loop_of(name), loop_depth(widest) + 1)].push_back(name);
}

void find_escapes(Lifter &lifter) {
  for (basic_block block : lifter.origin.blocks) {
    for (gphi_iterator at = gsi_start_phis(block); !gsi_end_p(at); gsi_next(&at))
      find_escape(lifter, gimple_phi_result(at.phi()));
    for (gimple_stmt_iterator at = gsi_start_nondebug_bb(block); !gsi_end_p(at); gsi_next_nondebug(&at))
      if (tree name = SINGLE_SSA_TREE_OPERAND(gsi_stmt(at), SSA_OP_DEF)) find_escape(lifter, name);
  }
}

} // namespace

class loop *loop_of(tree name) {
  basic_block block = gimple_bb(SSA_NAME_DEF_STMT(name));
  return block ? block->loop_father : nullptr;
}

bool is_header(basic_block block) { return block->loop_father->header == block; }
bool is_back_edge(edge way) {
  return is_header(way->dest) && flow_bb_inside_loop_p(way->dest->loop_father, way->src);
}

void study_graph(Lifter &lifter) {
  find_blocks(lifter);
  check_blocks(lifter);
  find_joins(lifter);
  find_escapes(lifter);
}
