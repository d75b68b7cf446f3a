/* Tells the core what bears on the size of the function's frame. */
#include "plugin/lift/lift.h"

namespace {

/* More than any frame, and safe to add up. */
const long HUGE_SIZE = INT_MAX / 2;

std::set<unsigned> recursive_functions;

bool may_lead_back(const gimple *stmt) {
  return is_gimple_call(stmt) && !gimple_call_internal_p(stmt) &&
         !(gimple_call_flags(stmt) & (ECF_LEAF | ECF_NORETURN));
}

/* True if only a return follows, and perhaps arithmetic that GCC could move ahead of the call. */
bool may_be_final(gimple *call) {
  std::set<tree> results = {gimple_call_lhs(call)};
  std::set<basic_block> seen;
  gimple_stmt_iterator at = gsi_for_stmt(call);
  for (gsi_next_nondebug(&at);; gsi_next_nondebug(&at)) {
    while (gsi_end_p(at)) {
      if (!single_succ_p(gsi_bb(at)) || !seen.insert(gsi_bb(at)).second) return false;
      at = gsi_start_nondebug_after_labels_bb(single_succ(gsi_bb(at)));
    }
    gimple *stmt = gsi_stmt(at);
    if (gimple_code(stmt) == GIMPLE_RETURN) return true;
    if (gimple_clobber_p(stmt) || gimple_code(stmt) == GIMPLE_PREDICT) continue;
    if (!is_gimple_assign(stmt) || gimple_vuse(stmt)) return false;
    for (tree input : names_read_by(stmt)) {
      if (!results.count(input)) continue;
      if (!gimple_assign_cast_p(stmt) && !gimple_assign_single_p(stmt)) return false;
      results.insert(gimple_assign_lhs(stmt));
    }
  }
}

} // namespace

void find_recursion() {
  std::vector<cgraph_node *> order(symtab->cgraph_count);
  ipa_reduced_postorder(order.data(), true, nullptr);
  cgraph_node *caller;
  FOR_EACH_DEFINED_FUNCTION (caller)
    for (cgraph_edge *call = caller->callees; call; call = call->next_callee)
      if (ipa_edge_within_scc(call) && !caller->inlined_to)
        recursive_functions.insert(DECL_UID(caller->decl));
  ipa_free_postorder_info();
}

StackSurvey survey_stack() {
  StackSurvey survey = {};
  unsigned index;
  tree local;
  FOR_EACH_LOCAL_DECL (cfun, index, local) {
    if (!auto_var_in_fn_p(local, current_function_decl) || is_gimple_reg(local)) continue;
    HOST_WIDE_INT bytes = std::max<HOST_WIDE_INT>(int_size_in_bytes(TREE_TYPE(local)), 0);
    survey.locals =
        std::min<HOST_WIDE_INT>(survey.locals + std::min<HOST_WIDE_INT>(bytes, HUGE_SIZE), HUGE_SIZE);
    survey.has_addressed_locals |= TREE_ADDRESSABLE(local);
  }
  survey.watched = INT_MAX;
  for (HOST_WIDE_INT limit : {warn_stack_usage, warn_frame_larger_than_size})
    if (limit >= 0 && limit < survey.watched) survey.watched = limit;
  survey.is_scarce = flag_conserve_stack || builds_kernel();
  for (gimple *call : statements_where(may_lead_back))
    (flag_optimize_sibling_calls && may_be_final(call) ? survey.has_final_calls : survey.has_inner_calls) =
        true;
  /* GCC may have turned the calls into a loop since. */
  survey.recurses = survey.has_inner_calls && recursive_functions.count(DECL_UID(current_function_decl));
  survey.warns_of_alloca = warn_stack_protect;
  survey.arrays_need_library = flag_stack_protect > 0 && is_freestanding();
  return survey;
}
