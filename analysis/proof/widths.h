/* The machine widths that divisions and comparisons need. */
#ifndef LOOPSPLIT_WIDTHS_H
#define LOOPSPLIT_WIDTHS_H

#include "analysis/proof/facts.h"

/* Adds the promises that the facts prove, where they allow a narrower type. */
const Expr *expr_narrowed(const Nest *nest, Facts facts, const Expr *e);
bool expr_fits_machine(const Nest *nest, const Expr *e);
/* True if it fits the machine, at least once it is narrowed. */
bool expr_is_computable(const Nest *nest, Facts facts, const Expr *e);

#endif
