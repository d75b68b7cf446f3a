/* What the parts of the report share. */
#ifndef LOOPSPLIT_REPORT_H
#define LOOPSPLIT_REPORT_H

#include "transforms/policy/policy.h"

/* parts.c: gives the source loops their innermost loops of the finished nest. */
void collect_parts(SourceFunction *function, Nest *nest, Attempt *attempt);

/* rows.c: adds a row for each loop that `report`, `record` or `require(simd)` concerns. */
void collect_rows(SourceFunction *function, const List *findings);

/* tokens.c: enough of the syntax of C, C++ and Fortran to find where an expression starts and ends. */
typedef enum {
  TOKEN_WORD, /* A name or a literal. */
  TOKEN_OPEN,
  TOKEN_CLOSE,
  TOKEN_BINARY,
  TOKEN_JOINT, /* A unary operator, or one that selects a member. */
  TOKEN_STOP   /* No expression goes past it. */
} TokenKind;

enum { PRECEDENCE_COMMA = 1, PRECEDENCE_ASSIGNMENT, PRECEDENCE_CHOICE, PRECEDENCE_OPERAND = 20 };

typedef struct {
  const char *start;
  int length;
  TokenKind kind;
  int precedence; /* Of a binary operator. */
  int partner;    /* Of a bracket. One that has none is a stop. */
} Token;

typedef struct {
  Token *at;
  int count;
} Tokens;

Tokens source_tokens(Arena *arena, const Excerpt *excerpt);
/* `choices` are parted by spaces. */
bool token_is(const Token *token, const char *choices);

#endif
