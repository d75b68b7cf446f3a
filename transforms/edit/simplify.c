/* Folds expressions with the facts at their place, forwards variables, and tidies control flow.

     set $v = %q                          store @0[%p + 4 * %q]: i32 = 0
     if %n < %n + 1 {               =>
       %k: i64 = get $v
       store @0[%p + 4 * %k]: i32 = 0
     } */

#include "transforms/passes.h"

typedef struct {
  Nest *nest;
  Map values;    /* What stands for each deleted symbol. */
  Map contents;  /* What each variable is known to hold. */
  Map available; /* The let that computes an operation. */
} Simplifier;

static void simplify_statements(Simplifier *simplifier, Region *region, Facts facts);

static void replace_result(Simplifier *simplifier, Stmt *stmt, const Expr *value) {
  map_put(&simplifier->values, stmt->result, value);
  stmt_remove(stmt);
}

/* An assumption keeps its comparison even where that is provable, which shortens later proofs. */
static const Expr *fold_assumption(Facts facts, const Expr *condition) {
  const Atom *test = expr_as_atom(condition);
  if (test && test->op == OP_AND)
    return expr_and(fold_assumption(facts, test->args[0]), fold_assumption(facts, test->args[1]));
  if (!test || !operator_compares(test->op)) return expr_fold(facts, condition);
  return expr_binary(test->op, expr_fold(facts, test->args[0]), expr_fold(facts, test->args[1]));
}

/* It holds wherever its statement runs, but GCC may run the statement elsewhere too. */
static bool is_predicate(const Stmt *stmt, int operand) {
  return stmt_effects(stmt) & OPAQUE_PREDICATED && operand == stmt->operand_count - 1;
}

static void fold_operands(Simplifier *simplifier, Stmt *stmt, Facts facts) {
  for (int i = 0; i < stmt->operand_count; i++) {
    const Expr *e = expr_substitute(stmt->operands[i], &simplifier->values);
    if (stmt_is_access(stmt) && i == 0)
      e = address_reduce(simplifier->nest, expr_fold(facts, address_reduce(simplifier->nest, e)));
    else if (stmt->kind == STMT_ASSUME)
      e = fold_assumption(facts, e);
    else if (stmt->kind != STMT_NOTE && !is_predicate(stmt, i))
      e = expr_fold(facts, e);
    stmt_set_operand(stmt, i, e);
  }
}

static const Atom *first_division(const Expr *e) {
  EACH_FACTOR (atom, e)
    if (operator_divides(atom->op)) return atom;
  return NULL;
}

/* Both results lie between 0 and the dividend, if no operand is negative. */
static bool result_fits(Facts facts, const Atom *division, Type type) {
  return prove_fits(facts, division->alone, type) ||
         (prove_nonnegative(facts, division->args[0]) && prove_nonnegative(facts, division->args[1]) &&
          prove_fits(facts, division->args[0], type));
}

/* A division keeps a let of its own; any other value moves to its uses. Returns where to go on. */
static Stmt *simplify_let(Simplifier *simplifier, Stmt *let, Facts facts) {
  Stmt *next = let->next;
  const Expr *value = let->operands[0];
  const Atom *division = first_division(expr_bare(value));
  bool stays = as_let(let)->kept ? !expr_as_number(value) : division || source_division(let);
  if (!stays) {
    replace_result(simplifier, let, expr_unary(OP_EXACT, let->result->type, value));
    return next;
  }
  if (division && division->alone == expr_bare(value)) stmt_set_operand(let, 0, value = division->alone);
  if (division && division->alone != value && as_let(let)->division) {
    Type type = result_fits(facts, division, let->result->type) ? let->result->type : nest_index_type();
    if (result_fits(facts, division, type)) {
      Stmt *part = insert_before(let, make_let(simplifier->nest, let->result->name, type, division->alone));
      let_stands_for(part, let);
      stmt_set_operand(let, 0, expr_replace(value, division, part->result->expr));
      return part;
    }
  }
  const Stmt *twin = map_get(&simplifier->available, value);
  if (twin && twin != let && twin->region && expr_is_visible(twin->result->expr, let))
    replace_result(simplifier, let, expr_unary(OP_EXACT, let->result->type, twin->result->expr));
  else
    map_put(&simplifier->available, value, let);
  return next;
}

static Stmt *dissolve(Stmt *stmt, Region *kept) {
  Stmt *next = kept && kept->first ? kept->first : stmt->next;
  if (kept) region_splice(stmt->region, stmt, kept->first);
  stmt_remove(stmt);
  return next;
}

/* A loop of at most one iteration is an `if`. */
static Stmt *simplify_loop(Simplifier *simplifier, Stmt *loop, Facts facts) {
  if (!loop_is_counted(loop) ||
      (region_falls_through(loop_body(loop)) &&
       !prove_nonnegative(facts, expr_sub(expr_long(&simplifier->nest->pool, 1), loop_trips(loop)))))
    return loop;
  Stmt *branch =
      insert_before(loop, make_if(simplifier->nest, expr_binary(OP_LT, loop_low(loop), loop_high(loop))));
  region_splice(branch->regions, NULL, loop_body(loop)->first);
  replace_result(simplifier, loop, loop_low(loop));
  return branch;
}

static void remove_overwritten(const Stmt *set) {
  Stmt *earlier = set->prev;
  while (earlier && earlier->target != set->target && !earlier->region_count && earlier->kind != STMT_GUARD)
    earlier = earlier->prev;
  if (earlier && earlier->kind == STMT_SET) stmt_remove(earlier);
}

static bool breaks_in_vain(const Stmt *jump) {
  for (const Stmt *at = jump; !at->next && (at = stmt_parent(at)) && at->kind != STMT_FOR;)
    if (at == jump->target->definition) return true;
  return false;
}

static bool adds_nothing(const Stmt *merge) {
  return joining_merge(stmt_merge(merge)) == MERGE_ADD && merge->operand_count == 2 &&
         merge->result->type.kind <= TYPE_UNSIGNED && expr_is(merge->operands[1], 0) &&
         expr_fits(merge->operands[0], merge->result->type);
}

/* The same load of a fixed place, if only loads and arithmetic lie between the two. */
static const Stmt *earlier_twin(const Stmt *load) {
  EACH_USE (symbol, load)
    if (symbol->definition->kind != STMT_PARAM) return NULL;
  for (const Stmt *at = load->prev;
       at && (at->kind == STMT_LOAD || at->kind == STMT_LET || stmt_is_annotation(at)); at = at->prev)
    if (at->kind == STMT_LOAD && accesses_agree(at, load)) return at;
  return NULL;
}

/* Returns the statement itself if it stays, or else where to go on. */
static Stmt *simplify_head(Simplifier *simplifier, Stmt *stmt, Facts facts) {
  Stmt *next = stmt->next;
  const Expr *first = stmt->operands[0];
  switch (stmt->kind) {
  case STMT_LET: {
    Stmt *resume = simplify_let(simplifier, stmt, facts);
    return resume == next && stmt->region ? stmt : resume;
  }
  case STMT_GET: {
    const Expr *content = map_get(&simplifier->contents, stmt->target);
    map_put(&simplifier->contents, stmt->target, content ? content : stmt->result->expr);
    if (content) replace_result(simplifier, stmt, content);
    return content ? next : stmt;
  }
  case STMT_LOAD: {
    const Stmt *twin = earlier_twin(stmt);
    if (twin) replace_result(simplifier, stmt, twin->result->expr);
    return twin ? next : stmt;
  }
  case STMT_SET:
    if (map_get(&simplifier->contents, stmt->target) == first) return dissolve(stmt, NULL);
    map_put(&simplifier->contents, stmt->target, first);
    remove_overwritten(stmt);
    return stmt;
  case STMT_OPAQUE:
    if (!adds_nothing(stmt)) return stmt;
    replace_result(simplifier, stmt, first);
    return next;
  case STMT_IF: return expr_as_number(first) ? dissolve(stmt, &stmt->regions[expr_is(first, 0)]) : stmt;
  case STMT_FOR: return simplify_loop(simplifier, stmt, facts);
  case STMT_GUARD:
  case STMT_ASSUME: return expr_is(first, 1) ? dissolve(stmt, NULL) : stmt;
  case STMT_BREAK: return breaks_in_vain(stmt) ? dissolve(stmt, NULL) : stmt;
  default: return stmt;
  }
}

static void substitute_only(Simplifier *simplifier, Region *region) {
  EACH_NESTED (stmt, region)
    for (int i = 0; i < stmt->operand_count; i++)
      stmt_set_operand(stmt, i, expr_substitute(stmt->operands[i], &simplifier->values));
}

typedef struct {
  const Symbol *variable;
  const Expr *value;
} Content;

/* Each region starts from what the variables held before, and ends what is known of those it sets. Returns
   what both arms of an `if` leave alike. */
static List simplify_regions(Simplifier *simplifier, Stmt *stmt, Facts facts) {
  Arena *arena = nest_arena(simplifier->nest);
  List variables = {0};
  Map before = map_new(arena);
  Map touched = map_new(arena);
  Map changed = map_new(arena);
  for (int i = 0; i < stmt->region_count; i++)
    EACH_NESTED (inner, &stmt->regions[i]) {
      if (inner->kind != STMT_GET && inner->kind != STMT_SET) continue;
      if (!map_get(&touched, inner->target)) list_add(arena, &variables, inner->target);
      map_put(&touched, inner->target, inner);
      map_put(&before, inner->target, map_get(&simplifier->contents, inner->target));
      if (inner->kind == STMT_SET) map_put(&changed, inner->target, inner);
    }
  Map first_arm = map_new(arena);
  List agreed = {0};
  for (int i = 0; i <= stmt->region_count; i++) {
    bool stale = i == stmt->region_count || stmt->kind == STMT_FOR;
    EACH_ITEM (Symbol, variable, variables) {
      Content left = {variable, stmt->kind == STMT_IF ? map_get(&simplifier->contents, variable) : NULL};
      if (i == 1) map_put(&first_arm, variable, left.value);
      if (i == 2 && left.value && left.value == map_get(&first_arm, variable) &&
          expr_is_visible(left.value, stmt))
        LIST_ADD_COPY(arena, &agreed, left);
      map_put(&simplifier->contents, variable,
              stale && map_get(&changed, variable) ? NULL : map_get(&before, variable));
    }
    if (i == 1 && stmt_has_original(stmt))
      substitute_only(simplifier, &stmt->regions[i]);
    else if (i < stmt->region_count)
      simplify_statements(simplifier, &stmt->regions[i], facts_inside(facts, &stmt->regions[i]));
  }
  return agreed;
}

/* What comes before the first break moves out if it has a loop, so that analyses can take that loop alone. */
static Stmt *open_later(Stmt *block) {
  Stmt *first = block->regions->first;
  Stmt *end = first;
  bool has_loop = false;
  for (; !stmt_uses(end, STMT_BREAK, block->result); end = end->next)
    has_loop |= end->kind == STMT_FOR || (end->region_count && region_has_kind(end->regions, STMT_FOR));
  if (!has_loop) return block;
  while (block->regions->first != end) insert_before(block, block->regions->first);
  return first;
}

/* After its regions are simplified. Returns the statement itself, or else where to go on. */
static Stmt *tidy(Nest *nest, Stmt *stmt) {
  Region *regions = stmt->regions;
  if (stmt->kind == STMT_BLOCK)
    return region_uses(regions, STMT_BREAK, stmt->result) ? open_later(stmt) : dissolve(stmt, regions);
  if (stmt->kind != STMT_IF) return stmt;
  if (regions_match(nest, &regions[0], &regions[1])) {
    /* What one arm assumes or notes need not hold in the other. */
    EACH_OF (Stmt, part, stmt_subtree(nest, stmt))
      if (part->kind == STMT_ASSUME || part->kind == STMT_NOTE) stmt_remove(part);
    return dissolve(stmt, regions);
  }
  bool leaves[2] = {!region_falls_through(&regions[0]), !region_falls_through(&regions[1])};
  if (regions[1].first && (!regions[0].first || (leaves[1] && !leaves[0]))) {
    Stmt *second = regions[1].first;
    Stmt *first = regions[0].first;
    Region held = {0};
    region_splice(&held, NULL, first);
    region_splice(&regions[0], NULL, second);
    region_splice(&regions[1], NULL, held.first);
    stmt_set_operand(stmt, 0, expr_not(stmt->operands[0]));
    IfData *branch = as_if(stmt);
    *branch = (IfData){branch->purpose == PURPOSE_CHECK ? PURPOSE_CHECK : PURPOSE_WORK,
                       branch->chance ? 101 - branch->chance : 0};
    leaves[0] = leaves[1];
  }
  if (leaves[0]) region_splice(stmt->region, stmt->next, regions[1].first);
  return stmt;
}

static bool ends_region(Stmt *stmt) {
  Region alone = {.last = stmt};
  return !region_falls_through(&alone);
}

static void simplify_statements(Simplifier *simplifier, Region *region, Facts facts) {
  for (Stmt *stmt = region->first; stmt;) {
    Stmt *resume = stmt->kind == STMT_BLOCK ? tidy(simplifier->nest, stmt) : stmt;
    if (resume == stmt) {
      fold_operands(simplifier, stmt, facts);
      resume = simplify_head(simplifier, stmt, facts);
    }
    if (resume == stmt && stmt->region_count) {
      List agreed = simplify_regions(simplifier, stmt, facts);
      const Stmt *next = stmt->next;
      resume = tidy(simplifier->nest, stmt);
      /* An arm that has moved out is visited again. */
      EACH_ITEM (Content, content, (resume == stmt && stmt->next == next ? agreed : (List){0}))
        map_put(&simplifier->contents, content->variable, content->value);
    }
    if (resume == stmt) {
      while (stmt->next && ends_region(stmt)) stmt_remove(stmt->next);
      facts = facts_after(facts, stmt);
      resume = stmt->next;
    }
    stmt = resume;
  }
}

void simplify_region(Nest *nest, Region *region, Facts facts) {
  Map empty = map_new(nest_arena(nest));
  simplify_statements(&(Simplifier){nest, empty, empty, empty}, region, facts);
  prune_region(region);
}

void simplify_nest(Nest *nest) { simplify_region(nest, &nest->body, (Facts){0}); }

/* The manager simplifies whatever is said to have changed. */
static bool run(Nest *nest) { return nest->body.first != NULL; }

const Pass simplify_pass = {"simplify", "fold expressions and branches, forward variables, drop dead code",
                            .run = run};
