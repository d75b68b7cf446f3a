// The loops of exceptions.cc when only calls throw.
// rewrites: 3
#include "exceptions.cc"
