/* Marks each statement of a loop by how it follows from the index, and lists those that a fill can run. */
#include "analysis/cost/relevance.h"
#include "analysis/loops/loops.h"
#include "analysis/proof/facts.h"
#include "transforms/divisions/strategies.h"
#include "transforms/divisions/tables.h"
#include "transforms/edit/reorder.h"

static Pattern joined(Pattern a, Pattern b) {
  bool differ = a.period && b.period && a.period != b.period;
  return (Pattern){a.wild || b.wild, a.divides || b.divides, a.ungrouped || b.ungrouped,
                   a.aperiodic || b.aperiodic || differ, a.period ? a.period : b.period};
}

static Pattern symbol_pattern(const Table *table, const Symbol *symbol) {
  if (symbol == table->loop->result) return (Pattern){.ungrouped = true, .aperiodic = true};
  const Pattern *known = map_get(&table->patterns, symbol);
  return known ? *known : (Pattern){.wild = stmt_contains(table->scope, symbol->definition)};
}

Pattern pattern_of(const Table *table, const Expr *e) {
  Pattern pattern = {0};
  EACH_ITEM (Symbol, symbol, e->symbols) pattern = joined(pattern, symbol_pattern(table, symbol));
  return pattern;
}

static void set_pattern(Table *table, const Symbol *symbol, Pattern pattern) {
  map_put(&table->patterns, symbol, arena_copy(nest_arena(table->nest), &pattern, sizeof pattern));
}

static const Division *division_at(const List *divisions, const Stmt *let) {
  EACH_ITEM (Division, division, *divisions)
    if (division->let == let) return division;
  return NULL;
}

/* `(i / a + k) % b` repeats after a * b iterations. */
static const Expr *period_of(const Table *table, const List *divisions, const Division *remainder) {
  if (remainder->slope) return expr_as_number(remainder->slope) ? remainder->divisor : NULL;
  EACH_ITEM (Division, low, *divisions)
    if (operator_is_quotient(low->op) && low->slope && expr_as_number(low->slope) &&
        expr_is_invariant(expr_sub(remainder->dividend, low->let->result->expr), table->scope) &&
        map_get2(&table->patterns, low->let, table) &&
        expr_degree(low->divisor) + expr_degree(remainder->divisor) <= MAX_DEGREE / 2)
      return expr_mul(low->divisor, remainder->divisor);
  return NULL;
}

static bool is_compared(Guards *guards, Stmt *loop, const Division *division) {
  int kept = guards->added.count;
  long quotient;
  bool compares = can_compare(guards, loop, division, &quotient);
  guards_undo(guards, kept);
  return compares;
}

/* A fill runs a division before the stores of earlier iterations, so it must not trap. */
static Pattern division_pattern(Guards *guards, Table *table, const List *divisions, const Stmt *let,
                                Pattern operands) {
  const Division *division = division_at(divisions, let);
  if (operands.wild || !division || is_compared(guards, table->loop, division))
    return (Pattern){.wild = true};
  bool is_digit = stmt_parent(let) == table->loop && can_be_digit(guards, table->loop, division);
  if (!is_digit && division->op != OP_AND && !need_divisor(guards, table->loop, division->divisor))
    return (Pattern){.wild = true};
  operands.divides |= division_matters(table->nest, division, table->loop);
  if (!is_digit) return operands;
  map_put2(&table->patterns, let, table, let);
  const Expr *period = operator_is_quotient(division->op) ? NULL : period_of(table, divisions, division);
  if (period) return (Pattern){false, operands.divides, operands.ungrouped, false, period};
  if (!table->by && operands.divides && operator_is_quotient(division->op) && division->slope &&
      expr_is(division->slope, 1))
    table->by = division;
  if (table->by && operator_is_quotient(division->op) && divisions_agree(division, table->by))
    operands.ungrouped = false;
  return operands;
}

static Pattern part_pattern(Guards *guards, Table *table, const List *divisions, Stmt *part, Pattern tree) {
  Pattern pattern = {0};
  for (int i = 0; i < part->operand_count; i++)
    pattern = joined(pattern, pattern_of(table, part->operands[i]));
  if (part->target && part->kind != STMT_BREAK)
    pattern = joined(pattern, symbol_pattern(table, part->target));
  if (part->target) pattern.wild |= !stmt_contains(table->loop, part->target->definition);
  if (source_division(part)) return division_pattern(guards, table, divisions, part, pattern);
  for (int i = 0; i < part->operand_count && !pattern.wild; i++)
    pattern.wild = !expr_is_total(facts_at(part), part->operands[i]);
  switch (part->kind) {
  case STMT_LOAD:
    pattern.wild = pattern.wild || tree.wild || !joined(pattern, tree).divides ||
                   !need_unchanged_in(guards, table->scope, part, true);
    return pattern;
  case STMT_OPAQUE:
    pattern.wild |= stmt_effects(part) & (OPAQUE_DIVIDES | OPAQUE_EXCESS | OPAQUE_FENCED) ||
                    part->region_count ||
                    (stmt_effects(part) & OPAQUE_ERRNO && !errno_has_one_value(loop_body(table->scope)));
    return pattern;
  case STMT_LET:
  case STMT_GET:
  case STMT_SET:
  case STMT_IF:
  case STMT_BLOCK:
  case STMT_BREAK: return pattern;
  default: return (Pattern){.wild = true};
  }
}

/* A statement has one pattern with all that is in it, and gives it to the variables that it sets. */
static Pattern classify_tree(Guards *guards, Table *table, const List *divisions, Stmt *tree) {
  List parts = stmt_subtree(table->nest, tree);
  Pattern whole = {0};
  int kept = guards->added.count;
  EACH_ITEM (Stmt, part, parts) {
    if (part->kind == STMT_VAR) set_pattern(table, part->result, (Pattern){0});
    if (stmt_is_annotation(part)) continue;
    Pattern own = part_pattern(guards, table, divisions, part, whole);
    if (part->result) set_pattern(table, part->result, own);
    whole = joined(whole, own);
  }
  whole.wild |= !table_is_shared(table) && whole.ungrouped && whole.aperiodic;
  /* No fill can drop a call that may set errno, so it must be right in a fill by group. */
  EACH_ITEM (Stmt, part, parts)
    whole.wild |= stmt_effects(part) & OPAQUE_ERRNO && part->kind == STMT_OPAQUE &&
                  (!whole.divides || whole.ungrouped || whole.period);
  EACH_ITEM (Stmt, part, parts) {
    if (part->kind == STMT_SET)
      set_pattern(table, part->target, joined(whole, symbol_pattern(table, part->target)));
    if (part->result && part->kind != STMT_VAR) set_pattern(table, part->result, whole);
  }
  if (whole.wild && tree->kind != STMT_LET) guards_undo(guards, kept);
  return whole;
}

/* A widening conversion costs less than a wider column, and tells GCC the value's range. */
static void leave_conversions(Table *table) {
  for (int i = table->replaced.count; i--;) {
    const Stmt *stmt = table->replaced.items[i];
    const Atom *operand = stmt->kind == STMT_OPAQUE && stmt->operand_count == 1 && stmt->result &&
                                  stmt->result->type.kind <= TYPE_UNSIGNED
                              ? expr_as_op(stmt->operands[0], OP_SYMBOL)
                              : NULL;
    bool stays = !operand || operand->type.bits >= stmt->result->type.bits;
    EACH_ITEM (Stmt, tree, (stays ? (List){0} : table->trees)) stays |= tree_uses(tree, stmt->result);
    if (stays) continue;
    set_pattern(table, stmt->result, (Pattern){.wild = true});
    list_remove(&table->replaced, stmt);
    list_remove(&table->trees, stmt);
  }
}

void find_patterns(Guards *guards, Table *table) {
  Arena *arena = nest_arena(table->nest);
  List divisions = loop_divisions(table->nest, table->loop);
  EACH_STMT (tree, loop_body(table->loop)) {
    if (stmt_is_annotation(tree) && tree->kind != STMT_VAR) continue;
    Pattern pattern = classify_tree(guards, table, &divisions, tree);
    if (!pattern.wild) list_add(arena, &table->trees, tree);
    if (is_tabulated(pattern)) list_add(arena, &table->replaced, tree);
  }
  leave_conversions(table);
}
