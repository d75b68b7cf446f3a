/* Passes the core's messages to GCC, and keeps the report until the compilation ends. */
#include "plugin/report/frames.h"
#include "plugin/report/report.h"

namespace {

ScopedArena lasting;
List waiting_rows, rows;
std::set<std::pair<location_t, std::string>> said;
std::vector<std::pair<location_t, std::string>> notes;

bool has_printed;

std::tuple<std::string, int, int> order_of(location_t location) {
  expanded_location place = expand_location(location);
  return std::make_tuple(place.file ? place.file : "", place.line, place.column);
}

void remark(dump_flags_t kind, location_t location, const char *text) {
  if (dump_enabled_p())
    dump_printf_loc(kind, dump_user_location_t::from_location_t(location), "loopsplit: %s\n", text);
}

} // namespace

void say(Tone tone, location_t location, const char *text) {
  location = in_text(location);
  if (tone == SAY_OPTIMIZED || tone == SAY_MISSED)
    return remark(tone == SAY_MISSED ? MSG_MISSED_OPTIMIZATION : MSG_OPTIMIZED_LOCATIONS, location, text);
  if (tone == SAY_NOTHING || !said.emplace(location, text).second) return;
  if (tone == SAY_NOTE) notes.emplace_back(location, text);
  if (tone == SAY_WARNING) warning_at(location, 0, "loopsplit: %s", text);
  if (tone == SAY_ERROR) error_at(location, "loopsplit: %s", text);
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

Arena *lasting_arena() { return &lasting; }

void hold_rows(const List &held) {
  EACH_ITEM (Row, row, held) list_add(&lasting, &waiting_rows, row);
}

void conclude_rows() {
  end_watch();
  EACH_ITEM (Row, row, waiting_rows) {
    auto location = static_cast<location_t>(row->place.location);
    if (const char *error = conclude_row(&lasting, row)) say(SAY_ERROR, location, error);
    if (options.report && row->note) remark(MSG_NOTE, location, row->note);
    if (row->note) list_add(&lasting, &rows, row);
  }
  waiting_rows.count = 0;
}

const List &concluded_rows() { return rows; }

/* By now GCC is in no function, so it heads no note with the name of a clone. */
void print_notes(void *, void *) {
  if (std::exchange(has_printed, true)) return;
  List merged = options.report ? notes_of_rows(&lasting, &rows) : List{};
  EACH_ITEM (Note, note, merged) say(SAY_NOTE, static_cast<location_t>(note->location), note->text);
  std::stable_sort(notes.begin(), notes.end(),
                   [](const auto &a, const auto &b) { return order_of(a.first) < order_of(b.first); });
  /* With a caret, gfortran puts the place on a line of its own. */
  if (lang_GNU_Fortran() && !notes.empty()) hide_carets();
  for (auto &note : notes) inform(note.first, "loopsplit: %s", note.second.c_str());
}
