/* Makes one index of a loop and its lanes, whether those are an inner loop or written out.

     for %i = 0 to %n { for %l = 0 to 4 { body(4 * %i + %l) } }    =>    for %f = 0 to 4 * %n { body(%f) }
     for %i = 0 to %n { body(2 * %i); body(2 * %i + 1) }           =>    for %f = 0 to 2 * %n { body(%f) }

   A piece is all that the stores of one lane need, or those of a loop over several. Each is restated in the
   new index, and all must then be equal. */
#include "transforms/nesting/nesting.h"

enum { MOST_LANES = 64, LARGEST_BODY = 400 };

typedef struct {
  long first, count; /* Its lanes. */
  Stmt *inner;       /* Their loop, or null. */
  List stores;
} Piece;

typedef struct {
  Nest *nest;
  Stmt *loop;
  long lanes;
  List pieces;
  const Expr *end; /* Of the new index, if the last iteration may have fewer lanes. */
} Roll;

static long count_lanes(const Stmt *loop) {
  EACH_NESTED (let, loop_body(loop)) {
    const Stmt *inner = source_division(let) ? enclosing_loop(let) : NULL;
    long step = inner ? dividend_step(let, loop) : 0;
    long own = step && inner != loop ? dividend_step(let, inner) : 0;
    if (own ? step / own > 1 : step > 1 && inner == loop) return own ? step / own : step;
  }
  return 0;
}

static Stmt *loop_below(const Stmt *stmt, const Stmt *loop) {
  Stmt *below = NULL;
  for (Stmt *outer = enclosing_loop(stmt); outer != loop; outer = enclosing_loop(outer)) below = outer;
  return below;
}

/* The bound of `for (l = 0; l < min(4, n - i); l++)` gives the new index its end. */
static bool spans_all_lanes(Roll *roll, const Stmt *inner) {
  if (!loop_is_counted(inner) || !expr_is(loop_low(inner), 0)) return false;
  const Atom *least = expr_as_op(expr_bare(loop_high(inner)), OP_MIN);
  for (int i = 0; i < 2 && least; i++) {
    const Expr *end = expr_add(least->args[!i], expr_times(roll->loop->result->expr, roll->lanes));
    if (expr_is(least->args[i], roll->lanes) && expr_is_invariant(end, roll->loop)) roll->end = end;
  }
  return roll->end || expr_is(loop_high(inner), roll->lanes);
}

/* Of the store's first lane. */
static const Expr *first_address(const Stmt *store, const Stmt *loop) {
  const Stmt *inner = loop_below(store, loop);
  return inner ? expr_at(store->operands[0], inner, loop_low(inner)) : store->operands[0];
}

/* The lanes of an array lie at equal distances from the lowest. */
static bool add_store(Roll *roll, const List *stores, Stmt *store) {
  const Expr *address = first_address(store, roll->loop);
  const Expr *slope = affine_in(address, roll->loop).slope;
  long stride;
  long offset = 0;
  if (!slope || !expr_as_long(slope, &stride) || stride <= 0 || stride % roll->lanes) return false;
  EACH_ITEM (Stmt, other, *stores) {
    long gap;
    if (expr_as_long(expr_sub(address, first_address(other, roll->loop)), &gap) && gap > offset) offset = gap;
  }
  Piece piece = {offset / (stride / roll->lanes), 1, loop_below(store, roll->loop), {0}};
  if (piece.inner &&
      (!loop_is_counted(piece.inner) || loop_carries_values(piece.inner) ||
       region_has_exit(loop_body(piece.inner)) || !expr_as_long(loop_trips(piece.inner), &piece.count)))
    return false;
  Arena *arena = nest_arena(roll->nest);
  EACH_ITEM (Piece, known, roll->pieces)
    if (known->first == piece.first && known->inner == piece.inner)
      return list_add(arena, &known->stores, store), true;
  piece.stores = list_of(arena, store);
  LIST_ADD_COPY(arena, &roll->pieces, piece);
  return true;
}

static bool has_lasting_effect(const Stmt *stmt, const Stmt *loop) {
  return stmt_effects(stmt) & (OPAQUE_READS | OPAQUE_WRITES | OPAQUE_LEAVES | OPAQUE_ERRNO) ||
         jump_leaves(stmt, loop) ||
         (stmt->kind == STMT_SET && !stmt_contains(loop, stmt->target->definition));
}

/* A loop over all lanes may do anything, if nothing around it has an effect. */
static bool find_lane_loop(Roll *roll) {
  Stmt *inner = NULL;
  EACH_STMT (stmt, loop_body(roll->loop)) {
    if (stmt->kind == STMT_FOR && !inner)
      inner = stmt;
    else if (stmt->region_count || stmt_is_access(stmt) || stmt->target ||
             has_lasting_effect(stmt, roll->loop))
      return false;
  }
  /* Work that moves in among the lanes would raise its flags again after a call has cleared them. */
  unsigned effects = region_effects(loop_body(roll->loop));
  if (!inner || (effects & OPAQUE_LEAVES && effects & OPAQUE_FENV) || !spans_all_lanes(roll, inner))
    return false;
  Piece piece = {0, roll->lanes, inner, accesses_in(roll->nest, inner)};
  LIST_ADD_COPY(nest_arena(roll->nest), &roll->pieces, piece);
  return true;
}

static bool find_pieces(Roll *roll) {
  if (find_lane_loop(roll)) return true;
  List stores = {0};
  EACH_NESTED (stmt, loop_body(roll->loop)) {
    if (has_lasting_effect(stmt, roll->loop)) return false;
    if (stmt->kind == STMT_STORE) list_add(nest_arena(roll->nest), &stores, stmt);
  }
  EACH_ITEM (Stmt, store, stores)
    if (!add_store(roll, &stores, store)) return false;
  uint64_t taken = 0;
  EACH_ITEM (Piece, piece, roll->pieces) {
    if (piece->count < 1 || piece->count > roll->lanes - piece->first) return false;
    uint64_t own = UINT64_MAX >> (64 - piece->count) << piece->first;
    if (own & taken) return false;
    taken |= own;
  }
  return taken == UINT64_MAX >> (64 - roll->lanes);
}

typedef struct {
  const Expr *start, *value; /* The old index times the lanes, and what that is in the new one. */
} Restatement;

static const Expr *restated_sum(const Restatement *by, const Expr *e) {
  const Expr *rest;
  const Expr *multiple = expr_divide(e, by->start, &rest);
  return multiple->count ? expr_add(expr_mul(multiple, by->value), rest) : e;
}

static const Expr *restated_atom(void *by, const Atom *atom, const Expr *const *args) {
  const Expr *restated[3] = {0};
  for (int i = 0; i < operator_arity(atom->op); i++) restated[i] = restated_sum(by, args[i]);
  return atom_rebuild(atom, restated);
}

/* The piece in the new index, as the body of a block. Null if it needs the old indices. `kept` gets the
   accesses of the loop that it has a copy of. */
static Stmt *restate(const Roll *roll, const Piece *piece, const Expr *index, List *kept) {
  Nest *nest = roll->nest;
  Stmt *copy = stmt_copy(nest, roll->loop);
  List parts = stmt_subtree(nest, roll->loop);
  List copies = stmt_subtree(nest, copy);
  Stmt *inner = piece->inner ? copy_of_part(nest, roll->loop, copy, piece->inner) : NULL;
  for (int i = 0; i < parts.count; i++)
    if (((Stmt *)parts.items[i])->kind == STMT_STORE && !list_has(&piece->stores, parts.items[i]))
      stmt_remove(copies.items[i]);
  prune_region(loop_body(copy));
  for (int i = 0; i < parts.count; i++)
    if (stmt_is_access(parts.items[i]) && stmt_contains(copy, copies.items[i]))
      list_add(nest_arena(nest), kept, parts.items[i]);
  Restatement by = {expr_times(copy->result->expr, roll->lanes), expr_plus(index, -piece->first)};
  if (inner) {
    if (!stmt_contains(copy, inner)) return NULL;
    by.value = expr_sub(by.value, expr_sub(inner->result->expr, loop_low(inner)));
    region_splice(insert_before(inner, make_block(nest))->regions, NULL, loop_body(inner)->first);
    stmt_remove(inner);
  }
  EACH_OF (Stmt, stmt, stmt_subtree(nest, copy))
    for (int i = 0; i < stmt->operand_count && stmt != copy; i++) {
      const Expr *e = restated_sum(&by, expr_rewrite(stmt->operands[i], restated_atom, &by));
      stmt_set_operand(stmt, i, e);
      if (!expr_mentions(e, copy->result) && !(inner && expr_mentions(e, inner->result))) continue;
      if (!stmt_is_annotation(stmt)) return NULL;
      stmt_remove(stmt);
    }
  Stmt *block = make_block(nest);
  region_splice(block->regions, NULL, loop_body(copy)->first);
  return block;
}

static bool is_defined_later(const Expr *a, const Expr *b) {
  const Atom *symbols[] = {expr_as_op(a, OP_SYMBOL), expr_as_op(b, OP_SYMBOL)};
  if (!symbols[0] || !symbols[1]) return symbols[0] != NULL;
  return stmt_precedes(symbols[1]->symbol->definition, symbols[0]->symbol->definition);
}

/* Takes out what tells equal lanes apart: their places in the source, their promises and their claims. */
static void make_comparable(Stmt *block) {
  EACH_NESTED (stmt, block->regions) {
    for (int i = 0; i < stmt->operand_count; i++)
      stmt_set_operand(stmt, i, expr_unpromised(stmt->operands[i]));
    if (stmt->kind != STMT_OPAQUE || as_opaque(stmt)->operation) stmt->site = NO_SITE;
    if (stmt_is_access(stmt)) as_access(stmt)->alignment = 0;
    if (stmt->kind != STMT_OPAQUE || !as_opaque(stmt)->commutes ||
        !is_defined_later(stmt->operands[0], stmt->operands[1]))
      continue;
    const Expr *first = stmt->operands[0];
    stmt_set_operand(stmt, 0, stmt->operands[1]);
    stmt_set_operand(stmt, 1, first);
  }
}

/* What one lane promises, assumes or claims, the others need not. */
static void keep_what_all_lanes_hold(Nest *nest, Stmt *rolled, const List *models) {
  List own = {0};
  EACH_OF (Stmt, stmt, stmt_subtree(nest, rolled))
    if (stmt->kind == STMT_ASSUME) stmt_remove(stmt);
  EACH_NESTED (stmt, loop_body(rolled))
    if (stmt->kind != STMT_NOTE) list_add(nest_arena(nest), &own, stmt);
  EACH_ITEM (Stmt, model, *models) {
    Map values = map_new(nest_arena(nest));
    int place = 0;
    EACH_NESTED (twin, model->regions) {
      if (twin->kind == STMT_NOTE || twin->kind == STMT_ASSUME) continue;
      Stmt *stmt = own.items[place++];
      if (twin->result) map_put(&values, twin->result, stmt->result->expr);
      if (stmt_is_access(stmt) && as_access(twin)->alignment < as_access(stmt)->alignment)
        as_access(stmt)->alignment = as_access(twin)->alignment;
      for (int i = 0; i < stmt->operand_count; i++)
        if (expr_substitute(twin->operands[i], &values) != stmt->operands[i])
          stmt_set_operand(stmt, i, expr_unpromised(stmt->operands[i]));
    }
  }
}

/* Each piece's accesses come after those of the lane before. */
static bool follows_in_order(const List *earlier, const List *later) {
  return stmt_precedes(earlier->items[earlier->count - 1], later->items[0]);
}

/* Fills the loop with the first piece. False if another differs. */
static bool fill_with_lane(const Roll *roll, Stmt *rolled, bool *is_in_order) {
  Nest *nest = roll->nest;
  List models = {0};
  List before = {0};
  Stmt *first = NULL;
  for (int i = 0; i < roll->pieces.count; i++) {
    const Piece *piece = roll->pieces.items[i];
    List kept = {0};
    Stmt *block = restate(roll, piece, rolled->result->expr, &kept);
    if (!block) return false;
    simplify_region(nest, region_append(loop_body(rolled), block)->regions, facts_in_loop(rolled));
    Stmt *plain = region_append(loop_body(rolled), stmt_copy(nest, block));
    make_comparable(plain);
    stmt_remove(plain);
    list_add(nest_arena(nest), &models, stmt_remove(block));
    if (first && !regions_match(nest, first->regions, plain->regions)) return false;
    if (!first) first = plain;
    const Piece *last = roll->pieces.items[i - (i > 0)];
    /* Two pieces in one loop take turns. */
    *is_in_order &= !i || (last->first < piece->first && follows_in_order(&before, &kept) &&
                           (!piece->inner || piece->inner != last->inner));
    EACH_ITEM (Stmt, access, kept) *is_in_order &= !piece->inner || stmt_contains(piece->inner, access);
    before = kept;
  }
  Stmt *lane = models.items[0];
  list_remove(&models, lane);
  region_splice(loop_body(rolled), NULL, lane->regions->first);
  if (models.count) keep_what_all_lanes_hold(nest, rolled, &models);
  return true;
}

/* An access in the bytes that only this iteration stores to. A packet's lane must not read its own store. */
static bool shares_lane(const Stmt *store, const Stmt *other, const Stmt *loop, bool is_packet) {
  long gap;
  long stride = access_step(store, loop);
  if (!constant_gap(store, other, &gap) || gap + access_bytes(other) > stride ||
      access_bytes(store) - gap > stride)
    return false;
  return !is_packet || other == store || (other->kind == STMT_LOAD && stmt_precedes(other, store));
}

static bool need_independent_lanes(Guards *guards, Stmt *loop, bool is_packet) {
  Nest *nest = guards->nest;
  EACH_OF (Division, division, loop_divisions(nest, loop))
    if (division_is_slow(division) && need_divisor(guards, loop, division->divisor) &&
        expr_of_index(division->dividend, loop))
      need_floor(guards, division);
  List accesses = accesses_in(nest, loop);
  EACH_ITEM (Stmt, store, accesses) {
    if (store->kind != STMT_STORE) continue;
    List others = {0};
    EACH_ITEM (Stmt, other, accesses)
      if (!shares_lane(store, other, loop, is_packet)) list_add(nest_arena(nest), &others, other);
    if (!need_apart_from(guards, loop, store, &others)) return false;
  }
  return true;
}

static bool roll_into(Guards *guards, Roll *roll, const Packet *packet, Stmt *rolled) {
  int kept = guards->added.count;
  bool is_in_order = !packet->is_forwarded;
  if (roll->end)
    stmt_set_operand(rolled, 1, expr_binary(OP_MIN, loop_high(rolled), expr_speculate(roll->end)));
  return (fill_with_lane(roll, rolled, &is_in_order) && loop_has_work(rolled) &&
          need_moderate(guards, rolled, loop_low(rolled)) &&
          need_moderate(guards, rolled, loop_high(rolled)) &&
          (is_in_order || need_independent_lanes(guards, rolled, packet->is_forwarded)) &&
          (!packet->test || need_shortcut_idle(guards, packet, roll->loop, rolled, roll->lanes))) ||
         guards_undo(guards, kept);
}

bool roll_lanes(Guards *guards, Stmt *loop) {
  Nest *nest = guards->nest;
  long lanes = loop_is_counted(loop) && stmt_size(loop) <= LARGEST_BODY ? count_lanes(loop) : 0;
  if (lanes < 2 || lanes > MOST_LANES || !may_renest(loop)) return false;
  Stmt *trial = insert_before(loop, stmt_copy(nest, loop));
  Roll roll = {nest, trial, lanes, .end = NULL};
  Packet packet = {0};
  drop_versions(nest, loop_body(trial));
  simplify_region(nest, loop_body(trial), facts_in_loop(trial));
  bool has_pieces = forward_packet(nest, trial, &packet) &&
                    (!loop_carries_values(trial) || merge_variables(nest, loop_body(trial))) &&
                    find_pieces(&roll);
  Stmt *rolled = append_loop_like(nest, loop, &(Region){0}, expr_times(loop_low(loop), lanes),
                                  expr_times(loop_high(loop), lanes), ROLE_SOURCE);
  as_loop(insert_before(trial, rolled))->safelen = 0;
  as_loop(rolled)->trips = as_loop(loop)->trips * lanes;
  bool rolls = has_pieces && roll_into(guards, &roll, &packet, rolled);
  stmt_remove(trial);
  if (!rolls) return !stmt_remove(rolled);
  EACH_NESTED (inner, loop_body(loop))
    if (inner->kind == STMT_FOR) adopt_divisions(nest, loop, inner);
  stmt_remove(loop);
  return true;
}

static bool roll_loop(Nest *nest, Stmt *loop) { return roll_lanes(&(Guards){.nest = nest}, loop); }

const Pass roll_pass = {"roll",      "make one index of a loop and its lanes", .each_loop = roll_loop,
                        INNER_FIRST, .needs = NEEDS_OF_SOURCE_LOOPS,           .cost = COST_VERSIONS};
