/* Parses and prints clauses. */

#include "analysis/base/spelling.h"
#include "analysis/ir/clause_reader.h"

#include <ctype.h>
#include <limits.h>
#include <string.h>
#include <strings.h>

static const char *const clause_names[] = {"require",   "off",    "expect", "tile", "tail", "unroll",
                                           "registers", "inline", "rotate", "cut",  "only", NULL};
static const char *const tail_names[] = {"auto", "loop", "guard", "overlap", NULL};

static const char *const inline_spellings[] = {"inline", "__inline", "__inline__", NULL};

static const char *blame_macro(Arena *arena, const char *word) {
  return arena_format(arena, "a macro replaced the word '%s'; put '#undef %s' before the pragma%s", word,
                      word, strcmp(word, "inline") ? "" : ", or write '__inline__'");
}

static bool has_word(const Reader *reader, const char *word) {
  for (Reader scan = {.arena = reader->arena, .at = reader->line->text}; peek(&scan);) {
    const char *next = read_word(&scan);
    if (!strcmp(is_among(next, inline_spellings) ? "inline" : next, word)) return true;
    scan.at += !*next;
  }
  return false;
}

/* For where a word is missing, which a macro may be the cause of. */
static void reject_replaced(Reader *reader) {
  EACH_ITEM (const char, word, reader->line->replaced)
    if (!has_word(reader, word)) reject(reader, "%s", blame_macro(reader->arena, word));
}

static bool named(const Reader *reader, const char *name) { return !strcmp(reader->clause, name); }

/* One stands in for a factor that is left to the instances of a template. */
static long read_factor(Reader *reader, long limit) {
  long long value;
  if (!evaluate_phrase(reader, read_phrase(reader), &value)) return 1;
  if (value < 1) reject(reader, "'%s' needs a positive number, not %lld", reader->clause, value);
  if (value > limit)
    reject(reader, "'%s(%lld)' is too large; the limit is %ld", reader->clause, value, limit);
  return (long)value;
}

static void read_expected(Reader *reader, Clauses *clauses) {
  long divisor = read_factor(reader, INT_MAX);
  for (int i = 0; i < clauses->expected_count; i++)
    if (clauses->expected[i] == divisor) return;
  if (clauses->expected_count == MAX_EXPECTED)
    reject(reader, "'expect' takes at most %d divisors", MAX_EXPECTED);
  clauses->expected[clauses->expected_count++] = divisor;
}

static void read_array(Reader *reader, List *arrays) {
  const char *name = read_word(reader);
  if (!*name || isdigit((unsigned char)*name))
    reject(reader, "'%s' needs the name of an array", reader->clause);
  if (peek(reader) && strchr("[.-:", peek(reader)))
    reject(reader, "'%s' takes the bare name of a local array, with no subscript, member or scope",
           reader->clause);
  EACH_ITEM (const char, known, *arrays)
    if (!strcmp(known, name)) return;
  if (arrays->count == MAX_ARRAYS) reject(reader, "'%s' takes at most %d arrays", reader->clause, MAX_ARRAYS);
  list_add(reader->arena, arrays, name);
}

static TailPolicy read_tail(Reader *reader) {
  const char *word = read_word(reader);
  for (int policy = TAIL_LOOP; tail_names[policy]; policy++)
    if (!strcmp(word, tail_names[policy])) return (TailPolicy)policy;
  reject_replaced(reader);
  reject(reader, "'tail' takes 'loop', 'guard' or 'overlap', not '%s'%s", word,
         did_you_mean(reader->arena, word, tail_names + 1));
}

static void read_argument(Reader *reader, Clauses *clauses) {
  if (named(reader, "tail")) {
    if (clauses->tail) reject(reader, "'tail' is given twice");
    clauses->tail = read_tail(reader);
  } else if (named(reader, "tile") || named(reader, "unroll")) {
    long *factor = named(reader, "tile") ? &clauses->tile : &clauses->unroll;
    if (*factor) reject(reader, "'%s' is given twice", reader->clause);
    *factor = read_factor(reader, named(reader, "tile") ? MAX_TILE : MAX_UNROLL);
    if (peek(reader) == ',')
      reject(reader, "'%s' takes one factor; to %s several loops, put a pragma on each", reader->clause,
             reader->clause);
  } else {
    do {
      if (named(reader, "expect"))
        read_expected(reader, clauses);
      else
        read_array(reader, named(reader, "inline") ? &clauses->inlined : &clauses->registers);
    } while (accept_token(reader, ",") && peek(reader) != ')');
  }
}

static void read_requirement(Reader *reader, Clauses *clauses) {
  static const char *const requirements[] = {"simd", NULL};
  const char *word = read_word(reader);
  if (!is_among(word, requirements)) {
    reject_replaced(reader);
    reject(reader, "'require' takes 'simd' or no argument, not '%s'%s", word,
           did_you_mean(reader->arena, word, requirements));
  }
  expect_closing(reader, ")");
  clauses->simd = true;
}

static void skip_brackets(Reader *reader) {
  for (int depth = 0; peek(reader) && (depth || strchr("([", *reader->at));) {
    depth += (*reader->at == '(' || *reader->at == '[') - (*reader->at == ')' || *reader->at == ']');
    reader->at++;
    if (!depth) return;
  }
}

/* Headers define `inline` as another spelling of it, with attributes on either side. */
static bool accept_inline(Reader *reader) {
  static const char *const specifiers[] = {"static", "extern", "__extension__", NULL};
  const char *start = reader->at;
  bool found = false;
  for (;;) {
    const char *word = peek_word(reader);
    if (is_among(word, inline_spellings) || is_among(word, specifiers))
      found |= is_among(read_word(reader), inline_spellings);
    else if (accept_word(reader, "__attribute__") || accept_word(reader, "__attribute") ||
             !strncmp(reader->at, "[ [", 3))
      skip_brackets(reader);
    else
      break;
  }
  if (!found) reader->at = start;
  return found;
}

static __attribute__((noreturn)) void reject_nameless(Reader *reader) {
  const char *rest = spelled(reader, reader->at, strchr(reader->at, 0));
  bool bracketed = accept_token(reader, "(");
  if (bracketed && (is_among(peek_word(reader), clause_names) || peek(reader) == ')'))
    reject(reader, "the clauses take no brackets around them; write them as in '#pragma loopsplit tile(8)'");
  reject_replaced(reader);
  reject(reader, "expected a clause before '%.20s'%s", rest,
         bracketed || isdigit((unsigned char)*rest) ? "; a macro may have replaced its name" : "");
}

static __attribute__((noreturn)) void reject_unknown(Reader *reader) {
  const char *word = reader->clause;
  const char *suggestion = did_you_mean(reader->arena, word, clause_names);
  if (!*suggestion) reject_replaced(reader);
  if (named(reader, "simd")) suggestion = "; did you mean 'require(simd)'?";
  if (is_among(word, tail_names + 1))
    suggestion = arena_format(reader->arena, "; did you mean 'tail(%s)'?", word);
  if (is_among(word, (const char *const[]){"for", "while", "do", NULL}))
    suggestion = "; the loop must start on a line after the pragma";
  reject(reader, "unknown clause '%s'%s", word, suggestion);
}

/* For `tile=8`, `tile 8` and a bare `tile`. */
static __attribute__((noreturn)) void reject_unbracketed(Reader *reader) {
  if (peek(reader) && strchr("=:[<{", peek(reader))) reader->at++;
  const char *argument = read_word(reader);
  if (!*argument || is_among(argument, clause_names))
    argument = named(reader, "tail")                                   ? "guard"
               : named(reader, "registers") || named(reader, "inline") ? "array"
                                                                       : "4";
  reject(reader, "expected '(' after '%s', as in '%s(%s)'", reader->clause, reader->clause, argument);
}

static void read_clause(Reader *reader, Clauses *clauses) {
  if (accept_inline(reader))
    reader->clause = "inline";
  else if (!in_word(peek(reader)) || isdigit((unsigned char)peek(reader)))
    reject_nameless(reader);
  else
    reader->clause = read_word(reader);
  if (!is_among(reader->clause, clause_names)) reject_unknown(reader);
  bool *flag = named(reader, "require")  ? &clauses->require
               : named(reader, "off")    ? &clauses->off
               : named(reader, "rotate") ? &clauses->rotate
               : named(reader, "cut")    ? &clauses->cut
               : named(reader, "only")   ? &clauses->only
                                         : NULL;
  if (flag) {
    *flag = true;
    if (peek(reader) != '(' && peek(reader) != '=') return;
    if (flag != &clauses->require) {
      reject_replaced(reader);
      reject(reader, "'%s' takes no argument", reader->clause);
    }
    if (!accept_token(reader, "(")) reject(reader, "write 'require' alone, or 'require(simd)'");
    read_requirement(reader, clauses);
    return;
  }
  if (!accept_token(reader, "(")) reject_unbracketed(reader);
  read_argument(reader, clauses);
  expect_closing(reader, ")");
}

static void check_conflicts(Reader *reader, const Clauses *clauses) {
  bool others = clauses->require || clauses->only || clauses->expected_count || clauses_schedule(clauses);
  if (clauses->cut && (others || clauses->off)) reject(reader, "'cut' conflicts with every other clause");
  if (clauses->off && others) reject(reader, "'off' conflicts with every other clause");
  EACH_ITEM (const char, kept, clauses->registers)
    EACH_ITEM (const char, inlined, clauses->inlined)
      if (!strcmp(kept, inlined)) reject(reader, "'registers(%s)' conflicts with 'inline(%s)'", kept, kept);
}

const char *clauses_add(Arena *arena, const ClauseLine *line, Clauses *clauses) {
  Reader *reader =
      arena_copy(arena, &(Reader){.arena = arena, .line = line, .at = line->text}, sizeof *reader);
  if (setjmp(reader->failed)) return reader->error;
  if (strlen(line->text) > MAX_CLAUSE_TEXT)
    reject(reader, "the clauses are longer than %d characters", MAX_CLAUSE_TEXT);
  for (;;) {
    while (accept_token(reader, ",") || accept_token(reader, ";")) continue;
    if (!peek(reader)) break;
    read_clause(reader, clauses);
  }
  check_conflicts(reader, clauses);
  return NULL;
}

const char *clauses_incomplete(const Clauses *clauses) {
  return clauses->only && !clauses->expected_count ? "'only' needs 'expect', as in 'expect(32) only'" : NULL;
}

const char *clauses_lost(Arena *arena, const List *erased) {
  /* An erased `inline` would have left its brackets, so it belongs to other code on the line. */
  EACH_ITEM (const char, word, *erased)
    if (strcmp(word, "inline") != 0) return blame_macro(arena, word);
  return NULL;
}

const char *misspelt_pragma(Arena *arena, const char *name) {
  if (strcasecmp(name, "loopsplit") != 0 && strcasecmp(name, "loop_split") != 0) return NULL;
  return arena_format(arena, "'#pragma %s' is ignored; did you mean '#pragma loopsplit'?", name);
}

const char *clauses_parse(Arena *arena, const char *text, Clauses *clauses) {
  *clauses = (Clauses){0};
  const char *problem = clauses_add(arena, &(ClauseLine){.text = text}, clauses);
  return problem ? problem : clauses_incomplete(clauses);
}

bool is_clause_word(const char *word) {
  return is_among(word, clause_names) || is_among(word, tail_names + 1) || !strcmp(word, "simd");
}

const char *clauses_text(Arena *arena, const Clauses *clauses) {
  const char *require = clauses->simd ? " require(simd)" : clauses->require ? " require" : "";
  const char *text = arena_format(arena, "%s%s%s%s", require, clauses->off ? " off" : "",
                                  clauses->rotate ? " rotate" : "", clauses->cut ? " cut" : "");
  for (int i = 0; i < clauses->expected_count; i++)
    text = arena_format(arena, "%s expect(%ld)", text, clauses->expected[i]);
  if (clauses->only && clauses->expected_count) text = arena_format(arena, "%s only", text);
  if (clauses->tile) text = arena_format(arena, "%s tile(%ld)", text, clauses->tile);
  if (clauses->tail) text = arena_format(arena, "%s tail(%s)", text, tail_names[clauses->tail]);
  if (clauses->unroll) text = arena_format(arena, "%s unroll(%ld)", text, clauses->unroll);
  EACH_ITEM (const char, name, clauses->registers) text = arena_format(arena, "%s registers(%s)", text, name);
  EACH_ITEM (const char, name, clauses->inlined) text = arena_format(arena, "%s inline(%s)", text, name);
  return text + (*text == ' ');
}

void clauses_inherit(Clauses *clauses, const Clauses *outer) {
  if (outer->off) *clauses = *outer;
  if (clauses->off) return;
  clauses->require |= outer->require;
  clauses->simd |= outer->simd;
  if (clauses->expected_count) return;
  clauses->only = outer->only;
  for (; clauses->expected_count < outer->expected_count; clauses->expected_count++)
    clauses->expected[clauses->expected_count] = outer->expected[clauses->expected_count];
}

bool clauses_schedule(const Clauses *clauses) {
  return clauses->rotate || clauses->tile || clauses->unroll || clauses->tail || clauses->registers.count ||
         clauses->inlined.count;
}
