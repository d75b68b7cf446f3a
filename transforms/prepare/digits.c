/* Gives every spelling of a mixed-radix index one form, in which each digit comes from the quotient below it.

     %i - %w * (%i div %w)    =>    %i mod %w
     %i - %i mod %w           =>    %w * (%i div %w)
     %i div (%w * %h)         =>    (%i div %w) div %h
     %i mod (%w * %h)         =>    %w * ((%i div %w) mod %h) + %i mod %w

   One split on the lowest digit then leaves all others to the groups. The rules hold for any dividend. */
#include "transforms/passes.h"

enum { MOST_ROUNDS = 32 };

/* Puts another division of its kind before `anchor`. Messages quote it as `model`. */
static const Expr *divide_like(Nest *nest, Stmt *anchor, const Stmt *model, bool quotient, const Expr *x,
                               const Expr *d) {
  bool floors = operator_floors(source_division(anchor)->op);
  Operator op = quotient ? (floors ? OP_FLOORDIV : OP_DIV) : floors ? OP_FLOORMOD : OP_MOD;
  Stmt *let = insert_before(
      anchor, make_let(nest, quotient ? "q" : "r", anchor->result->type, expr_binary(op, x, d)));
  let_stands_for(let, model);
  return let->result->expr;
}

typedef struct {
  Nest *nest;
  Stmt *let;
  const Expr *twin; /* The remainder to its quotient, or the reverse. Null until it is needed. */
} Subtraction;

/* k * (x - d * q) + rest becomes k * r + rest. */
static const Expr *use_remainder(Subtraction *found, const Expr *e) {
  const Expr *q = found->let->result->expr;
  const Expr *const *args = source_division(found->let)->args;
  const Expr *rest;
  const Expr *multiple = expr_divide(e, q, &rest);
  if (!multiple->count || expr_mentions(multiple, found->let->result)) return e;
  const Expr *factor = expr_exact_quotient(multiple, args[1]);
  if (!factor || expr_degree(factor) + expr_degree(expr_bare(args[0])) >= MAX_DEGREE) return e;
  const Expr *others = expr_add(rest, expr_mul(factor, args[0]));
  if (others->weight >= rest->weight) return e;
  if (!found->twin) found->twin = divide_like(found->nest, found->let, found->let, false, args[0], args[1]);
  return expr_sub(others, expr_mul(factor, found->twin));
}

/* k * (x - r) + rest becomes k * d * q + rest. */
static const Expr *use_quotient(Subtraction *found, const Expr *e) {
  const Expr *const *args = source_division(found->let)->args;
  const Expr *rest;
  const Expr *factor = expr_divide(e, found->let->result->expr, &rest);
  if (!expr_as_number(factor) || !factor->count || expr_degree(expr_bare(args[1])) + 1 >= MAX_DEGREE)
    return e;
  const Expr *others = expr_add(rest, expr_mul(factor, args[0]));
  if (others->weight >= rest->weight) return e;
  if (!found->twin) found->twin = divide_like(found->nest, found->let, found->let, true, args[0], args[1]);
  return expr_sub(others, expr_mul(factor, expr_mul(args[1], found->twin)));
}

static const Expr *use_twin(Subtraction *found, const Expr *e) {
  if (expr_as_atom(e)) return e;
  return operator_is_quotient(source_division(found->let)->op) ? use_remainder(found, e)
                                                               : use_quotient(found, e);
}

static const Expr *use_twin_within(void *found, const Atom *atom, const Expr *const *args) {
  const Expr *replaced[3] = {0};
  for (int i = 0; i < operator_arity(atom->op); i++) replaced[i] = use_twin(found, args[i]);
  return atom_rebuild(atom, replaced);
}

static bool twin_fits(const Division *division) {
  Facts facts = facts_at(division->let);
  Type type = division->let->result->type;
  if (!operator_is_quotient(division->op))
    return prove_fits(facts, division->dividend, type) &&
           (prove_nonnegative(facts, division->divisor) ||
            (type.kind == TYPE_SIGNED && prove_nonnegative(facts, division->dividend)));
  Operator op = division_truncates(division) ? OP_MOD : OP_FLOORMOD;
  return prove_fits(facts, expr_binary(op, division->dividend, division->divisor), type);
}

static bool undo_subtractions(Nest *nest, const Division *division) {
  Stmt *let = division->let;
  Subtraction found = {nest, let, NULL};
  if (division->op == OP_AND || !twin_fits(division)) return false;
  for (Stmt *stmt = let; (stmt = stmt_following(stmt, let->region));)
    for (int i = 0; i < stmt->operand_count && !stmt_is_annotation(stmt); i++) {
      if (!expr_mentions(stmt->operands[i], let->result)) continue;
      const Expr *e = expr_rewrite(stmt->operands[i], use_twin_within, &found);
      stmt_set_operand(stmt, i, use_twin(&found, e));
    }
  return found.twin != NULL;
}

static const Expr *without_wrap(const Expr *divisor) {
  const Atom *wrap = expr_as_op(divisor, OP_WRAP);
  return wrap ? wrap->args[0] : divisor;
}

static bool need_plain_divisor(Guards *guards, const Stmt *loop, const Expr *divisor) {
  const Atom *wrap = expr_as_op(divisor, OP_WRAP);
  return !wrap || need_fits(guards, loop, wrap->args[0], wrap->type, REASON_NO_WRAP);
}

/* True if `low` divides what `high` does, or what that leaves. */
static bool share_dividend(const Division *high, const Division *low) {
  const Expr *x = expr_bare(low->dividend);
  return low->op != OP_AND && high->op != OP_AND &&
         (x == expr_bare(high->dividend) ||
          (x == high->let->result->expr && !operator_is_quotient(high->op)));
}

/* A constant low digit is better split out of the groups of the high one, where it can be unrolled. */
static bool take_low_digit_first(Nest *nest, Stmt *loop, const List *divisions, const Division *high,
                                 const Division *low) {
  if (!share_dividend(high, low) || expr_as_number(low->divisor) || !division_is_slow(high)) return false;
  const Expr *base = without_wrap(low->divisor);
  const Expr *factor = expr_exact_quotient(without_wrap(high->divisor), base);
  if (!factor || expr_is(factor, 1)) return false;
  Guards guards = {.nest = nest};
  Type type = high->let->result->type;
  if (!need_divisor(&guards, loop, base) || !need_divisor(&guards, loop, factor) ||
      !need_plain_divisor(&guards, loop, high->divisor) || !need_plain_divisor(&guards, loop, low->divisor) ||
      !need_fits(&guards, high->let, high->dividend, type, REASON_NO_WRAP) ||
      !need_fits(&guards, loop, without_wrap(high->divisor), type, REASON_NO_WRAP))
    return guards_undo(&guards, 0);
  Stmt *let = high->let;
  const Expr *x = expr_unary(OP_EXACT, type, high->dividend);
  const Expr *d = expr_unary(OP_EXACT, type, base);
  bool wants_quotient = operator_is_quotient(high->op);
  const Expr *above =
      divide_like(nest, let, let, wants_quotient, divide_like(nest, let, low->let, true, x, d),
                  expr_unary(OP_EXACT, type, factor));
  const Expr *below = wants_quotient ? NULL : divide_like(nest, let, low->let, false, x, d);
  stmt_set_operand(let, 0, below ? expr_add(expr_mul(base, above), below) : above);
  if (low->divisor != base) stmt_set_operand(low->let, 0, expr_binary(low->op, low->dividend, d));
  /* Both digits have the dividend's sign, so they are those of the remainder too. */
  EACH_ITEM (Division, part, (below ? *divisions : (List){0}))
    if (expr_bare(part->dividend) == let->result->expr && part->divisor == low->divisor &&
        part->op != OP_AND && division_truncates(part) == division_truncates(high))
      stmt_set_operand(part->let, 0, operator_is_quotient(part->op) ? above : below);
  return true;
}

static bool take_digits_apart(Nest *nest, Stmt *loop, const List *divisions) {
  EACH_ITEM (Division, high, *divisions)
    EACH_ITEM (Division, low, *divisions)
      if (take_low_digit_first(nest, loop, divisions, high, low)) return true;
  return false;
}

static bool normalize_once(Nest *nest, Stmt *loop) {
  List divisions = loop_divisions(nest, loop);
  EACH_ITEM (Division, division, divisions)
    if (undo_subtractions(nest, division)) return true;
  return take_digits_apart(nest, loop, &divisions);
}

static bool run(Nest *nest) {
  int rounds = 0;
  for (; rounds < MOST_ROUNDS && rewrite_loops(nest, OUTER_FIRST, normalize_once); rounds++)
    simplify_nest(nest);
  return rounds > 0;
}

const Pass digits_pass = {"digits", "take each digit of an index from the quotient below it", .run = run,
                          .needs = NEEDS_OF_SOURCE_LOOPS, .cost = COST_PROOFS};
