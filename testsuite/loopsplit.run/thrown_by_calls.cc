// The loops of exceptions.cc when only calls throw.
// rewrites: 3
// falls-back: the divisor is zero
#include "exceptions.cc"
