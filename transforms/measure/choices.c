/* Reads the file in which `loopsplit-report --run` says what to build. docs/measuring.md has the format. */
#include "transforms/measure/measure.h"

#include <ctype.h>
#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { CHOICES_VERSION = 1, KEY_DIGITS = 16, LONGEST_LINE = 1 << 16, MOST_GROWTH = 1000 };

static const char BLANKS[] = " \t\r\n\f\v";

static const struct {
  const char *word, *cause;
} verdicts[VERDICT_COUNT] = {
    [VERDICT_KEEP] = {"keep", ""},
    [VERDICT_PLAIN] = {"plain", ""},
    [VERDICT_SLOWER] = {"slower", "its rewrite was measured to be slower"},
    [VERDICT_EVEN] = {"even", "its rewrite was measured to gain nothing"},
    [VERDICT_MINOR] = {"minor", "its rewrite saved too little of the measured run"},
    [VERDICT_SHORT] = {"short", "its measured calls were too short to time"},
    [VERDICT_UNUSED] = {"unused", "it did not run when it was measured"},
    [VERDICT_WRONG] = {"wrong", "its rewrite changed the result of the measured run"}};

const char *verdict_word(Verdict verdict) { return verdicts[verdict].word; }
const char *verdict_cause(Verdict verdict) { return verdicts[verdict].cause; }

/* The next word of the line, or an empty one. Blanks may stand around '=' and ','. */
static const char *take_word(Arena *arena, const char **at) {
  *at += strspn(*at, BLANKS);
  size_t length = **at == '=' || **at == ',' ? 1 : strcspn(*at, "=, \t\r\n\f\v");
  *at += length;
  return arena_format(arena, "%.*s", (int)length, *at - length);
}

static bool accept(Arena *arena, const char **at, const char *word) {
  const char *next = *at;
  if (strcmp(take_word(arena, &next), word) != 0) return false;
  *at = next;
  return true;
}

static bool take_key(Arena *arena, const char **at, uint64_t *key) {
  const char *word = take_word(arena, at);
  *key = strtoull(word, NULL, 16);
  return strlen(word) == KEY_DIGITS && strspn(word, "0123456789abcdefABCDEF") == KEY_DIGITS;
}

static bool take_number(Arena *arena, const char **at, long *number) {
  const char *word = take_word(arena, at);
  char *end;
  *number = strtol(word, &end, 10);
  return isdigit((unsigned char)*word) && !*end && *number <= INT_MAX;
}

static bool take_numbers(Arena *arena, const char **at, List *numbers) {
  long number;
  do {
    if (!take_number(arena, at, &number)) return false;
    list_add(arena, numbers, as_key((size_t)number));
  } while (accept(arena, at, ","));
  return true;
}

static bool accept_field(Arena *arena, const char **at, const char *name) {
  return accept(arena, at, name) && accept(arena, at, "=");
}

static bool take_choice(Arena *arena, const char **at, Choice *choice) {
  while (choice->verdict < VERDICT_COUNT && !accept(arena, at, verdicts[choice->verdict].word))
    choice->verdict++;
  if (choice->verdict == VERDICT_COUNT || !take_key(arena, at, &choice->key)) return false;
  if (accept(arena, at, "")) return true;
  return accept_field(arena, at, "layout") && take_key(arena, at, &choice->layout) &&
         accept_field(arena, at, "room") && take_number(arena, at, &choice->room) &&
         accept_field(arena, at, "growth") && take_number(arena, at, &choice->growth) &&
         choice->growth >= 1 && choice->growth <= MOST_GROWTH &&
         (!accept(arena, at, "ran") || (accept(arena, at, "=") && take_numbers(arena, at, &choice->ran))) &&
         (!accept(arena, at, "usual") || (accept(arena, at, "=") && take_numbers(arena, at, &choice->usual)));
}

typedef struct {
  Arena *arena;
  Map *choices;
  bool has_begun, has_ended;
} ChoiceReader;

static const char *read_heading(ChoiceReader *reader, const char **at) {
  long version;
  reader->has_begun = true;
  if (!accept(reader->arena, at, "loopsplit-choices") || !take_number(reader->arena, at, &version) ||
      !version)
    return "it is no file of choices";
  if (version <= CHOICES_VERSION) return NULL;
  return arena_format(reader->arena, "it has format version %ld, and this plugin reads up to version %d",
                      version, CHOICES_VERSION);
}

static const char *read_choice(ChoiceReader *reader, const char **at) {
  Choice choice = {0};
  if (!take_choice(reader->arena, at, &choice)) return "the line is damaged";
  if (map_get(reader->choices, as_key(choice.key))) return "the line repeats the key of an earlier one";
  map_put(reader->choices, as_key(choice.key), arena_copy(reader->arena, &choice, sizeof choice));
  return NULL;
}

static const char *read_line(ChoiceReader *reader, char *line) {
  static const char byte_order_mark[] = "\xef\xbb\xbf";
  if (strlen(line) == LONGEST_LINE - 1) return "the line is too long";
  line[strcspn(line, "#")] = '\0';
  const char *at = line + (strncmp(line, byte_order_mark, 3) ? 0 : 3);
  for (const char *each = at; *each; each++)
    if (*each == '\r' ? each[1] && each[1] != '\n' : !isgraph((unsigned char)*each) && !strchr(BLANKS, *each))
      return arena_format(reader->arena, "the line has the byte 0x%02x, where only plain ASCII may stand",
                          (unsigned char)*each);
  if (accept(reader->arena, &at, "")) return NULL;
  if (reader->has_ended) return "there is more after the line 'end'";
  reader->has_ended = reader->has_begun && accept(reader->arena, &at, "end");
  const char *problem =
      reader->has_ended ? NULL : (reader->has_begun ? read_choice : read_heading)(reader, &at);
  return problem || accept(reader->arena, &at, "") ? problem : "the line is damaged";
}

const char *read_choices(Arena *arena, const char *folder, Map *choices) {
  const char *path = arena_format(arena, "%s/choices.txt", folder);
  const char *advice = arena_format(arena, "'loopsplit-report %s --run -- COMMAND' writes it", folder);
  FILE *file = fopen(path, "r");
  if (!file) return arena_format(arena, "cannot read '%s': %s; %s", path, strerror(errno), advice);
  ChoiceReader reader = {arena, choices, false, false};
  char *line = arena_take(arena, LONGEST_LINE);
  const char *problem = NULL;
  int number = 0;
  while (!problem && fgets(line, LONGEST_LINE, file)) number++, problem = read_line(&reader, line);
  if (!problem && !reader.has_ended) problem = ferror(file) ? strerror(errno) : "it is cut off";
  fclose(file);
  return problem ? arena_format(arena, "cannot use '%s', line %d: %s; %s", path, number, problem, advice)
                 : NULL;
}
