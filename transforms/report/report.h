/* What the parts of the report share. */
#ifndef LOOPSPLIT_REPORT_H
#define LOOPSPLIT_REPORT_H

#include "transforms/policy/policy.h"
#include "transforms/show/expressions.h"

/* parts.c: gives the source loops their innermost loops of the finished nest. */
void collect_parts(SourceFunction *function, Nest *nest, Attempt *attempt);

/* conditions.c: gives the loop's part its condition. `parts` has the part of each loop. */
void find_condition(Arena *lasting, Nest *nest, Stmt *loop, const Map *parts);

/* formulas.c: null if it is long, or the source has no name for a value in it. */
const char *formula_of(const Expr *test);

/* show/show.c: the nest is of no more use after this. */
const Rewrite *show_nest(SourceFunction *function, Nest *nest, const Attempt *attempt);

/* policy/verdicts.c: what a note on a loop that stays says of `require`. It may be empty. */
const char *word_on_require(const SourceLoop *loop, const List *findings);

/* causes.c */
/* OBSTACLE_COUNT if none is known. */
Obstacle main_obstacle(const Part *part, const Givens *givens);
/* Why the part is scalar, with the cures that are not yet in use. */
const char *cause_of(Arena *arena, const Part *part, const Givens *givens);

/* layout.c: these take an empty text for none. */
enum { FIRST_LINE_WIDTH = 100 };
bool fits_first_line(const char *text);
const char *joined(Arena *arena, const char *first, const char *separator, const char *second);
const char *with_line(Arena *arena, const char *text, const char *line);
const char *first_line(Arena *arena, const char *text);
const char *further_lines(const char *text);
const char *on_one_line(Arena *arena, const char *text);
/* Moves the cure, and then a long reason, of a first line that is too long to the next. */
const char *with_short_first_line(Arena *arena, const char *text);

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
