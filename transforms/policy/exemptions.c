/* Finds the loops that are best left to GCC, whatever the planner could make of them. */
#include "transforms/passes.h"
#include "transforms/policy/policy.h"

/* GCC interchanges no loop of more statements. */
enum { LARGEST_INTERCHANGED_NEST = 128 };

/* How often a loop must repeat, on average, by a profile. A gate took a fifth off calls of three iterations.
   The mean of an inner loop may hide long runs: that of the benchmark `ntt_forward` is five. */
enum { LEAST_REPEATS = 6, LEAST_INNER_REPEATS = 2 };

bool insists(const SourceFunction *function, const SourceLoop *loop) {
  EACH_ITEM (SourceLoop, inner, loop->inner)
    if (insists(function, inner)) return true;
  Clauses clauses = clauses_for(loop);
  return clauses.require || clauses.expected_count || clauses_schedule(&clauses) ||
         function->options->eager || function->options->round_trip;
}

/* The outer loop need not have a pragma, so it is lifted just for this question. */
static bool would_be_interchanged(SourceFunction *function, SourceLoop *outer) {
  if (!function->interchanges || !outer->outer || outer->inner.count != 1 ||
      ((SourceLoop *)outer->inner.items[0])->inner.count)
    return false;
  if (survey_of(function, outer)->calls || survey_of(function, outer)->statements > LARGEST_INTERCHANGED_NEST)
    return false;
  Nest *nest = nest_new();
  bool invites = !function->lift(function, outer, nest, &(Attempt){0}) &&
                 !run_pipeline(nest, NULL, "simplify,induction", NULL, NULL) &&
                 nest_invites_interchange(nest);
  nest_free(nest);
  return invites;
}

static bool holds_interchange(SourceFunction *function, SourceLoop *loop) {
  EACH_ITEM (SourceLoop, inner, loop->inner)
    if (holds_interchange(function, inner)) return true;
  return would_be_interchanged(function, loop);
}

/* A copy must keep the source's roundings and exceptions, and has then run 5 to 20 times the instructions. */
static bool holds_fragile_row(SourceFunction *function, SourceLoop *loop) {
  EACH_ITEM (SourceLoop, inner, loop->inner) {
    const LoopSurvey *survey = survey_of(function, inner);
    if ((survey->has_fragile_vectors && survey->stores && !survey->promises) ||
        holds_fragile_row(function, inner))
      return true;
  }
  return false;
}

/* A rare outer loop may hold a hot one. */
static bool is_cold(SourceFunction *function, SourceLoop *loop) {
  EACH_ITEM (SourceLoop, inner, loop->inner)
    if (!is_cold(function, inner)) return false;
  return survey_of(function, loop)->cold && survey_of(function, loop)->profiled_trips >= 0;
}

bool is_seen_short(SourceFunction *function, SourceLoop *loop) {
  long repeats = loop->outer && !loop->inner.count ? survey_of(function, loop)->profiled_trips : -1;
  return repeats >= 0 && repeats < (loop->outer->outer ? LEAST_INNER_REPEATS : LEAST_REPEATS) &&
         !insists(function, loop);
}

Exemption find_exemption(SourceFunction *function, SourceLoop *loop) {
  if (insists(function, loop) || !survey_of(function, loop)->divides) return (Exemption){0};
  if (function->stack.is_nearly_full && !is_requested(loop) && !holds_pragma(loop))
    return (Exemption){"it could take the frame past the limit of -Wframe-larger-than or -Wstack-usage",
                       .whole = true};
  if (is_cold(function, loop)) return (Exemption){"the profile shows that it is cold", .whole = true};
  if (is_seen_short(function, loop))
    return (Exemption){"the profile shows that it runs only a few times", .whole = true};
  if (holds_fragile_row(function, loop))
    return (Exemption){"a loop in it has floating-point work under a condition, and might lose its vectors",
                       .whole = false};
  if (would_be_interchanged(function, loop->inner.count ? loop : loop->outer))
    return (Exemption){"GCC interchanges this nest, which a rewrite would prevent", true, true};
  return holds_interchange(function, loop)
             ? (Exemption){"GCC interchanges two loops in it, which a rewrite would prevent", .whole = false}
             : (Exemption){0};
}
