/* The names of functions as the source has them, and the `functions=` argument that picks among them. */
#include "transforms/policy/policy.h"

#include <ctype.h>
#include <fnmatch.h>
#include <string.h>

/* Within other brackets, `<` and `>` may be operators. */
static const char *skip_brackets(const char *at) {
  int angles = 0;
  int others = 0;
  do {
    if (*at == '\'' && at[1] && at[2] == '\'') at += 2;
    others += !!strchr("([{", *at) - !!strchr(")]}", *at);
    if (!others) angles += (*at == '<' && (!angles || at[-1] != ')')) - (*at == '>');
  } while (*++at && (angles > 0 || others > 0));
  return at;
}

/* Its symbol may be a bracket, and a conversion has a space. */
static size_t operator_length(const char *at) {
  static const char *const long_symbols[] = {"<<=", ">>=", "<=>", "->*", "()", "[]", "<<",
                                             ">>",  "->",  "++",  "--",  "&&", "||", NULL};
  if (strncmp(at, "operator", 8) != 0 || !at[8] || isalnum((unsigned char)at[8]) || at[8] == '_') return 0;
  if (at[8] == ' ' || at[8] == '"') return 8 + strcspn(at + 8, "<(");
  for (const char *const *symbol = long_symbols; *symbol; symbol++)
    if (!strncmp(at + 8, *symbol, strlen(*symbol))) return 8 + strlen(*symbol);
  return 9 + (at[9] == '=');
}

static bool starts_lambda(const char *at) {
  return (*at == '<' || *at == '{') && !strncmp(at + 1, "lambda", 6);
}

/* A template that returns a pointer to a function or an array has its name in brackets: `int (*f<T>())[4]`.
 */
static bool opens_declarator(const char *declaration, const char *at) {
  return at > declaration && (!strncmp(at - 1, " (*", 3) || !strncmp(at - 1, " (&", 3));
}

/* A lambda has the name of the function around it. */
const char *plain_function_name(Arena *arena, const char *declaration) {
  const char *name = "";
  bool has_parameters = false;
  for (const char *at = declaration; *at && !starts_lambda(at);) {
    size_t length = operator_length(at) ? operator_length(at) : strcspn(at, "<([{: *&");
    if (length) {
      if (!has_parameters) name = arena_format(arena, "%s%s%.*s", name, *name ? "::" : "", (int)length, at);
      at += length + (operator_length(at) && !strncmp(at + length, " <", 2));
    } else if (opens_declarator(declaration, at)) {
      name = "", at++;
    } else if (strchr("<([{", *at)) {
      has_parameters |= *at == '(' && at > declaration && !strchr(": ", at[-1]);
      at = skip_brackets(at);
    } else {
      /* What comes before a space is the type that a template returns. */
      if (*at == ' ' && !has_parameters) name = "";
      has_parameters &= *at++ != ':';
    }
  }
  return *name ? name : "lambda";
}

const char *read_function_patterns(Arena *arena, const char *text, List *patterns) {
  int known = patterns->count;
  for (size_t length; text += strspn(text, ", \t\r\n\f\v"), (length = strcspn(text, ",\r\n"));
       text += length) {
    size_t kept = length;
    while (isspace((unsigned char)text[kept - 1])) kept--;
    const char *pattern = arena_format(arena, "%.*s", (int)kept, text);
    if (!strcmp(pattern, "!")) return "a '!' needs a name after it";
    if (strpbrk(pattern, "<( ") && !strstr(pattern, "operator"))
      return arena_format(
          arena, "'%s' is no name; part names by commas, and leave out parameters and template arguments",
          pattern);
    list_add(arena, patterns, pattern);
  }
  return patterns->count > known ? NULL : "it names no function";
}

static const char *in_lower_case(Arena *arena, const char *text) {
  char *lower = arena_format(arena, "%s", text);
  for (char *at = lower; *at; at++) *at = (char)tolower((unsigned char)*at);
  return lower;
}

/* Outer scopes may be left out. */
static bool matches(Arena *arena, const char *pattern, const FunctionName *function) {
  if (function->ignores_case) pattern = in_lower_case(arena, pattern);
  const char *name = function->ignores_case ? in_lower_case(arena, function->name) : function->name;
  if (!strncmp(pattern, "::", 2)) return !fnmatch(pattern + 2, name, 0);
  while (fnmatch(pattern, name, 0) != 0 && strcmp(pattern, name) != 0) {
    if (!(name = strstr(name, "::"))) return false;
    name += 2;
  }
  return true;
}

/* The innermost function that a pattern names decides. With exclusions alone, any of them does. */
bool patterns_pick(Arena *arena, const List *patterns, const List *names) {
  bool only_excludes = true;
  EACH_ITEM (const char, pattern, *patterns) only_excludes &= *pattern == '!';
  EACH_ITEM (FunctionName, name, *names) {
    bool includes = false;
    EACH_ITEM (const char, pattern, *patterns) {
      if (!matches(arena, pattern + (*pattern == '!'), name)) continue;
      if (*pattern == '!') return false;
      includes = true;
    }
    if (includes) return true;
  }
  return only_excludes;
}

void note_matches(Arena *arena, const List *patterns, const FunctionName *name, List *matched) {
  Arena scratch = {0};
  EACH_ITEM (const char, pattern, *patterns)
    if (!list_has(matched, pattern) && matches(&scratch, pattern + (*pattern == '!'), name))
      list_add(arena, matched, pattern);
  arena_release(&scratch);
}

bool is_picked(SourceFunction *function, SourceLoop *loop) {
  const List *patterns = &function->options->functions;
  return !patterns->count || patterns_pick(function->arena, patterns, &place_of(function, loop)->functions);
}
