/* Finds what follows from a loop's divisions alone, and how far out that stays the same. */
#include "analysis/cost/relevance.h"
#include "analysis/cost/simd.h"
#include "analysis/cost/size.h"
#include "analysis/loops/accesses.h"
#include "analysis/loops/folds.h"
#include "analysis/loops/loops.h"
#include "transforms/divisions/strategies.h"
#include "transforms/divisions/tables.h"
#include "transforms/edit/reorder.h"
#include "transforms/edit/versions.h"

/* More columns would leave the flat loop no registers for its addresses. */
enum { MOST_COLUMNS = 6, MOST_PERIODS_IN_TABLE = 2, LARGEST_TABULATED_LOOP = 150 };

/* How a value follows from the index. Zero is that of an invariant. */
typedef struct {
  bool wild;    /* It needs more than the index. */
  bool divides; /* It needs a division. */
  bool ungrouped, aperiodic;
  const Expr *period;
} Pattern;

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

static Pattern pattern_of(const Table *table, const Expr *e) {
  Pattern pattern = {0};
  EACH_ITEM (Symbol, symbol, e->symbols) pattern = joined(pattern, symbol_pattern(table, symbol));
  return pattern;
}

static void set_pattern(Table *table, const Symbol *symbol, Pattern pattern) {
  map_put(&table->patterns, symbol, arena_copy(nest_arena(table->nest), &pattern, sizeof pattern));
}

static bool is_tabulated(Pattern pattern) { return pattern.divides && !pattern.wild; }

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

/* Nothing in the scope can tell when, or how often, its math calls run. */
static bool errno_has_one_value(const Stmt *scope) {
  EACH_NESTED (stmt, loop_body(scope))
    if (stmt->flags & FLAG_READS || (stmt->flags & FLAG_ERRNO && !(stmt->flags & FLAG_EDOM))) return false;
  return true;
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
    pattern.wild |= part->flags & (FLAG_DIVIDES | FLAG_EXCESS | FLAG_FENCED) || part->region_count ||
                    (part->flags & FLAG_ERRNO && !errno_has_one_value(table->scope));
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
    whole.wild |= part->flags & FLAG_ERRNO && part->kind == STMT_OPAQUE &&
                  (!whole.divides || whole.ungrouped || whole.period);
  EACH_ITEM (Stmt, part, parts) {
    if (part->kind == STMT_SET)
      set_pattern(table, part->target, joined(whole, symbol_pattern(table, part->target)));
    if (part->result && part->kind != STMT_VAR) set_pattern(table, part->result, whole);
  }
  if (whole.wild && tree->kind != STMT_LET) guards_undo(guards, kept);
  return whole;
}

static void classify(Guards *guards, Table *table) {
  Arena *arena = nest_arena(table->nest);
  List divisions = loop_divisions(table->nest, table->loop);
  EACH_STMT (tree, loop_body(table->loop)) {
    if (stmt_is_annotation(tree) && tree->kind != STMT_VAR) continue;
    Pattern pattern = classify_tree(guards, table, &divisions, tree);
    if (!pattern.wild) list_add(arena, &table->trees, tree);
    if (is_tabulated(pattern)) list_add(arena, &table->replaced, tree);
  }
}

static bool set_fits(const Stmt *loop, const Symbol *variable, Type type) {
  EACH_NESTED (set, loop_body(loop))
    if (set->kind == STMT_SET && set->target == variable && !expr_fits(expr_bare(set->operands[0]), type))
      return false;
  return true;
}

/* No narrower than the loop's own elements, which would only lengthen its vector loop. */
static Type entry_type(const Table *table, const Stmt *user, const Expr *value, Type declared) {
  if (declared.kind > TYPE_UNSIGNED) return declared;
  const Atom *atom = expr_as_op(value, OP_SYMBOL);
  const Stmt *source = atom ? atom->symbol->definition : NULL;
  int bits = 8;
  while (bits * loop_lanes(table->nest, table->loop) < table->nest->settings.vector_bits && bits < 32)
    bits *= 2;
  for (; bits < declared.bits; bits *= 2)
    for (TypeKind kind = TYPE_SIGNED; kind <= TYPE_UNSIGNED; kind++) {
      Type type = type_of(kind, bits);
      if (source && source->kind == STMT_GET ? set_fits(table->loop, source->target, type)
                                             : prove_fits(facts_at(user), value, type))
        return type;
    }
  return type_of(declared.kind, declared.bits < 8 ? bits : declared.bits);
}

/* A fill computes the value in every iteration, also where its user is under a condition. */
static void add_column(Table *table, const Stmt *user, const Expr *value, Type type) {
  EACH_ITEM (Column, known, table->columns)
    if (known->value == value && !known->total.store) return;
  while (stmt_parent(user) != table->loop) user = stmt_parent(user);
  if (expr_as_op(value, OP_SYMBOL)) type = expr_as_atom(value)->type;
  Pattern pattern = pattern_of(table, value);
  Column column = {value, entry_type(table, user, value, type), pattern.aperiodic ? NULL : pattern.period,
                   .by_group = !pattern.ungrouped};
  list_add(nest_arena(table->nest), &table->columns,
           arena_copy(nest_arena(table->nest), &column, sizeof column));
}

/* It has no pointer, promise or division, and all that it reads is there in every iteration. */
static bool is_plain_offset(const Table *table, const Expr *e) {
  EACH_ITEM (Symbol, symbol, e->symbols) {
    const Stmt *source = symbol->definition;
    if (symbol->type.kind > TYPE_UNSIGNED ||
        (stmt_contains(table->loop, source) && stmt_parent(source) != table->loop))
      return false;
  }
  return expr_speculate(e) == e && expr_is_total((Facts){0}, e);
}

const Expr *tabulated_offset(const Table *table, const Expr *address, const Expr **scale) {
  Pool *pool = address->pool;
  const Expr *sum = expr_long(pool, 0);
  Number common = number_long(pool, 0);
  for (const Term *term = address->terms; term < address->terms + address->count; term++) {
    const Expr *part = expr_from_terms(pool, term, 1);
    if (!is_tabulated(pattern_of(table, part)) || expr_mentions(part, table->loop->result) ||
        !is_plain_offset(table, part))
      continue;
    sum = expr_add(sum, part);
    common = number_apply(pool, mpz_gcd, common, term->coefficient);
  }
  Pattern pattern = pattern_of(table, sum);
  if (!sum->count || (!table_is_shared(table) && pattern.ungrouped && pattern.aperiodic))
    return expr_long(pool, 0);
  *scale = expr_number(pool, common);
  return expr_divide(sum, *scale, &address);
}

static void add_columns_for(Table *table, const Stmt *user) {
  for (int i = 0; i < user->operand_count; i++) {
    const Expr *e = user->operands[i];
    const Expr *scale;
    const Expr *offset = stmt_is_access(user) && i == 0 ? tabulated_offset(table, e, &scale) : NULL;
    if (offset && offset->count) {
      add_column(table, user, offset, type_of(TYPE_SIGNED, (int)table->nest->settings.pointer_bits));
      e = expr_sub(e, expr_mul(scale, offset));
    }
    EACH_ITEM (Symbol, symbol, e->symbols)
      if (is_tabulated(symbol_pattern(table, symbol)) && stmt_parent(symbol->definition) == table->loop)
        add_column(table, user, symbol->expr, symbol->type);
  }
}

static const Column *total_with(const Table *table, const Stmt *access) {
  EACH_ITEM (Column, column, table->columns)
    if (column->total.load == access || column->total.store == access) return column;
  return NULL;
}

/* Totals that are folded in the same way may be each other. */
static bool total_is_alone(Guards *guards, const Table *table, const Column *column) {
  List accesses = accesses_in(table->nest, table->scope);
  List others = {0};
  EACH_ITEM (Stmt, access, accesses) {
    const Column *twin = total_with(table, access);
    if (!twin || access->classes[0] != column->total.store->classes[0] ||
        !type_equal(twin->type, column->type) ||
        fold_combiner(twin->total.fold) != fold_combiner(column->total.fold) ||
        access->alignment < access_bytes(access))
      if (twin != column) list_add(nest_arena(table->nest), &others, access);
  }
  return need_apart_from(guards, table->scope, column->total.store, &others);
}

/* The fold at the end computes a total's address again, after stores that may have given its sources a new
 * type. */
static bool address_lasts(Guards *guards, const Table *table, const Expr *address) {
  List sources = {0};
  EACH_ITEM (Symbol, symbol, address->symbols) list_add(nest_arena(table->nest), &sources, symbol);
  for (int at = 0; at < sources.count; at++) {
    const Stmt *source = ((const Symbol *)sources.items[at])->definition;
    if (source == table->loop || !stmt_contains(table->loop, source)) continue;
    if (source->kind == STMT_GET ||
        (source->kind == STMT_LOAD && !need_unchanged_in(guards, table->scope, source, false)))
      return false;
    for (int i = 0; i < source->operand_count; i++)
      EACH_ITEM (Symbol, symbol, source->operands[i]->symbols)
        list_add_once(nest_arena(table->nest), &sources, symbol);
  }
  return true;
}

static void find_totals(Guards *guards, Table *table) {
  if (region_effects(loop_body(table->scope)) & (FLAG_READS | FLAG_ERRNO)) return;
  int kept = guards->added.count;
  EACH_NESTED (store, loop_body(table->loop)) {
    Update update = store->kind == STMT_STORE ? update_stored_by(store, table->loop) : (Update){0};
    Pattern pattern = update.fold ? pattern_of(table, store->operands[0]) : (Pattern){0};
    if (!is_tabulated(pattern) || (!table_is_shared(table) && pattern.aperiodic)) continue;
    Column total = {store->operands[0], store->type, pattern.aperiodic ? NULL : pattern.period,
                    .total = update};
    list_add(nest_arena(table->nest), &table->columns,
             arena_copy(nest_arena(table->nest), &total, sizeof total));
  }
  bool are_alone = true;
  EACH_ITEM (Column, total, table->columns)
    are_alone =
        are_alone && total_is_alone(guards, table, total) && address_lasts(guards, table, total->value);
  if (!are_alone) table->columns.count = guards_undo(guards, kept);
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

static bool columns_suit(const Table *table) {
  List periods = {0};
  EACH_ITEM (Column, column, table->columns) {
    int bits = column->type.bits;
    if (bits < 8 || bits > 64 || bits & (bits - 1)) return false;
    if (column->period) list_add_once(nest_arena(table->nest), &periods, column->period);
  }
  return table->columns.count && table->columns.count <= MOST_COLUMNS &&
         periods.count <= MOST_PERIODS_IN_TABLE && table_layout(table).block > 0;
}

static Table *table_within(Guards *guards, Stmt *loop, Stmt *scope) {
  Arena *arena = nest_arena(guards->nest);
  Table *table =
      arena_copy(arena, &(Table){guards->nest, loop, scope, .patterns = map_new(arena)}, sizeof *table);
  classify(guards, table);
  leave_conversions(table);
  find_totals(guards, table);
  EACH_STMT (tree, loop_body(loop)) {
    List parts = list_has(&table->trees, tree) ? (List){0} : stmt_subtree(table->nest, tree);
    EACH_ITEM (Stmt, part, parts)
      if (!stmt_is_annotation(part) && !total_with(table, part)) add_columns_for(table, part);
    /* A variable that the flat loop sets too is worked out there. */
    EACH_ITEM (Stmt, part, parts)
      EACH_ITEM (Stmt, other,
                 (part->kind == STMT_SET || part->kind == STMT_GET ? table->replaced : (List){0}))
        if (stmt_uses(other, STMT_SET, part->target)) return NULL;
  }
  return columns_suit(table) ? table : NULL;
}

static bool has_plain_flow(const Stmt *loop) {
  EACH_STMT (stmt, loop_body(loop))
    if (stmt->kind == STMT_CUT || stmt->kind == STMT_VERSION) return false;
  return true;
}

/* The scope is copied whole, and no way leads out of a table's region but its end. */
static bool may_be_scope(Nest *nest, const Stmt *outer, const Stmt *loop) {
  if (!outer || outer->flags & FLAG_HOST || !loop_is_counted(outer) || !operands_are_invariant(loop, outer) ||
      region_has_exit(loop_body(outer)) || region_effects(loop_body(outer)) & (FLAG_WRITES | FLAG_LEAVES) ||
      !is_cheap_to_copy(nest, outer, loop))
    return false;
  EACH_NESTED (other, loop_body(outer))
    if (other->kind == STMT_FOR && other != loop && loop_is_innermost(other) && !stmt_is_frozen(other) &&
        loop_is(other, TRAIT_MAIN) && loop_has_work(other))
      return false;
  return true;
}

static int merit(const Table *table) {
  int merit = table ? table->replaced.count : 0;
  EACH_ITEM (Column, column, (table ? table->columns : (List){0})) merit += column->total.store != NULL;
  return merit;
}

Table *find_table(Guards *guards, Stmt *loop) {
  Nest *nest = guards->nest;
  if (!nest->settings.stack || !loop_is(loop, TRAIT_STEPWISE) || !loop_is_plain(loop) ||
      !has_plain_flow(loop) || loop_is_scheduled(loop) || stmt_size(loop) > LARGEST_TABULATED_LOOP ||
      enclosing_table(loop))
    return NULL;
  int kept = guards->added.count;
  Stmt *best = NULL;
  int most = 1;
  for (Stmt *scope = loop; scope == loop || may_be_scope(nest, scope, loop); scope = enclosing_loop(scope)) {
    int own = merit(table_within(guards, loop, scope));
    guards_undo(guards, kept);
    if (own < most) continue;
    best = scope;
    most = own;
  }
  Table *table = best ? table_within(guards, loop, best) : NULL;
  if (!table || !table_is_shared(table) || table_layout(table).rolls) return table;
  List totals = accesses_in(nest, loop);
  for (int i = totals.count; i--;)
    if (!total_with(table, totals.items[i])) list_remove(&totals, totals.items[i]);
  table->may_reorder = reordering_condition(nest, table->scope, loop, &totals);
  return table;
}
