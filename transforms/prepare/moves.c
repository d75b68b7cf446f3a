/* Moves a struct whole that is copied field by field, and a row of such structs as one array.

     %a: u32 = load [%p]; %b: u32 = load [%p + 4]; store [%q] = %a; store [%q + 4] = %b
       =>    %m: u64 = load [%p]; store [%q] = %m

   Fields that touch are one field to GCC's points-to analysis, unless they are pointers, and those fill a
   word. Lift marks one that follows padding. */
#include "transforms/passes.h"

enum { MOST_MOVES = 64 };

typedef struct {
  Stmt *load, *store;
} Move;

/* A store of what a load of the same region has given. Its load is null otherwise. */
static Move move_by(Stmt *store) {
  const Expr *value = store->kind == STMT_STORE ? expr_bare(store->operands[1]) : NULL;
  const Atom *wrap = value ? expr_as_op(value, OP_WRAP) : NULL;
  if (wrap && wrap->type.bits >= access_type(store).bits) value = wrap->args[0];
  const Atom *atom = value ? expr_as_op(value, OP_SYMBOL) : NULL;
  Stmt *load = atom ? atom->symbol->definition : NULL;
  bool moves = load && load->kind == STMT_LOAD && load->region == store->region &&
               access_type(load).bits == access_type(store).bits && access_type(load).bits % 8 == 0;
  return (Move){moves ? load : NULL, store};
}

static bool is_only_moved(Move move) {
  EACH_STMT (stmt, move.load->region)
    if (stmt != move.store && tree_uses(stmt, move.load->result)) return false;
  return !expr_mentions(move.store->operands[0], move.load->result);
}

static List moves_in(Nest *nest, const Region *region) {
  List moves = {0};
  EACH_STMT (store, region) {
    Move move = move_by(store);
    if (move.load && moves.count < MOST_MOVES && is_only_moved(move))
      LIST_ADD_COPY(nest_arena(nest), &moves, move);
  }
  return moves;
}

static bool follows(const Move *a, const Move *b) {
  long gaps[2];
  return constant_gap(a->load, b->load, &gaps[0]) && constant_gap(a->store, b->store, &gaps[1]) &&
         gaps[0] == access_bytes(a->load) && gaps[1] == gaps[0] && !as_access(b->load)->own_field &&
         !as_access(b->store)->own_field;
}

static Move *move_after(const List *moves, const Move *move) {
  EACH_ITEM (Move, next, *moves)
    if (follows(move, next)) return next;
  return NULL;
}

/* The moves of neighbouring bytes that start with this one. Empty if another comes before it. */
static List block_from(Nest *nest, const List *moves, const Move *first) {
  List block = {0};
  EACH_ITEM (Move, other, *moves)
    if (follows(other, first)) return block;
  for (; first; first = move_after(moves, first)) list_add(nest_arena(nest), &block, first);
  return block;
}

static long block_bytes(const List *block) {
  long bytes = 0;
  EACH_ITEM (Move, move, *block) bytes += access_bytes(move->load);
  return bytes;
}

static bool never_meet(const Stmt *store, const Stmt *other, bool trust_types) {
  long gap;
  if (constant_gap(store, other, &gap)) return !accesses_overlap(store, other, gap);
  const Stmt *apart = find_apart(facts_at(store), store, other);
  return apart && expr_is(apart->operands[0], 1) && (trust_types || !as_apart(apart)->typed);
}

/* The loads are to run with the first of them, and the stores with the last. */
static bool may_pass(const Stmt *access, const Stmt *stmt) {
  if (stmt->region_count || stmt_may_leave(stmt) || stmt->kind == STMT_GUARD || stmt->kind == STMT_APART ||
      stmt->kind == STMT_CUT || stmt_effects(stmt) & (OPAQUE_READS | OPAQUE_WRITES | OPAQUE_ERRNO))
    return false;
  if (access->kind == STMT_LOAD) return stmt->kind != STMT_STORE || never_meet(stmt, access, true);
  return !stmt_is_access(stmt) || never_meet(access, stmt, false);
}

/* Gives the first load and the last store. */
static bool can_gather(const List *word, Move *ends) {
  *ends = *(const Move *)word->items[0];
  EACH_ITEM (Move, move, *word) {
    if (stmt_precedes(move->load, ends->load)) ends->load = move->load;
    if (stmt_precedes(ends->store, move->store)) ends->store = move->store;
  }
  EACH_ITEM (Move, move, *word) {
    for (const Stmt *stmt = ends->load; stmt != move->load; stmt = stmt->next)
      if (!may_pass(move->load, stmt)) return false;
    for (const Stmt *stmt = ends->store; stmt != move->store; stmt = stmt->prev) {
      bool has_moved = false;
      EACH_ITEM (Move, other, *word) has_moved |= other->load == stmt;
      if (!has_moved && !may_pass(move->store, stmt)) return false;
    }
  }
  return true;
}

/* Says of two classes the weakest of what keeps each of the parts apart from each of the others. */
static void derive_apart(Nest *nest, const List *parts, long own_class, const List *others,
                         long other_class) {
  Stmt *last = NULL;
  bool typed = false;
  EACH_ITEM (Stmt, part, *parts)
    EACH_ITEM (Stmt, other, *others) {
      Stmt *apart = (Stmt *)find_apart(facts_at(part), part, other);
      if (!apart || !expr_is(apart->operands[0], 1)) return;
      typed |= as_apart(apart)->typed;
      if (!last || stmt_precedes(last, apart)) last = apart;
    }
  *as_apart(insert_after(last, make_unary(nest, STMT_APART, last->operands[0]))) =
      (ApartData){{own_class, other_class}, typed};
}

/* The word claims what its lowest part does, and a type only if all have it. */
static Stmt *as_word_access(Stmt *access, const List *parts, long bytes, long alias_class) {
  const Stmt *lowest = parts->items[0];
  access->operands[0] = lowest->operands[0];
  *as_access(access) = *as_access(lowest);
  as_access(access)->type = type_of(TYPE_UNSIGNED, 8 * (int)bytes);
  as_access(access)->alias_class = alias_class;
  EACH_ITEM (Stmt, part, *parts) {
    if (as_access(part)->alias_type != as_access(lowest)->alias_type) as_access(access)->alias_type = 0;
    as_access(access)->maybe_errno |= as_access(part)->maybe_errno;
  }
  return access;
}

/* Parts of one class keep it. */
static long class_for(Nest *nest, const List *parts, long fresh) {
  long own = as_access(parts->items[0])->alias_class;
  if (accesses_of_class(nest, parts, own).count == parts->count) return own;
  List all = {0};
  for (Stmt *outer = parts->items[0]; (outer = enclosing_loop(outer));) all = accesses_in(nest, outer);
  EACH_OF (List, others, accesses_by_class(nest, &all))
    derive_apart(nest, parts, fresh, &(List){others->items, 1, 1}, as_access(others->items[0])->alias_class);
  return fresh;
}

static bool join(Nest *nest, const List *word) {
  Move ends;
  if (word->count < 2 || !can_gather(word, &ends)) return false;
  List loads = {0};
  List stores = {0};
  EACH_ITEM (Move, move, *word) {
    list_add(nest_arena(nest), &loads, move->load);
    list_add(nest_arena(nest), &stores, move->store);
  }
  long bytes = block_bytes(word);
  long fresh = unused_class(nest);
  Symbol *whole = nest_symbol(nest, "whole", type_of(TYPE_UNSIGNED, 8 * (int)bytes));
  long classes[] = {class_for(nest, &loads, fresh), class_for(nest, &stores, fresh + 1)};
  if (classes[0] == fresh && classes[1] == fresh + 1) derive_apart(nest, &loads, fresh, &stores, fresh + 1);
  insert_before(ends.load, as_word_access(stmt_define(stmt_new(nest, STMT_LOAD, 1, 0), whole), &loads, bytes,
                                          classes[0]));
  insert_before(ends.store, as_word_access(stmt_new(nest, STMT_STORE, 2, 0), &stores, bytes, classes[1]))
      ->operands[1] = whole->expr;
  EACH_ITEM (Stmt, store, stores) stmt_remove(store);
  return true;
}

/* Words of one size suit vectors. Fields of several sizes never will, so any word is a gain for them. */
static bool join_words(Nest *nest, const List *block) {
  long longest = nest->settings.pointer_bits / 8;
  bool is_uniform = true;
  EACH_ITEM (Move, move, *block)
    is_uniform &= access_bytes(move->load) == access_bytes(((Move *)block->items[0])->load);
  while (is_uniform && block_bytes(block) % longest) longest /= 2;
  for (int first = 0; first < block->count; first++)
    for (int end = block->count; end > first + 1; end--) {
      List word = {block->items + first, end - first, end - first};
      long bytes = block_bytes(&word);
      bool is_aligned = block_bytes(&(List){block->items, first, first}) % bytes == 0;
      if (bytes <= longest && !(bytes & (bytes - 1)) && is_aligned && join(nest, &word)) return true;
    }
  return false;
}

/* A loop that does nothing but move one block, which is as long as its steps. */
static bool roll_up(Nest *nest, Stmt *loop, const List *block) {
  const Move *first = block->items[0];
  long size = access_bytes(first->load);
  if (8 * size > nest->settings.pointer_bits || accesses_in(nest, loop).count != 2 * block->count ||
      loop_carries_values(loop) || !loop_is_plain(loop) || block_bytes(block) != size * block->count ||
      access_step(first->load, loop) != block_bytes(block) ||
      access_step(first->store, loop) != block_bytes(block) ||
      region_effects(loop_body(loop)) & OPAQUE_ERRNO || !loop_dependence(nest, loop).repeatable ||
      !expr_is(loop_dependence(nest, loop).repeatable, 1))
    return false;
  List parts[2] = {0};
  EACH_ITEM (Move, move, *block) {
    if (access_bytes(move->load) != size) return false;
    list_add(nest_arena(nest), &parts[0], move->load);
    list_add(nest_arena(nest), &parts[1], move->store);
  }
  for (int i = 0; i < 2; i++)
    if (accesses_of_class(nest, &parts[i], as_access(parts[i].items[0])->alias_class).count != block->count)
      return false;
  ensure_entered(nest, loop);
  const Expr *count = expr_unary(OP_WRAP, nest_index_type(), expr_times(loop_trips(loop), block->count));
  Stmt *flat = insert_before(loop, append_loop_like(nest, loop, &(Region){0}, expr_long(&nest->pool, 0),
                                                    count, as_loop(loop)->role));
  as_loop(flat)->is.planned = true;
  Symbol *element = nest_symbol(nest, "whole", type_of(TYPE_UNSIGNED, 8 * (int)size));
  Stmt *accesses[] = {stmt_define(stmt_new(nest, STMT_LOAD, 1, 0), element),
                      stmt_new(nest, STMT_STORE, 2, 0)};
  accesses[1]->operands[1] = element->expr;
  for (int i = 0; i < 2; i++) {
    Stmt *access = region_append(loop_body(flat), as_word_access(accesses[i], &parts[i], size,
                                                                 as_access(parts[i].items[0])->alias_class));
    EACH_ITEM (Stmt, part, parts[i])
      if (as_access(part)->alignment < as_access(access)->alignment)
        as_access(access)->alignment = as_access(part)->alignment;
    stmt_set_operand(
        access, 0,
        expr_add(expr_at(access->operands[0], loop, loop_low(loop)), expr_times(flat->result->expr, size)));
  }
  stmt_remove(loop);
  return true;
}

static bool join_in(Nest *nest, Stmt *loop, const Region *region) {
  List moves = moves_in(nest, region);
  EACH_ITEM (Move, first, moves) {
    List block = block_from(nest, &moves, first);
    if (block.count < 2) continue;
    bool is_run = region == loop_body(loop) && loop_is(loop, TRAIT_STEPWISE) && !loop_is(loop, TRAIT_WHOLE);
    if (join_words(nest, &block) || (is_run && roll_up(nest, loop, &block))) return true;
  }
  return false;
}

static bool join_moves(Nest *nest, Stmt *loop) {
  if (!loop_is_innermost(loop) || loop_is_scheduled(loop) || as_loop(loop)->role == ROLE_PERIODS ||
      !(loop_has_work(loop) || as_loop(loop)->is.rewritten))
    return false;
  bool changed = false;
  EACH_OF (Stmt, owner, stmt_subtree(nest, loop))
    for (int i = 0; i < owner->region_count; i++)
      while (loop->region && join_in(nest, loop, &owner->regions[i])) changed = true;
  return changed;
}

const Pass moves_pass = {"moves", "move the fields of a struct that is copied as whole words",
                         .each_loop = join_moves, .needs = PROPERTY_COUNTED, .cost = COST_PROOFS};
