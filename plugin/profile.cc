/* Puts off what GCC does with a division's value profile until the nests are rewritten.

   GCC turns `i / d` into `d == 30 ? i / 30 : i / d` as soon as it reads the profile, and by the time of the
   rewrite has threaded those tests into each other. So the division keeps its form and its histograms, the
   passes get what those say, and GCC then transforms the divisions that are left. */
#include "plugin/profile.h"

#include "plugin/pragma/markers.h"

namespace {

/* The share of all runs from which GCC acts on a value, and that from which a subtraction nearly always
 * serves. */
const double USUAL = 0.5, MOSTLY = 0.9;

std::set<cl_optimization *> silenced;
bool is_postponed, has_tests;

bool may_rewrite() { return needs_no_pragma(&options) || markers_may_exist(); }

gcov_type *counters_of(gimple *stmt, hist_type type) {
  histogram_value histogram = gimple_histogram_value_of_type(cfun, stmt, type);
  return histogram ? histogram->hvalue.counters : nullptr;
}

bool has_histograms(const gimple *stmt) { return gimple_histogram_value(cfun, const_cast<gimple *>(stmt)); }

/* GCC takes a remainder by any power of two with a mask, which no one version could. */
bool is_held(gimple *stmt) {
  if (!stmt_uses_divider(stmt) || !optimizes_for_speed(current_function_decl)) return false;
  const gcov_type *powers = counters_of(stmt, HIST_TYPE_POW2);
  return !powers || powers[1] < powers[0] || !TYPE_UNSIGNED(TREE_TYPE(gimple_assign_lhs(stmt))) ||
         usual_divisor(stmt);
}

/* GCC has dropped its table of callees by now, so it must not see the histograms of other calls. */
bool is_due_at_once(gimple *stmt) {
  return is_gimple_call(stmt) ? gimple_call_builtin_p(stmt, BUILT_IN_NORMAL) : !is_held(stmt);
}

/* GCC's own `gimple_move_stmt_histograms` loses them. */
void move_histograms(gimple *from, gimple *to) {
  gimple_duplicate_stmt_histograms(cfun, to, cfun, from);
  gimple_remove_stmt_histograms(cfun, from);
}

unsigned transform(bool (*is_due)(gimple *)) {
  std::vector<std::pair<gimple *, gimple *>> hidden;
  for (gimple *stmt : statements_where(has_histograms)) {
    if (is_due(stmt)) continue;
    hidden.emplace_back(stmt, gimple_build_nop());
    move_histograms(stmt, hidden.back().second);
  }
  int corrects = std::exchange(flag_profile_correction, 1);
  bool changed = gimple_value_profile_transformations();
  flag_profile_correction = corrects;
  for (auto each : hidden) move_histograms(each.second, each.first);
  if (!changed) return 0;
  free_dominance_info(CDI_DOMINATORS);
  free_dominance_info(CDI_POST_DOMINATORS);
  return TODO_update_ssa | TODO_cleanup_cfg;
}

/* Copies of a statement each have all its counts, and its old divisor or none. */
void fit_to_block(histogram_value histogram, gimple *division, gcov_type runs) {
  gcov_type *counters = histogram->hvalue.counters;
  bool lists_values = histogram->type == HIST_TYPE_TOPN_VALUES;
  double all = lists_values ? static_cast<double>(abs_hwi(counters[0])) : 0;
  for (unsigned i = 0; !lists_values && i < histogram->n_counters; i++)
    all += static_cast<double>(counters[i]);
  gcov_type rest = runs;
  for (unsigned i = lists_values ? 3 : 0; i < histogram->n_counters; i += 1 + lists_values) {
    double share = static_cast<double>(counters[i]) / std::max(all, 1.0);
    rest -= counters[i] = std::min(rest, static_cast<gcov_type>(share * static_cast<double>(runs)));
  }
  if (lists_values) counters[0] = counters[0] < 0 ? -runs : runs;
  histogram->hvalue.value = gimple_assign_rhs2(division);
}

bool is_due_now(gimple *stmt) {
  profile_count runs = gimple_bb(stmt)->count.ipa();
  if (!stmt_uses_divider(stmt) || !runs.nonzero_p()) return false;
  for (histogram_value each = gimple_histogram_value(cfun, stmt); each; each = each->hvalue.next)
    fit_to_block(each, stmt, runs.to_gcov_type());
  return true;
}

void end_silence() {
  if (silenced.empty()) return;
  for (cl_optimization *each : std::exchange(silenced, {})) each->x_flag_value_profile_transformations = 1;
  flag_value_profile_transformations =
      TREE_OPTIMIZATION(optimization_current_node)->x_flag_value_profile_transformations != 0;
}

} // namespace

/* Each function has the flag among its own options, which GCC loads when it turns to it. */
void postpone_value_profiles(void *next, void *) {
  end_silence();
  const opt_pass *pass = static_cast<opt_pass *>(next);
  if (pass->type != SIMPLE_IPA_PASS || strcmp(pass->name, "profile") != 0 || !flag_branch_probabilities ||
      !flag_value_profile_transformations || !may_rewrite())
    return;
  silenced.insert(TREE_OPTIMIZATION(optimization_current_node));
  cgraph_node *node;
  FOR_EACH_DEFINED_FUNCTION (node)
    if (opt_for_fn(node->decl, flag_value_profile_transformations)) silenced.insert(opts_for_fn(node->decl));
  for (cl_optimization *each : silenced) each->x_flag_value_profile_transformations = 0;
  flag_value_profile_transformations = 0;
  is_postponed = true;
}

/* GCC announces a pass only once it is through its gate. */
bool has_value_profile() {
  end_silence();
  return (is_postponed || (in_lto_p && may_rewrite())) && VALUE_HISTOGRAMS(cfun) &&
         flag_value_profile_transformations && profile_status_for_fn(cfun) == PROFILE_READ;
}

unsigned use_other_value_profiles() {
  unsigned todo = transform(is_due_at_once);
  return todo ? todo | TODO_rebuild_cgraph_edges : 0;
}

unsigned use_profiles_of_divisions() {
  unsigned todo = transform(is_due_now);
  has_tests = todo;
  return todo;
}

bool divisions_have_tests() { return has_tests; }

void forget_value_profiles(class loop *loop) {
  for (gimple *stmt : statements_in(loop))
    if (stmt_uses_divider(stmt)) gimple_remove_stmt_histograms(cfun, stmt);
}

long usual_divisor(gimple *division) {
  histogram_value values = gimple_histogram_value_of_type(cfun, division, HIST_TYPE_TOPN_VALUES);
  gcov_type value, count, all;
  return values && get_nth_most_common_value(nullptr, "divmod", values, &value, &count, &all) && value > 0 &&
                 value <= INT_MAX && all && static_cast<double>(count) >= USUAL * static_cast<double>(all)
             ? value
             : 0;
}

/* The counters are for the quotients 0 and 1, for larger ones, and for negative ones. */
bool dividend_is_mostly_small(gimple *remainder) {
  const gcov_type *quotients = counters_of(remainder, HIST_TYPE_INTERVAL);
  if (!quotients) return false;
  auto small = static_cast<double>(quotients[0] + quotients[1]);
  return small > 0 && small >= MOSTLY * (small + static_cast<double>(quotients[2] + quotients[3]));
}

void pass_profile_on(gimple *division, tree result) {
  gimple *copy = TREE_CODE(result) == SSA_NAME ? SSA_NAME_DEF_STMT(result) : nullptr;
  while (copy && gimple_assign_cast_p(copy) && TREE_CODE(gimple_assign_rhs1(copy)) == SSA_NAME)
    copy = SSA_NAME_DEF_STMT(gimple_assign_rhs1(copy));
  if (copy && stmt_uses_divider(copy) && !has_histograms(copy))
    gimple_duplicate_stmt_histograms(cfun, copy, cfun, division);
}
