#include "analysis/cost/cost.h"

#include <stdlib.h>

bool loop_may_get_vectors(const Stmt *loop) {
  return loop_is_simple(loop) && !(region_effects(loop_body(loop)) & OPAQUE_SCALAR);
}

bool loop_looks_vectorizable(const Stmt *loop) {
  return loop_may_get_vectors(loop) && !region_has_exit(loop_body(loop));
}

bool load_is_gathered(const Nest *nest, const Stmt *load, const Stmt *loop) {
  int bits = access_type(load).bits;
  return nest->settings.gathers && load->kind == STMT_LOAD && (bits == 32 || bits == 64) &&
         narrow_index(load, loop).value;
}

bool stays_for_groups(const Expr *address, const Stmt *loop) {
  EACH_ITEM (Symbol, symbol, address->symbols) {
    const Atom *division = source_division(symbol->definition);
    if (stmt_contains(loop, symbol->definition) &&
        !(division && operator_is_quotient(division->op) && !expr_as_number(division->args[1]) &&
          expr_of_index(division->args[0], loop)))
      return false;
  }
  return true;
}

bool loop_tests_bits(const Stmt *loop, const Symbol *word) {
  EACH_NESTED (stmt, loop_body(loop)) {
    Bit bit = bit_in(stmt, loop);
    if (bit.test && (!word || expr_mentions(bit.word, word))) return true;
  }
  return false;
}

long loop_lanes(Nest *nest, Stmt *loop) {
  long narrowest = 0;
  EACH_OF (Stmt, access, accesses_in(nest, loop))
    if ((!narrowest || access_type(access).bits < narrowest) &&
        !stays_for_groups(access->operands[0], loop) &&
        !(access->result && loop_tests_bits(loop, access->result)))
      narrowest = access_type(access).bits;
  long lanes = nest->settings.vector_bits / (narrowest ? narrowest : 32);
  return lanes ? lanes : 1;
}
