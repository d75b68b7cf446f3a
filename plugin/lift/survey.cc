/* Collects what is quick to see without lifting, for automatic mode and for `require`. */
#include "plugin/lift/arrays.h"
#include "plugin/lift/lift.h"
#include "plugin/lift/lifter.h"
#include "plugin/report/report.h"

namespace {

enum { TRACE_DEPTH = 8 };

std::set<unsigned> dividing_helpers;

/* Looks through copies, which GCC leaves where it has moved a global into a register. */
gimple *definition_in(tree operand, class loop *loop) {
  gimple *definition = TREE_CODE(operand) == SSA_NAME ? SSA_NAME_DEF_STMT(operand) : nullptr;
  if (definition && gimple_assign_ssa_name_copy_p(definition))
    return definition_in(gimple_assign_rhs1(definition), loop);
  return definition && gimple_bb(definition) && flow_bb_inside_loop_p(loop, gimple_bb(definition))
             ? definition
             : nullptr;
}

bool is_remainder(gimple *stmt) {
  return gimple_assign_rhs_code(stmt) == TRUNC_MOD_EXPR || gimple_assign_rhs_code(stmt) == BIT_AND_EXPR;
}

/* Invariant, or so if stores spare it. With `counters`, steps and remainders by invariants pass too. */
bool is_regular(tree operand, class loop *loop, bool counters, int depth) {
  gimple *definition = definition_in(operand, loop);
  if (!definition) return true;
  if (gimple_code(definition) == GIMPLE_PHI) {
    if (!counters || gimple_bb(definition) != loop->header || !loop->latch) return false;
    gimple *step = definition_in(PHI_ARG_DEF_FROM_EDGE(definition, loop_latch_edge(loop)), loop);
    if (step && gimple_assign_cast_p(step)) step = definition_in(gimple_assign_rhs1(step), loop);
    return step && is_gimple_assign(step) &&
           (gimple_assign_rhs_code(step) == PLUS_EXPR || is_remainder(step)) &&
           !definition_in(gimple_assign_rhs2(step), loop);
  }
  if (!depth || !is_gimple_assign(definition)) return false;
  for (tree input : names_read_by(definition))
    if (!is_regular(input, loop, counters && !gimple_vuse(definition), depth - 1)) return false;
  return true;
}

/* The local array that a reference has a variable subscript in. */
tree subscripted_array(tree reference) {
  tree base = get_base_address(reference);
  bool local = base && is_local_array(base) && DECL_NAME(base);
  poly_int64 offset;
  return local && !get_addr_base_and_unit_offset(reference, &offset) ? base : NULL_TREE;
}

void survey_call(gimple *call, LoopSurvey *survey) {
  survey->calls |= gimple_vdef(call) && !gimple_call_builtin_p(call, BUILT_IN_NORMAL);
  tree callee = gimple_call_fndecl(call);
  if (!callee) return;
  if (dividing_helpers.count(DECL_UID(callee))) survey->dividing_callee = name_of_callee(call);
  if (!survey->local_callee && DECL_NAME(callee) && !fndecl_built_in_p(callee) && !DECL_EXTERNAL(callee))
    survey->local_callee = name_of_callee(call);
}

} // namespace

DivisionSurvey survey_division(gimple *division, class loop *loop) {
  tree dividend = gimple_assign_rhs1(division);
  tree divisor = gimple_assign_rhs2(division);
  DivisionSurvey survey = {};
  survey.origin = division;
  survey.uses_divider = stmt_uses_divider(division);
  survey.is_remainder = is_remainder(division);
  survey.divisor_is_fixed = is_regular(divisor, loop, false, TRACE_DEPTH);
  survey.divisor_is_fixed_outside =
      loop_outer(loop) && is_regular(divisor, loop_outer(loop), false, TRACE_DEPTH);
  survey.dividend_is_fixed = is_regular(dividend, loop, false, TRACE_DEPTH);
  survey.dividend_is_regular = is_regular(dividend, loop, true, TRACE_DEPTH);
  survey.dividend_is_carried = divides_carried_value(division);
  return survey;
}

LoopSurvey survey_loop(SourceFunction *function, const SourceLoop *source) {
  class loop *loop = gcc_loop(source);
  LoopSurvey survey = {};
  survey.cold = !optimize_loop_for_speed_p(loop);
  /* In a function that training never reached, counts are guesses that only say so. */
  bool never_ran = flag_branch_probabilities && loop->header->count.ipa() == profile_count::zero();
  survey.profiled_trips = never_ran ? 0 : has_profile(loop) ? expected_loop_iterations(loop) : -1L;
  survey.has_fragile_vectors = has_fragile_vectors(loop);
  for (gimple *stmt : statements_in(loop)) {
    survey.statements++;
    survey.runs = std::max(survey.runs, measured_runs(gimple_bb(stmt)->count));
    survey.divides |= stmt_divides(stmt);
    survey.stores |= gimple_store_p(stmt) && !auto_var_p(get_base_address(gimple_get_lhs(stmt)));
    if (is_gimple_call(stmt)) survey_call(stmt, &survey);
    bool is_own = gimple_bb(stmt)->loop_father == loop;
    survey.calls_inexact_math |= is_own && has_inexact_vector_form(stmt);
    if (is_own && stmt_divides(stmt)) {
      DivisionSurvey division = survey_division(stmt, loop);
      LIST_ADD_COPY(function->arena, &survey.divisions, division);
    }
    for (unsigned i = 0; i < 2 && gimple_assign_single_p(stmt); i++)
      if (tree array = subscripted_array(gimple_op(stmt, i)))
        list_add_once(function->arena, &survey.subscripted, IDENTIFIER_POINTER(DECL_NAME(array)));
  }
  return survey;
}

void survey_function() {
  for (gimple *division : statements_where(stmt_uses_divider))
    if (!loop_outer(gimple_bb(division)->loop_father))
      dividing_helpers.insert(DECL_UID(current_function_decl));
}
