/* Describes a loop as the user knows it. */
#include "plugin/lift/lift.h"
#include "plugin/report/frames.h"
#include "plugin/report/report.h"

namespace {

List matched;

Syntax syntax_at(const Frame &frame) { return syntax_of(LOCATION_FILE(in_text(frame.location))); }

void add_names(Arena *arena, const Frame &frame, List *names) {
  for (tree function = frame.function; function; function = decl_function_context(DECL_ORIGIN(function))) {
    FunctionName name = {plain_function_name(arena, source_name(function, syntax_at(frame)).c_str()),
                         syntax_at(frame) != SYNTAX_C};
    note_matches(lasting_arena(), &options.functions, &name, &matched);
    list_add(arena, names, arena_copy(arena, &name, sizeof name));
  }
}

const char *instance_of(Arena *arena, const Frame &frame) {
  std::string own = source_name(frame.function, syntax_at(frame));
  std::string outer = source_name(current_function_decl, syntax_of(DECL_SOURCE_FILE(current_function_decl)));
  return own == outer ? arena_format(arena, "'%s'", own.c_str())
                      : arena_format(arena, "'%s' inlined into '%s'", own.c_str(), outer.c_str());
}

/* Zero if the statement has none in the loop's file. */
int line_in_loop(const Home &home, gimple *stmt, const Place &place) {
  Frames frames = frames_at(gimple_location(stmt));
  size_t level = level_of(frames, home);
  expanded_location where =
      expand_location(level < frames.size() ? in_text(frames[level].location) : UNKNOWN_LOCATION);
  return where.file && !strcmp(where.file, place.file) ? where.line : 0;
}

void add_divisions(Outline &outline, const LoopSurvey *survey, Place *place) {
  std::set<std::string> known;
  EACH_ITEM (DivisionSurvey, notable, survey->notable) {
    auto *division = static_cast<gimple *>(notable->origin);
    if (!is_standard(frames_at(gimple_location(division))[0])) place->is_standard = false;
    const char *text = quote(outline, outline.lasting, division);
    if (known.insert(text).second) list_add(outline.lasting, &place->divisions, text);
  }
}

} // namespace

location_t message_location(Outline &outline, const SourceLoop *loop) {
  bool is_written = loop->pragma && loop->pragma->location;
  return in_text(is_written ? static_cast<location_t>(loop->pragma->location)
                            : home_of(outline, gcc_loop(loop)).frames[0].location);
}

const List &matched_patterns() { return matched; }

/* GCC merges functions that are alike, and the one that it keeps may be one that is not picked. */
unsigned keep_picked_function_apart() {
  ScopedArena arena;
  List names = {};
  add_names(&arena, frames_at(DECL_SOURCE_LOCATION(current_function_decl))[0], &names);
  tree &attributes = DECL_ATTRIBUTES(current_function_decl);
  if (needs_no_pragma(&options) && number_of_loops(cfun) > 1 &&
      patterns_pick(&arena, &options.functions, &names))
    attributes = tree_cons(get_identifier("no_icf"), NULL_TREE, attributes);
  return 0;
}

Place place_of_loop(SourceFunction *function, const SourceLoop *source) {
  Outline &outline = *static_cast<Outline *>(function);
  Arena *arena = outline.lasting;
  class loop *loop = gcc_loop(source);
  const Home &home = home_of(outline, loop);
  const Frame &frame = home.frames[0];
  location_t location = in_text(frame.location);
  expanded_location where = expand_location(location);
  Place place = {};
  place.location = location;
  place.file = arena_format(arena, "%s", where.file ? where.file : main_input_filename);
  place.line = place.last_line = where.line;
  place.column = where.column;
  for (const Frame &each : home.frames) add_names(arena, each, &place.functions);
  place.instance = instance_of(arena, frame);
  place.symbol = arena_format(
      arena, "%s",
      targetm.strip_name_encoding(IDENTIFIER_POINTER(DECL_ASSEMBLER_NAME(current_function_decl))));
  place.takes_pragma = syntax_at(frame) == SYNTAX_C && !home.is_borrowed && !in_system_header_at(location);
  place.is_standard = home.is_borrowed;
  place.is_in_library = is_standard(frame);
  place.cycles = flag_branch_probabilities && profile_status_for_fn(cfun) == PROFILE_READ ? 0 : -1;
  place.givens = givens_of(loop, location);
  add_divisions(outline, source->survey, &place);
  /* gfortran writes such a procedure for each derived type. */
  place.is_standard |= syntax_at(frame) != SYNTAX_C && strstr(place.instance, "__final_");
  for (gimple *stmt : statements_in(loop)) {
    int line = line_in_loop(home, stmt, place);
    place.last_line = std::max(place.last_line, line);
    if (gimple_bb(stmt)->loop_father != loop) continue;
    if (line) list_add_once(arena, &place.lines, as_key(line));
    profile_count count = gimple_bb(stmt)->count.ipa();
    if (place.cycles >= 0 && count.initialized_p())
      place.cycles += static_cast<double>(count.to_gcov_type()) * estimate_num_insns(stmt, &eni_time_weights);
  }
  return place;
}
