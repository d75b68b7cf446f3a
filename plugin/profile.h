/* What a profile says of the values in a division. */
#ifndef LOOPSPLIT_PROFILE_H
#define LOOPSPLIT_PROFILE_H

#include "plugin/queries.h"

/* For the start of each pass. */
void postpone_value_profiles(void *pass, void *);
/* The gate of two passes: one just after GCC has read the profile, and one after the rewrite. */
bool has_value_profile();
unsigned use_other_value_profiles();
unsigned use_profiles_of_divisions();
/* True if that has changed the function. */
bool divisions_have_tests();
void forget_value_profiles(class loop *loop);

/* Zero if there is none. */
long usual_divisor(gimple *division);
/* True if it was nearly always below twice the divisor. */
bool dividend_is_mostly_small(gimple *remainder);
/* Gives the division's histograms to the copy that computes `result`, if that still divides. */
void pass_profile_on(gimple *division, tree result);

#endif
