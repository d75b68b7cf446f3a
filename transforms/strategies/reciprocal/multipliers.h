/* The arithmetic of reciprocals. Set-up goes before the division's loop, and the rest before its let. */
#ifndef LOOPSPLIT_MULTIPLIERS_H
#define LOOPSPLIT_MULTIPLIERS_H

#include "transforms/strategies/reciprocal/forms.h"

/* The value of the division, for a divisor that is neither 0 nor -1. */
const Expr *multiply_instead(Nest *nest, const Division *division, Form form);
/* The same for the remainder of a product with the invariant `factor`, by 1 to 2^(bits - 1). */
const Expr *multiply_by_ratio(Nest *nest, const Division *division, const Expr *factor, int bits);

#endif
