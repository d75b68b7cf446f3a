/* Cuts a loop where tests of its index change, so that the long part has none.

     for %r = 0 to %d {                    a
       if %r == 0 { a } else { b }   =>    for %r = 1 to %d { b }
     } */
#include "analysis/cost/size.h"
#include "analysis/loops/loops.h"
#include "transforms/divisions/strategies.h"
#include "transforms/edit/spans.h"
#include "transforms/edit/walk.h"
#include "transforms/passes.h"

typedef struct {
  long lead, trail; /* Iterations to peel from each end. */
  const Expr *turn; /* A cut somewhere between. */
} Cuts;

static void note_cut(Cuts *cuts, const Stmt *loop, const Expr *first, const Expr *past) {
  long distance;
  if (expr_as_long(expr_sub(past, loop_low(loop)), &distance) && distance <= LONGEST_PEEL) {
    if (distance > cuts->lead) cuts->lead = distance;
  } else if (expr_as_long(expr_sub(loop_high(loop), first), &distance) && distance <= LONGEST_PEEL) {
    if (distance > cuts->trail) cuts->trail = distance;
  } else if (first == past && !cuts->turn) {
    cuts->turn = first;
  }
}

static void note_test(Cuts *cuts, const Stmt *loop, const Atom *test) {
  const Expr *slope;
  const Expr *offset;
  const Expr *gap = expr_plus(expr_sub(test->args[1], test->args[0]), test->op == OP_LT ? -1 : 0);
  if (!expr_is_affine(gap, loop, &slope, &offset) || (!expr_is(slope, 1) && !expr_is(slope, -1)) ||
      !expr_is_total(facts_at(loop), offset))
    return;
  const Expr *root = expr_speculate(expr_times(expr_mul(offset, slope), -1));
  bool is_point = test->op == OP_EQ || test->op == OP_NE;
  const Expr *turn = is_point || expr_is(slope, 1) ? root : expr_plus(root, 1);
  note_cut(cuts, loop, turn, expr_plus(turn, is_point));
}

static Cuts find_cuts(const Stmt *loop) {
  List atoms = {0};
  EACH_NESTED (stmt, loop_body(loop))
    for (int i = 0; i < stmt->operand_count && !stmt_is_annotation(stmt); i++)
      expr_collect_atoms(stmt->operands[i], &atoms);
  Cuts cuts = {0};
  EACH_ITEM (const Atom, atom, atoms)
    if (operator_compares(atom->op)) note_test(&cuts, loop, atom);
  return cuts;
}

static void insert_part(Nest *nest, Stmt *loop, const Expr *low, const Expr *high, Role role) {
  Stmt *part = insert_before(loop, append_loop_like(nest, loop, loop->region, low, high, role));
  append_iteration(nest, loop, loop_body(part), part->result->expr);
}

static bool peel_loop(Nest *nest, Stmt *loop) {
  if (!(loop->flags & FLAG_REWRITTEN) || loop_is(loop, TRAIT_BRIEF) || !loop_is_counted(loop) ||
      !loop_is_innermost(loop))
    return false;
  Cuts cuts = find_cuts(loop);
  if (!loop_is(loop, TRAIT_MAIN) && !cuts.lead && !cuts.trail) return false;
  int copies = (cuts.lead > 0) + (cuts.trail > 0) + (cuts.turn != NULL);
  if (!copies || !budget_allows(nest, copies * stmt_size(loop))) return false;
  const Expr *low = loop_low(loop);
  const Expr *high = loop_high(loop);
  const Expr *steady = expr_plus(low, cuts.lead);
  const Expr *steady_end = expr_plus(high, -cuts.trail);
  Role role = loop_is(loop, TRAIT_WHOLE) ? ROLE_RUN : loop->role;
  if (cuts.lead) insert_part(nest, loop, low, expr_binary(OP_MIN, steady, high), ROLE_SHORT);
  if (cuts.turn) {
    const Expr *turn = expr_binary(OP_MIN, cuts.turn, steady_end);
    const Expr *clamped = expr_binary(OP_MAX, steady, turn);
    insert_part(nest, loop, steady, prove_fits(facts_at(loop), turn, nest_index_type()) ? turn : clamped,
                role);
    insert_part(nest, loop, clamped, steady_end, role);
  } else {
    insert_part(nest, loop, steady, steady_end, role);
  }
  if (cuts.trail) insert_part(nest, loop, expr_binary(OP_MAX, steady, steady_end), high, ROLE_SHORT);
  stmt_remove(loop);
  return true;
}

static bool run(Nest *nest) { return rewrite_loops(nest, OUTER_FIRST, peel_loop); }

const Pass peel_pass = {"peel", "cut rewritten loops where tests of the index change", run,
                        .needs = PROPERTY_COUNTED,
                        .invalidates = PROPERTY_UNSPLIT | PROPERTIES_OF_EXPRESSIONS};
