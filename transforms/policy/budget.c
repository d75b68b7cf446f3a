/* Shares out the code that rewrites may add to a file. Each nest gets its one best version in any case. What
   is left goes first to pragmas and hot code, and among equals by size. */
#include "transforms/policy/policy.h"

#include <limits.h>
#include <stdlib.h>

/* The least budget holds the largest nest of `make bench`, and a pragma's part nine in ten of them. The
   others are means over those kernels: of a nest with one version, and of a statement of the source. */
enum { LEAST_BYTES = 28 * 1024, PRAGMA_BYTES = 8 * 1024, FIRST_VERSION_BYTES = 900, STATEMENT_BYTES = 4 };
enum { FILE_PARTS = 5, HOT_PARTS = 100 };
/* Most loops that divide are left alone, so a few small ones need no share. */
enum { SPARED_STATEMENTS = 150 };

void open_budget(FileBudget *budget, const Options *options, long statements, long pragmas) {
  long part = statements * STATEMENT_BYTES / FILE_PARTS;
  budget->bytes =
      options->code >= 0 ? options->code : (part > LEAST_BYTES ? part : LEAST_BYTES) + pragmas * PRAGMA_BYTES;
  for (int i = budget->waiting.count; i--;) {
    const Applicant *nest = budget->waiting.items[i];
    if (nest->runs / HOT_PARTS > budget->hot_runs) budget->hot_runs = nest->runs / HOT_PARTS;
    /* Only the rewrite knows which loops `functions=` and `use` pick. */
    if (!nest->has_pragma && (!options->automatic || options->functions.count || options->choices))
      list_remove(&budget->waiting, nest);
  }
}

static bool comes_first(const FileBudget *budget, const Applicant *nest) {
  return nest->has_pragma || nest->runs > budget->hot_runs;
}

static Applicant applicant_for(SourceFunction *function, SourceLoop *loop) {
  const LoopSurvey *survey = survey_of(function, loop);
  return (Applicant){function->number, survey->statements, survey->runs,
                     is_requested(loop) || holds_pragma(loop)};
}

/* The one that stands for the nest in the census, which was taken before GCC's later passes. Or null. */
static const Applicant *find_waiting(const FileBudget *budget, const Applicant *nest) {
  const Applicant *nearest = NULL;
  EACH_ITEM (Applicant, other, budget->waiting)
    if (other->function == nest->function && other->has_pragma == nest->has_pragma &&
        (!nearest ||
         labs(other->statements - nest->statements) < labs(nearest->statements - nest->statements)))
      nearest = other;
  return nearest;
}

long room_for(SourceFunction *function, SourceLoop *loop) {
  const FileBudget *budget = function->budget;
  if (!loop->outer || insists(function, loop)) return INT_MAX;
  Applicant nest = applicant_for(function, loop);
  const Applicant *itself = find_waiting(budget, &nest);
  long spare = budget->bytes - FIRST_VERSION_BYTES;
  long rivals = -SPARED_STATEMENTS;
  EACH_ITEM (Applicant, other, budget->waiting) {
    if (other == itself) continue;
    int lead = comes_first(budget, other) - comes_first(budget, &nest);
    spare -= lead > 0 ? PRAGMA_BYTES : FIRST_VERSION_BYTES;
    rivals += lead ? 0 : other->statements;
  }
  if (spare <= 0) return 0;
  return FIRST_VERSION_BYTES + (rivals > 0 ? spare * nest.statements / (nest.statements + rivals) : spare);
}

void charge_budget(SourceFunction *function, SourceLoop *loop, long bytes) {
  FileBudget *budget = function->budget;
  Applicant nest = loop->outer ? applicant_for(function, loop) : (Applicant){0};
  const Applicant *itself = loop->outer ? find_waiting(budget, &nest) : NULL;
  if (itself) list_remove(&budget->waiting, itself);
  budget->bytes -= bytes;
}

void release_budget(FileBudget *budget, int function) {
  for (int i = budget->waiting.count; i--;)
    if (((const Applicant *)budget->waiting.items[i])->function == function)
      list_remove(&budget->waiting, budget->waiting.items[i]);
}
