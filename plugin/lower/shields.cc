/* Keeps the passes that reorder a nest's iterations off the copies: unroll-and-jam, distribution, interchange
   and Graphite. None of them touches a loop that has a volatile `asm`.

   A loop that only moves memory loses its shield after the first, so that it may become a `memcpy` or a
   `memset`. It has one store, so there is nothing to distribute, and walks along it, so no interchange
   pays. */
#include "plugin/lower/lower.h"

namespace {

const char LASTING[] = "/* loopsplit: shield */";
const char BRIEF[] = "/* loopsplit: shield for a move */";

} // namespace

gimple *build_shield(bool only_moves) {
  return build_comment(only_moves && !is_freestanding() ? BRIEF : LASTING);
}

unsigned lower_shields_of_moves() {
  for (gimple *shield : statements_where([](const gimple *stmt) { return is_comment(stmt, BRIEF); }))
    remove_stmt(shield);
  return 0;
}

unsigned lower_shields() {
  for (gimple *shield : statements_where([](const gimple *stmt) { return is_comment(stmt, LASTING); }))
    remove_stmt(shield);
  return lower_shields_of_moves();
}
