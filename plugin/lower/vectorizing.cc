/* Gets rewritten loops vectorized at -O2 too. The options that this takes are put back after the vectorizer.
 */
#include "plugin/lower/lower.h"

namespace {

bool cost_model_changed, masking_changed;
vect_cost_model saved_cost_model;
int saved_masking, user_chose_masking;

/* A tuning may ask for masks too, unless the parameter counts as set by the user. */
void set_masking(int usage) {
  if (!std::exchange(masking_changed, true)) {
    saved_masking = param_vect_partial_vector_usage;
    user_chose_masking = global_options_set.x_param_vect_partial_vector_usage;
  }
  param_vect_partial_vector_usage = usage;
  global_options_set.x_param_vect_partial_vector_usage = !usage;
}

} // namespace

/* A forced loop is priced by the model for OpenMP SIMD, which accepts any cost. Unless the function has
   such loops of its own, that model is made the one of -O3 until the vectorizer is through. */
void request_vectorizing(class loop *loop, bool seems_cold) {
  bool already_eager = flag_tree_loop_vectorize && (flag_vect_cost_model == VECT_COST_MODEL_DYNAMIC ||
                                                    flag_vect_cost_model == VECT_COST_MODEL_UNLIMITED);
  if ((already_eager && !seems_cold) || user_disabled_vectorizer()) return;
  if (!cfun->has_force_vectorize_loops && !cost_model_changed) {
    saved_cost_model = flag_simd_cost_model;
    flag_simd_cost_model = VECT_COST_MODEL_DYNAMIC;
    cost_model_changed = true;
  }
  loop->force_vectorize = cfun->has_force_vectorize_loops = true;
}

void request_masked_tails(const class loop *root) {
  if (global_options_set.x_param_vect_partial_vector_usage || param_vect_partial_vector_usage) return;
  for (const class loop *loop = root; loop_outer(loop); loop = loop_outer(loop))
    if (loop_outer(loop)->inner != loop || loop->next) return;
  set_masking(1);
}

void forbid_masked_tails() { set_masking(0); }

bool vectorizer_options_changed() { return cost_model_changed || masking_changed; }

unsigned restore_vectorizer_options() {
  if (std::exchange(cost_model_changed, false)) flag_simd_cost_model = saved_cost_model;
  if (std::exchange(masking_changed, false)) {
    param_vect_partial_vector_usage = saved_masking;
    global_options_set.x_param_vect_partial_vector_usage = user_chose_masking;
  }
  return 0;
}
