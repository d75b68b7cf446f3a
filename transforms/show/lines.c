/* Collects the lines: wraps long ones, folds minor ones, and says what the vectorizer made of a loop. */
#include "transforms/show/show.h"

#include <string.h>

enum { LEAST_WIDTH = 50, CONTINUATION_DEPTH = 2 };

int room_in_line(const Shower *shower) {
  int room = FIRST_LINE_WIDTH - 2 * shower->depth;
  return room < LEAST_WIDTH ? LEAST_WIDTH : room;
}

/* The space beside the last of the loosest operators that leave the first part within `room`. Or null. */
static const char *best_break(const char *code, int room) {
  static const char *const loosest_first[] = {"; ",  " = ",  ", ",   " ? ", " : ", " || ", " && ",
                                              " < ", " <= ", " >= ", " + ", " - ", " * "};
  enum { KINDS = sizeof loosest_first / sizeof *loosest_first, TRAILING_KINDS = 3 };
  const char *best = NULL;
  int best_cost = 0;
  int brackets = 0;
  for (const char *at = code; *at && (!best || at - code < room); at++) {
    brackets += (*at == '(' || *at == '[') - (*at == ')' || *at == ']');
    for (int kind = 0; kind < KINDS && at - code >= room / 4; kind++) {
      size_t length = strlen(loosest_first[kind]);
      int cost = KINDS * brackets + kind;
      if (strncmp(at, loosest_first[kind], length) != 0 || (best && cost > best_cost)) continue;
      best = kind < TRAILING_KINDS ? at + length - 1 : at;
      best_cost = cost;
    }
  }
  return best;
}

static ShownLine *add_part(Shower *shower, const char *code, int extra_depth, const char *note) {
  ShownLine line = {.depth = shower->depth + extra_depth, .code = code, .note = note};
  LIST_ADD_COPY(shower->arena, &shower->lines, line);
  return shower->lines.items[shower->lines.count - 1];
}

ShownLine *add_line(Shower *shower, const char *note, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  const char *code = arena_vformat(shower->arena, format, arguments);
  va_end(arguments);
  int extra_depth = strchr("&|", *code) ? CONTINUATION_DEPTH : 0;
  int room = room_in_line(shower);
  for (const char *end; strnlen(code, room + 1) > (size_t)room && (end = best_break(code, room));
       code = end + 1) {
    add_part(shower, arena_format(shower->arena, "%.*s", (int)(end - code), code), extra_depth, "");
    extra_depth = CONTINUATION_DEPTH;
  }
  return add_part(shower, code, extra_depth, note);
}

static const Part *part_with_fate(const Part *part, Fate fate) {
  while (part && part->fate != fate) part = part->twin;
  return part;
}

bool part_is_simd(const Part *part) {
  return part_with_fate(part, FATE_VECTORIZED) || part_with_fate(part, FATE_LIBRARY);
}

const char *note_of_line(Arena *arena, const ShownLine *line) {
  const Part *vectorized = part_with_fate(line->part, FATE_VECTORIZED);
  const Part *library = part_with_fate(line->part, FATE_LIBRARY);
  const char *fate = !line->part                               ? ""
                     : vectorized && vectorized->tests_overlap ? "SIMD, after GCC's own test of overlap"
                     : vectorized                              ? "SIMD"
                     : library                         ? arena_format(arena, "a call of %s", library->routine)
                     : line->part->fate == FATE_UNSEEN ? "unrolled or removed"
                                                       : "scalar";
  const char *note = joined(arena, line->note, "; ",
                            line->version ? arena_format(arena, "version '%s'", line->version) : "");
  return joined(arena, note, "; ", fate);
}
