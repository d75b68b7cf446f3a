/* Finds a division in the user's own text.

   GCC's location is mostly that of the operator. For `int q = i / d` it is that of `q`, and in Fortran only
   the line is of use. A source range would serve the first case alone, and LTO drops it. */
#include "transforms/report/report.h"

#include <string.h>

enum { LONGEST_QUOTE = 160, LONGEST_CALL = 40 };

/* The tokens from `first` up to `end`. */
typedef struct {
  int first, end;
} Span;

/* Takes in the operators that bind at least as tightly as `precedence`, to the left, and more tightly to the
   right. */
static Span expression_around(Tokens tokens, int at, int precedence) {
  Span span = {at, at + (tokens.at[at].kind == TOKEN_BINARY)};
  for (const Token *token; span.first && (token = &tokens.at[span.first - 1])->kind != TOKEN_OPEN;) {
    if (token->kind == TOKEN_STOP || (token->kind == TOKEN_BINARY && token->precedence < precedence)) break;
    span.first = token->kind == TOKEN_CLOSE ? token->partner : span.first - 1;
  }
  for (const Token *token; span.end < tokens.count && (token = &tokens.at[span.end])->kind != TOKEN_CLOSE;) {
    if (token->kind == TOKEN_STOP || (token->kind == TOKEN_BINARY && token->precedence <= precedence)) break;
    span.end = 1 + (token->kind == TOKEN_OPEN ? token->partner : span.end);
  }
  return span;
}

static Span operation_at(Tokens tokens, int at) {
  const Token *token = &tokens.at[at];
  if (token->kind == TOKEN_CLOSE) at = token->partner;
  if (token->kind != TOKEN_BINARY) return expression_around(tokens, at, PRECEDENCE_OPERAND);
  if (token->precedence != PRECEDENCE_CHOICE) return expression_around(tokens, at, token->precedence);
  return (Span){expression_around(tokens, at, PRECEDENCE_CHOICE).first,
                expression_around(tokens, at, PRECEDENCE_ASSIGNMENT).end};
}

/* What the token at the column stands for: its operation, or the value that is assigned or returned. */
static Span computed_at(Tokens tokens, int at) {
  const Token *token = &tokens.at[at];
  if (token->kind == TOKEN_WORD && at + 1 < tokens.count && token_is(token + 1, "=")) at++;
  if (!token_is(&tokens.at[at], "= return") || at + 1 == tokens.count) return operation_at(tokens, at);
  return (Span){at + 1, expression_around(tokens, at + 1, PRECEDENCE_COMMA).end};
}

/* The statements that have a token on the line. */
static Span statements_on_line(Tokens tokens, const char *line) {
  const char *end = line + strcspn(line, "\n");
  Span span = {0, tokens.count};
  for (int i = 0; i < tokens.count && span.end == tokens.count; i++) {
    if (!token_is(&tokens.at[i], "; { } # \n")) continue;
    if (tokens.at[i].start < line) span.first = i + 1;
    if (tokens.at[i].start >= end || (i + 1 < tokens.count && tokens.at[i + 1].start > end)) span.end = i;
  }
  return span;
}

/* Comments and line breaks become one space. */
static const char *text_of(Arena *arena, Tokens tokens, Span span) {
  if (span.first >= span.end) return NULL;
  char *text = arena_take(arena, LONGEST_QUOTE + 1);
  size_t length = 0;
  for (const Token *token = &tokens.at[span.first]; token < &tokens.at[span.end]; token++) {
    if (length + (size_t)token->length >= LONGEST_QUOTE) return NULL;
    if (length && token->start != token[-1].start + token[-1].length) text[length++] = ' ';
    for (int i = 0; i < token->length; i++)
      text[length++] =
          (char)((unsigned char)token->start[i] < ' ' || token->start[i] == 0x7f ? ' ' : token->start[i]);
  }
  return text;
}

static bool is_division(Tokens tokens, int at, const Excerpt *excerpt) {
  const Token *token = &tokens.at[at];
  if (token->kind == TOKEN_BINARY && excerpt->syntax) return !excerpt->is_remainder && token_is(token, "/");
  if (token->kind == TOKEN_BINARY)
    return token_is(token, excerpt->is_remainder ? "% %= & &=" : "/ /= >> >>=");
  return excerpt->syntax && at + 1 < tokens.count && tokens.at[at + 1].kind == TOKEN_OPEN &&
         token_is(token, excerpt->is_remainder ? "mod modulo iand" : "ishft shiftr shifta rshift");
}

/* As `i / d` and `mod(i, d)` do. */
static bool ends_with_name(Tokens tokens, Span span, const char *name) {
  const Token *last = &tokens.at[span.end - 1];
  bool is_last_argument = span.end - span.first > 3 && token_is(last, ")") && token_is(last - 2, ",");
  return name && token_is(last - is_last_argument, name);
}

static bool has_division(Tokens tokens, Span span, const Excerpt *excerpt) {
  for (int i = span.first; i < span.end; i++)
    if (is_division(tokens, i, excerpt)) return true;
  return false;
}

/* The one division in the span, or with `named` the one by the divisor's name. Null if there are several. */
static const char *only_division(Arena *arena, Tokens tokens, Span span, const Excerpt *excerpt, bool named) {
  const char *found = NULL;
  for (int i = span.first; i < span.end; i++) {
    if (!is_division(tokens, i, excerpt)) continue;
    Span division = operation_at(tokens, i);
    if (named && !ends_with_name(tokens, division, excerpt->divisor)) continue;
    const char *text = text_of(arena, tokens, division);
    if (!text || (found && strcmp(found, text) != 0)) return NULL;
    found = text;
  }
  return found;
}

static int token_at_column(Tokens tokens, const Excerpt *excerpt) {
  for (int i = 0; i < tokens.count && excerpt->column; i++) {
    long ahead = (long)excerpt->line + excerpt->column - 1 - (tokens.at[i].start - excerpt->text);
    if (ahead >= 0 && ahead < tokens.at[i].length) return i;
  }
  return -1;
}

/* The operator that is applied last, or the span's first token. */
static int root_of(Tokens tokens, Span span) {
  int root = span.first;
  for (int i = span.first; i < span.end; i = 1 + (tokens.at[i].kind == TOKEN_OPEN ? tokens.at[i].partner : i))
    if (tokens.at[i].kind == TOKEN_BINARY &&
        (tokens.at[root].kind != TOKEN_BINARY || tokens.at[i].precedence <= tokens.at[root].precedence))
      root = i;
  return root;
}

const char *quote_division(Arena *arena, const Excerpt *excerpt) {
  Tokens tokens = source_tokens(arena, excerpt);
  int at = token_at_column(tokens, excerpt);
  Span span = at < 0 ? (Span){0, 0} : computed_at(tokens, at);
  int root = root_of(tokens, span);
  /* GCC makes a remainder of `i - q * d`. */
  if (span.first < span.end &&
      (is_division(tokens, root, excerpt) ||
       (excerpt->is_remainder && token_is(&tokens.at[root], "-") && !has_division(tokens, span, excerpt))))
    return text_of(arena, tokens, span);
  if (span.end - span.first < 3 || (excerpt->is_of_use && !has_division(tokens, span, excerpt))) {
    span = statements_on_line(tokens, excerpt->text + excerpt->line);
    while (excerpt->is_of_use && span.first > 0 && !has_division(tokens, span, excerpt))
      span = (Span){span.first - 1, span.first};
    if (!has_division(tokens, span, excerpt)) return NULL;
  }
  const char *text = only_division(arena, tokens, span, excerpt, false);
  if (!text) text = only_division(arena, tokens, span, excerpt, true);
  return text ? text : text_of(arena, tokens, span);
}

const char *quote_call(Arena *arena, const Excerpt *excerpt) {
  Tokens tokens = source_tokens(arena, excerpt);
  int at = token_at_column(tokens, excerpt);
  if (at < 0) return NULL;
  Span span = computed_at(tokens, at);
  const Token *first = &tokens.at[span.first];
  bool has_cast = span.first < at && first->kind == TOKEN_OPEN && first->partner + 1 == at &&
                  tokens.at[at].kind == TOKEN_WORD;
  if (has_cast) span.first = at;
  while (span.first < at && token_is(&tokens.at[span.first], "! ~ - *")) span.first++;
  const char *call = text_of(arena, tokens, span);
  const Token *last = &tokens.at[span.end - 1];
  bool is_long =
      (!call || strlen(call) > LONGEST_CALL) && last->kind == TOKEN_CLOSE && last->partner > span.first;
  return is_long ? text_of(arena, tokens, (Span){span.first, last->partner}) : call;
}
