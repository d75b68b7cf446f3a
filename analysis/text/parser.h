/* What the parser's three layers share: tokens, expressions and statements. */
#ifndef LOOPSPLIT_PARSER_H
#define LOOPSPLIT_PARSER_H

#include "analysis/text/text.h"

typedef struct {
  Nest *nest;
  const char *text, *at, *error;
  Map symbols;   /* By the hash of the name. */
  Map positions; /* Where each statement starts. */
  int depth, statements;
  long version;
  jmp_buf failed;
} Parser;

/* tokens.c. Spaces and comments are skipped; line ends are tokens. */
__attribute__((noreturn, format(printf, 2, 3))) void parse_error(Parser *parser, const char *format, ...);
char parse_peek(Parser *parser);
bool parse_accept(Parser *parser, const char *token);
void parse_expect(Parser *parser, const char *token);
/* Returns the index of the word that comes next, or -1. */
int parse_choice(Parser *parser, const char *const *words);
long parse_count(Parser *parser, long limit);
Number parse_number(Parser *parser);
const char *parse_string(Parser *parser);
/* The word that comes next, which may be empty. It is not taken. */
const char *parse_peek_word(Parser *parser);
const char *parse_name(Parser *parser, char sigil);
Type parse_type(Parser *parser);
Symbol *parse_use(Parser *parser, char sigil);
void parse_define(Parser *parser, Stmt *stmt, const char *name, Type type);
void parse_descend(Parser *parser);

/* parse_expr.c */
const Expr *parse_expr(Parser *parser);

/* migrate.c */
const char *migrated_word(long version, StmtKind kind, const char *word);
void migrate_from_version_1(Stmt *stmt);
void migrate_from_version_2(Nest *nest);

#endif
