/* Enough of the syntax of C, C++ and Fortran to find where an expression starts and ends. */
#ifndef LOOPSPLIT_REPORT_TOKENS_H
#define LOOPSPLIT_REPORT_TOKENS_H

#include "transforms/rows.h"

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
