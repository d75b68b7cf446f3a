/* Builds the strips of a screened version, each with its scan.

     if %suits {
       block ^failed {
         for each strip {
           for %r { $alarms |= ... };  if a top bit is set { break ^failed }
           for %r { assume the claims; the body };  set $stop = the strip's end
         }
       }
     } */
#include "transforms/strategies/screen/screen.h"

/* Three arrays of words then stay in the first cache between the scan and the work. */
enum { STRIP = 512, EAGER_STRIP = 8 };

static void add_claim(Screen *screen, Claim claim) {
  assert(claim.bits >= 8 && claim.bits <= 64 && !(claim.bits & (claim.bits - 1)));
  EACH_ITEM (Claim, known, screen->claims)
    if (known->holds == claim.holds && known->at->region == claim.at->region) return;
  LIST_ADD_COPY(nest_arena(screen->nest), &screen->claims, claim);
}

void claim_below(Screen *screen, Stmt *at, const Expr *value, const Expr *limit, int bits) {
  Type word = type_of(TYPE_UNSIGNED, bits);
  const Expr *room = expr_unary(OP_WRAP, word, expr_plus(expr_sub(limit, value), -1));
  add_claim(screen, (Claim){at, expr_and(at_least(value, 0), expr_binary(OP_LT, value, limit)),
                            expr_binary(OP_OR, expr_unary(OP_WRAP, word, value), room), bits});
}

void claim_nonzero(Screen *screen, Stmt *at, const Expr *value, int bits) {
  Type word = type_of(TYPE_UNSIGNED, bits);
  const Expr *borrows = expr_binary(OP_AND, expr_unary(OP_WRAP, word, expr_plus(value, -1)),
                                    expr_unary(OP_WRAP, word, expr_plus(expr_times(value, -1), -1)));
  add_claim(screen, (Claim){at, expr_binary(OP_NE, value, expr_long(value->pool, 0)), borrows, bits});
}

bool is_known_ahead(const Screen *screen, const Expr *e) {
  EACH_ITEM (Symbol, symbol, e->symbols) {
    const Stmt *stmt = symbol->definition;
    if (stmt == screen->loop || !stmt_contains(screen->loop, stmt)) continue;
    if (stmt->kind != STMT_LOAD || !is_known_ahead(screen, stmt->operands[0]) ||
        !load_sees_old_memory(screen->nest, stmt, screen->loop))
      return false;
  }
  return true;
}

/* The copy of the statement that a clone has made, which has a result. */
static Stmt *copy_in(const Map *values, const Stmt *stmt) {
  return expr_as_atom(map_get(values, stmt->result))->symbol->definition;
}

static Stmt *append_copy(const Screen *screen, Region *into, const Expr *first, const Expr *count, Role role,
                         Map *values) {
  Stmt *copy = append_loop_like(screen->nest, screen->loop, into, expr_long(first->pool, 0), count, role);
  *values = substitution(screen->loop->result, expr_add(first, copy->result->expr));
  region_clone(screen->nest, loop_body(screen->loop), loop_body(copy), NULL, values);
  return copy;
}

/* It must compute what the loop will, and neither trap nor raise an exception that the loop would not. */
static bool may_run_ahead(const Screen *screen, const Stmt *stmt, const Stmt *copy) {
  if (stmt->kind == STMT_LOAD) return load_sees_old_memory(screen->nest, stmt, screen->loop);
  if (stmt->kind == STMT_GET && !stmt_contains(screen->loop, stmt->target->definition))
    return !region_uses(loop_body(screen->loop), STMT_SET, stmt->target);
  return !(stmt_effects(stmt) & (OPAQUE_FENV | OPAQUE_ERRNO | OPAQUE_DIVIDES | OPAQUE_SCALAR)) &&
         !let_uses_divider(copy);
}

/* Has the scan join the alarms of so many bits. Returns the condition, after it, that one was raised. */
static const Expr *gather_alarms(const Screen *screen, const Map *values, int bits) {
  Nest *nest = screen->nest;
  Region *body = loop_body(screen->scan);
  Type word = type_of(TYPE_UNSIGNED, bits);
  const Expr *joined = expr_long(&nest->pool, 0);
  EACH_ITEM (Claim, claim, screen->claims) {
    if (claim->bits != bits) continue;
    /* GCC finds no reduction under nested conditions. */
    Symbol *alarm = insert_var(nest, body->first, "alarm", word, expr_long(&nest->pool, 0));
    insert_before(copy_in(values, claim->at), make_set(nest, alarm, expr_substitute(claim->alarm, values)));
    joined = expr_binary(OP_OR, joined, append_get(nest, body, alarm));
  }
  if (!joined->count) return joined;
  Symbol *alarms = insert_var(nest, screen->scan, "alarms", word, expr_long(&nest->pool, 0));
  append_set(nest, body, alarms,
             append_merge(nest, body, MERGE_OR, word, append_get(nest, body, alarms), joined));
  return expr_binary(OP_LE, expr_pow2(&nest->pool, bits - 1), append_get(nest, screen->scan->region, alarms));
}

/* Returns the condition that a claim has failed, or null. */
static const Expr *append_scan(Screen *screen, Region *into, const Expr *first, const Expr *count) {
  Nest *nest = screen->nest;
  Map values;
  Stmt *scan = screen->scan = append_copy(screen, into, first, count, ROLE_EDGE, &values);
  as_loop(scan)->safelen = 0;
  as_loop(scan)->is.serves = true;
  EACH_OF (Stmt, stmt, stmt_subtree(nest, scan))
    if (stmt->kind == STMT_STORE || stmt->kind == STMT_NOTE || stmt->kind == STMT_ASSUME ||
        (stmt->kind == STMT_SET && !stmt_contains(scan, stmt->target->definition)))
      stmt_remove(stmt);
  const Expr *failed = expr_long(&nest->pool, 0);
  for (int bits = 8; bits <= 64; bits *= 2)
    failed = expr_binary(OP_OR, failed, gather_alarms(screen, &values, bits));
  prune_region(loop_body(scan));
  EACH_NESTED (stmt, loop_body(screen->loop)) {
    bool has_value = stmt->result && stmt->kind != STMT_VAR && stmt->kind != STMT_BLOCK;
    const Stmt *copy = has_value ? copy_in(&values, stmt) : NULL;
    if (copy && stmt_contains(scan, copy) && !may_run_ahead(screen, stmt, copy)) return NULL;
  }
  return failed;
}

static void append_fast(Screen *screen, Region *into, const Expr *first, const Expr *count) {
  Nest *nest = screen->nest;
  Map values;
  append_assume(nest, into, at_least(count, 1));
  screen->fast = append_copy(screen, into, first, count, ROLE_STRIP, &values);
  EACH_ITEM (Claim, claim, screen->claims)
    insert_before(copy_in(&values, claim->at),
                  make_unary(nest, STMT_ASSUME, expr_substitute(claim->holds, &values)));
  append_set(nest, into, screen->stop, expr_unary(OP_EXACT, nest_index_type(), expr_add(first, count)));
}

bool append_screened(Screen *screen) {
  Nest *nest = screen->nest;
  const Stmt *loop = screen->loop;
  Stmt *test = region_append(screen->start, make_if(nest, screen->suits));
  *as_if(test) = (IfData){PURPOSE_USUAL, purpose_chance(PURPOSE_USUAL)};
  screen->version = test->regions;
  const Expr *trips = expr_unary(OP_EXACT, nest_index_type(), loop_trips(loop));
  if (!screen->claims.count) {
    append_fast(screen, screen->version, loop_low(loop), trips);
    return true;
  }
  const Expr *size = expr_long(&nest->pool, nest->settings.eager ? EAGER_STRIP : STRIP);
  Stmt *failed = region_append(screen->version, make_block(nest));
  Stmt *strips =
      append_loop_like(nest, loop, failed->regions, expr_long(&nest->pool, 0),
                       expr_plus(expr_binary(OP_FLOORDIV, expr_plus(trips, -1), size), 1), ROLE_STRIPS);
  as_loop(strips)->is.scalar = true;
  const Expr *done = expr_mul(strips->result->expr, size);
  const Expr *first = expr_add(loop_low(loop), done);
  const Expr *count =
      region_append(loop_body(strips), make_kept(nest, "strip", nest_index_type(),
                                                 expr_binary(OP_MIN, expr_sub(trips, done), size)))
          ->result->expr;
  const Expr *alarm = append_scan(screen, loop_body(strips), first, count);
  if (!alarm) return false;
  Stmt *check = region_append(loop_body(strips), make_if(nest, alarm));
  as_if(check)->chance = 5;
  region_append(check->regions, make_break(nest, failed->result));
  append_fast(screen, loop_body(strips), first, count);
  return true;
}
