#include "analysis/cost/cost.h"

#include <stdlib.h>

bool loop_looks_vectorizable(const Stmt *loop) {
  return loop_is_plain(loop) && !(region_effects(loop_body(loop)) & OPAQUE_SCALAR);
}

long loop_lanes(Nest *nest, Stmt *loop) {
  long narrowest = 0;
  EACH_OF (Stmt, access, accesses_in(nest, loop))
    if (!expr_is_invariant(access->operands[0], loop) && (!narrowest || access_type(access).bits < narrowest))
      narrowest = access_type(access).bits;
  long lanes = nest->settings.vector_bits / (narrowest ? narrowest : 32);
  return lanes ? lanes : 1;
}
