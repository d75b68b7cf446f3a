/* The IR's text form, and the verifier that guards it. */
#ifndef LOOPSPLIT_TEXT_H
#define LOOPSPLIT_TEXT_H

#include "analysis/ir/ir.h"

#include <stdio.h>

enum { MAX_TEXT_BYTES = 8 << 20 };

/* print.c */
void nest_print(Nest *nest, FILE *out);
/* These live in the nest's arena. */
const char *nest_text(Nest *nest);
const char *plan_text(Nest *nest, const Step *plan);
const char *expr_text(const Expr *e);

/* parse.c: fills an empty nest. Returns null, or "LINE:COLUMN: message". */
const char *nest_parse(Nest *nest, const char *text);

/* verify.c: returns null, or what is wrong. `*culprit` is the statement at fault. */
const char *nest_verify(Nest *nest, const Stmt **culprit);

#endif
