/* Parts the gathering of packets from the vector arithmetic on them, so that `roll` can serve the first. The
   packets wait where their results will go.

     for %i { %v = gather(%i); store [%y + 32 * %i] = %v * %scale }
       =>    for %i { store [%y + 32 * %i] = gather(%i) }; for %i { [%y + 32 * %i] *= %scale } */
#include "transforms/nesting/nesting.h"

typedef struct {
  Stmt *packet; /* Gives the whole packet, as a load or a get. */
  Stmt *store;  /* Of the result. */
  const Symbol *lanes;
} Work;

static bool is_scratch(const Nest *nest, const Stmt *stmt) {
  return stmt_is_access(stmt) && is_scratch_array(nest, access_base(stmt));
}

static Stmt *code_after(Stmt *stmt) {
  do stmt = stmt->next;
  while (stmt && stmt_is_annotation(stmt));
  return stmt;
}

/* The variable that the load goes into, as the statement after their `if` reads it. */
static Stmt *after_shortcut(Stmt *load) {
  Stmt *branch = stmt_parent(load);
  if (branch->kind != STMT_IF) return load;
  Stmt *set = code_after(load);
  Stmt *get = code_after(branch);
  return set && get && set->kind == STMT_SET && get->kind == STMT_GET && get->target == set->target ? get
                                                                                                    : NULL;
}

static bool find_work(Nest *nest, Stmt *outer, Work *work) {
  EACH_OF (Stmt, access, accesses_in(nest, outer)) {
    bool is_packet = is_scratch(nest, access) && access->kind == STMT_LOAD;
    if (is_packet && (work->lanes || !(work->packet = after_shortcut(access)))) return false;
    if (is_packet) work->lanes = access_base(access);
    if (access->kind != STMT_STORE || is_scratch(nest, access)) continue;
    if (work->store) return false;
    work->store = access;
  }
  return work->lanes && work->store && work->store->region == work->packet->region &&
         stmt_precedes(work->packet, work->store) && work->store->operands[1] != work->packet->result->expr &&
         work->packet->result->type.bits == access_type(work->store).bits;
}

/* Every iteration stores once, just past the one before. */
static bool fills_in_order(const Stmt *store, const Stmt *outer) {
  long step = access_bytes(store);
  for (const Stmt *at = store, *loop; (loop = enclosing_loop(at)); at = loop) {
    long trips;
    const Expr *slope = linear_in(store->operands[0], loop->result).slope;
    if (!loop_is_counted(loop) || !runs_every_iteration(at, loop) || !slope || !expr_is(slope, step))
      return false;
    if (loop == outer) return true;
    if (!expr_is(loop_low(loop), 0) || !expr_as_long(loop_high(loop), &trips) || trips > INT16_MAX)
      return false;
    step *= trips;
  }
  return false;
}

static bool has_fixed_start(const Stmt *store, const Stmt *outer) {
  EACH_ITEM (Symbol, symbol, store->operands[0]->symbols)
    if (stmt_contains(outer, symbol->definition) && symbol->definition->kind != STMT_FOR) return false;
  return true;
}

static bool need_results_unread(Guards *guards, Stmt *both, const Work *math) {
  List loads = {0};
  EACH_OF (Stmt, load, accesses_in(guards->nest, both))
    if (load->kind == STMT_LOAD && load != math->packet) list_add(nest_arena(guards->nest), &loads, load);
  return need_apart_from(guards, both, math->store, &loads);
}

static void keep_gathering(Nest *nest, Stmt *outer) {
  Work work = {0};
  find_work(nest, outer, &work);
  stmt_set_operand(work.store, 1, work.packet->result->expr);
  as_access(work.store)->type = work.packet->result->type;
  work.store->site = NO_SITE;
  prune_region(loop_body(outer));
}

/* Null throughout if the arithmetic needs the lanes in another way too. */
static Work keep_arithmetic(Nest *nest, Stmt *outer) {
  Work work = {0};
  find_work(nest, outer, &work);
  Stmt *load = stmt_define(make_unary(nest, STMT_LOAD, work.store->operands[0]), work.packet->result);
  *as_access(load) = *as_access(work.store);
  insert_before(work.packet, load);
  stmt_remove(work.packet);
  EACH_OF (Stmt, lane, accesses_in(nest, outer))
    if (lane->kind == STMT_STORE && access_base(lane) == work.lanes) stmt_remove(lane);
  prune_region(loop_body(outer));
  EACH_OF (Stmt, other, accesses_in(nest, outer))
    if (access_base(other) == work.lanes) return (Work){0};
  return (Work){load, work.store, NULL};
}

static bool may_part(const Nest *nest, const Stmt *outer) {
  bool has_lanes = false;
  EACH_NESTED (stmt, loop_body(outer)) has_lanes |= stmt->kind == STMT_LOAD && is_scratch(nest, stmt);
  return has_lanes && loop_uses_divider(outer) && may_renest(outer) && !loop_carries_values(outer) &&
         !region_has_exit(loop_body(outer)) && !(region_effects(loop_body(outer)) & LASTING_EFFECTS);
}

static bool roll_all(Guards *guards, Stmt *outer) {
  EACH_STMT (inner, loop_body(outer))
    if (inner->kind == STMT_FOR) roll_all(guards, inner);
  return roll_lanes(guards, outer);
}

static bool part_in(Guards *guards, Stmt *both) {
  Nest *nest = guards->nest;
  Stmt *outer = both->regions->first;
  drop_versions(nest, loop_body(outer));
  simplify_region(nest, loop_body(outer), facts_in_loop(outer));
  Work work = {0};
  if (!find_work(nest, outer, &work) || !has_fixed_start(work.store, outer) ||
      !fills_in_order(work.store, outer))
    return false;
  Work math = keep_arithmetic(nest, insert_after(outer, stmt_copy(nest, outer)));
  keep_gathering(nest, outer);
  return math.store && roll_all(guards, outer) && need_results_unread(guards, both, &math);
}

static bool gather_first(Nest *nest, Stmt *source) {
  if (!may_part(nest, source)) return false;
  Guards guards = {.nest = nest};
  Stmt *both = insert_for_now(&guards, source, make_block(nest));
  region_append(both->regions, stmt_copy(nest, source));
  if (!part_in(&guards, both)) return guards_undo(&guards, 0);
  stmt_dissolve(both, both->regions);
  stmt_remove(source);
  return true;
}

static bool run(Nest *nest) {
  EACH_OF (Stmt, loop, active_loops(nest))
    if (gather_first(nest, loop)) return true;
  return false;
}

const Pass gather_first_pass = {"gather-first", "gather all packets before the vector arithmetic on them",
                                .run = run, .needs = NEEDS_OF_SOURCE_LOOPS, .cost = COST_VERSIONS};
