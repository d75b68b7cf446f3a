/* Keeps the small loops of a function with a gate within one cache line each. The gate shifts the original
   loop, which would otherwise gain or lose by luck. */
#include "plugin/lower/lower.h"

namespace {

/* A loop that crosses a line takes two cycles in place of one. Padding runs in every call, so it is at most
 * four no-ops. */
const int LINE_LOG = 6, MOST_PADDING = 40;
/* GCC's sum for a loop of the short-call benchmark is up to this many bytes too low. */
const int LENGTH_ERROR = 4;

function *gated_function;

/* The bytes of the innermost loop that starts at the label. Zero if there is none that fits a line, or if it
 * makes a call. */
int small_loop_bytes(rtx_insn *label) {
  std::set<rtx> inner_labels;
  int bytes = 0;
  for (rtx_insn *insn = NEXT_INSN(label); insn && !BARRIER_P(insn); insn = NEXT_INSN(insn)) {
    if (LABEL_P(insn)) inner_labels.insert(insn);
    if (!NONDEBUG_INSN_P(insn)) continue;
    bytes += get_attr_min_length(insn);
    if (bytes > 1 << LINE_LOG || CALL_P(insn)) break;
    if (JUMP_P(insn) && JUMP_LABEL(insn) == label) return bytes;
    if (JUMP_P(insn) && inner_labels.count(JUMP_LABEL(insn))) break;
  }
  return 0;
}

/* The assembler pads only if it takes no more than that many bytes. */
void pad_before(rtx_insn *label, int log, int most_bytes) {
  std::string text = ".p2align " + std::to_string(log) + ",," + std::to_string(most_bytes);
  emit_insn_before(gen_rtx_ASM_INPUT_loc(VOIDmode, ggc_strdup(text.c_str()), BUILTINS_LOCATION), label);
}

void keep_within_line(rtx_insn *label) {
  align_flags usual = label_to_alignment(label);
  int bytes = usual.levels[0].log ? small_loop_bytes(label) : 0;
  if (!bytes) return;
  /* GCC's own padding comes first, or it would move the loop again. */
  for (align_flags_tuple level : usual.levels)
    if (level.log) pad_before(label, level.log, level.maxskip);
  pad_before(label, LINE_LOG, std::min(bytes + LENGTH_ERROR, MOST_PADDING));
}

class AlignLoops : public rtl_opt_pass {
public:
  AlignLoops()
      : rtl_opt_pass({RTL_PASS, "loopsplit_align", OPTGROUP_NONE, TV_PLUGIN_RUN, 0, 0, 0, 0, 0}, g) {}
  bool gate(function *fun) override { return std::exchange(gated_function, nullptr) == fun; }
  unsigned execute(function *) override {
    for (rtx_insn *insn = get_insns(); insn; insn = NEXT_INSN(insn))
      if (LABEL_P(insn)) keep_within_line(insn);
    return 0;
  }
};

} // namespace

/* The user's own alignment stands. */
void align_small_loops() {
  if (ASSEMBLER_SIZES_JUMPS && !global_options_set.x_str_align_loops && align_loops.levels[0].log)
    gated_function = cfun;
}

opt_pass *make_alignment_pass() { return new AlignLoops(); }
