/* GCC's headers in the order that they need, and all differences between GCC 11 and 16. */
#ifndef LOOPSPLIT_GCC_COMPAT_H
#define LOOPSPLIT_GCC_COMPAT_H

#include <cxxabi.h>
#include <memory> /* GCC 11 has no switch for it, and it must come first. */

#define INCLUDE_ALGORITHM
#define INCLUDE_MAP
#define INCLUDE_MEMORY
#define INCLUDE_SET
#define INCLUDE_STRING
#define INCLUDE_VECTOR
// clang-format off
#include "gcc-plugin.h"
#include "tree.h"
#ifdef INCLUDE_CXX_FRONT_END
#include "cp/cp-tree.h"
#endif
#include "memmodel.h"
#include "target.h"
#include "gimple.h"
#include "ssa.h"
#include "alias.h"
#include "attribs.h"
#include "builtins.h"
#include "cfganal.h"
#include "cfghooks.h"
#include "cfgloop.h"
#include "cfgloopmanip.h"
#include "cgraph.h"
#include "context.h"
#include "c-family/c-common.h"
#include "c-family/c-pragma.h"
#include "diagnostic.h"
#include "except.h"
#include "rtl.h"
#include "emit-rtl.h"
#include "expmed.h"
#include "flags.h"
#include "fold-const.h"
#include "gimple-iterator.h"
#include "gimple-fold.h"
#include "gimple-walk.h"
#include "gimplify.h"
#include "internal-fn.h"
#include "ipa-utils.h"
#include "json.h"
#include "langhooks.h"
#include "opts.h"
#include "output.h"
#include "predict.h"
#include "stor-layout.h"
#include "toplev.h"
#include "tree-cfg.h"
#include "tree-cfgcleanup.h"
#include "tree-dfa.h"
#include "tree-eh.h"
#include "tree-inline.h"
#include "tree-into-ssa.h"
#include "tree-iterator.h"
#include "tree-pass.h"
#include "tree-pretty-print.h"
#include "tree-ssa.h"
#include "tree-ssa-loop.h"
#include "tree-ssa-loop-ivopts.h"
#include "tree-ssa-loop-niter.h"
#include "tree-scalar-evolution.h"
#include "tree-data-ref.h"
#include "value-prof.h"
#include "varasm.h"
#include "bversion.h"
#if BUILDING_GCC_MAJOR >= 12
#include "value-query.h"
#endif
#if BUILDING_GCC_MAJOR >= 16
#include "diagnostics/file-cache.h"
#endif
// clang-format on

#if BUILDING_GCC_MAJOR < 11
#error "loopsplit needs GCC 11 or later"
#endif

/* GCC 11's C parser takes a pragma for the whole body of a brace-less `if` or loop. */
constexpr bool PRAGMA_CAN_REPLACE_BODY = BUILDING_GCC_MAJOR == 11;

/* GCC 12's vectorizer fuses products into alternating sums, whatever -ffp-contract says. */
constexpr bool VECTORIZER_IGNORES_FP_CONTRACT = BUILDING_GCC_MAJOR <= 12;

#ifdef TARGET_AVX512F
constexpr bool BUILT_FOR_X86 = true;
#else
constexpr bool BUILT_FOR_X86 = false;
#endif

constexpr bool KNOWN_MASKS_GO_WRONG = BUILT_FOR_X86 && BUILDING_GCC_MAJOR <= 13;

/* It builds a vector from single loads where the target has no gather. */
constexpr bool EMULATES_GATHERS = BUILDING_GCC_MAJOR >= 12;

/* With AVX-512, if '--param vect-partial-vector-usage' is on. */
constexpr bool CAN_MASK_WIDE_TAILS = !BUILT_FOR_X86 || BUILDING_GCC_MAJOR >= 14;

/* Plugins lack the header that would tell which targets vectorize MULT_HIGHPART_EXPR. */
constexpr bool HAS_HIGH_PRODUCTS = BUILT_FOR_X86;

/* SVE has it. */
constexpr bool VECTORS_LACK_DIVISION = BUILT_FOR_X86;

/* On other targets GCC chooses each jump's reach from the bytes that it knows of. */
constexpr bool ASSEMBLER_SIZES_JUMPS = BUILT_FOR_X86;

/* Generic tuning is for the slowest divider. The tables for Intel's cores since Cannon Lake long kept the
   older ones' figures. */
inline bool tuning_knows_divider() {
#ifdef TARGET_AVX512F
  return ix86_tune != PROCESSOR_GENERIC && (ix86_tune < PROCESSOR_CANNONLAKE || ix86_tune > PROCESSOR_INTEL);
#else
  return false;
#endif
}

/* Plugins lack the header that would tell which vector operations a target has. These are x86's gaps. */
inline bool vectors_shift_each_lane() {
#ifdef TARGET_AVX512F
  return TARGET_AVX2 || TARGET_XOP;
#else
  return true;
#endif
}

/* True on x86 if `float` and `double` are computed in vector registers, and never on the x87. */
inline bool floats_are_in_sse() {
#ifdef TARGET_AVX512F
  return TARGET_SSE2 && ix86_fpmath == FPMATH_SSE;
#else
  return false;
#endif
}

inline bool vectors_convert_long_integers() {
#ifdef TARGET_AVX512F
  return TARGET_AVX512DQ;
#else
  return true;
#endif
}

inline bool vectors_shift_by_lane() {
#ifdef TARGET_AVX512F
  return TARGET_AVX2 || TARGET_XOP;
#else
  return true;
#endif
}

inline bool builds_kernel() {
#ifdef TARGET_AVX512F
  return ix86_cmodel == CM_KERNEL;
#else
  return false;
#endif
}

inline bool lacks_sse4() {
#ifdef TARGET_AVX512F
  return !TARGET_SSE4_1;
#else
  return false;
#endif
}

inline bool writes_intel_syntax() {
#ifdef TARGET_AVX512F
  return ix86_asm_dialect == ASM_INTEL;
#else
  return false;
#endif
}

/* True for x87 arithmetic. */
inline bool scalars_are_computed_wide() {
  flt_eval_method method = targetm.c.excess_precision(EXCESS_PRECISION_TYPE_IMPLICIT);
  return method == FLT_EVAL_METHOD_PROMOTE_TO_LONG_DOUBLE || method == FLT_EVAL_METHOD_UNPREDICTABLE;
}

/* The bounds that GCC has recorded for an integer name, wherever it is used. */
inline bool recorded_bounds(tree name, wide_int *low, wide_int *high) {
#if BUILDING_GCC_MAJOR >= 12
  int_range<2> range;
  if (!get_global_range_query()->range_of_expr(range, name) || range.undefined_p() || range.varying_p())
    return false;
  *low = range.lower_bound();
  *high = range.upper_bound();
  return true;
#else
  return get_range_info(name, low, high) == VR_RANGE;
#endif
}

inline void record_bounds(tree name, const wide_int &low, const wide_int &high) {
#if BUILDING_GCC_MAJOR >= 14
  set_range_info(name, int_range<1>(TREE_TYPE(name), low, high));
#elif BUILDING_GCC_MAJOR == 13
  set_range_info(name, value_range(TREE_TYPE(name), low, high));
#else
  set_range_info(name, VR_RANGE, low, high);
#endif
}

/* From GCC 12 on, -O2 has the vectorizer, so a cleared flag is the user's doing. */
inline bool user_disabled_vectorizer() {
  if (flag_tree_loop_vectorize) return false;
#if BUILDING_GCC_MAJOR == 11
  bool disabled = optimize > 2 || DECL_FUNCTION_SPECIFIC_OPTIMIZATION(current_function_decl) != nullptr;
  for (unsigned i = 0; i < save_decoded_options_count; i++) {
    size_t option = save_decoded_options[i].opt_index;
    disabled |= option == OPT_ftree_vectorize || option == OPT_ftree_loop_vectorize;
  }
  return disabled;
#else
  return true;
#endif
}

/* -fcondition-coverage and -fpath-coverage */
inline bool counts_conditions() {
#if BUILDING_GCC_MAJOR >= 15
  return condition_coverage_flag || path_coverage_flag;
#elif BUILDING_GCC_MAJOR == 14
  return condition_coverage_flag;
#else
  return false;
#endif
}

inline void silence_warnings(tree object) {
#if BUILDING_GCC_MAJOR >= 12
  suppress_warning(object);
#else
  TREE_NO_WARNING(object) = true;
#endif
}

inline void silence_warnings(gimple *stmt) {
#if BUILDING_GCC_MAJOR >= 12
  suppress_warning(stmt);
#else
  gimple_set_no_warning(stmt, true);
#endif
}

/* Empty if the file cannot be read. */
inline std::string source_line(const char *file, int number) {
#if BUILDING_GCC_MAJOR >= 14
  auto line = global_dc->get_file_cache().get_source_line(file, number);
#else
  char_span line = location_get_source_line(file, number);
#endif
  return line ? std::string(line.get_buffer(), line.length()) : "";
}

inline void hide_carets() {
#if BUILDING_GCC_MAJOR >= 16
  global_dc->get_source_printing_options().enabled = false;
#elif BUILDING_GCC_MAJOR >= 14
  global_dc->m_source_printing.enabled = false;
#else
  global_dc->show_caret = false;
#endif
}

#if BUILDING_GCC_MAJOR == 11
/* GCC 11 writes a backslash as a newline. */
class JsonString : public json::value {
public:
  explicit JsonString(const char *text) : text_(text) {}
  json::kind get_kind() const override { return json::JSON_STRING; }
  void print(pretty_printer *out) const override {
    pp_character(out, '"');
    for (char c : text_) {
      if (c == '"' || c == '\\') pp_character(out, '\\');
      pp_character(out, c);
    }
    pp_character(out, '"');
  }

private:
  std::string text_;
};
#else
using JsonString = json::string;
#endif

inline void write_json(const json::value &value, FILE *file) {
#if BUILDING_GCC_MAJOR >= 14
  value.dump(file, false);
#else
  value.dump(file);
#endif
}

inline gimple *last_real_stmt(basic_block block) { return gsi_stmt(gsi_last_nondebug_bb(block)); }

/* A clean-up pass with the parameters that its last instance in GCC's own pipeline has. */
inline opt_pass *make_cleanup_ccp(gcc::context *context) {
  opt_pass *pass = make_pass_ccp(context);
  pass->set_pass_param(0, true);
  return pass;
}

#endif
