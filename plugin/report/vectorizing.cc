/* Gets rewritten loops vectorized at -O2 too, and finds out whether they were.

   Loops do not keep their identity through GCC's loop passes, but vector statements keep the source
   locations of the scalar ones. Only locations and text are held across passes; GCC collects trees. */
#include "plugin/report/report.h"

namespace {

struct PendingNote {
  int loop;
  location_t location;
  std::string text, obstacle;
};

std::map<location_t, int> watched; /* To the number of the source loop. */
std::vector<PendingNote> notes;
bool cost_model_changed, masks_turned_on;
vect_cost_model saved_cost_model;

std::string likely_obstacle(class loop *loop) {
  if (user_disabled_vectorizer()) return "the vectorizer is turned off";
  for (gimple *stmt : statements_in(loop)) {
    if (is_gimple_call(stmt) && gimple_vdef(stmt))
      return gimple_call_builtin_p(stmt, BUILT_IN_NORMAL) && flag_errno_math
                 ? "a library call may set errno; try -fno-math-errno"
                 : "it has a call; let GCC inline it";
  }
  if (get_loop_exit_edges(loop).length() > 1) return "it can stop early";
  for (gphi_iterator at = gsi_start_nonvirtual_phis(loop->header); !gsi_end_p(at);
       gsi_next_nonvirtual_phi(&at))
    if (FLOAT_TYPE_P(TREE_TYPE(gimple_phi_result(at.phi()))) && !flag_associative_math)
      return "it carries a floating-point value in order; -ffast-math allows otherwise";
  return "GCC's vectorizer declined; -fopt-info-vec-missed gives its reasons";
}

/* A loop that became memcpy or memset counts too. */
bool works_on_vectors(gimple *stmt) {
  if (gimple_call_builtin_p(stmt, BUILT_IN_MEMCPY) || gimple_call_builtin_p(stmt, BUILT_IN_MEMSET) ||
      gimple_call_builtin_p(stmt, BUILT_IN_MEMMOVE))
    return true;
  for (unsigned i = 0; i < gimple_num_ops(stmt) && !is_gimple_debug(stmt); i++)
    if (gimple_op(stmt, i) && TREE_TYPE(gimple_op(stmt, i)) && VECTOR_TYPE_P(TREE_TYPE(gimple_op(stmt, i))))
      return true;
  return false;
}

std::set<int> vectorized_loops() {
  std::set<int> loops;
  basic_block block;
  FOR_EACH_BB_FN (block, cfun)
    for (gimple_stmt_iterator at = gsi_start_bb(block); !gsi_end_p(at); gsi_next(&at)) {
      auto source = watched.find(get_pure_location(gimple_location(gsi_stmt(at))));
      if (source != watched.end() && works_on_vectors(gsi_stmt(at))) loops.insert(source->second);
    }
  return loops;
}

} // namespace

/* A forced loop is priced by the model for OpenMP SIMD, which accepts any cost. Unless the function has
   such loops of its own, that model is made the one of -O3 until the vectorizer is through. */
void request_vectorizing(class loop *loop) {
  bool already_eager = flag_tree_loop_vectorize && (flag_vect_cost_model == VECT_COST_MODEL_DYNAMIC ||
                                                    flag_vect_cost_model == VECT_COST_MODEL_UNLIMITED);
  if (already_eager || user_disabled_vectorizer()) return;
  if (!cfun->has_force_vectorize_loops && !cost_model_changed) {
    saved_cost_model = flag_simd_cost_model;
    flag_simd_cost_model = VECT_COST_MODEL_DYNAMIC;

    cost_model_changed = true;
  }
  loop->force_vectorize = cfun->has_force_vectorize_loops = true;
}

void request_masked_tails(const class loop *root) {
  if (!CAN_MASK_WIDE_TAILS || global_options_set.x_param_vect_partial_vector_usage ||
      param_vect_partial_vector_usage)
    return;
  for (const class loop *loop = root; loop_outer(loop); loop = loop_outer(loop))
    if (loop_outer(loop)->inner != loop || loop->next) return;
  param_vect_partial_vector_usage = 1;
  masks_turned_on = true;
}

void watch_statement(class loop *loop, gimple *stmt) {
  if (options.report && gimple_has_location(stmt))
    watched[get_pure_location(gimple_location(stmt))] = loop->num;
}

void report_after_vectorizing(const SourceLoop *loop, const char *text) {
  notes.push_back({loop->number, LOCATION_LOCUS(loop_location(loop)), text, likely_obstacle(gcc_loop(loop))});
}

bool vectorizing_is_watched() {
  return cost_model_changed || masks_turned_on || !notes.empty() || !watched.empty();
}

unsigned finish_vectorizing() {
  if (cost_model_changed) flag_simd_cost_model = saved_cost_model;
  if (std::exchange(masks_turned_on, false)) param_vect_partial_vector_usage = 0;
  std::set<int> vectorized = notes.empty() ? std::set<int>() : vectorized_loops();
  for (const PendingNote &note : notes) {
    std::string outcome = vectorized.count(note.loop) ? "vectorized" : "not vectorized: " + note.obstacle;
    say(SAY_NOTE_WITH_SIMD, note.location, (note.text + "; " + outcome).c_str());
  }
  cost_model_changed = false;
  notes.clear();
  watched.clear();
  return 0;
}
