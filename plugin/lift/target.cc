/* Tells the core what the target has, what it costs, and what GCC would do with a loop on its own. */
#include "plugin/lift/lifter.h"

namespace {

long cycles(int rtx_cost) { return std::min(std::max(rtx_cost / COSTS_N_INSNS(1), 1), 1000); }

long vector_cost(machine_mode mode) {
  if (!VECTOR_MODE_P(mode)) return default_settings.vector_cost;
  int scalar = targetm.vectorize.builtin_vectorization_cost(scalar_stmt, float_type_node, 0);
  int vector = targetm.vectorize.builtin_vectorization_cost(
      vector_stmt, build_vector_type_for_mode(float_type_node, mode), 0);
  return std::min(std::max(100L * vector / std::max(scalar, 1), 100L), 1000L);
}

long narrowest_maskable() {
  for (tree element : {intQI_type_node, intHI_type_node, intSI_type_node}) {
    machine_mode mode = targetm.vectorize.preferred_simd_mode(SCALAR_TYPE_MODE(element));
    tree vector = VECTOR_MODE_P(mode) ? build_vector_type_for_mode(element, mode) : NULL_TREE;
    if (vector &&
        direct_internal_fn_supported_p(IFN_MASK_LOAD, vector, truth_type_for(vector), OPTIMIZE_FOR_SPEED))
      return TYPE_PRECISION(element);
  }
  return 0;
}

} // namespace

void describe_target(Settings *settings, const class loop *root) {
  machine_mode mode = targetm.vectorize.preferred_simd_mode(SFmode);
  poly_uint16 bits = GET_MODE_BITSIZE(mode);
  settings->vector_bits = user_disabled_vectorizer() ? 0 : constant_lower_bound(bits);
  settings->masked =
      !bits.is_constant() || (CAN_MASK_WIDE_TAILS && global_options_set.x_param_vect_partial_vector_usage &&
                              param_vect_partial_vector_usage && known_eq(bits, 512U));
  settings->maskable = narrowest_maskable();
  settings->big_endian = BYTES_BIG_ENDIAN || WORDS_BIG_ENDIAN;
  settings->gathers = EMULATES_GATHERS;
  settings->uniform_shifts = !vectors_shift_each_lane();
  settings->floats = floats_are_in_sse();
  settings->pointer_bits = TYPE_PRECISION(sizetype);
  settings->widest_bits = targetm.scalar_mode_supported_p(TImode) ? 128 : 64;
  settings->divide32 = cycles(udiv_cost(true, SImode));
  settings->divide64 = cycles(udiv_cost(true, DImode));
  settings->multiply = cycles(mul_cost(true, SImode));
  settings->vector_cost = vector_cost(mode);
  settings->tuned = tuning_knows_divider();
  settings->vectorizes = vectorizes_any_loop();
  settings->reorders = flag_associative_math;
  settings->nested = loop_depth(root) > 1;
  settings->profiled = has_profile(root);
}
