// The loops of exceptions.cc when only calls throw.
// rewrites: 3
// falls-back: the divisor is not positive
#include "exceptions.cc"
