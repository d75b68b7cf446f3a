#include "analysis/loops/loops.h"

const Atom *source_division(const Stmt *stmt) {
  const Atom *atom =
      stmt->kind == STMT_LET && as_let(stmt)->division ? expr_as_atom(stmt->operands[0]) : NULL;
  if (atom && atom->op == OP_AND && !expr_as_number(atom->args[1])) return atom;
  return atom && operator_divides(atom->op) ? atom : NULL;
}

bool has_inner_work(const Stmt *loop) {
  EACH_NESTED (inner, loop_body(loop))
    if (inner->kind == STMT_FOR && loop_has_work(inner)) return true;
  return false;
}

Affine affine_in(const Expr *e, const Stmt *loop) {
  Affine form = linear_in(e, loop->result);
  return form.slope && expr_is_invariant(form.slope, loop) && expr_is_invariant(form.offset, loop)
             ? form
             : (Affine){0};
}

static List find_divisions(Nest *nest, const Stmt *loop, bool may_vary) {
  List found = {0};
  EACH_NESTED (stmt, loop_body(loop)) {
    const Atom *atom = source_division(stmt);
    if (!atom || enclosing_loop(stmt) != loop || stmt_is_frozen(stmt)) continue;
    int swapped = atom->op == OP_AND && expr_is_invariant(atom->args[0], loop);
    Division division = {
        .let = stmt, .op = atom->op, .dividend = atom->args[swapped], .divisor = atom->args[!swapped]};
    division.varies = !expr_is_invariant(division.divisor, loop);
    if (division.varies && !(may_vary && let_uses_divider(stmt))) continue;
    if (!division.varies)
      division.divisor = atom->op == OP_AND ? expr_plus(division.divisor, 1) : expr_bare(division.divisor);
    Affine form = division.varies ? (Affine){0} : affine_in(division.dividend, loop);
    division.slope = form.slope;
    division.offset = form.offset;
    LIST_ADD_COPY(nest_arena(nest), &found, division);
  }
  return found;
}

List loop_divisions(Nest *nest, const Stmt *loop) { return find_divisions(nest, loop, false); }
List all_divisions(Nest *nest, const Stmt *loop) { return find_divisions(nest, loop, true); }

bool let_uses_divider(const Stmt *stmt) {
  const Atom *atom = source_division(stmt);
  return atom && atom->op != OP_AND && !expr_as_number(atom->args[1]) &&
         !expr_is_power_of_two(atom->args[1]) && as_let(stmt)->stays_for != REASON_USUAL_PATH;
}

const Expr *dividend_throughout(const Division *division, const Stmt *loop) {
  return runs_every_iteration(division->let, loop) ? division->dividend
                                                   : expr_speculate(expr_bare(division->dividend));
}

bool division_truncates(const Division *division) { return division->op == OP_DIV || division->op == OP_MOD; }

bool divisions_agree(const Division *a, const Division *b) {
  return expr_bare(a->dividend) == expr_bare(b->dividend) && a->divisor == b->divisor &&
         division_truncates(a) == division_truncates(b) && (a->op == OP_AND) == (b->op == OP_AND);
}

bool quotient_is_wanted(const Stmt *let) {
  const Atom *division = source_division(let);
  EACH_NESTED (other, loop_body(enclosing_loop(let))) {
    const Atom *twin = source_division(other);
    if (twin && operator_is_quotient(twin->op) && twin->args[0] == division->args[0] &&
        twin->args[1] == division->args[1])
      return true;
  }
  return false;
}

/* A short period is ordinary input there, where elsewhere it means a short loop. */
static bool loop_is_in_groups(const Stmt *loop) {
  const Stmt *outer = enclosing_loop(loop);
  return outer && outer->site == loop->site;
}

long reach_of_taps(Nest *nest, const Stmt *loop) {
  enum { REACH_OF_TAP = 8, PLAIN_ACCESSES = 2 };
  long taps = accesses_in(nest, (Stmt *)loop).count - PLAIN_ACCESSES;
  return REACH_OF_TAP * (taps > 1 && !loop_is_in_groups(loop) ? taps : 1);
}

bool division_steers(Nest *nest, const Division *division, const Stmt *loop, bool counts_tests) {
  Map reached = map_new(nest_arena(nest));
  map_put(&reached, division->let->result, loop);
  EACH_NESTED (stmt, loop_body(loop)) {
    bool uses = stmt->kind == STMT_GET && map_get(&reached, stmt->target);
    if (stmt->operand_count)
      EACH_ITEM (Symbol, symbol, stmt->operands[0]->symbols) uses |= map_get(&reached, symbol) != NULL;
    if (uses && (stmt_is_access(stmt) || (counts_tests && stmt->kind == STMT_IF))) return true;
    if (uses && (stmt->kind == STMT_LET || stmt->kind == STMT_GET)) map_put(&reached, stmt->result, loop);
    if (uses && stmt->kind == STMT_SET) map_put(&reached, stmt->target, loop);
  }
  return false;
}

static bool has_place(const Expr *count, const Expr *divisor) {
  EACH_ITEM (Symbol, place, count->symbols) {
    const Atom *division = source_division(place->definition);
    if (division && !operator_is_quotient(division->op) && expr_bare(division->args[1]) == divisor)
      return true;
  }
  return false;
}

bool counts_fields(const Stmt *loop, const Expr *divisor) {
  EACH_NESTED (stmt, loop_body(loop)) {
    if (stmt_effects(stmt) & OPAQUE_SHIFTS && has_place(stmt->operands[stmt->operand_count - 1], divisor))
      return true;
    EACH_OF (const Atom, atom, stmt_atoms(stmt))
      if (atom->op == OP_POW2 && has_place(atom->args[0], divisor)) return true;
  }
  return false;
}

bool loop_uses_divider(const Stmt *loop) {
  EACH_NESTED (let, loop_body(loop))
    if (let_uses_divider(let)) return true;
  return false;
}

bool loop_has_varying_divisor(const Stmt *loop) {
  EACH_NESTED (let, loop_body(loop))
    if (let_uses_divider(let) && !expr_is_invariant(source_division(let)->args[1], loop)) return true;
  return false;
}

bool loop_has_work(const Stmt *loop) {
  EACH_NESTED (stmt, loop_body(loop))
    if (source_division(stmt) || (stmt->kind == STMT_FOR && clauses_schedule(&as_loop(stmt)->clauses)))
      return true;
  return clauses_schedule(&as_loop(loop)->clauses);
}

const Division *division_in_copy(Nest *nest, const Stmt *copy, const Stmt *loop, const Division *division) {
  List originals = loop_divisions(nest, loop);
  int index = 0;
  while (((const Division *)originals.items[index])->let != division->let) index++;
  return loop_divisions(nest, copy).items[index];
}

const Expr *expr_of_index(const Expr *e, const Stmt *loop) {
  Map values = map_new(&e->pool->arena);
  EACH_ITEM (Symbol, symbol, e->symbols) {
    const Stmt *let = symbol->definition;
    if (let == loop || !stmt_contains(loop, let)) continue;
    const Expr *value = source_division(let) ? expr_of_index(let->operands[0], loop) : NULL;
    if (!value || value->weight * e->weight > MAX_WEIGHT) return NULL;
    map_put(&values, symbol, value);
  }
  return expr_substitute(e, &values);
}

bool source_loop_divided(const Nest *nest, const Stmt *loop) {
  EACH_ITEM (Remark, division, nest->slow_divisions)
    if (division->site == loop->site) return true;
  return false;
}

bool loop_merits_versions(const Nest *nest, const Stmt *loop) {
  if (loop_is(loop, TRAIT_BRIEF)) return false;
  return as_loop(loop)->is.rewritten || (!loop_uses_divider(loop) && source_loop_divided(nest, loop));
}
