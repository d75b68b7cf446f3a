#include "transforms/specialize/specialize.h"

#include <math.h>

#include "transforms/plan/planner.h"

void add_premise(Case *that, Premise premise) {
  Arena *arena = &premise.e->pool->arena;
  LIST_ADD_COPY(arena, &that->premises, premise);
}

Case divisor_case(const Expr *divisor, long value, Purpose purpose) {
  Case that = {.purpose = purpose};
  add_premise(&that, (Premise){PREMISE_VALUE, divisor, value});
  return that;
}

/* The model takes any stride or invariant test to allow vectors, but GCC does not. So a loop that may get
   them gains that much. Any other saves its tests, and half its time if it still has to lose a division. */
bool case_pays(Nest *nest, Stmt *loop, const Case *that, const char *what, long copies) {
  Subject *subject = describe_loop(nest, loop);
  Cycles cycles = subject->as_is;
  double before = cycles.scalar + (double)that->premises.count / ISSUE_WIDTH;
  double after = cycles.simd > 0 ? cycles.simd
                                 : cycles.scalar / (loop_looks_vectorizable(loop) ? (double)subject->lanes
                                                    : subject->divisions.count    ? 2
                                                                                  : 1);
  double gain = log(before / after) * (double)purpose_chance(that->purpose) / 100;
  const Premise *first = that->premises.items[0];
  bool is_extra =
      !loop_is(loop, TRAIT_MAIN) || (first->kind == PREMISE_STRIDE && that->purpose != PURPOSE_USUAL);
  return version_pays(subject, what, gain, copies * (VERSION_BYTES + loop_bytes(&cycles)), is_extra);
}

static void use_outcome(Stmt *loop, const Expr *test, bool holds) {
  EACH_NESTED (branch, loop_body(loop))
    if (branch->kind == STMT_IF) stmt_set_operand(branch, 0, with_outcome(branch->operands[0], test, holds));
}

/* k * e + rest becomes k * value + rest. */
static const Expr *put_constant(const Expr *target, const Expr *e, const Expr *value) {
  const Expr *rest;
  const Expr *multiple = expr_divide(target, e, &rest);
  return multiple->count ? expr_add(expr_mul(multiple, value), rest) : target;
}

static const Expr *put_constant_in_atom(void *context, const Atom *atom, const Expr *const *args) {
  const Expr **known = context;
  const Expr *replaced[3] = {0};
  for (int i = 0; i < operator_arity(atom->op); i++) replaced[i] = put_constant(args[i], known[0], known[1]);
  return atom->alone == known[0] ? known[1] : atom_rebuild(atom, replaced);
}

static void use_value(Nest *nest, Stmt *first, const Expr *e, long value) {
  const Expr *known[] = {expr_bare(e), expr_long(&nest->pool, value)};
  for (Stmt *inner = first; inner; inner = stmt_following(inner, first->region))
    for (int i = 0; i < inner->operand_count; i++)
      stmt_set_operand(
          inner, i,
          put_constant(expr_rewrite(inner->operands[i], put_constant_in_atom, known), known[0], known[1]));
}

static void use_stride(Nest *nest, Stmt *loop, const Expr *size, long value) {
  EACH_OF (Stmt, access, accesses_in(nest, loop)) {
    Affine form = affine_in(access->operands[0], loop);
    const Expr *multiple = form.slope ? expr_exact_quotient(form.slope, size) : NULL;
    if (!multiple || !expr_as_number(multiple)) continue;
    /* Neighbours must keep a constant distance. */
    const Expr *start = put_constant(form.offset, size, expr_long(size->pool, value));
    stmt_set_operand(access, 0, expr_add(start, expr_mul(expr_times(multiple, value), loop->result->expr)));
  }
}

void use_case(Nest *nest, Stmt *first, const Case *that) {
  EACH_ITEM (Premise, premise, that->premises) {
    if (premise->kind == PREMISE_TEST) use_outcome(first, premise->e, premise->value);
    if (premise->kind == PREMISE_VALUE) use_value(nest, first, premise->e, premise->value);
    if (premise->kind == PREMISE_STRIDE) use_stride(nest, first, premise->e, premise->value);
  }
}

static const Expr *premise_holds(const Nest *nest, const Premise *premise) {
  const Expr *e = premise->e;
  if (premise->kind == PREMISE_TEST) return condition_moved(nest, premise->value ? e : expr_not(e));
  if (premise->kind == PREMISE_STRIDE)
    e = expr_unary(OP_WRAP, type_of(TYPE_SIGNED, (int)nest->settings.pointer_bits), expr_speculate(e));
  return expr_binary(OP_EQ, e, expr_long(e->pool, premise->value));
}

Branch open_case(Nest *nest, Stmt *stmt, const Case *that) {
  const Expr *condition = expr_long(&nest->pool, 1);
  EACH_ITEM (Premise, premise, that->premises) condition = expr_and(condition, premise_holds(nest, premise));
  Branch branch = branch_off(nest, stmt, condition, that->purpose);
  if (branch.path && that->name) name_version(nest, branch.copy, that->name);
  if (branch.path && that->other_name) name_version(nest, stmt, that->other_name);
  return branch;
}

Branch specialize(Nest *nest, Stmt *stmt, const Case *that) {
  Branch branch = open_case(nest, stmt, that);
  const Premise *first = that->premises.items[0];
  Stmt *known = first->kind == PREMISE_VALUE ? branch.known : branch.copy;
  if (known) use_case(nest, known, that);
  if (branch.copy != stmt && first->kind == PREMISE_TEST && that->premises.count == 1)
    use_outcome(stmt, first->e, !first->value);
  return branch;
}
