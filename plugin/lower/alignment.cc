/* Places the small loops of a function with a gate where they run at full speed. The original loop, which the
   gate shifts, and the vector loops would otherwise gain or lose by luck. */
#include "plugin/lower/lower.h"

namespace {

/* A loop that crosses a line takes two cycles in place of one. Padding runs in every call, so it is at most
   four no-ops. */
const int LINE_LOG = 6, MOST_PADDING = 40;
/* GCC's sum for a loop of the short-call benchmark is up to this many bytes too low. */
const int LENGTH_ERROR = 4;
/* Skylake decodes a block anew in each iteration if a jump reaches its end. The short-call benchmark's cheap
   loops then run at 0.7. */
const int BLOCK_LOG = 5;

function *gated_function;

/* The bytes of the innermost loop that starts at the label. Zero if there is none that fits a line, if it
   makes a call, or if it is minor. GCC aligns what it takes for hot, but not the vector loops among many
   versions. */
int small_loop_bytes(rtx_insn *label) {
  std::set<rtx> inner_labels;
  int bytes = 0;
  bool matters = label_to_alignment(label).levels[0].log;
  for (rtx_insn *insn = NEXT_INSN(label); insn && !BARRIER_P(insn); insn = NEXT_INSN(insn)) {
    if (LABEL_P(insn)) inner_labels.insert(insn);
    if (!NONDEBUG_INSN_P(insn)) continue;
    bytes += get_attr_min_length(insn);
    if (bytes > 1 << LINE_LOG || CALL_P(insn)) break;
    if (rtx set = single_set(insn)) matters |= VECTOR_MODE_P(GET_MODE(SET_DEST(set)));
    if (JUMP_P(insn) && JUMP_LABEL(insn) == label) return matters ? bytes : 0;
    if (JUMP_P(insn) && inner_labels.count(JUMP_LABEL(insn))) break;
  }
  return 0;
}

rtx assembly(const std::string &text) {
  return gen_rtx_ASM_INPUT_loc(VOIDmode, ggc_strdup(text.c_str()), BUILTINS_LOCATION);
}

/* The assembler pads only if it takes no more than that many bytes. */
void pad_before(rtx_insn *label, int log, int most_bytes) {
  emit_insn_before(assembly(".p2align " + std::to_string(log) + ",," + std::to_string(most_bytes)), label);
}

void keep_within_line(rtx_insn *label, int bytes) {
  /* GCC's own padding comes first, or it would move the loop again. */
  for (align_flags_tuple level : label_to_alignment(label).levels)
    if (level.log) pad_before(label, level.log, level.maxskip);
  pad_before(label, LINE_LOG, std::min(bytes + LENGTH_ERROR, MOST_PADDING));
}

std::string new_mark() {
  static unsigned marks;
  return ".Lloopsplit" + std::to_string(marks++);
}

/* The loop's only jump, or null if padding inside could make the loop's length depend on its address. The
   assembler may be told to pad jumps, and may then never settle on a layout. */
rtx_insn *end_of_rigid_loop(rtx_insn *label) {
  for (rtx_insn *insn = NEXT_INSN(label); !LABEL_P(insn); insn = NEXT_INSN(insn)) {
    if (!NONDEBUG_INSN_P(insn)) continue;
    if (volatile_insn_p(PATTERN(insn)) || asm_noperands(PATTERN(insn)) >= 0) break;
    if (JUMP_P(insn)) return JUMP_LABEL(insn) == label ? insn : nullptr;
  }
  return nullptr;
}

/* Only the assembler knows addresses, so it adds one no-op if the loop's compare and jump would reach a
   block's end. GCC's padding rounds that up. `block` marks the start of any block in the same section. */
void keep_jump_within_block(rtx_insn *label, rtx_insn *jump, const std::string &block) {
  std::string start = new_mark(), compare = new_mark(), end = new_mark(), here = new_mark();
  std::string offset =
      "((" + here + "-" + block + ")+(" + end + "-" + start + "))&" + std::to_string((1 << BLOCK_LOG) - 1);
  emit_insn_before(assembly(here + ": .skip ((" + offset + ")<(" + end + "-" + compare + "))&1,0x90"), label);
  emit_insn_after(assembly(start + ":"), label);
  emit_insn_before(assembly(compare + ":"), prev_real_nondebug_insn(jump));
  emit_insn_after(assembly(end + ":"), jump);
}

/* Places the loops up to the end of the section, and returns the next section's first instruction. */
rtx_insn *place_loops(rtx_insn *insn) {
  std::string block;
  rtx_insn *last = insn;
  for (; insn && !(NOTE_P(insn) && NOTE_KIND(insn) == NOTE_INSN_SWITCH_TEXT_SECTIONS);
       insn = NEXT_INSN(insn)) {
    last = insn;
    int bytes = LABEL_P(insn) ? small_loop_bytes(insn) : 0;
    if (!bytes) continue;
    keep_within_line(insn, bytes);
    if (rtx_insn *jump = label_to_alignment(insn).levels[0].log ? end_of_rigid_loop(insn) : nullptr) {
      if (block.empty()) block = new_mark();
      keep_jump_within_block(insn, jump, block);
    }
  }
  if (!block.empty())
    emit_insn_after(assembly(".p2align " + std::to_string(BLOCK_LOG) + "\n" + block + ":"), last);
  return insn ? NEXT_INSN(insn) : nullptr;
}

class AlignLoops : public rtl_opt_pass {
public:
  AlignLoops()
      : rtl_opt_pass({RTL_PASS, "loopsplit_align", OPTGROUP_NONE, TV_PLUGIN_RUN, 0, 0, 0, 0, 0}, g) {}
  bool gate(function *fun) override { return std::exchange(gated_function, nullptr) == fun; }
  unsigned execute(function *) override {
    for (rtx_insn *insn = get_insns(); insn;) insn = place_loops(insn);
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
