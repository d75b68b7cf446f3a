/* Moves the test at the start of an endless loop to its end, where the other steps expect it. GCC mostly does
   so itself, but version 15 does not if the body has a check.

     for %i = 0 {                       if %n <= 0 { break ^end }
       if %n <= %i { break ^end }   =>  for %i = 0 {
       body                               body
     }                                    if %n <= %i + 1 { break ^end }
                                        } */
#include "transforms/prepare/prepare.h"

static bool is_bookkeeping(const Stmt *stmt) {
  return stmt->kind == STMT_NOTE || stmt->kind == STMT_GET || stmt->kind == STMT_SET ||
         (stmt->kind == STMT_OPAQUE && !stmt_effects(stmt) && !stmt->region_count);
}

/* With the variables that it reads, for the iteration of that index. */
static Stmt *copy_of_test(Nest *nest, Stmt *loop, const Stmt *test, const Expr *index) {
  Map values = substitution(loop->result, index);
  Stmt *scope = make_block(nest);
  for (const Stmt *stmt = loop_body(loop)->first; stmt != test->next; stmt = stmt->next)
    if (stmt->kind != STMT_NOTE) region_append(scope->regions, stmt_clone(nest, stmt, &values));
  return scope;
}

/* A loop that already ends in a test stays, or two tests would take turns for ever. */
bool move_test_to_end(Nest *nest, Stmt *loop) {
  Stmt *test = loop_body(loop)->first;
  while (test && (test->kind == STMT_NOTE || test->kind == STMT_GET)) test = test->next;
  if (!test || !is_exit_test(test) || !region_falls_through(loop_body(loop))) return false;
  const Stmt *last = loop_body(loop)->last;
  while (is_bookkeeping(last)) last = last->prev;
  if (is_exit_test(last)) return false;
  insert_before(loop, copy_of_test(nest, loop, test, loop_low(loop)));
  region_append(loop_body(loop), copy_of_test(nest, loop, test, expr_plus(loop->result->expr, 1)));
  stmt_remove(test);
  return true;
}
