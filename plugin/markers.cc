/* Ties each marker to its loop. GCC may unroll, peel or inline the loop before the rewrite, so the
   marker gets a counter of that loop as its operand. It speaks for a loop only while that still holds. */
#include "plugin/origin.h"

namespace {

const char PREFIX[] = "/* loopsplit ";
constexpr size_t PREFIX_LENGTH = sizeof PREFIX - 1;
bool any_built;

/* The text after the kind: the id, a space, the clauses. */
const char *payload(const gimple *marker) {
  return gimple_asm_string(as_a<const gasm *>(marker)) + PREFIX_LENGTH + 1;
}

std::vector<gimple *> find_markers() {
  std::vector<gimple *> found;
  basic_block block;
  FOR_EACH_BB_FN (block, cfun)
    for (gimple_stmt_iterator at = gsi_start_bb(block); !gsi_end_p(at); gsi_next(&at))
      if (marker_kind(gsi_stmt(at)) != MarkerKind::none) found.push_back(gsi_stmt(at));
  /* Under -fnon-call-exceptions GCC takes a volatile asm to throw. */
  auto_bitmap throwing;
  for (gimple *marker : found)
    if (remove_stmt_from_eh_lp(marker)) bitmap_set_bit(throwing, gimple_bb(marker)->index);
  if (bitmap_empty_p(throwing)) return found;
  gimple_purge_all_dead_eh_edges(throwing);
  cleanup_tree_cfg();
  return find_markers();
}

void remove_marker(gimple *marker) {
  gimple_stmt_iterator at = gsi_for_stmt(marker);
  unlink_stmt_vdef(marker);
  gsi_remove(&at, true);
  release_defs(marker);
}

bool divides_or_calls(class loop *loop) {
  for (gimple *stmt : statements_in(loop))
    if (stmt_divides(stmt) || is_gimple_call(stmt)) return true;
  return false;
}

/* The odd step keeps GCC from merging it with a counter of the program. */
tree add_counter(class loop *loop) {
  gphi *counter = create_phi_node(make_ssa_name(unsigned_type_node), loop->header);
  gassign *step = gimple_build_assign(make_ssa_name(unsigned_type_node), PLUS_EXPR,
                                      gimple_phi_result(counter), build_int_cst(unsigned_type_node, 40503));
  gimple_stmt_iterator at = gsi_after_labels(loop->header);
  gsi_insert_before(&at, step, GSI_SAME_STMT);
  edge incoming;
  edge_iterator edges;
  FOR_EACH_EDGE (incoming, edges, loop->header->preds)
    add_phi_arg(counter,
                flow_bb_inside_loop_p(loop, incoming->src) ? gimple_assign_lhs(step)
                                                           : build_zero_cst(unsigned_type_node),
                incoming, UNKNOWN_LOCATION);
  return gimple_phi_result(counter);
}

void anchor(gimple *marker, class loop *loop) {
  std::string text = gimple_asm_string(as_a<gasm *>(marker));
  text[PREFIX_LENGTH] = static_cast<char>(divides_or_calls(loop) ? MarkerKind::dividing : MarkerKind::idle);
  gasm *anchored =
      gimple_build_asm_vec(text.c_str(), asm_operand("X", add_counter(loop)), nullptr, nullptr, nullptr);
  gimple_asm_set_volatile(anchored, true);
  gimple_asm_set_inline(anchored, true);
  gimple_set_location(anchored, gimple_location(marker));
  gimple_stmt_iterator at = gsi_for_stmt(marker);
  gsi_insert_before(&at, anchored, GSI_SAME_STMT);
}

/* Follows the counter back through copies, steps and joins to the header of the loop that it counts. */
class loop *counted_loop(tree value, int depth) {
  gimple *definition = TREE_CODE(value) == SSA_NAME && depth ? SSA_NAME_DEF_STMT(value) : nullptr;
  if (definition && is_gimple_assign(definition))
    return counted_loop(gimple_assign_rhs1(definition), depth - 1);
  if (!definition || gimple_code(definition) != GIMPLE_PHI) return nullptr;
  class loop *loop = gimple_bb(definition)->loop_father;
  if (loop->header == gimple_bb(definition)) return loop;
  loop = nullptr;
  for (unsigned i = 0; i < gimple_phi_num_args(definition) && !loop; i++)
    loop = counted_loop(gimple_phi_arg_def(definition, i), depth / 2);
  return loop;
}

} // namespace

bool stmt_divides(const gimple *stmt) {
  if (!is_gimple_assign(stmt) || !INTEGRAL_TYPE_P(TREE_TYPE(gimple_assign_lhs(stmt)))) return false;
  tree_code code = gimple_assign_rhs_code(stmt);
  return code == TRUNC_DIV_EXPR || code == TRUNC_MOD_EXPR || code == FLOOR_DIV_EXPR ||
         code == FLOOR_MOD_EXPR || code == RSHIFT_EXPR || code == BIT_AND_EXPR;
}

vec<tree, va_gc> *asm_operand(const char *constraint, tree value) {
  vec<tree, va_gc> *operands = nullptr;
  tree text = build_string(static_cast<int>(strlen(constraint)) + 1, constraint);
  vec_safe_push(operands, build_tree_list(build_tree_list(NULL_TREE, text), value));
  return operands;
}

tree build_marker(MarkerKind kind, int id, const char *clauses, location_t location) {
  ScopedArena arena;
  const char *text = arena_format(&arena, "%s%c%d %s */", PREFIX, static_cast<char>(kind), id, clauses);
  tree marker = build5(ASM_EXPR, void_type_node, build_string(static_cast<int>(strlen(text)) + 1, text),
                       NULL_TREE, NULL_TREE, NULL_TREE, NULL_TREE);
  ASM_VOLATILE_P(marker) = ASM_INLINE_P(marker) = TREE_SIDE_EFFECTS(marker) = true;
  SET_EXPR_LOCATION(marker, location);
  any_built = true;
  return marker;
}

MarkerKind marker_kind(const gimple *stmt) {
  const char *text = gimple_code(stmt) == GIMPLE_ASM ? gimple_asm_string(as_a<const gasm *>(stmt)) : "";
  bool ours = !strncmp(text, PREFIX, PREFIX_LENGTH) && strspn(text + PREFIX_LENGTH, "bidnc") == 1 &&
              ISDIGIT(text[PREFIX_LENGTH + 1]);
  return ours ? static_cast<MarkerKind>(text[PREFIX_LENGTH]) : MarkerKind::none;
}

/* Markers also arrive from object files and precompiled headers. */
bool markers_may_exist() { return any_built || in_lto_p || headers_are_precompiled(); }

unsigned anchor_markers() {
  std::vector<gimple *> markers = find_markers();
  if (markers.empty()) return 0;
  loop_optimizer_init(AVOID_CFG_MODIFICATIONS);
  std::set<std::pair<long, class loop *>> outside;
  for (gimple *marker : markers)
    if (marker_kind(marker) == MarkerKind::before)
      outside.insert({strtol(payload(marker), nullptr, 10), gimple_bb(marker)->loop_father});
  for (gimple *marker : markers) {
    class loop *loop = gimple_bb(marker)->loop_father;
    /* A body that never repeats is part of the loop around it. */
    bool repeats = loop_outer(loop) && !outside.count({strtol(payload(marker), nullptr, 10), loop});
    if (marker_kind(marker) == MarkerKind::inside && repeats && !bb_has_abnormal_pred(loop->header))
      anchor(marker, loop);
    if (marker_kind(marker) == MarkerKind::inside || marker_kind(marker) == MarkerKind::before)
      remove_marker(marker);
  }
  loop_optimizer_finalize();
  return 0;
}

Pragmas take_pragmas() {
  Pragmas pragmas;
  for (gimple *marker : find_markers()) {
    if (marker_kind(marker) == MarkerKind::cut) continue;
    gasm *text = as_a<gasm *>(marker);
    class loop *loop =
        gimple_asm_ninputs(text) ? counted_loop(TREE_VALUE(gimple_asm_input_op(text, 0)), 16) : nullptr;
    if (loop && loop == gimple_bb(marker)->loop_father) {
      std::string clauses = payload(marker) + strcspn(payload(marker), " ");
      pragmas[loop->num] = {clauses.substr(0, clauses.find('*')), gimple_location(marker),
                            marker_kind(marker) == MarkerKind::dividing, false};
    }
    remove_marker(marker);
  }
  return pragmas;
}

unsigned sweep_markers() {
  for (gimple *marker : find_markers()) remove_marker(marker);
  return 0;
}
