/* Parses a factor. It cannot tell a type's name from a value's, so one grammar serves both. */
#include "analysis/ir/clause_reader.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_BRACKETS = 32 };

/* An operator comes before those that it starts with. */
static const struct {
  const char *token;
  int precedence;
} operators[] = {{"||", 1}, {"&&", 2}, {"|", 3},  {"^", 4},  {"&", 5},  {"==", 6},
                 {"!=", 6}, {"<<", 8}, {">>", 8}, {"<=", 7}, {">=", 7}, {"<", 7},
                 {">", 7},  {"+", 9},  {"-", 9},  {"*", 10}, {"/", 10}, {"%", 10}};

static const char *const tags[] = {"struct", "union", "enum", "class", NULL};
static const char *const type_words[] = {"signed", "unsigned", "char",     "short",    "int", "long",
                                         "float",  "double",   "__int128", "_Complex", NULL};
/* A cast to one of these changes no factor. */
static const char *const wide_integers[] = {"signed",  "unsigned",  "int",     "long",
                                            "size_t",  "ptrdiff_t", "int32_t", "uint32_t",
                                            "int64_t", "uint64_t",  NULL};

static const Phrase *read_conditional(Reader *reader, bool in_angles);
static const Phrase *read_unary(Reader *reader);
static const Phrase *read_type_or_value(Reader *reader, bool in_angles);

/* It ends where the reader is. */
static Phrase *make(Reader *reader, const char *start, PhraseKind kind, const Phrase *of, const char *word) {
  Phrase phrase = {.kind = kind, .of = of, .word = word, .start = start, .end = reader->at};
  return arena_copy(reader->arena, &phrase, sizeof phrase);
}

static Phrase *make_number(Reader *reader, const char *start, long long value) {
  Phrase *number = make(reader, start, PHRASE_NUMBER, NULL, NULL);
  number->number = value;
  return number;
}

static const Phrase *make_operation(Reader *reader, const char *start, const char *token, const Phrase *first,
                                    const Phrase *second, const Phrase *third) {
  Phrase *operation = make(reader, start, PHRASE_OPERATION, NULL, token);
  const Phrase *operands[] = {first, second, third};
  for (int i = 0; i < 3 && operands[i]; i++) list_add(reader->arena, &operation->arguments, operands[i]);
  return operation;
}

static const char *next_token(Reader *reader) {
  peek(reader);
  return reader->at;
}

static void descend(Reader *reader) {
  if (++reader->brackets > MAX_BRACKETS) reject(reader, "too many brackets in '%s'", reader->clause);
}

static const Phrase *read_up_to(Reader *reader, const char *bracket) {
  descend(reader);
  const Phrase *inner = read_type_or_value(reader, false);
  expect_closing(reader, bracket);
  reader->brackets--;
  return inner;
}

static bool is_literal(const Phrase *phrase) {
  EACH_ITEM (const Phrase, operand, phrase->arguments)
    if (!is_literal(operand)) return false;
  return phrase->kind == PHRASE_NUMBER || phrase->kind == PHRASE_OPERATION;
}

/* The compiler gets no arithmetic, but a macro may put some in a subscript or a template's argument. */
static const Phrase *folded(Reader *reader, const Phrase *phrase) {
  long long value;
  if (!is_literal(phrase) || !evaluate_phrase(reader, phrase, &value)) return phrase;
  return make_number(reader, phrase->start, value);
}

static const char *read_identifier(Reader *reader) {
  const char *word = read_word(reader);
  if (!*word || isdigit((unsigned char)*word)) reject(reader, "a name is missing in '%s'", reader->clause);
  return word;
}

/* Tells `Traits<T>` from the comparison in `N < 8 ? N : 8`. */
static bool template_arguments_follow(Reader *reader) {
  if (peek(reader) != '<' || reader->at[1] == '<' || reader->at[1] == '=') return false;
  int depth = 0;
  for (const char *at = reader->at; *at && depth >= 0; at++) {
    depth += (*at == '(') - (*at == ')');
    if (!depth && strchr(">?&|", *at)) return *at == '>';
  }
  return false;
}

static void read_template_arguments(Reader *reader, Phrase *name) {
  descend(reader);
  accept_token(reader, "<");
  while (peek(reader) != '>' && (!name->arguments.count || accept_token(reader, ",")))
    list_add(reader->arena, &name->arguments, folded(reader, read_type_or_value(reader, true)));
  expect_closing(reader, ">");
  reader->brackets--;
  name->has_template_arguments = true;
  name->end = reader->at;
}

static const Phrase *read_name(Reader *reader) {
  const char *start = next_token(reader);
  const Phrase *scope = NULL;
  if (accept_token(reader, "::")) {
    scope = make(reader, start, PHRASE_GLOBAL, NULL, NULL);
  } else if (accept_word(reader, "decltype") && accept_token(reader, "(")) {
    scope = make(reader, start, PHRASE_DECLTYPE, read_up_to(reader, ")"), NULL);
    if (!accept_token(reader, "::")) return scope;
  }
  do {
    accept_word(reader, "template");
    Phrase *name = make(reader, start, PHRASE_NAME, scope, read_identifier(reader));
    if (template_arguments_follow(reader)) read_template_arguments(reader, name);
    scope = name;
  } while (accept_token(reader, "::"));
  return scope;
}

static const char *read_builtin_type(Reader *reader) {
  const char *base = "int";
  int longs = 0;
  bool is_short = false, is_signed = false, is_unsigned = false, is_complex = false;
  while (is_among(peek_word(reader), type_words)) {
    const char *word = read_word(reader);
    longs += !strcmp(word, "long");
    is_short |= !strcmp(word, "short");
    is_signed |= !strcmp(word, "signed");
    is_unsigned |= !strcmp(word, "unsigned");
    is_complex |= !strcmp(word, "_Complex");
    if (is_among(word, (const char *const[]){"char", "float", "double", "__int128", NULL})) base = word;
  }
  if (is_unsigned && !strcmp(base, "__int128")) return "__int128 unsigned";
  const char *length = is_short ? "short " : longs > 1 ? "long long " : longs ? "long " : "";
  const char *sign = is_unsigned ? "unsigned " : is_signed && !strcmp(base, "char") ? "signed " : "";
  return arena_format(reader->arena, "%s%s%s%s", is_complex ? "complex " : "", length, sign, base);
}

/* Reads nothing unless the type is followed by `after`. */
static bool accept_wide_integer(Reader *reader, const char *after) {
  const char *start = reader->at;
  if (accept_word(reader, "std")) accept_token(reader, "::");
  bool any = false;
  for (; is_among(peek_word(reader), wide_integers); any = true) read_word(reader);
  if (any && accept_token(reader, after)) return true;
  reader->at = start;
  return false;
}

static __attribute__((noreturn)) void reject_cast(Reader *reader) {
  reject(reader, "'%s' takes a cast only to 'int', 'long', 'size_t' and the like", reader->clause);
}

static const Phrase *read_number(Reader *reader) {
  const char *start = next_token(reader);
  const char *word = read_word(reader);
  char *end;
  long long value = strtoll(word, &end, 0);
  if (*reader->at == '.') reject(reader, "'%s' needs a whole number", reader->clause);
  if (end[strspn(end, "uUlL")]) reject(reader, "'%s' needs a number, not '%s'", reader->clause, word);
  return make_number(reader, start, value);
}

static const Phrase *read_primary(Reader *reader) {
  const char *start = next_token(reader);
  if (isdigit((unsigned char)*start)) return read_number(reader);
  if (accept_word(reader, "static_cast")) {
    if (!accept_token(reader, "<") || !accept_wide_integer(reader, ">") || !accept_token(reader, "("))
      reject_cast(reader);
    return read_up_to(reader, ")");
  }
  if (accept_wide_integer(reader, "(")) return read_up_to(reader, ")");
  if (accept_token(reader, "(")) {
    if (accept_wide_integer(reader, ")")) return read_unary(reader);
    const Phrase *inner = read_up_to(reader, ")");
    if (inner->kind != PHRASE_NUMBER && inner->kind != PHRASE_OPERATION && in_word(peek(reader)))
      reject_cast(reader);
    return inner;
  }
  if (is_among(peek_word(reader), type_words))
    return make(reader, start, PHRASE_NAME, NULL, read_builtin_type(reader));
  if (is_among(peek_word(reader), tags)) {
    const char *tag = read_word(reader);
    return make(reader, start, PHRASE_TAG, read_name(reader), tag);
  }
  if (accept_word(reader, "typename")) return make(reader, start, PHRASE_TYPENAME, read_name(reader), NULL);
  if (*start == '"') reject(reader, "'%s' needs a number, without quotes or a suffix", reader->clause);
  if (!*start) reject(reader, "'%s' needs a number", reader->clause);
  if (!in_word(*start) && strncmp(start, "::", 2) != 0)
    reject(reader, "'%s' needs a number or a name before '%c'", reader->clause, *start);
  return read_name(reader);
}

static const Phrase *read_suffixes(Reader *reader, const char *start, const Phrase *phrase) {
  for (;;) {
    if (accept_token(reader, "[")) {
      const Phrase *index = folded(reader, read_up_to(reader, "]"));
      Phrase *element = make(reader, start, PHRASE_SUBSCRIPT, phrase, NULL);
      list_add(reader->arena, &element->arguments, index);
      phrase = element;
    } else if (accept_token(reader, "...")) {
      reject(reader, "'%s' cannot expand the pack '%s'", reader->clause,
             spelled(reader, phrase->start, phrase->end));
    } else if (accept_token(reader, ".")) {
      phrase = make(reader, start, PHRASE_DOT, phrase, read_identifier(reader));
    } else if (accept_token(reader, "->")) {
      phrase = make(reader, start, PHRASE_ARROW, phrase, read_identifier(reader));
    } else if (peek(reader) == '(' && phrase->kind != PHRASE_NUMBER) {
      reject(reader, "'%s' cannot call '%s'; give the result a name, as a constant", reader->clause,
             spelled(reader, phrase->start, phrase->end));
    } else {
      return phrase;
    }
  }
}

static const Phrase *read_sizeof(Reader *reader, const char *start) {
  if (accept_token(reader, "..."))
    reject(reader, "'%s' cannot take 'sizeof...'; give the result a name, as a constant", reader->clause);
  const char *inner = next_token(reader);
  const Phrase *operand =
      accept_token(reader, "(") ? read_suffixes(reader, inner, read_up_to(reader, ")")) : read_unary(reader);
  if (operand->kind == PHRASE_NUMBER)
    reject(reader, "'sizeof' in '%s' needs a type or a variable, not a number", reader->clause);
  return make(reader, start, PHRASE_SIZEOF, operand, NULL);
}

static const Phrase *read_unary(Reader *reader) {
  static const char *const signs[] = {"+", "-", "~", "!", NULL};
  const char *start = next_token(reader);
  for (const char *const *sign = signs; *sign; sign++)
    if (accept_token(reader, *sign))
      return make_operation(reader, start, *sign, read_unary(reader), NULL, NULL);
  if (accept_token(reader, "*")) return make(reader, start, PHRASE_DEREFERENCE, read_unary(reader), NULL);
  if (accept_word(reader, "sizeof")) return read_sizeof(reader, start);
  return read_suffixes(reader, start, read_primary(reader));
}

/* Tells the stars of `T **` from that of `a * b`. */
static bool declarator_follows(Reader *reader) {
  const char *start = next_token(reader);
  while (accept_token(reader, "*") || accept_word(reader, "const")) continue;
  bool ends = reader->brackets && reader->at != start && strchr(")>,", peek(reader));
  reader->at = start;
  return ends;
}

static const Phrase *read_binary(Reader *reader, int least, bool in_angles) {
  const char *start = next_token(reader);
  const Phrase *left = read_unary(reader);
  while (!declarator_follows(reader) && !(in_angles && peek(reader) == '>')) {
    size_t i = 0;
    const size_t count = sizeof operators / sizeof *operators;
    while (i < count && strncmp(next_token(reader), operators[i].token, strlen(operators[i].token)) != 0) i++;
    if (i == count || operators[i].precedence < least) break;
    accept_token(reader, operators[i].token);
    const Phrase *right = read_binary(reader, operators[i].precedence + 1, in_angles);
    left = make_operation(reader, start, operators[i].token, left, right, NULL);
  }
  return left;
}

static const Phrase *read_conditional(Reader *reader, bool in_angles) {
  const char *start = next_token(reader);
  const Phrase *test = read_binary(reader, 0, in_angles);
  if (!accept_token(reader, "?")) return test;
  const Phrase *first = read_up_to(reader, ":");
  return make_operation(reader, start, "?", test, first, read_conditional(reader, in_angles));
}

static const Phrase *read_type_or_value(Reader *reader, bool in_angles) {
  const char *start = next_token(reader);
  bool is_const = accept_word(reader, "const");
  const Phrase *phrase = read_conditional(reader, in_angles);
  if (is_const) phrase = make(reader, start, PHRASE_CONST, phrase, NULL);
  for (bool star; (star = accept_token(reader, "*")) || accept_word(reader, "const");)
    phrase = make(reader, start, star ? PHRASE_POINTER : PHRASE_CONST, phrase, NULL);
  return phrase;
}

const Phrase *read_phrase(Reader *reader) { return read_conditional(reader, false); }
