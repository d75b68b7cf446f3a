/* Everything that the plugin says, and the watch on the vectorizer that the report needs. */
#ifndef LOOPSPLIT_REPORT_H
#define LOOPSPLIT_REPORT_H

#include "plugin/outline.h"

/* diagnostics.cc */
/* What instances and inlined copies have in common is said once. Notes wait for the end of the compilation.
 */
void say(Tone tone, location_t location, const char *text);
/* For a pragma that reaches no loop. The arguments are those of `judge_unserved`. */
void report_unserved(location_t location, const Clauses &clauses, Unserved cause, const char *subject,
                     bool divides);
bool build_is_instrumented();
Arena *lasting_arena();
/* The rows of the current function wait for the vectorizer. */
void hold_rows(const List &rows);
void conclude_rows();
const List &concluded_rows();
void print_notes(void *, void *);

/* records.cc */
void write_record(void *, void *);
/* An earlier link of the same output may have had more partitions. */
void remove_records_of_link(void *, void *);

/* places.cc */
/* Where messages about the loop stand. */
location_t message_location(Outline &outline, const SourceLoop *loop);
Place place_of_loop(SourceFunction *function, const SourceLoop *loop);
/* Those of `functions=` that a function of this compilation matches. */
const List &matched_patterns();
unsigned keep_picked_function_apart();

/* quotes.cc */
/* Parts a division from the call or macro that it is in. Messages add the outer quotes. */
constexpr const char *QUOTE_AND_USE = "' in '";
/* A division as the user wrote it. */
const char *quote(Outline &outline, Arena *arena, gimple *division);

/* spellings.cc */
Spelling spell_site(SourceFunction *function, const Attempt *attempt, const Stmt *stmt);
const char *data_type_of(SourceFunction *function, const Attempt *attempt, int tag);

/* c_text.cc: the source's name for a variable or member that the value is, or null. */
const char *name_of_value(Arena *arena, tree value);

/* givens.cc */
Givens givens_of(class loop *loop, location_t location);

/* watch.cc */
/* Returns the tag for the copies in the part's loop. */
unsigned watch_copy(Part *part);
void watch_original(Part *part, class loop *loop);
bool vectorizer_is_watched();
unsigned look_before_vectorizer();
unsigned look_after_vectorizer();
void end_watch();

/* obstacles.cc: for a loop as the vectorizer gets it. */
void find_obstacles(class loop *loop, Part *part);
bool works_on_vectors(const gimple *stmt);
/* It lasts for the compilation. */
const char *name_of_callee(const gimple *call);

/* dependences.cc: adds to the obstacles of a part. */
void find_dependences(class loop *loop, Part *part);
/* True if only a store of the loop could change the value. */
bool is_reloaded(tree value, class loop *loop);

#endif
