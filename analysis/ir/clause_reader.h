/* A cursor in the text of clauses, and the way out of a text that is wrong. */
#ifndef LOOPSPLIT_CLAUSE_READER_H
#define LOOPSPLIT_CLAUSE_READER_H

#include "analysis/ir/clauses.h"

#include <setjmp.h>

typedef struct {
  Arena *arena;
  const ClauseLine *line;
  const char *at, *clause, *error;
  int brackets;
  jmp_buf failed;
} Reader;

/* clause_reader.c */
__attribute__((noreturn, format(printf, 2, 3))) void reject(Reader *reader, const char *format, ...);
/* The next character that is no space. */
char peek(Reader *reader);
bool accept_token(Reader *reader, const char *token);
bool accept_word(Reader *reader, const char *word);
bool in_word(char c);
/* Empty if no word follows. */
const char *read_word(Reader *reader);
const char *peek_word(Reader *reader);
/* The list ends with null. */
bool is_among(const char *word, const char *const *words);
void expect_closing(Reader *reader, const char *bracket);
/* The text in between, with spaces only where people put them. */
const char *spelled(Reader *reader, const char *start, const char *end);

/* phrases.c */
const Phrase *read_phrase(Reader *reader);

/* factors.c: false if the value is left to the instances of a template. */
bool evaluate_phrase(Reader *reader, const Phrase *phrase, long long *value);

#endif
