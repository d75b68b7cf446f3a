/* Lists the statements of a loop that a fill can run, since they follow from the index alone. */
#include "transforms/strategies/shared.h"
#include "transforms/strategies/split/split.h"
#include "transforms/strategies/table/table.h"

/* In statements. Five modes around 8 products, 66 in all, still get a version each, and 32 products do not.
 */
enum { LEAST_PARTED_LOOP = 64 };

typedef struct {
  Evolution evolution;
  Table *table;
  Guards *guards;
  List divisions, digits;
} Search;

static const Division *division_at(const List *divisions, const Stmt *let) {
  EACH_ITEM (Division, division, *divisions)
    if (division->let == let) return division;
  return NULL;
}

/* `(i / a + k) % b` repeats after a * b iterations. */
static const Expr *period_of(const Search *search, const Division *remainder) {
  if (remainder->slope) return expr_as_number(remainder->slope) ? remainder->divisor : NULL;
  EACH_ITEM (Division, low, search->digits)
    if (operator_is_quotient(low->op) && low->slope && expr_as_number(low->slope) &&
        expr_is_invariant(expr_sub(remainder->dividend, low->let->result->expr), search->table->scope) &&
        expr_degree(low->divisor) + expr_degree(remainder->divisor) <= MAX_DEGREE / 2)
      return expr_mul(low->divisor, remainder->divisor);
  return NULL;
}

/* A fill runs a division before the stores of earlier iterations, so it must not trap. */
static Course course_of_division(Search *search, const Stmt *let, Course course) {
  Table *table = search->table;
  const Division *division = division_at(&search->divisions, let);
  if (!division || has_two_quotients(table->nest, table->loop, division)) return unknown_course(let);
  bool is_digit = stmt_parent(let) == table->loop && can_be_digit(search->guards, table->loop, division);
  if (!is_digit && division->op != OP_AND && !need_divisor(search->guards, table->loop, division->divisor))
    return unknown_course(let);
  course.divides |= division_matters(table->nest, division, table->loop);
  if (!is_digit) return course;
  list_add(nest_arena(table->nest), &search->digits, division);
  if (!operator_is_quotient(division->op)) {
    const Expr *period = period_of(search, division);
    return period ? (Course){course.slope, course.breaks, period, .divides = course.divides} : course;
  }
  if (!table->by && course.divides && division->slope && expr_is(division->slope, 1)) table->by = division;
  bool is_own = table->by && divisions_agree(division, table->by);
  return is_own ? (Course){SLOPE_NONE, BREAKS_AT_CARRY, .aperiodic = true, .divides = course.divides}
                : course;
}

static bool can_fill(const Search *search, const Stmt *part, Course course) {
  for (int i = 0; i < part->operand_count; i++)
    if (!expr_is_total(facts_at(part), part->operands[i])) return false;
  Course tree = search->evolution.tree;
  Stmt *scope = search->table->scope;
  if (part->kind == STMT_LOAD)
    return !tree.is_unknown && (course.divides || tree.divides) &&
           need_unchanged_in(search->guards, scope, part, true);
  if (part->kind == STMT_OPAQUE)
    return !(stmt_effects(part) & (OPAQUE_DIVIDES | OPAQUE_EXCESS | OPAQUE_INEXACT | OPAQUE_FENCED)) &&
           !part->region_count && (!stmt_touches_errno(part) || errno_has_one_value(loop_body(scope)));
  if (jump_leaves(part, search->table->loop)) return false;
  return part->kind == STMT_LET || part->kind == STMT_IF || part->kind == STMT_BLOCK || part->target;
}

static Course course_in_fill(Evolution *evolution, Stmt *part, Course course) {
  Search *search = (Search *)evolution;
  if (part->kind == STMT_LOAD) course.is_unknown = course_of(evolution, part->operands[0]).is_unknown;
  if (part->kind == STMT_SET) course = courses_joined(course, course_of(evolution, part->target->expr));
  if (course.is_unknown) return course;
  if (source_division(part)) return course_of_division(search, part, course);
  return can_fill(search, part, course) ? course : unknown_course(part);
}

/* A value that is neither shared nor repeated gains only by leaving a large body to vectors. Plain arithmetic
   is no obstacle to those. */
static bool merits_own_entries(const Table *table, const Stmt *tree) {
  return stmt_size(table->loop) >= LEAST_PARTED_LOOP && tree->kind != STMT_OPAQUE;
}

/* A statement has one course with all that is in it, and gives it to the variables that it sets. */
static Course course_of_tree(Search *search, Stmt *tree) {
  List parts = stmt_subtree(search->table->nest, tree);
  int kept = search->guards->added.count;
  Course whole = evolve_tree(&search->evolution, &parts);
  whole.is_unknown |= !table_is_shared(search->table) && !is_by_group(whole) && whole.aperiodic &&
                      !merits_own_entries(search->table, tree);
  /* No fill can drop a call that may set errno, so it must be right in a fill by group. */
  EACH_ITEM (Stmt, part, parts)
    whole.is_unknown |=
        stmt_effects(part) & OPAQUE_ERRNO && (!whole.divides || !is_by_group(whole) || whole.period);
  EACH_ITEM (Stmt, part, parts)
    if (part->kind == STMT_SET || (part->result && part->kind != STMT_VAR))
      widen_course(&search->evolution, part->result ? part->result : part->target, whole);
  if (whole.is_unknown && tree->kind != STMT_LET) guards_undo(search->guards, kept);
  return whole;
}

/* True for a widening conversion, and for up to `steps` cheap operations on that value alone. */
static bool widens_one_value(const Table *table, const Stmt *stmt, int steps) {
  if (stmt->kind != STMT_OPAQUE || !stmt->result || stmt->result->type.kind > TYPE_UNSIGNED) return false;
  const Symbol *input = NULL;
  EACH_USE (symbol, stmt) {
    if (!stmt_contains(table->loop, symbol->definition)) continue;
    if (input && input != symbol) return false;
    input = symbol;
  }
  if (!input) return false;
  if (stmt->operand_count == 1 && stmt->operands[0] == input->expr &&
      input->type.bits < stmt->result->type.bits)
    return true;
  return steps && !stmt_weight(stmt) && !(stmt_effects(stmt) & ~OPAQUE_TRAPS) &&
         input->type.kind <= TYPE_UNSIGNED && widens_one_value(table, input->definition, steps - 1);
}

/* They cost less than a wider column, or a second one. They also tell GCC the value's range, and that the
   weights `w` and `255 - w` belong together. */
static void leave_conversions(Table *table) {
  bool has_narrow_lanes = loop_lanes(table->nest, table->loop) * 32 > table->nest->settings.vector_bits;
  for (int i = table->replaced.count; i--;) {
    const Stmt *stmt = table->replaced.items[i];
    bool stays = !widens_one_value(table, stmt, has_narrow_lanes);
    EACH_ITEM (Stmt, tree, (stays ? (List){0} : table->trees)) stays |= tree_uses(tree, stmt->result);
    if (stays) continue;
    widen_course(&table->evolution, stmt->result, unknown_course(stmt));
    list_remove(&table->replaced, stmt);
    list_remove(&table->trees, stmt);
  }
}

void find_trees(Guards *guards, Table *table) {
  Nest *nest = table->nest;
  Search search = {start_evolution(nest, table->loop, table->scope, course_in_fill), table, guards,
                   .divisions = loop_divisions(nest, table->loop)};
  EACH_STMT (tree, loop_body(table->loop)) {
    if (stmt_is_annotation(tree) && tree->kind != STMT_VAR) continue;
    Course course = course_of_tree(&search, tree);
    if (!course.is_unknown) list_add(nest_arena(nest), &table->trees, tree);
    if (is_tabulated(course)) list_add(nest_arena(nest), &table->replaced, tree);
  }
  table->evolution = search.evolution;
  table->evolution.rule = NULL;
  leave_conversions(table);
}
