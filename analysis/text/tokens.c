/* The IR's tokens and its table of names. */
#include "analysis/text/parser.h"
#include "analysis/text/syntax.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_NAME = 200, MAX_SUFFIX = 1000000000 };

void parse_error(Parser *parser, const char *format, ...) {
  int line = 1;
  const char *line_start = parser->text;
  for (const char *at = parser->text; at < parser->at; at++)
    if (*at == '\n') {
      line++;
      line_start = at + 1;
    }
  Arena *arena = nest_arena(parser->nest);
  va_list arguments;
  va_start(arguments, format);
  const char *message = arena_vformat(arena, format, arguments);
  va_end(arguments);
  parser->error = arena_format(arena, "%d:%d: %s", line, (int)(parser->at - line_start) + 1, message);
  longjmp(parser->failed, 1);
}

char parse_peek(Parser *parser) {
  parser->at += strspn(parser->at, " \t\r");
  if (!strncmp(parser->at, "//", 2)) parser->at += strcspn(parser->at, "\n");
  return *parser->at;
}

static bool in_name(char c) { return isalnum((unsigned char)c) || c == '_' || c == '.'; }

bool parse_accept(Parser *parser, const char *token) {
  if (parse_peek(parser) != *token || !*token) return false;
  size_t length = strlen(token);
  if (strncmp(parser->at, token, length) != 0 || (in_name(*token) && in_name(parser->at[length])))
    return false;
  parser->at += length;
  return true;
}

void parse_expect(Parser *parser, const char *token) {
  if (!parse_accept(parser, token)) parse_error(parser, "expected '%s'", token);
}

int parse_choice(Parser *parser, const char *const *words) {
  for (int i = 0; words[i]; i++)
    if (parse_accept(parser, words[i])) return i;
  return -1;
}

Number parse_number(Parser *parser) {
  Pool *pool = &parser->nest->pool;
  parse_peek(parser);
  size_t digits = strspn(parser->at, "0123456789");
  if (!digits) parse_error(parser, "expected a number");
  if (digits > MAX_NUMBER_BITS / 3)
    parse_error(parser, "a number may have at most %d digits", MAX_NUMBER_BITS / 3);
  mpz_set_str(pool->scratch, arena_format(&pool->arena, "%.*s", (int)digits, parser->at), 10);
  parser->at += digits;
  return number_of(pool, pool->scratch);
}

long parse_count(Parser *parser, long limit) {
  Number number = parse_number(parser);
  if (mpz_cmp_si(number, limit) > 0) parse_error(parser, "this number may be at most %ld", limit);
  return mpz_get_si(number);
}

const char *parse_string(Parser *parser) {
  parse_expect(parser, "\"");
  char *text = arena_take(nest_arena(parser->nest), strcspn(parser->at, "\"\n") + 1);
  for (char *out = text; *parser->at != '"'; out++) {
    if (!*parser->at || *parser->at == '\n') parse_error(parser, "the string does not end");
    *out = *parser->at++;
    if (*out != '\\') continue;
    if (!isxdigit((unsigned char)parser->at[0]) || !isxdigit((unsigned char)parser->at[1]))
      parse_error(parser, "expected two hexadecimal digits");
    *out = (char)strtol((char[]){parser->at[0], parser->at[1], 0}, NULL, 16);
    parser->at += 2;
  }
  parser->at++;
  return text;
}

const char *parse_peek_word(Parser *parser) {
  int length = 0;
  for (parse_peek(parser); length <= MAX_NAME && in_name(parser->at[length]);) length++;
  return length ? arena_format(nest_arena(parser->nest), "%.*s", length, parser->at) : "";
}

const char *parse_name(Parser *parser, char sigil) {
  parse_expect(parser, (char[]){sigil, 0});
  int length = 0;
  while (in_name(parser->at[length])) length++;
  if (!length || length > MAX_NAME) parse_error(parser, "expected a name of 1 to %d characters", MAX_NAME);
  parser->at += length;
  return arena_format(nest_arena(parser->nest), "%.*s", length, parser->at - length);
}

Type parse_type(Parser *parser) {
  parse_peek(parser);
  for (int kind = 0; type_prefixes[kind]; kind++) {
    size_t length = strlen(type_prefixes[kind]);
    if (strncmp(parser->at, type_prefixes[kind], length) != 0 || !isdigit((unsigned char)parser->at[length]))
      continue;
    parser->at += length;
    Type type = type_of((TypeKind)kind, (int)parse_count(parser, MAX_TYPE_BITS));
    if (!type.bits) parse_error(parser, "a type needs at least one bit");
    if (kind == TYPE_DATA && *parser->at == '.') {
      parser->at++;
      type.tag = (int)parse_count(parser, MAX_STATEMENTS);
    }
    return type;
  }
  parse_error(parser, "expected a type such as i32, u8, ptr64 or data32");
}

/* Returns the symbol, or null and the key that it would have. */
static Symbol *look_up(const Parser *parser, const char *name, size_t *key) {
  *key = 0;
  *key = hash_text(*key, name);
  Symbol *symbol;
  while ((symbol = map_get(&parser->symbols, as_key(*key))) && strcmp(symbol->name, name) != 0) ++*key;
  return symbol;
}

Symbol *parse_use(Parser *parser, char sigil) {
  const char *name = parse_name(parser, sigil);
  size_t key;
  Symbol *symbol = look_up(parser, name, &key);
  if (!symbol || symbol_sigil(symbol->definition->kind) != sigil)
    parse_error(parser, "%c%s is not defined", sigil, name);
  return symbol;
}

void parse_define(Parser *parser, Stmt *stmt, const char *name, Type type) {
  Nest *nest = parser->nest;
  size_t key;
  if (look_up(parser, name, &key)) parse_error(parser, "the name '%s' is defined twice", name);
  stmt_define(stmt, symbol_new(&nest->pool, name, type));
  map_put(&parser->symbols, as_key(key), stmt->result);
  const char *suffix = strrchr(name, '.');
  long number = suffix ? strtol(suffix + 1, NULL, 10) : 0;
  if (number > MAX_SUFFIX) parse_error(parser, "the number in a name may be at most %d", MAX_SUFFIX);
  if (number > nest->names) nest->names = number;
}

void parse_descend(Parser *parser) {
  if (++parser->depth > MAX_NESTING) parse_error(parser, "nesting is deeper than %d levels", MAX_NESTING);
}
