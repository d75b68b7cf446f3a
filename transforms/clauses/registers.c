/* The `registers` clause: makes every subscript of a local array constant, after which GCC keeps the
   elements in registers. It splits loops on the divisions in subscripts, and unrolls the loops whose
   indices are left. A fallback, which may not be restructured, picks the element with a chain of tests. */
#include "transforms/clauses/clauses.h"
#include "transforms/strategies/split/split.h"

enum { MAX_ELEMENTS = 256, MAX_STEPS = 200 };

typedef struct {
  Nest *nest;
  const Stmt *array;
  int site;
} Target;

static const Expr *subscript(const Target *target, const Stmt *stmt) {
  if (!stmt_is_access(stmt) || access_base(stmt) != target->array->result) return NULL;
  const Expr *offset = expr_sub(stmt->operands[0], target->array->result->expr);
  return expr_as_number(offset) ? NULL : offset;
}

/* The loop, or the division, that the expression depends on most directly. */
static Stmt *find_cause(const Expr *e) {
  Stmt *latest = NULL;
  EACH_ITEM (Symbol, symbol, e->symbols)
    if (!latest || symbol->rank > latest->result->rank) latest = symbol->definition;
  return latest;
}

static bool unroll_bounded(const Target *target, Stmt *loop) {
  Nest *nest = target->nest;
  Facts facts = facts_at(loop);
  if (!loop_is_counted(loop) || !prove_nonnegative(facts, loop_low(loop)) ||
      !prove_le(facts, loop_high(loop), expr_long(&nest->pool, MAX_UNROLL)))
    return false;
  long high = 0;
  while (!prove_le(facts, loop_high(loop), expr_long(&nest->pool, high))) high++;
  if (!clause_fits(nest, loop, "registers", high)) return false;
  if (enclosing_loop(loop)) absorb_run(enclosing_loop(loop), loop);
  unroll_fully(nest, loop, 0, high);
  return true;
}

static bool split_on(const Target *target, Stmt *let) {
  Stmt *loop = enclosing_loop(let);
  List divisions = loop ? loop_divisions(target->nest, loop) : (List){0};
  long divisor;
  EACH_ITEM (Division, division, divisions)
    if (division->let == let && !operator_is_quotient(division->op) &&
        expr_as_long(division->divisor, &divisor) && divisor <= MAX_UNROLL &&
        clause_fits(target->nest, loop, "registers", 3 * divisor))
      return split_into_full_groups(target->nest, loop, division);
  return false;
}

/* A loop of unknown length still fits the array if each iteration takes another element. */
static bool bound_by_array(const Target *target, Stmt *loop, const Stmt *access) {
  long stride = loop_is_counted(loop) ? access_step(access, loop) : 0;
  if (!stride || !runs_every_iteration(access, loop) || region_has_exit(loop_body(loop)) ||
      region_effects(loop_body(loop)) & OPAQUE_LEAVES || !expr_is(loop_low(loop), 0))
    return false;
  long most = (stmt_array(target->array).bytes - access_bytes(access)) / (stride < 0 ? -stride : stride) + 1;
  if (most > MAX_UNROLL || !clause_fits(target->nest, loop, "registers", most)) return false;
  unroll_fully(target->nest, loop, 0, most);
  return true;
}

static bool remove_cause(const Target *target, const Stmt *access, Stmt *cause) {
  if (cause->kind == STMT_FOR)
    return !as_loop(cause)->is.host &&
           (unroll_bounded(target, cause) || bound_by_array(target, cause, access));
  if (cause->kind != STMT_LET) return false;
  Stmt *deeper = find_cause(cause->operands[0]);
  if (deeper && (deeper->kind != STMT_FOR || loop_is(deeper, TRAIT_WHOLE)) && split_on(target, cause))
    return true;
  if (deeper && deeper->kind == STMT_FOR) return unroll_bounded(target, deeper) || split_on(target, cause);
  return deeper && deeper->kind == STMT_LET && remove_cause(target, access, deeper);
}

static void blame(const Target *target, const Stmt *access, const Stmt *cause) {
  while (cause && cause->kind == STMT_LET) cause = find_cause(cause->operands[0]);
  bool by_index = cause && cause->kind == STMT_FOR;
  const Stmt *loop = by_index ? cause : enclosing_loop(access);
  nest_remark(target->nest, REMARK_DROPPED, loop ? loop->site : target->site,
              "'registers(%s)' leaves a variable subscript: %s", stmt_array(target->array).name,
              by_index
                  ? "it follows this loop's index, and the loop is too long to unroll or of unknown length"
                  : "in this loop it depends on data, or on a value from outside the annotated loop");
}

static void dispatch(const Target *target, Stmt *access, const Expr *offset) {
  Nest *nest = target->nest;
  Symbol *result = access->result ? insert_var(nest, access, "element", access_type(access), NULL) : NULL;
  Stmt *done = insert_before(access, make_block(nest));
  for (long at = 0; at + access_bytes(access) <= stmt_array(target->array).bytes;
       at += access_bytes(access)) {
    Stmt *arm =
        region_append(done->regions, make_if(nest, expr_binary(OP_EQ, offset, expr_long(&nest->pool, at))));
    Stmt *copy = region_append(arm->regions, stmt_copy(nest, access));
    stmt_set_operand(copy, 0, expr_plus(target->array->result->expr, at));
    if (result) append_set(nest, arm->regions, result, copy->result->expr);
    region_append(arm->regions, make_break(nest, done->result));
  }
  if (result) insert_before(access, stmt_define(make_get(nest, result), access->result));
  stmt_remove(access);
}

static bool is_aligned(const Expr *offset, long bytes) {
  return expr_is(expr_binary(OP_FLOORMOD, offset, expr_long(offset->pool, bytes)), 0);
}

static void dispatch_fallbacks(const Target *target) {
  List accesses = {0};
  EACH_NESTED (stmt, &target->nest->body) {
    if (stmt->kind == STMT_VERSION) as_version(stmt)->original = false;
    if (subscript(target, stmt)) list_add(nest_arena(target->nest), &accesses, stmt);
  }
  EACH_ITEM (Stmt, access, accesses) {
    const Expr *offset = subscript(target, access);
    if (is_aligned(offset, access_bytes(access)) && nest_size(target->nest) < MAX_SCHEDULED_STATEMENTS)
      dispatch(target, access,
               expr_unary(OP_WRAP, type_of(TYPE_UNSIGNED, (int)target->nest->settings.pointer_bits), offset));
  }
}

static bool apply_clause(const Target *target) {
  Nest *nest = target->nest;
  for (int step = 0;; step++) {
    Stmt *access = NULL;
    EACH_NESTED (stmt, &nest->body)
      if (!access && subscript(target, stmt) && !stmt_is_frozen(stmt)) access = stmt;
    if (!access && !step) return false;
    if (!access) break;
    if (!stmt_array(target->array).bytes ||
        stmt_array(target->array).bytes > MAX_ELEMENTS * access_bytes(access)) {
      nest_remark(nest, REMARK_DROPPED, target->site,
                  "'registers(%s)' needs an array of constant size with at most %d elements",
                  stmt_array(target->array).name, MAX_ELEMENTS);
      return false;
    }
    facts_at(access); /* Ranks the symbols. */
    Stmt *cause = find_cause(subscript(target, access));
    if (step == MAX_STEPS || !remove_cause(target, access, cause)) {
      blame(target, access, cause);
      return step > 0;
    }
    simplify_nest(nest);
  }
  dispatch_fallbacks(target);
  nest_rewrote(nest, target->site, "made every subscript of '%s' constant", stmt_array(target->array).name);
  return true;
}

static bool run(Nest *nest) {
  bool changed = false;
  EACH_OF (ArrayRequest, request, requested_arrays(nest, false))
    changed |= apply_clause(&(Target){nest, request->array, request->site});
  return changed;
}

const Pass registers_pass = {"registers", "apply the `registers` clause", .run = run,
                             .needs = NEEDS_OF_STRATEGIES, .invalidates = PROPERTY_UNSPLIT};
