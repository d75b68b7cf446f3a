/* Passes the core's messages to GCC. */
#include "plugin/report/report.h"

namespace {

void remark(dump_flags_t kind, location_t location, const char *text) {
  if (dump_enabled_p())
    dump_printf_loc(kind, dump_user_location_t::from_location_t(location), "loopsplit: %s\n", text);
}

} // namespace

void say(Tone tone, location_t location, const char *text) {
  switch (tone) {
  case SAY_NOTHING: return;
  case SAY_OPTIMIZED: return remark(MSG_OPTIMIZED_LOCATIONS, location, text);
  case SAY_MISSED: return remark(MSG_MISSED_OPTIMIZATION, location, text);
  case SAY_NOTE_WITH_SIMD: remark(MSG_NOTE, location, text); gcc_fallthrough();
  case SAY_NOTE: return inform(location, "loopsplit: %s", text);
  case SAY_WARNING: warning_at(location, 0, "loopsplit: %s", text); return;
  case SAY_ERROR: return error_at(location, "loopsplit: %s", text);
  }
}

void say(const Message &message) {
  if (message.tone == SAY_NOTE_WITH_SIMD)
    report_after_vectorizing(message.loop, message.text);
  else if (message.tone)
    say(message.tone, loop_location(message.loop), message.text);
}

void report_unserved(location_t location, const Clauses &clauses, Unserved cause, const char *subject,
                     bool divides) {
  ScopedArena arena;
  options.instrumented = build_is_instrumented();
  Message message = judge_unserved(&arena, &options, &clauses, cause, subject, divides);
  if (!message.text) return;
  for (Tone tone : {SAY_MISSED, message.tone, options.report ? SAY_NOTE : SAY_NOTHING})
    say(tone, location, message.text);
}

bool build_is_instrumented() {
  return flag_trapv || flag_sanitize || flag_sanitize_coverage || profile_arc_flag ||
         flag_instrument_function_entry_exit || counts_conditions();
}
