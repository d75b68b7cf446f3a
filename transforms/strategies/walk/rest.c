#include "transforms/strategies/walk/walk.h"

static bool is_own(const Slice *slice, const Symbol *symbol) {
  return symbol != slice->loop->result && stmt_contains(slice->loop, symbol->definition);
}

/* True if the slice has all that `e` needs, and `e` has a breakpoint or a value of the slice. */
static bool is_sliced(const Slice *slice, const Stmt *at, const Expr *e) {
  Course course = course_of(&slice->evolution, e);
  bool is_needed = course.breaks & slice->breaks || (is_member(slice, at) && course.breaks);
  EACH_ITEM (Symbol, symbol, e->symbols) {
    if (is_own(slice, symbol) && !is_member(slice, symbol->definition)) return false;
    is_needed |= is_own(slice, symbol);
  }
  return is_needed && can_follow(slice, at, e) && (is_member(slice, at) || expr_is_total((Facts){0}, e));
}

static bool has_pointer(const Expr *e) {
  EACH_ITEM (Symbol, symbol, e->symbols)
    if (symbol->type.kind >= TYPE_POINTER) return true;
  return false;
}

static Result *add_result(Slopes *slopes, Region *into, Type type, const Expr *value, Rates slope) {
  Result result = {.region = into, .name = nest_symbol(slopes->nest, "result", type), .fit = OP_EXACT};
  const Expr *parts[] = {value, as_word(slope.in[ALONG]), as_word(slope.in[ACROSS])};
  for (int i = 0; i <= DIRECTIONS; i++) {
    result.parts[i] = parts[i];
    if (i && expr_as_number(parts[i])) continue;
    const Expr *zero = expr_long(value->pool, 0);
    Symbol *variable = declare_result(slopes, i ? "slope" : "first", i ? nest_index_type() : type, zero);
    append_set(slopes->nest, into, variable, parts[i]);
    result.parts[i] = variable->expr;
  }
  LIST_ADD_COPY(nest_arena(slopes->nest), &slopes->results, result);
  return slopes->results.items[slopes->results.count - 1];
}

/* A part of an address, and a value that wraps, need their slope only modulo their width. */
static const Expr *hand_over(Slopes *slopes, Region *into, const Expr *e, bool is_offset) {
  EACH_ITEM (Result, known, slopes->results)
    if (known->e == e && (known->fit == OP_SYMBOL) == is_offset &&
        (known->region == into || region_contains(known->region, into->owner)))
      return known->name->expr;
  const Atom *symbol = expr_as_op(e, OP_SYMBOL);
  Type type = is_offset            ? nest_index_type()
              : symbol             ? symbol->type
              : expr_is_boolean(e) ? type_of(TYPE_UNSIGNED, 1)
                                   : common_type(e, e);
  bool wraps = is_offset || (symbol && slope_in(slopes->slice, e) == SLOPE_WRAPS);
  Rates slope = slope_of(slopes, into, e, wraps ? type.bits : ALL_BITS);
  const Expr *value = expr_substitute(e, &slopes->values);
  Result *result = add_result(slopes, into, type, is_offset ? as_word(value) : value, slope);
  bool is_true =
      type.bits < SAFE_BITS || (expr_as_number(slope.in[ALONG]) && expr_as_number(slope.in[ACROSS]));
  result->e = e;
  result->fit = is_offset ? OP_SYMBOL : wraps || !is_true ? OP_WRAP : OP_EXACT;
  return result->name->expr;
}

static const Expr *as_found(const Slice *slice, const Stmt *at, const Expr *e) {
  return slice_decides(slice, at) ? e : expr_speculate(e);
}

static const Expr *with_results(Slopes *slopes, Region *into, const Stmt *at, const Expr *e);

/* The run works out a wrap or a promise for itself. */
static const Expr *atom_with_results(Slopes *slopes, Region *into, const Stmt *at, const Atom *atom) {
  const Expr *found = as_found(slopes->slice, at, atom->alone);
  bool is_whole = atom->symbol || (atom->op < OP_ADDRESS && common_type(found, found).bits <= 64 &&
                                   (expr_is_boolean(found) || !has_pointer(found)));
  if (is_whole && is_sliced(slopes->slice, at, found)) return hand_over(slopes, into, found, false);
  const Expr *args[3] = {0};
  for (int i = 0; i < operator_arity(atom->op); i++) args[i] = with_results(slopes, into, at, atom->args[i]);
  return atom_rebuild(atom, args);
}

static const Expr *with_results(Slopes *slopes, Region *into, const Stmt *at, const Expr *e) {
  const Expr *sum = expr_long(e->pool, 0);
  EACH_TERM (term, e) {
    const Expr *product = expr_number(e->pool, term->coefficient);
    for (int i = 0; i < term->degree; i++)
      product = expr_mul(product, atom_with_results(slopes, into, at, term->factors[i]));
    sum = expr_add(sum, product);
  }
  return sum;
}

/* All that the slice adds to an address is one result. */
static const Expr *address_with_results(Slopes *slopes, Region *into, const Stmt *access) {
  Pool *pool = &slopes->nest->pool;
  const Expr *rest = access->operands[0];
  const Expr *offset = expr_long(pool, 0);
  EACH_TERM (term, access->operands[0]) {
    const Expr *part = expr_from_terms(pool, term, 1);
    const Expr *found = as_found(slopes->slice, access, part);
    if (has_pointer(part) || !is_sliced(slopes->slice, access, found)) continue;
    rest = expr_sub(rest, part);
    offset = expr_add(offset, found);
  }
  rest = with_results(slopes, into, access, rest);
  if (!offset->count) return rest;
  const Expr *scale = common_factor(offset);
  return expr_add(rest, expr_mul(scale, hand_over(slopes, into, expr_exact_quotient(offset, scale), true)));
}

void hand_over_operands(Slopes *slopes, Region *into, const Stmt *stmt) {
  for (int i = 0; i < stmt->operand_count && !stmt_is_annotation(stmt); i++)
    map_put2(&slopes->operands, stmt, as_key((size_t)i),
             stmt_is_access(stmt) && i == 0 ? address_with_results(slopes, into, stmt)
                                            : with_results(slopes, into, stmt, stmt->operands[i]));
}

void hand_over_arm(Slopes *slopes, Region *into, const Region *arm) {
  Pool *pool = &slopes->nest->pool;
  const Result *taken =
      add_result(slopes, into, type_of(TYPE_UNSIGNED, 1), expr_long(pool, 1), standing(pool));
  map_put(&slopes->operands, arm, taken->name->expr);
}

static bool mentions_slice(const Slice *slice, const Stmt *stmt) {
  EACH_USE (symbol, stmt)
    if (is_own(slice, symbol) && is_member(slice, symbol->definition)) return true;
  return false;
}

static void append_region(const Slopes *slopes, Region *into, const Region *region, Map *values);

/* Of an inner loop of the slice, only the arms that end it are left. */
static void append_last_arms(const Slopes *slopes, Region *into, const Stmt *stmt, Map *values) {
  for (int i = 0; i < stmt->region_count; i++) {
    const Region *region = &stmt->regions[i];
    const Expr *taken = map_get(&slopes->operands, region);
    if (taken)
      append_region(slopes,
                    region_append(into, make_if(slopes->nest, expr_substitute(taken, values)))->regions,
                    region, values);
    else if (region_is_live(region))
      EACH_STMT (inner, region) append_last_arms(slopes, into, inner, values);
  }
}

static void append_stmt(const Slopes *slopes, Region *into, const Stmt *stmt, Map *values) {
  const Slice *slice = slopes->slice;
  if (stmt->kind == STMT_VERSION)
    return append_region(slopes, into, &stmt->regions[version_has_guards(stmt)], values);
  if (is_member(slice, stmt) && stmt->kind == STMT_FOR) return append_last_arms(slopes, into, stmt, values);
  if (is_member(slice, stmt) ? !stmt->region_count && !list_has(&slice->jumps, stmt)
                             : stmt_is_annotation(stmt) && mentions_slice(slice, stmt))
    return;
  Stmt *copy = append_shell(slopes->nest, into, stmt, values);
  for (int i = 0; i < stmt->operand_count && !stmt_is_annotation(stmt); i++)
    stmt_set_operand(copy, i, expr_substitute(map_get2(&slopes->operands, stmt, as_key((size_t)i)), values));
  for (int i = 0; i < stmt->region_count; i++)
    append_region(slopes, &copy->regions[i], &stmt->regions[i], values);
}

/* A version gives way to its live region, so what that says is apart would hold for too long. */
static void append_region(const Slopes *slopes, Region *into, const Region *region, Map *values) {
  EACH_STMT (stmt, region)
    if (stmt->kind != STMT_APART) append_stmt(slopes, into, stmt, values);
}

void append_rest(const Slopes *slopes, Region *into, Map *values) {
  append_region(slopes, into, loop_body(slopes->slice->loop), values);
}
