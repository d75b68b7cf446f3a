#include "transforms/clauses/limits.h"

#include "analysis/cost/cost.h"

bool clause_fits(Nest *nest, const Stmt *loop, const char *clause, long copies) {
  bool fits = nest_size(nest) + copies * stmt_size(loop) <= MAX_SCHEDULED_STATEMENTS;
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
