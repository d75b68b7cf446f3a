/* Everything that the plugin says, and the watch on the vectorizer that the report needs. */
#ifndef LOOPSPLIT_REPORT_H
#define LOOPSPLIT_REPORT_H

#include "plugin/origin.h"

/* A remark of the core, tied to its loop. */
struct Finding {
  RemarkKind kind;
  class loop *loop;
  std::string text;
};

/* diagnostics.cc */
/* A warning, or an error under `require`. */
void complain(location_t location, bool required, const std::string &text);
/* For a pragma that has no loop to speak of. */
void report_unserved(location_t location, bool required, bool warns, const std::string &text);
/* Sets where the current function's annotated loops are. */
void locate_pragmas(const Pragmas *pragmas);
location_t loop_location(class loop *loop);
void remark(dump_flags_t kind, location_t location, const std::string &text);
/* Says what became of the nest under `root`. */
void report_findings(class loop *root, const Requests &requests, const std::vector<Finding> &findings);
void report_suggestion(const std::vector<Finding> &findings);

/* silence.cc */
void mark_as_copy(gimple *stmt);
void mark_as_copy(class loop *loop);
void silence_unset_results(const Origin &origin);
/* Sets an `int` to zero, in a way that GCC sees through only after its warnings. */
gimple *build_hidden_zero(tree result);
bool function_has_copies();
/* What remains of the copies, with all that GCC has made of them. */
std::vector<gimple *> copied_statements();
unsigned silence_copies();
unsigned finish_silencing();

/* masks.cc */
void hide_constant_masks(gimple *stmt);

/* vectorizing.cc */
void request_vectorizing(class loop *loop);
/* The statement is in a hot copy of that source loop. */
void watch_statement(class loop *loop, gimple *stmt);
/* Prints the note once it is known whether the loop was vectorized. */
void report_after_vectorizing(class loop *loop, const std::string &text);
bool vectorizing_is_watched();
unsigned finish_vectorizing();

#endif
