/* Sees through a packet, as tensor libraries build one for an operation without a vector form.

     if place(%i + 7) - place(%i) == 7 { %v = load [%x + 4 * place(%i)] }
     else { for %l = 0 to 8 { store [%lanes + 4 * %l] = load [%x + 4 * place(%i + %l)] }; %v = load [%lanes] }
     store [%y + 4 * %i] = %v
       =>    for %l = 0 to 8 { store [%y + 4 * %i + 4 * %l] = load [%x + 4 * place(%i + %l)] }

   The first arm is a shortcut. If places only rise, it loads what the second would have gathered. */
#include "transforms/nesting/nesting.h"

static Stmt *last_code(const Region *region) {
  Stmt *stmt = region->last;
  while (stmt && stmt_is_annotation(stmt)) stmt = stmt->prev;
  return stmt;
}

static Stmt *code_before(Stmt *stmt) { return last_code(&(Region){.last = stmt->prev}); }

/* The statement just before, if it is of that kind and gives this one its last operand. */
static Stmt *feeder(Stmt *stmt, StmtKind kind) {
  Stmt *source = stmt && stmt->operand_count ? code_before(stmt) : NULL;
  return source && source->kind == kind && stmt->operands[stmt->operand_count - 1] == source->result->expr
             ? source
             : NULL;
}

static Stmt *load_into(const Region *arm, const Symbol *variable) {
  Stmt *set = last_code(arm);
  return set && set->kind == STMT_SET && set->target == variable ? feeder(set, STMT_LOAD) : NULL;
}

/* Leaves only the arm that gathers. */
static void drop_shortcut(Nest *nest, Stmt *loop, Packet *packet) {
  Stmt *get = feeder(last_code(loop_body(loop)), STMT_GET);
  Stmt *branch = get ? code_before(get) : NULL;
  for (int arm = 0; arm < 2 && branch && branch->kind == STMT_IF; arm++) {
    Stmt *load = load_into(&branch->regions[arm], get->target);
    if (!load || code_before(load) || !load_into(&branch->regions[!arm], get->target)) continue;
    *packet = (Packet){expr_of_index(arm ? expr_not(branch->operands[0]) : branch->operands[0], loop),
                       expr_of_index(load->operands[0], loop), access_bytes(load), false};
    if (!packet->address) packet->test = NULL;
    if (!packet->test) return;
    stmt_dissolve(branch, &branch->regions[!arm]);
    simplify_region(nest, loop_body(loop), facts_in_loop(loop));
    return;
  }
}

/* The bytes of the array that the store fills in an iteration, if nothing skips it, as a mask. Zero if
   that is not known. */
static uint64_t bytes_filled(const Stmt *store, const Stmt *loop, long size) {
  const Stmt *inner = enclosing_loop(store);
  const Expr *offset = expr_sub(store->operands[0], access_base(store)->expr);
  long length = access_bytes(store);
  if (inner != loop) {
    long trips;
    if (!loop_is_counted(inner) || !expr_as_long(loop_trips(inner), &trips) || trips > size ||
        access_step(store, inner) != length || enclosing_loop(inner) != loop)
      return 0;
    offset = expr_at(offset, inner, loop_low(inner));
    length *= trips;
  }
  long first;
  if (!expr_as_long(offset, &first) || first < 0 || length < 1 || length > size - first) return 0;
  return UINT64_MAX >> (64 - length) << first;
}

static bool is_filled_once(const List *accesses, const Stmt *load, const Stmt *loop) {
  uint64_t filled = 0;
  EACH_ITEM (Stmt, access, *accesses) {
    if (access == load || access_base(access) != access_base(load)) continue;
    const Stmt *inner = enclosing_loop(access);
    bool is_sure = access->kind == STMT_STORE && runs_every_iteration(access, inner) &&
                   (inner == loop || runs_every_iteration(inner, loop));
    uint64_t own = is_sure ? bytes_filled(access, loop, access_bytes(load)) : 0;
    if (!own || own & filled) return false;
    filled |= own;
  }
  return filled == UINT64_MAX >> (64 - access_bytes(load));
}

/* The bytes of the load's array that the statement is sure to store, as a mask. */
static uint64_t bytes_stored(const Stmt *stmt, const Stmt *load) {
  if (stmt->kind == STMT_STORE)
    return access_base(stmt) == access_base(load)
               ? bytes_filled(stmt, enclosing_loop(load), access_bytes(load))
               : 0;
  uint64_t stored = 0;
  bool is_whole = stmt->kind == STMT_FOR && !region_has_exit(loop_body(stmt));
  if (is_whole || stmt->kind == STMT_VERSION || stmt->kind == STMT_BLOCK)
    for (const Stmt *inner = stmt->regions[stmt->kind == STMT_VERSION].first; inner && !stmt_may_leave(inner);
         inner = inner->next)
      stored |= bytes_stored(inner, load);
  return stored;
}

/* In the source, no load of the array sees what an earlier iteration left in it. A copy of the loop for one
   outcome of a test would not show that. */
static bool is_always_refilled(const Nest *nest, const Stmt *model) {
  bool is_seen = false;
  EACH_NESTED (load, &nest->body) {
    if (load->kind != STMT_LOAD || access_base(load) != access_base(model)) continue;
    if (load->site != model->site) return false;
    if (!stmt_is_original(load)) continue;
    uint64_t stored = 0;
    for (const Stmt *at = load; at->kind != STMT_FOR && stmt_parent(at); at = stmt_parent(at))
      for (const Stmt *earlier = at->prev; earlier; earlier = earlier->prev)
        stored |= bytes_stored(earlier, load);
    if (stored != UINT64_MAX >> (64 - access_bytes(load))) return false;
    is_seen = true;
  }
  return is_seen;
}

bool forward_packet(Nest *nest, Stmt *loop, Packet *packet) {
  drop_shortcut(nest, loop, packet);
  Stmt *store = last_code(loop_body(loop));
  Stmt *load = store && store->kind == STMT_STORE ? feeder(store, STMT_LOAD) : NULL;
  const Symbol *array = load ? access_base(load) : NULL;
  if (!is_scratch_array(nest, array)) return !packet->test;
  List accesses = accesses_in(nest, loop);
  if (load->operands[0] != array->expr || access_bytes(load) > 64 ||
      access_bytes(load) != access_bytes(store) || !affine_in(store->operands[0], loop).slope ||
      region_has_exit(loop_body(loop)) || region_effects(loop_body(loop)) & LASTING_EFFECTS ||
      !is_filled_once(&accesses, load, loop) || !is_always_refilled(nest, load))
    return false;
  EACH_ITEM (Stmt, lane, accesses) {
    if (lane == load || access_base(lane) != array) continue;
    stmt_set_operand(lane, 0, expr_add(expr_sub(lane->operands[0], array->expr), store->operands[0]));
    *as_access(lane) = (AccessData){as_access(lane)->type, as_access(store)->alias_class,
                                    .maybe_errno = as_access(store)->maybe_errno};
    lane->site = NO_SITE;
  }
  stmt_remove(store);
  packet->is_forwarded = true;
  return !packet->test || packet->bytes == access_bytes(load);
}

static const Expr *value_at(const Expr *e, const Symbol *x, const Expr *value) {
  return expr_replace(e, expr_as_atom(x->expr), value);
}

/* `place` grows by `least` or more with each step of `x` from zero up. Of a sum of digits, the lower ones
   must grow, and the higher ones by more than a carry takes back. */
static bool need_rising(Guards *guards, const Stmt *loop, const Expr *place, const Symbol *x,
                        const Expr *least) {
  const Expr *slope = linear_in(place, x).slope;
  if (slope) return need_nonnegative(guards, loop, expr_sub(slope, least), REASON_PLACES_RISE);
  const Expr *divisor = NULL;
  EACH_OF (const Atom, atom, expr_atoms(place))
    if (operator_divides(atom->op) && atom->args[0] == x->expr) divisor = atom->args[1];
  if (!divisor || !expr_is_visible(divisor, loop) || !need_divisor(guards, loop, divisor)) return false;
  Symbol *digits[2];
  const Expr *zero = expr_long(place->pool, 0);
  for (int i = 0; i < 2; i++) {
    digits[i] =
        stmt_define(stmt_new(guards->nest, STMT_OPAQUE, 0, 0), nest_symbol(guards->nest, "digit", x->type))
            ->result;
    const Atom *digit = expr_as_atom(expr_binary(i ? OP_DIV : OP_MOD, x->expr, divisor));
    if (digit) place = expr_replace(place, digit, digits[i]->expr);
  }
  const Expr *low = value_at(place, digits[1], zero);
  const Expr *high = expr_sub(place, low);
  if (expr_mentions(place, x) || expr_mentions(high, digits[0])) return false;
  const Expr *carry =
      expr_sub(value_at(low, digits[0], expr_plus(divisor, -1)), value_at(low, digits[0], zero));
  return need_rising(guards, loop, low, digits[0], least) &&
         need_rising(guards, loop, high, digits[1], expr_add(least, carry));
}

bool need_shortcut_idle(Guards *guards, const Packet *packet, const Stmt *source, Stmt *lanes, long count) {
  Nest *nest = guards->nest;
  List accesses = accesses_in(nest, lanes);
  const Stmt *load = accesses.count == 2 ? accesses.items[0] : NULL;
  const Stmt *store = accesses.items[accesses.count - 1];
  const Atom *test = expr_as_op(packet->test, OP_EQ);
  const Symbol *bases[] = {load ? access_base(load) : NULL, pointer_in(packet->address)};
  const Expr *address = bases[0] && bases[1] && test ? expr_of_index(load->operands[0], lanes) : NULL;
  if (!address || region_has_kind(loop_body(lanes), STMT_OPAQUE) || !load->result ||
      store->operands[1] != load->result->expr || access_bytes(load) != access_bytes(store) ||
      count * access_bytes(load) != packet->bytes)
    return false;
  const Expr *size = expr_long(&nest->pool, access_bytes(load));
  const Expr *place = expr_exact_quotient(expr_unpromised(expr_sub(address, bases[0]->expr)), size);
  if (!place || !expr_is(loop_low(lanes), 0)) return false;
  const Expr *start = expr_times(source->result->expr, count);
  const Expr *first = expr_at(place, lanes, start);
  const Expr *spread =
      expr_plus(expr_sub(expr_at(place, lanes, expr_plus(start, count - 1)), first), 1 - count);
  const Expr *gap = address_reduce(nest, expr_unpromised(expr_sub(test->args[0], test->args[1])));
  const Expr *travel =
      expr_sub(expr_at(place, lanes, loop_high(lanes)), expr_at(place, lanes, loop_low(lanes)));
  const Expr *is_same = expr_binary(OP_EQ, expr_unary(OP_ADDRESS, (Type){0}, bases[0]->expr),
                                    expr_unary(OP_ADDRESS, (Type){0}, bases[1]->expr));
  return expr_unpromised(expr_sub(packet->address, bases[1]->expr)) == expr_mul(size, first) &&
         (gap == spread || gap == expr_times(spread, -1)) &&
         need_condition(guards, lanes, is_same, REASON_PLACES_RISE) &&
         need_rising(guards, lanes, place, lanes->result, expr_long(&nest->pool, 1)) &&
         need_fits(guards, lanes, travel, type_of(TYPE_SIGNED, (int)nest->settings.pointer_bits - 1),
                   REASON_MODERATE_SIZES);
}
