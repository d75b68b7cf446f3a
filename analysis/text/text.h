/* The IR's text form, and the verifier that guards it. */
#ifndef LOOPSPLIT_TEXT_H
#define LOOPSPLIT_TEXT_H

#include "analysis/ir/ir.h"

#include <stdio.h>

enum { MAX_TEXT_BYTES = 8 << 20 };

/* What a pass may require of a nest. The text lists those that hold. */
typedef enum {
  PROPERTY_VERSIONED = 1 << 0,
  PROPERTY_COUNTED = 1 << 1,
  PROPERTY_UNSPLIT = 1 << 2,
  PROPERTY_UNSCHEDULED = 1 << 3,
  PROPERTY_TRUNCATING = 1 << 4,
  PROPERTY_MACHINE = 1 << 5,
  PROPERTY_COUNT = 6
} Property;

/* syntax.c: spellings, in the order of their enumerations. */
extern const char *const stmt_names[],
    *const flag_names[], *const role_names[], *const operator_names[], *const property_names[],
                                                                           *const type_prefixes[],
                                                                               *const setting_names[];
long *setting_at(Settings *settings, int index);
char symbol_sigil(StmtKind definition);

/* print.c */
void nest_print(Nest *nest, FILE *out);
/* Both live in the nest's arena. */
const char *nest_text(Nest *nest);
const char *expr_text(const Expr *e);

/* parse.c: fills an empty nest. Returns null, or "LINE:COLUMN: message". */
const char *nest_parse(Nest *nest, const char *text);

/* verify.c: returns null, or what is wrong. `*culprit` is the statement at fault. */
const char *nest_verify(Nest *nest, const Stmt **culprit);

#endif
