/* Everything that the plugin says, and the watch on the vectorizer that the report needs. */
#ifndef LOOPSPLIT_REPORT_H
#define LOOPSPLIT_REPORT_H

#include "plugin/outline.h"

/* diagnostics.cc */
void say(Tone tone, location_t location, const char *text);
void say(const Message &message);
/* For a pragma that reaches no loop. The arguments are those of `judge_unserved`. */
void report_unserved(location_t location, const Clauses &clauses, Unserved cause, const char *subject,
                     bool divides);
bool build_is_instrumented();

/* vectorizing.cc */
void request_vectorizing(class loop *loop);
/* GCC has one switch for a function, so this does nothing if the user has set it, or has loops beside the
 * root. */
void request_masked_tails(const class loop *root);
/* The statement is in a hot copy of that source loop. */
void watch_statement(class loop *loop, gimple *stmt);
/* Prints the note once it is known whether the loop was vectorized. */
void report_after_vectorizing(const SourceLoop *loop, const char *text);
bool vectorizing_is_watched();
unsigned finish_vectorizing();

#endif
