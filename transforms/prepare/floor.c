/* Recognizes floor division, and what is built on it, however a helper spells it.

   Write the dividend as q * d + r with 0 <= r < d, and simplify the body as if q were not negative.
   If the result also equals the body for each sign of q, with r zero and with r positive, then the
   sign tests and truncating divisions only ever compute from q and r. One floor division replaces them. */
#include "transforms/passes.h"

enum { LARGEST_BODY = 200, MOST_CANDIDATES = 6 };

typedef struct {
  Nest *nest;
  Stmt *loop;
  const Expr *dividend, *divisor, *slope;
  Symbol *q, *r;
} Trial;

static const Expr *recombined(const Trial *trial, const Expr *r) {
  return expr_add(expr_mul(trial->q->expr, trial->divisor), r);
}

static const Expr *without_promise(void *as_wrap, const Atom *atom, const Expr *const *args) {
  if (atom->op != OP_EXACT) return atom_rebuild(atom, args);
  bool is_condition = atom->type.bits == 1;
  return as_wrap || is_condition ? expr_unary(OP_WRAP, atom->type, args[0]) : args[0];
}

/* The case goes at the start of the body, where it sees all that the body sees. */
static Stmt *add_case(const Trial *trial, const Region *body, const Expr *condition, const Expr *r) {
  Nest *nest = trial->nest;
  const Expr *index = trial->loop->result->expr;
  const Expr *x = recombined(trial, r);
  const Expr *moved = expr_add(index, expr_mul(trial->slope, expr_sub(x, trial->dividend)));
  Stmt *branch = insert_after(trial->r->definition, make_if(nest, condition));
  Map values = substitution(trial->loop->result, moved);
  map_put(&values, trial->r, r);
  region_clone(nest, body, branch->regions, NULL, &values);
  Facts facts = facts_with(facts_at(branch), at_least(trial->divisor, 1));
  facts = facts_with(facts_with(facts, at_least(r, 0)), expr_binary(OP_LT, r, trial->divisor));
  facts = facts_with(facts, expr_binary(OP_LE, loop_low(trial->loop), moved));
  if (loop_is_counted(trial->loop))
    facts = facts_with(facts, expr_binary(OP_LT, moved, loop_high(trial->loop)));
  facts = facts_with(facts, condition);
  for (int round = 0; round < 2; round++) simplify_region(nest, branch->regions, facts);
  return stmt_remove(branch);
}

static bool always_agree(const Trial *trial, const Region *a, const Region *b) {
  for (int i = 0; i < 4; i++) {
    const Expr *sign = i < 2 ? expr_not(at_least(trial->q->expr, 0)) : at_least(trial->q->expr, 0);
    const Expr *r = i % 2 ? expr_long(sign->pool, 0) : trial->r->expr;
    const Expr *condition = i % 2 ? sign : expr_and(sign, at_least(r, 1));
    Region *cases[2];
    for (int k = 0; k < 2; k++)
      rewrite_operands(cases[k] = add_case(trial, k ? b : a, condition, r)->regions, without_promise, NULL);
    if (!regions_match(trial->nest, cases[0], cases[1])) return false;
  }
  return true;
}

/* Each success leaves fewer, so the pass settles. */
static int count_truncations(const Region *region) {
  int count = 0;
  EACH_NESTED (stmt, region) count += source_division(stmt) && !operator_floors(source_division(stmt)->op);
  return count;
}

static bool try_floor(Trial *trial, const Division *seed) {
  Nest *nest = trial->nest;
  Region *body = loop_body(trial->loop);
  const Atom *promise = expr_as_op(seed->dividend, OP_EXACT);
  Type type = promise ? promise->type : seed->let->result->type;
  if (type.kind == TYPE_UNSIGNED) return false;
  Stmt *held = make_block(nest);
  region_splice(held->regions, NULL, body->first);
  trial->q = region_append(body, stmt_define(stmt_new(nest, STMT_OPAQUE, 0, 0), nest_symbol(nest, "q", type)))
                 ->result;
  trial->r = region_append(body, stmt_define(stmt_new(nest, STMT_OPAQUE, 0, 0), nest_symbol(nest, "r", type)))
                 ->result;
  const Expr *r = trial->r->expr;
  Stmt *plain = NULL;
  bool floors = false;
  /* A promise of the one case may stand for a wrap in the others, or for nothing. */
  for (int attempt = 0; attempt < 4 && !floors; attempt++) {
    plain =
        add_case(trial, held->regions, expr_and(at_least(trial->q->expr, 0), at_least(r, attempt % 2)), r);
    rewrite_operands(plain->regions, without_promise, attempt < 2 ? plain : NULL);
    floors = count_truncations(plain->regions) < count_truncations(held->regions) &&
             always_agree(trial, held->regions, plain->regions);
  }
  Guards guards = {.nest = nest};
  floors = floors && need_divisor(&guards, trial->loop, trial->divisor) &&
           need_fits(&guards, trial->r->definition, trial->dividend, type, REASON_NO_WRAP);
  stmt_remove(trial->q->definition);
  stmt_remove(trial->r->definition);
  if (!floors) {
    region_splice(body, NULL, held->regions->first);
    return guards_undo(&guards, 0);
  }
  const Expr *x = expr_unary(OP_EXACT, type, trial->dividend);
  Stmt *let = region_append(
      body, stmt_define(make_unary(nest, STMT_LET, expr_binary(OP_FLOORDIV, x, trial->divisor)), trial->q));
  let_stands_for(let, seed->let);
  Map values = substitution(trial->r, expr_sub(trial->dividend, expr_mul(trial->q->expr, trial->divisor)));
  region_clone(nest, plain->regions, body, NULL, &values);
  return true;
}

static void add_candidate(Nest *nest, Stmt *loop, const Expr *x, List *candidates) {
  const Expr *slope = affine_in(x, loop).slope;
  if (candidates->count < MOST_CANDIDATES && slope && (expr_is(slope, 1) || expr_is(slope, -1)) &&
      !prove_nonnegative(facts_in_loop(loop), x))
    list_add_once(nest_arena(nest), candidates, expr_bare(x));
}

/* What the body divides or compares with zero, and one less for ceilings. Empty if it tests nothing. */
static List candidate_dividends(Nest *nest, Stmt *loop, const List *divisions) {
  List atoms = {0};
  List candidates = {0};
  EACH_NESTED (stmt, loop_body(loop))
    for (int i = 0; i < stmt->operand_count && !stmt_is_annotation(stmt); i++)
      expr_collect_atoms(stmt->operands[i], &atoms);
  bool adjusts = divisions->count > 2;
  EACH_ITEM (const Atom, atom, atoms) {
    adjusts |= operator_compares(atom->op) || atom->op == OP_AND || atom->op == OP_FLOORDIV ||
               (atom->op == OP_MOD && divisions->count > 1);
    for (int i = 0; i < 2 && (atom->op == OP_LT || atom->op == OP_LE); i++)
      if (expr_as_number(atom->args[1 - i])) add_candidate(nest, loop, atom->args[i], &candidates);
  }
  if (!adjusts) return (List){0};
  EACH_ITEM (Division, division, *divisions) add_candidate(nest, loop, division->dividend, &candidates);
  for (int i = 0, count = candidates.count; i < count; i++)
    add_candidate(nest, loop, expr_plus(candidates.items[i], -1), &candidates);
  return candidates;
}

static bool recognize(Nest *nest, Stmt *loop) {
  if (stmt_size(loop) > LARGEST_BODY) return false;
  List divisions = loop_divisions(nest, loop);
  List candidates = candidate_dividends(nest, loop, &divisions);
  List tried = {0};
  EACH_ITEM (Division, division, divisions) {
    if (!division_truncates(division) || list_has(&tried, division->divisor) ||
        tried.count == MOST_CANDIDATES)
      continue;
    list_add(nest_arena(nest), &tried, division->divisor);
    EACH_ITEM (const Expr, x, candidates) {
      Trial trial = {nest, loop, x, division->divisor, .slope = affine_in(x, loop).slope};
      if (try_floor(&trial, division)) return true;
    }
  }
  return false;
}

/* A success copies the loops inside, so those come first. */
const Pass floor_pass = {"floor",
                         "recognize floor, ceiling and Euclidean helpers",
                         .each_loop = recognize,
                         INNER_FIRST,
                         .needs = NEEDS_OF_SOURCE_LOOPS,
                         .cost = COST_VERSIONS};
