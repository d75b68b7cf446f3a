/* Does modular arithmetic in vector lanes, for a modulus that fits half of one lane's range.

     (%a * %b + %c) mod %q    =>    each term is reduced in 32 bits, and the sum by a subtraction
     $s = ($s + %a * %b) mod %q    =>    the loop only adds, and one remainder follows it

   The data need not be small by their types. A scan tests those that must be. */
#include "transforms/strategies/reciprocal/reciprocal.h"
#include "transforms/strategies/screen/screen.h"

extern const Strategy residues_strategy;

static bool is_remainder(const Division *division) {
  return division_is_slow(division) && !operator_is_quotient(division->op);
}

/* The `get` of a variable that only sums: the remainder adds to it, and goes nowhere but into variables. */
static Stmt *running_total(const Division *division) {
  const Stmt *loop = enclosing_loop(division->let);
  const Symbol *result = division->let->result;
  Stmt *total = NULL;
  EACH_ITEM (Symbol, symbol, division->dividend->symbols) {
    Stmt *set = symbol->definition->kind == STMT_GET && stmt_parent(symbol->definition) == loop
                    ? only_set_after(symbol->definition)
                    : NULL;
    if (set && expr_without_casts(set->operands[0]) == result->expr) total = symbol->definition;
  }
  if (!total || stmt_parent(division->let) != loop || !runs_every_iteration(loop_body(loop)->last, loop))
    return NULL;
  EACH_STMT (stmt, loop_body(loop)) {
    bool keeps = stmt->kind == STMT_SET && expr_without_casts(stmt->operands[0]) == result->expr &&
                 !stmt_contains(loop, stmt->target->definition);
    EACH_NESTED (other, loop_body(loop))
      keeps &= other == stmt || other == total || !other->target || other->target != stmt->target;
    if (stmt != division->let && !keeps && (tree_uses(stmt, result) || tree_uses(stmt, total->result)))
      return NULL;
  }
  return total;
}

/* A sum of products that the source takes in 32 bits is right only for a small modulus. */
static int lane_bits(Nest *nest, Stmt *loop) {
  if (nest->settings.widest_bits < 128) return (int)nest->settings.widest_bits / 4;
  EACH_OF (Division, division, loop_divisions(nest, loop))
    if (is_remainder(division) && running_total(division) && division->let->result->type.bits <= 32 &&
        expr_degree(expr_without_casts(division->dividend)) > 1)
      return 16;
  return loop_lanes(nest, loop) * 16 >= nest->settings.vector_bits ? 16 : 32;
}

static bool only_adds(const Division *division) {
  const Expr *sum = expr_without_casts(division->dividend);
  const Expr *d = expr_without_casts(division->divisor);
  const Expr *rest = sum;
  if (!expr_as_number(d)) expr_divide(sum, d, &rest);
  EACH_TERM (term, rest)
    if (term->degree > 1 || (term->degree && mpz_cmpabs_ui(term->coefficient, 1))) return false;
  return sum->count > 1;
}

static const Expr *lies_below(const Expr *value, const Expr *limit) {
  return expr_and(at_least(value, 0), expr_binary(OP_LT, value, limit));
}

/* Where terms are added, or the source's type has no room for their product, each is to be a residue. */
static void claim_operands(Screen *screen, const Division *division, int bits) {
  const Expr *sum = expr_without_casts(division->dividend);
  const Expr *d = expr_speculate(division->divisor);
  const Expr *limit = sum->count > 1 ? d : expr_pow2(d->pool, bits - 1);
  const Stmt *total = running_total(division);
  bool needs_all = only_adds(division) ? !total || division->let->result->type.bits <= 32
                                       : total && division->let->result->type.bits <= 2 * bits && bits < 32;
  EACH_ITEM (Symbol, symbol, sum->symbols) {
    const Stmt *definition = symbol->definition;
    if (definition == total) {
      screen->suits =
          expr_and(screen->suits, lies_below(append_get(screen->nest, screen->start, total->target), d));
    } else if (expr_mentions(d, symbol) || symbol->type.kind > TYPE_UNSIGNED || source_division(definition) ||
               definition->kind == STMT_FOR ||
               (!needs_all && expr_fits(symbol->expr, type_of(TYPE_UNSIGNED, bits)))) {
      continue;
    } else if (!stmt_contains(screen->loop, definition)) {
      screen->suits = expr_and(screen->suits, lies_below(symbol->expr, limit));
    } else if (definition->kind == STMT_LOAD && common_type(symbol->expr, symbol->expr).bits <= 64) {
      int own = common_type(symbol->expr, symbol->expr).bits;
      while (own < bits) own *= 2;
      claim_below(screen, division->let, symbol->expr, limit, own);
    }
  }
}

/* A reciprocal alone has lanes for a dividend of 32 bits. A lone value of 64 is seldom small, nor is the
   modulus of a source that takes 128. */
static bool gains(Nest *nest, const Division *division, int bits) {
  const Expr *sum = expr_without_casts(division->dividend);
  bool is_wide = reciprocal_form(nest, division->let, true).bits > bits;
  return division->let->result->type.bits <= 64 && !quotient_is_wanted(division->let) &&
         (only_adds(division) || running_total(division) || (is_wide && expr_degree(sum) > 1));
}

static bool examine(Screen *screen) {
  Nest *nest = screen->nest;
  int bits = lane_bits(nest, screen->loop);
  bool has_gain = false;
  EACH_OF (Division, division, loop_divisions(nest, screen->loop)) {
    if (!is_remainder(division) || !gains(nest, division, bits)) continue;
    const Expr *d = expr_speculate(division->divisor);
    screen->suits = expr_and(screen->suits, expr_binary(OP_LE, d, expr_pow2(d->pool, bits - 1)));
    claim_operands(screen, division, bits);
    has_gain = true;
  }
  screen->is_unsure = true;
  return has_gain;
}

/* A term that is itself a remainder by the divisor adds as much as its dividend does. */
static const Expr *without_remainders(const Expr *term, const Division *division, Facts facts) {
  const Atom *value = expr_as_op(term, OP_SYMBOL);
  const Atom *inner = value ? source_division(value->symbol->definition) : NULL;
  bool is_congruent = inner && inner->op == OP_MOD && expr_bare(inner->args[1]) == division->divisor &&
                      prove_fits(facts, inner->args[0], type_of(TYPE_UNSIGNED, 64));
  return is_congruent ? expr_fold(facts, inner->args[0]) : term;
}

/* Gives the sum of a value over the loop, after it. */
static const Expr *append_sum(Nest *nest, Stmt *let, Region *after, const Expr *value) {
  Type type = type_of(TYPE_UNSIGNED, 64);
  Symbol *sum = insert_var(nest, enclosing_loop(let), "sum", type, expr_long(&nest->pool, 0));
  const Expr *earlier = insert_before(let, make_get(nest, sum))->result->expr;
  const Expr *later = insert_before(let, make_merge(nest, MERGE_ADD, type, earlier, value))->result->expr;
  insert_before(let, make_set(nest, sum, later));
  return append_get(nest, after, sum);
}

/* The total starts below the divisor, and so stays there if no term is negative. The halves of the terms are
   summed apart, so that neither sum overflows. */
static bool defer_remainder(Nest *nest, const Division *division, Stmt *total) {
  Stmt *let = division->let;
  Stmt *loop = enclosing_loop(let);
  const Expr *d = expr_speculate(division->divisor);
  Facts facts = facts_with(facts_at(let), lies_below(total->result->expr, d));
  Type word = type_of(TYPE_UNSIGNED, 64);
  const Expr *term = expr_sub(expr_bare(expr_fold(facts, division->dividend)), total->result->expr);
  if (expr_mentions(term, total->result) || !prove_fits(facts, term, word) ||
      expr_bare(expr_fold(facts_with(facts, lies_below(let->result->expr, d)),
                          only_set_after(total)->operands[0])) != let->result->expr)
    return false;
  term = keep_before(nest, let, "term", word,
                     expr_unary(OP_WRAP, word, expr_speculate(without_remainders(term, division, facts))));
  Region *after = insert_after(loop, make_block(nest))->regions;
  const Expr *unit = expr_pow2(d->pool, 32);
  bool has_upper = !prove_fits(facts_at(let), term, type_of(TYPE_UNSIGNED, 32));
  const Expr *sum = append_sum(nest, let, after, has_upper ? expr_binary(OP_FLOORMOD, term, unit) : term);
  if (has_upper) {
    const Expr *upper = append_sum(nest, let, after, expr_binary(OP_FLOORDIV, term, unit));
    upper = region_append(after, make_kept(nest, "upper", word,
                                           expr_binary(OP_MOD, upper, expr_unary(OP_WRAP, word, d))))
                ->result->expr;
    sum = expr_add(sum, expr_mul(upper, unit));
  }
  sum = expr_unary(OP_WRAP, word, expr_add(sum, append_get(nest, after, total->target)));
  Stmt *last = region_append(after, make_kept(nest, "total", let->result->type,
                                              expr_binary(OP_MOD, sum, expr_unary(OP_WRAP, word, d))));
  Map values = substitution(let->result, last->result->expr);
  EACH_OF (Stmt, stmt, stmt_subtree(nest, loop)) {
    bool has_result = stmt != let && stmt->operand_count && expr_mentions(stmt->operands[0], let->result);
    if (stmt->kind == STMT_SET && has_result)
      stmt_set_operand(region_append(after, stmt), 0, expr_substitute(stmt->operands[0], &values));
    else if (stmt_is_annotation(stmt) && stmt->operand_count &&
             (has_result || expr_mentions(stmt->operands[0], total->result)))
      stmt_remove(stmt);
  }
  stmt_remove(let);
  return true;
}

/* The last comes first, so that each sees what the earlier ones compute. */
static bool rewrite(Screen *screen) {
  Nest *nest = screen->nest;
  int bits = lane_bits(nest, screen->loop);
  List sources = loop_divisions(nest, screen->loop);
  List divisions = loop_divisions(nest, screen->fast);
  bool has_gained = false;
  for (int i = divisions.count == sources.count ? divisions.count : 0; i--;) {
    const Division *division = divisions.items[i];
    if (!is_remainder(division) || !gains(nest, sources.items[i], bits)) continue;
    /* Only a total of the source has had its start tested. */
    Stmt *total = running_total(sources.items[i]) ? running_total(division) : NULL;
    const Expr *value = total ? NULL : reduce_by_terms(nest, division, bits);
    if (total && !defer_remainder(nest, division, total)) return false;
    if (value) stmt_set_operand(division->let, 0, expr_unary(OP_EXACT, division->let->result->type, value));
    has_gained |= total || value;
  }
  return has_gained;
}

static const Screener screener = {&residues_strategy, examine, rewrite,
                                  "modular arithmetic in lanes, for a small modulus", 0};

static void propose(Subject *subject) { propose_screened(subject, &screener); }
static bool build(Nest *nest, Stmt *loop, long from) { return build_screened(nest, loop, from, &screener); }

const Strategy residues_strategy = {
    "residues", "do modular sums and products in vector lanes", ROUND_REPLACE,
    propose,    {{"residues", AT_REPLACE, .build = build}},     .write = write_screened};
