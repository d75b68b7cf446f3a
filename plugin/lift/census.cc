/* Counts the nests of the whole file that may be rewritten, in each instance and each inlined copy. */
#include "plugin/lift/lift.h"
#include "plugin/pragma/markers.h"
#include "plugin/report/report.h"

namespace {

struct Body {
  long statements = 0;
  std::vector<Applicant> nests;
};

/* A shift by a variable count may well be one of an index. Masks and constants seldom get a rewrite. */
bool may_be_removed(const gimple *stmt) {
  return stmt_uses_divider(stmt) || (stmt_divides(stmt) && gimple_assign_rhs_code(stmt) == RSHIFT_EXPR &&
                                     TREE_CODE(gimple_assign_rhs2(stmt)) == SSA_NAME);
}

Body survey_body(function *body, std::set<location_t> *pragmas) {
  Body found;
  std::map<int, Applicant> nests;
  std::set<int> wanted;
  basic_block block;
  FOR_EACH_BB_FN (block, body) {
    class loop *loop = block->loop_father;
    int root = loop && loop_depth(loop) ? superloop_at_depth(loop, 1)->num : 0;
    Applicant &nest = nests[root];
    nest.runs = std::max(nest.runs, measured_runs(block->count));
    for (gimple_stmt_iterator at = gsi_start_nondebug_after_labels_bb(block); !gsi_end_p(at);
         gsi_next_nondebug(&at)) {
      bool is_marked = marker_kind(gsi_stmt(at)) == MarkerKind::dividing;
      if (is_marked) pragmas->insert(LOCATION_LOCUS(gimple_location(gsi_stmt(at))));
      if (root && (is_marked || may_be_removed(gsi_stmt(at)))) wanted.insert(root);
      nest.has_pragma |= is_marked;
      nest.statements++;
      found.statements++;
    }
  }
  for (int root : wanted) found.nests.push_back(nests[root]);
  return found;
}

/* A clone has no body of its own yet. At a link, only automatic mode has GCC read the bodies so early. */
function *body_of(cgraph_node *node) {
  while (node->clone_of) node = node->clone_of;
  if (!node->has_gimple_body_p()) return nullptr;
  if (in_lto_p && options.automatic && node->lto_file_data) node->get_untransformed_body();
  function *body = DECL_STRUCT_FUNCTION(node->decl);
  return body && body->cfg ? body : nullptr;
}

FileBudget budget;

} // namespace

FileBudget *file_budget() { return &budget; }

void take_census() {
  std::map<function *, Body> bodies;
  std::set<location_t> pragmas;
  long statements = 0;
  bool has_work = !flag_wpa && (needs_no_pragma(&options) || markers_may_exist());
  cgraph_node *node;
  FOR_EACH_DEFINED_FUNCTION (node) {
    cgraph_node *home = node->inlined_to ? node->inlined_to : node;
    bool is_compiled = has_work && !home->in_other_partition && !DECL_EXTERNAL(home->decl);
    function *body = is_compiled ? body_of(node) : nullptr;
    if (!body) continue;
    if (!bodies.count(body)) bodies[body] = survey_body(body, &pragmas);
    statements += bodies[body].statements;
    long entries = measured_runs(ENTRY_BLOCK_PTR_FOR_FN(body)->count);
    double share =
        entries ? static_cast<double>(measured_runs(node->count)) / static_cast<double>(entries) : 1;
    for (Applicant nest : bodies[body].nests) {
      nest.function = DECL_UID(home->decl);
      nest.runs = static_cast<long>(std::min(share, 1.0) * static_cast<double>(nest.runs));
      bool never_runs = !nest.runs && node->count.ipa().initialized_p();
      if (!never_runs && optimizes_for_speed(home->decl))
        LIST_ADD_COPY(lasting_arena(), &budget.waiting, nest);
    }
  }
  open_budget(&budget, &options, statements, static_cast<long>(pragmas.size()));
}
