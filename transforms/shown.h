/* A rewritten nest as lines of C-like text, and what the glue tells of the source for that. */
#ifndef LOOPSPLIT_SHOWN_H
#define LOOPSPLIT_SHOWN_H

#include "analysis/expr/expr.h"
#include "transforms/rows.h"

/* C's precedences, the loosest first. */
typedef enum {
  BINDS_CHOICE = 1,
  BINDS_EITHER,
  BINDS_BOTH,
  BINDS_BITS,
  BINDS_COMPARISON,
  BINDS_SUM,
  BINDS_PRODUCT,
  BINDS_PREFIX,
  BINDS_SUFFIX
} Binding;

typedef struct {
  const char *text;
  Binding binding;
} Code;

/* In brackets, if it binds less tightly than `least`. */
const char *code_within(Arena *arena, Code code, Binding least);
/* `sign` is a binary operator of C. Operands get the brackets that -Wparentheses asks for. */
Code code_binary(Arena *arena, Code left, const char *sign, Code right);
Code code_prefix(Arena *arena, const char *prefix, Code operand);
Code code_choice(Arena *arena, Code test, Code yes, Code no);
/* Stands for an operand of an opaque statement. */
Code code_operand(Arena *arena, int number);
/* `int name`, or `float *name`. */
const char *typed_name(Arena *arena, const char *type, const char *name);
const char *integer_type_text(Arena *arena, Type type, long pointer_bits);

/* What a pointer points to. Its type is null if that has no size. */
typedef struct {
  const char *type;
  long bytes;
} Element;

/* A member or a fixed subscript at an offset of so many bytes, or else a subscript over elements of that
 * size. */
typedef struct {
  const char *member;
  long bytes;
} Selector;

/* A variable that an exit sets. */
typedef struct {
  const char *name;
  const char *value; /* Or null, for the exit's operand of this number: */
  int operand;
} Result;

/* How the source has the construct at a site. */
typedef struct {
  Code code;        /* A param's value or an opaque statement, if that can be written. A note's variable. */
  const char *type; /* Of its value. */
  Element target;   /* Of a value that is a pointer. */
  Element element;  /* What an access first picks from its array. */
  List selectors;   /* What it then picks from that. */
  List arms;        /* The test that leads into each region of an opaque statement. One may be empty. */
  List results;     /* Of an exit. */
  const void *destination; /* Tells exits apart that lead to different code. */
  bool may_go_stale;       /* A param was loaded from memory that the function may store to. */
  int line;                /* Where an exit leads, or a param is computed. Or zero. */
} Spelling;

typedef struct {
  int depth;
  const char *code;
  const char *note;    /* Or empty. */
  const char *version; /* The one that starts here, or null. */
  int loop_line;       /* That of the source loop that it is a version of. Zero for the whole nest. */
  const Part *part;    /* The loop that starts here, or that does the work of what is folded here. Or null. */
  int hides;           /* So many of the next lines are minor, and are folded into this one. */
} ShownLine;

typedef struct Rewrite {
  int line; /* Of the nest's outermost loop. */
  List lines;
} Rewrite;

/* For when the vectorizer is through. */
bool part_is_simd(const Part *part);
const char *note_of_line(Arena *arena, const ShownLine *line);

#endif
