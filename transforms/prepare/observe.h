/* The part of `observe` that `pin` needs for a divisor in memory. */
#ifndef LOOPSPLIT_OBSERVE_H
#define LOOPSPLIT_OBSERVE_H

#include "transforms/edit/guards.h"

/* Guards that each divisor which a profile saw with one value has it, and uses that value. */
bool guard_observed_divisors(Guards *guards);

#endif
