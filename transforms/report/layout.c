/* Lays out a note: a short first line, and each detail on an indented line of its own. */
#include "transforms/report/report.h"

#include <string.h>

static const char INDENT[] = "\n    ";

bool fits_first_line(const char *text) { return strlen(text) < FIRST_LINE_WIDTH; }

const char *joined(Arena *arena, const char *first, const char *separator, const char *second) {
  return arena_format(arena, "%s%s%s", first, *first && *second ? separator : "", second);
}

const char *with_line(Arena *arena, const char *text, const char *line) {
  return joined(arena, text, INDENT, line);
}

const char *first_line(Arena *arena, const char *text) {
  return arena_format(arena, "%.*s", (int)strcspn(text, "\n"), text);
}

const char *further_lines(const char *text) {
  const char *end = strstr(text, INDENT);
  return end ? end + strlen(INDENT) : "";
}

const char *on_one_line(Arena *arena, const char *text) {
  const char *line = "";
  for (; *text; text = further_lines(text)) line = joined(arena, line, "; ", first_line(arena, text));
  return line;
}

/* An apostrophe that follows a letter opens no quote. */
static const char *find_outside_quotes(const char *line, const char *mark) {
  bool is_quoted = false;
  for (const char *at = line; *at; at++) {
    if (*at == '\'') is_quoted = !is_quoted && (at == line || at[-1] == ' ');
    if (!is_quoted && !strncmp(at, mark, strlen(mark))) return at;
  }
  return NULL;
}

const char *with_short_first_line(Arena *arena, const char *text) {
  for (const char *const *mark = (const char *const[]){"; ", ": ", " because ", NULL}; *mark; mark++) {
    const char *line = first_line(arena, text);
    const char *cut = fits_first_line(line) ? NULL : find_outside_quotes(line, *mark);
    bool keeps_reason = cut && **mark == ':' && strlen(cut) < FIRST_LINE_WIDTH / 2;
    if (cut && !keeps_reason)
      text = with_line(arena, arena_format(arena, "%.*s", (int)(cut - line), line),
                       text + (cut - line) + strspn(*mark, ";: "));
  }
  return text;
}
