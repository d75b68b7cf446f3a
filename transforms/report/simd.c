/* Says whether a loop is SIMD once GCC's vectorizer is through, and for which calls. */
#include "transforms/report/report.h"

#include <string.h>

/* What became of the loops of one version. */
typedef struct {
  const Part *vectorized, *scalar, *library;
} Tally;

static bool is_in(const Part *part, const char *version) {
  return part->version && version ? !strcmp(part->version, version) : part->version == version;
}

/* A piece of a few iterations does not count against the others, nor does GCC's own copy for other strides.
 */
static bool is_minor(const Row *row, const Part *loop, const Part *part) {
  return loop->obstacles[OBSTACLE_SHORT] ||
         (part->twin && main_obstacle(loop, &row->place.givens) == OBSTACLE_OPEN_STRIDE);
}

static Tally tally_of(const Row *row, const char *version) {
  Tally tally = {0};
  const Part *minor = NULL;
  EACH_ITEM (Part, part, row->parts)
    for (const Part *loop = part; loop && is_in(part, version); loop = loop->twin) {
      if (loop->fate == FATE_VECTORIZED) tally.vectorized = loop;
      if (loop->fate == FATE_LIBRARY) tally.library = loop;
      if (loop->fate == FATE_SCALAR) *(is_minor(row, loop, part) ? &minor : &tally.scalar) = loop;
    }
  if (!tally.scalar && !tally.vectorized && !tally.library) tally.scalar = minor;
  return tally;
}

static Simd simd_of(Tally tally) {
  return tally.scalar ? SIMD_NO : tally.vectorized || tally.library ? SIMD_YES : SIMD_UNKNOWN;
}

static const char *verdict_of(Arena *arena, const Row *row, Tally tally) {
  if (tally.scalar)
    return arena_format(arena, "not vectorized%s: %s", tally.vectorized ? " in one of its parts" : "",
                        cause_of(arena, tally.scalar, &row->place.givens));
  if (tally.vectorized) return "vectorized";
  if (tally.library) return arena_format(arena, "GCC made it a call of '%s'", tally.library->routine);
  return "not vectorized: it was unrolled or removed before the vectorizer ran";
}

static const char *versions_that_are(Arena *arena, const Row *row, Simd simd) {
  const char *names = row->simd == simd ? "main" : "";
  for (int i = 0; i < row->parts.count; i++) {
    const char *version = ((const Part *)row->parts.items[i])->version;
    int first = 0;
    while (!is_in(row->parts.items[first], version)) first++;
    if (version && *version && first == i && simd_of(tally_of(row, version)) == simd)
      names = arena_format(arena, "%s%s%s", names, *names ? ", " : "", version);
  }
  return names;
}

static void add_usual(Arena *arena, List *condition, const char *text) {
  EACH_ITEM (Requirement, known, *condition)
    if (!strcmp(known->text, text)) return;
  list_add(arena, condition, arena_copy(arena, &(Requirement){text, .is_usual = true}, sizeof(Requirement)));
}

/* The most telling requirements come first, and the tests that GCC has added last. */
static List condition_of(Arena *arena, const Row *row, const Part *part) {
  List condition = {0};
  for (int rank = 0; rank < 8; rank++)
    EACH_ITEM (Requirement, requirement, part->condition)
      if (4 * requirement->is_usual + 2 * requirement->is_exception + !requirement->is_formula == rank)
        list_add(arena, &condition, requirement);
  for (const Part *loop = part; loop; loop = loop->twin) {
    if (loop->fate == FATE_VECTORIZED && loop->tests_overlap)
      add_usual(arena, &condition, reason_claim(REASON_APART));
    if (loop->fate == FATE_SCALAR && main_obstacle(loop, &row->place.givens) == OBSTACLE_OPEN_STRIDE)
      add_usual(arena, &condition, "its strides are one element");
  }
  return condition;
}

static const char *condition_text(Arena *arena, const List *condition) {
  const char *text = "";
  EACH_ITEM (Requirement, requirement, *condition) text = joined(arena, text, " and ", requirement->text);
  return text;
}

/* A special case that is SIMD too is no news. */
static bool is_notable(const Requirement *requirement) {
  EACH_ITEM (Part, part, requirement->exceptions)
    if (!part_is_simd(part)) return true;
  return !requirement->is_usual && !requirement->exceptions.count;
}

/* Adds as much of the condition as the line has room for. */
static const char *with_condition(Arena *arena, const char *line, const List *condition) {
  List shown = {0};
  EACH_ITEM (Requirement, requirement, *condition)
    if (is_notable(requirement)) list_add(arena, &shown, requirement);
  if (!shown.count) shown = *condition;
  if (!shown.count) return line;
  for (int all = shown.count;; shown.count--) {
    const char *text = arena_format(arena, "%s if %s%s", line, condition_text(arena, &shown),
                                    shown.count < all ? " and more" : "");
    if (fits_first_line(text)) return text;
    if (shown.count > 1) continue;
    const char *vague = arena_format(arena, "%s if the tests below pass", line);
    return strlen(vague) < strlen(text) ? vague : text;
  }
}

/* It is empty only if no SIMD loop of the version has a condition. */
static List condition_of_version(Arena *arena, const Row *row, const char *version) {
  List condition = {0};
  EACH_ITEM (Part, part, row->parts)
    if (!condition.count && is_in(part, version) && part_is_simd(part))
      condition = condition_of(arena, row, part);
  return condition;
}

static const char *condition_line(Arena *arena, const char *version, const List *condition) {
  if (!condition->count) return "";
  return arena_format(arena, "the SIMD version%s runs if %s",
                      version ? arena_format(arena, " '%s'", version) : "", condition_text(arena, condition));
}

/* The main one, or else the first that is SIMD. */
static const char *simd_version(const Row *row) {
  EACH_ITEM (Part, part, row->parts)
    if (row->simd == SIMD_NO && part->version && *part->version &&
        simd_of(tally_of(row, part->version)) == SIMD_YES)
      return part->version;
  return NULL;
}

static const char *versions_line(Arena *arena, const Row *row) {
  const char *simd = versions_that_are(arena, row, SIMD_YES);
  const char *scalar = versions_that_are(arena, row, SIMD_NO);
  if (!*simd && tally_of(row, "").vectorized) simd = "only special cases of the others";
  return *simd && *scalar ? arena_format(arena, "SIMD versions: %s; others: %s", simd, scalar) : "";
}

static void complete_note(Arena *arena, Row *row) {
  const char *rewrite = first_line(arena, row->note);
  const char *head = joined(arena, rewrite, "; ", row->verdict);
  const char *details = further_lines(row->note);
  List condition = condition_of_version(arena, row, simd_version(row));
  details = with_line(arena, details, condition_line(arena, simd_version(row), &condition));
  details = with_line(arena, details, versions_line(arena, row));
  if (row->holds_parts) details = with_line(arena, details, "the verdict is that of the loop inside it");
  if (row->simd == SIMD_YES) {
    head = with_condition(arena, head, &condition);
  } else if (!fits_first_line(head)) {
    head = arena_format(arena, "%s; %.*s", rewrite, (int)strcspn(row->verdict, ":"), row->verdict);
    details = with_line(arena, details, row->verdict);
  }
  row->note = with_line(arena, head, details);
}

const char *conclude_row(Arena *arena, Row *row) {
  row->verdict = "";
  if (!row->parts.count) return NULL;
  Tally main = tally_of(row, NULL);
  row->simd = simd_of(main) == SIMD_YES ? SIMD_YES : SIMD_NO;
  const char *verdict = verdict_of(arena, row, main);
  if (row->status == STATUS_REWRITTEN) {
    row->verdict = verdict;
    complete_note(arena, row);
  }
  /* The planner could only foresee that. */
  if (row->note && row->status == STATUS_STAYS && row->simd == SIMD_NO &&
      strstr(row->note, reason_failure(REASON_SCALAR_SOURCE))) {
    row->action = arena_format(arena, "%s, by the cost model; in fact it is %s", row->action, verdict);
    row->note = with_line(arena, row->note,
                          arena_format(arena, "that is by the cost model; in fact it is %s", verdict));
  }
  return row->requires_simd && row->simd != SIMD_YES
             ? arena_format(arena, "'require(simd)' is not met, as the loop is %s", verdict)
             : NULL;
}
