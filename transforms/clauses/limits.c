#include "transforms/clauses/clauses.h"

bool clause_fits(Nest *nest, const Stmt *loop, const char *clause, long copies) {
  bool fits = nest_size(nest) + copies * stmt_size(loop) <= MAX_SCHEDULED_STATEMENTS &&
              text_size(&nest->body) + copies * text_size(loop_body(loop)) <= MAX_STATEMENTS / 2;
  if (!fits)
    nest_remark(nest, REMARK_DROPPED, loop->site, "'%s' would make the nest larger than %d statements",
                clause, MAX_SCHEDULED_STATEMENTS);
  return fits;
}

bool clause_has_trips(Nest *nest, const Stmt *loop, const char *clause) {
  if (!loop_is_counted(loop))
    nest_remark(nest, REMARK_DROPPED, loop->site,
                "'%s' needs a loop whose trip count is known when it starts", clause);
  return loop_is_counted(loop);
}

static const char *drop_clause(Clauses *clauses, int rank) {
  if (rank == 0 && clauses->unroll) {
    clauses->unroll = 0;
    return "unroll";
  }
  if (rank == 1 && clauses->expected_count) {
    clauses->expected_count = 0;
    return "expect";
  }
  if (rank != 2 || !clauses->tile) return NULL;
  clauses->tile = clauses->tail = 0;
  return "tile";
}

bool drop_largest_clause(Nest *nest) {
  List loops = active_loops(nest);
  for (int rank = 0; rank < 3; rank++)
    EACH_ITEM (Stmt, loop, loops) {
      const char *clause = drop_clause(&as_loop(loop)->clauses, rank);
      if (!clause) continue;
      nest_remark(nest, REMARK_DROPPED, loop->site, "'%s' would make the nest too large", clause);
      return true;
    }
  return false;
}
