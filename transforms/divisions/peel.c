/* Cuts a loop where tests of its index change, so that the long parts have none.

     for %r = 0 to %d {                    a
       if %r == 0 { a } else { b }   =>    for %r = 1 to %d { b }
     }

   Tests that change near an end are peeled off together. Each of the others parts the loop in two. */
#include "analysis/cost/size.h"
#include "analysis/loops/loops.h"
#include "transforms/divisions/strategies.h"
#include "transforms/edit/simplify.h"
#include "transforms/edit/spans.h"
#include "transforms/edit/walk.h"
#include "transforms/passes.h"

/* Padding on both sides takes two, and a reflection there up to four. */
enum { MOST_CUTS = 4 };

typedef struct {
  long lead, trail; /* Iterations to peel from each end. */
  Turn turn;        /* The first between them. */
} Cuts;

static void note_turn(Cuts *cuts, const Stmt *loop, Turn turn) {
  long distance;
  if (expr_as_long(expr_sub(turn.past, loop_low(loop)), &distance) && distance <= LONGEST_PEEL) {
    if (distance > cuts->lead) cuts->lead = distance;
  } else if (expr_as_long(expr_sub(loop_high(loop), turn.first), &distance) && distance <= LONGEST_PEEL) {
    if (distance > cuts->trail) cuts->trail = distance;
  } else if (!cuts->turn.first) {
    cuts->turn = turn;
  }
}

/* A minimum or maximum of values costs little, but one in an address makes a gather. */
static Cuts find_cuts(const Nest *nest, const Stmt *loop) {
  Cuts cuts = {0};
  EACH_NESTED (stmt, loop_body(loop))
    for (int i = 0; i < stmt->operand_count && !stmt_is_annotation(stmt); i++) {
      List atoms = {0};
      expr_collect_atoms(stmt->operands[i], &atoms);
      Turn turn;
      EACH_ITEM (const Atom, atom, atoms)
        if ((operator_compares(atom->op) || (stmt_is_access(stmt) && i == 0)) &&
            find_turn(nest, loop, atom, &turn))
          note_turn(&cuts, loop, turn);
    }
  return cuts;
}

static void insert_end(Nest *nest, Stmt *loop, Stmt *before, const Expr *low, const Expr *high) {
  Stmt *part =
      region_insert(loop->region, before, append_loop_like(nest, loop, &(Region){0}, low, high, ROLE_SHORT));
  append_iteration(nest, loop, loop_body(part), part->result->expr);
}

static void tidy_body(Nest *nest, Stmt *loop) { simplify_region(nest, loop_body(loop), facts_in_loop(loop)); }

static bool peel_ends(Nest *nest, Stmt *loop, Cuts cuts) {
  int copies = (cuts.lead > 0) + (cuts.trail > 0);
  if (!copies || !budget_allows_copies(nest, loop, copies)) return false;
  const Expr *steady = expr_plus(loop_low(loop), cuts.lead);
  const Expr *end = expr_plus(loop_high(loop), -cuts.trail);
  if (cuts.lead) insert_end(nest, loop, loop, loop_low(loop), expr_binary(OP_MIN, steady, loop_high(loop)));
  if (cuts.trail) insert_end(nest, loop, loop->next, expr_binary(OP_MAX, steady, end), loop_high(loop));
  stmt_set_operand(loop, 0, steady);
  stmt_set_operand(loop, 1, end);
  tidy_body(nest, loop);
  return true;
}

static bool cut_at_turns(Nest *nest, Stmt *loop, int *cuts_left) {
  Turn turn = find_cuts(nest, loop).turn;
  if (!turn.first || !*cuts_left || !budget_allows_copies(nest, loop, 1 + (turn.first != turn.past)))
    return false;
  --*cuts_left;
  become_run(nest, loop);
  Stmt *parts[] = {cut_at_turn(nest, loop, turn), loop};
  for (int i = 0; i < 2; i++) {
    tidy_body(nest, parts[i]);
    cut_at_turns(nest, parts[i], cuts_left);
  }
  return true;
}

/* Unrolling a period settles its tests. */
static bool awaits_unrolling(const Stmt *loop) {
  const Stmt *groups = enclosing_loop(loop);
  return groups && as_loop(groups)->plan.period_count;
}

static bool peel_loop(Nest *nest, Stmt *loop) {
  if (!loop_merits_versions(nest, loop) || !loop_is_counted(loop) || !loop_is_innermost(loop)) return false;
  bool peeled = peel_ends(nest, loop, find_cuts(nest, loop));
  if (peeled) become_run(nest, loop);
  return (!awaits_unrolling(loop) && cut_at_turns(nest, loop, &(int){MOST_CUTS})) || peeled;
}

static bool run(Nest *nest) { return nest->planned && rewrite_loops(nest, OUTER_FIRST, peel_loop); }

const Pass peel_pass = {"peel",
                        "cut rewritten loops where tests of the index change",
                        run,
                        .needs = PROPERTY_COUNTED,
                        .invalidates = PROPERTIES_OF_EXPRESSIONS,
                        .cost = COST_VERSIONS};
