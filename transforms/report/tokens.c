#include "transforms/report/report.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

/* By rising precedence, from PRECEDENCE_COMMA. */
static const char *const binary_operators[] = {",",
                                               "= += -= *= /= %= &= |= ^= <<= >>=",
                                               "? :",
                                               "|| .or. .eqv. .neqv.",
                                               "&& .and.",
                                               "|",
                                               "^",
                                               "&",
                                               "== != .eq. .ne.",
                                               "< > <= >= .lt. .gt. .le. .ge.",
                                               "<< >>",
                                               "+ -",
                                               "* / %",
                                               NULL};
static const char LONG_OPERATORS[] = "<<= >>= += -= *= /= %= &= |= ^= || && == != <= >= << >> -> :: ++ --";
static const char KEYWORDS[] = "; return else do case if for while switch co_return co_yield";

bool token_is(const Token *token, const char *choices) {
  for (size_t length; (length = strcspn(choices, " ")); choices += length + (choices[length] == ' '))
    if (length == (size_t)token->length && !strncasecmp(choices, token->start, length)) return true;
  return false;
}

static bool in_word(char c) { return isalnum((unsigned char)c) || c == '_' || c == '$' || (c & 0x80); }

static const char *line_end(const char *at) { return at + strcspn(at, "\n"); }

/* Returns `at` if no comment, space or continuation starts there. */
static const char *skip_c_gap(const char *at) {
  if (!strncmp(at, "//", 2)) return line_end(at);
  if (!strncmp(at, "/*", 2)) return strstr(at + 2, "*/") ? strstr(at + 2, "*/") + 2 : at + strlen(at);
  if (*at == '\\') return at + 1 + strspn(at + 1, " \t\r") + (at[1 + strspn(at + 1, " \t\r")] == '\n');
  return at + strspn(at, " \t\r\f\v");
}

static const char *skip_fortran_gap(const char *at, bool is_fixed) {
  if (*at == '!') return line_end(at);
  if (is_fixed && !strncmp(at, "\n     ", 6) && at[6] && !strchr(" 0\r\n", at[6])) return at + 7;
  if (is_fixed && *at == '\n' && at[1] && strchr("cC*", at[1])) return line_end(at + 1);
  if (*at != '&') return at + strspn(at, " \t\r");
  for (at++; *at == '!' || isspace((unsigned char)*at);) at = *at == '!' ? line_end(at) : at + 1;
  return at + (*at == '&');
}

static int token_length(const char *at, Syntax syntax) {
  int length = 0;
  while (in_word(at[length]) || (length && isdigit((unsigned char)*at) && at[length] == '\'' && !syntax))
    length++;
  if (length) return length;
  if (*at == '"' || *at == '\'') {
    for (length = 1; at[length] && at[length] != '\n' && at[length] != *at; length++)
      length += !syntax && at[length] == '\\' && at[length + 1];
    return length + (at[length] == *at);
  }
  if (syntax && *at == '.') {
    while (isalpha((unsigned char)at[length + 1])) length++;
    if (length && at[length + 1] == '.') return length + 2;
  }
  if (syntax && !strncmp(at, "**", 2)) return 2;
  for (length = 3; length > 1; length--)
    if (strnlen(at, 3) >= (size_t)length && token_is(&(Token){at, length, 0, 0, 0}, LONG_OPERATORS)) break;
  return length;
}

/* So the `*` of `(int)*p` is unary. A type of another name passes for a value. */
static bool ends_cast(const Token *first, const Token *close) {
  const Token *last = close - 1;
  if (close - first < 2 || *close->start != ')') return false;
  bool is_type = token_is(last, "* char short int long signed unsigned float double") ||
                 (last->length > 2 && !strncmp(last->start + last->length - 2, "_t", 2));
  while (last > first && (last->kind == TOKEN_WORD || token_is(last, "* ::"))) last--;
  return is_type && token_is(last, "(") && (last == first || last[-1].kind != TOKEN_WORD);
}

static void classify(const Token *start, Token *token, Syntax syntax) {
  const Token *before = token > start ? token - 1 : NULL;
  char first = *token->start;
  token->kind = first == '\n' || token_is(token, KEYWORDS)        ? TOKEN_STOP
                : in_word(first) || first == '"' || first == '\'' ? TOKEN_WORD
                : strchr("([{", first)                            ? TOKEN_OPEN
                : strchr(")]}", first)                            ? TOKEN_CLOSE
                                                                  : TOKEN_JOINT;
  bool follows_operand =
      before && (before->kind == TOKEN_WORD || (before->kind == TOKEN_CLOSE && !ends_cast(start, before)) ||
                 token_is(before, "++ --"));
  if (token->kind != TOKEN_JOINT || !follows_operand || (syntax && first == '%')) return;
  for (int i = 0; binary_operators[i] && !token->precedence; i++)
    if (token_is(token, syntax && token_is(token, "/=") ? "" : binary_operators[i]))
      token->precedence = i + 1;
  if (syntax && token_is(token, "/=")) token->precedence = PRECEDENCE_CHOICE;
  if (token->precedence) token->kind = TOKEN_BINARY;
}

/* As in `static_cast<long>(i)`. */
static void find_template_brackets(Tokens tokens, int open) {
  int depth = 0;
  for (int i = open; i + 1 < tokens.count; i++) {
    Token *token = &tokens.at[i];
    depth += token_is(token, "<") - token_is(token, ">") - 2 * token_is(token, ">>");
    if (token->kind != TOKEN_WORD && !token_is(token, "< > >> :: , *")) return;
    if (depth > 0) continue;
    for (int inner = open; !depth && token_is(token + 1, "( { ::") && inner <= i; inner++)
      tokens.at[inner].kind = TOKEN_JOINT;
    return;
  }
}

/* A block, and the test of a statement, end an expression. */
static void pair_brackets(Arena *arena, Tokens tokens) {
  int *open = arena_take(arena, (size_t)(tokens.count + 1) * sizeof *open);
  int depth = 0;
  for (int i = 0; i < tokens.count; i++) {
    Token *token = &tokens.at[i];
    if (token->kind == TOKEN_OPEN) open[depth++] = i;
    if (token->kind != TOKEN_CLOSE) continue;
    Token *partner = depth ? &tokens.at[open[--depth]] : token;
    const Token *before = partner > tokens.at ? partner - 1 : token;
    bool is_block = *partner->start == '{' && before->kind != TOKEN_WORD && !token_is(before, ">");
    token->partner = (int)(partner - tokens.at);
    partner->partner = i;
    if (partner == token || is_block || token_is(before, "if for while switch"))
      token->kind = partner->kind = TOKEN_STOP;
  }
  while (depth) tokens.at[open[--depth]].kind = TOKEN_STOP;
}

/* Of a `#define`, only the body counts. */
static const char *skip_directive(const char *at) {
  at += 1 + strspn(at + 1, " \t");
  if (strncmp(at, "define", 6) != 0) return line_end(at);
  for (at += 6 + strspn(at + 6, " \t"); in_word(*at);) at++;
  return *at == '(' && strchr(at, ')') ? strchr(at, ')') + 1 : at;
}

/* The text may start within a comment, which then ends before the place that is asked for. */
static const char *start_of_code(const Excerpt *excerpt) {
  const char *text = excerpt->text;
  const char *end = excerpt->syntax ? NULL : strstr(text, "*/");
  const char *start = strstr(text, "/*");
  bool ends_comment =
      end && (size_t)(end - text) < excerpt->line + (size_t)excerpt->column && (!start || start > end + 1);
  return ends_comment ? end + 2 : text;
}

Tokens source_tokens(Arena *arena, const Excerpt *excerpt) {
  const char *text = start_of_code(excerpt);
  Syntax syntax = excerpt->syntax;
  Tokens tokens = {arena_take(arena, (strlen(text) + 1) * sizeof(Token)), 0};
  bool in_directive = false;
  for (const char *at = text, *next; *at; at = next) {
    next = syntax ? skip_fortran_gap(at, syntax == SYNTAX_FIXED_FORTRAN) : skip_c_gap(at);
    if (next == at && *at == '\n' && !syntax && !in_directive) next++;
    if (next != at) continue;
    Token *token = &tokens.at[tokens.count++];
    *token = (Token){.start = at, .length = token_length(at, syntax)};
    classify(tokens.at, token, syntax);
    bool starts_directive = *at == '#' && !in_directive;
    if (starts_directive) token->kind = TOKEN_STOP;
    in_directive = starts_directive || (in_directive && *at != '\n');
    next = starts_directive ? skip_directive(at) : at + token->length;
  }
  for (int i = 1; i < tokens.count && !syntax; i++)
    if (tokens.at[i].kind == TOKEN_BINARY && token_is(&tokens.at[i], "<")) find_template_brackets(tokens, i);
  pair_brackets(arena, tokens);
  return tokens;
}
