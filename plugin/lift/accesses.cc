/* Lifts loads, stores and copies of small aggregates.

   GCC's points-to analysis takes an integer access to cover only the field that it starts in. So an
   aggregate moves in pieces, one of which starts in each field that the analysis tells apart. */
#include "plugin/lift/lifter.h"
#include "plugin/report/report.h"

namespace {

enum { LARGEST_AGGREGATE = 64, MOST_PIECES = 32 };

struct Piece {
  long offset;
  Type type;
  bool follows_gap;
};

struct Pieces {
  int count;
  Piece items[MOST_PIECES];
};

/* Marks each byte at which a field starts after a gap. `*end` is where the last one ended. */
void find_gaps(tree type, HOST_WIDE_INT start, HOST_WIDE_INT *end, bool *starts) {
  for (tree field = TREE_CODE(type) == RECORD_TYPE ? TYPE_FIELDS(type) : NULL_TREE; field;
       field = DECL_CHAIN(field)) {
    if (TREE_CODE(field) != FIELD_DECL || !tree_fits_shwi_p(DECL_SIZE(field))) continue;
    HOST_WIDE_INT at = start + int_bit_position(field);
    if (TREE_CODE(TREE_TYPE(field)) == RECORD_TYPE) {
      find_gaps(TREE_TYPE(field), at, end, starts);
      continue;
    }
    if (at != *end) starts[std::min<long>(CEIL(at, BITS_PER_UNIT), LARGEST_AGGREGATE)] = true;
    *end = at + tree_to_shwi(DECL_SIZE(field));
  }
}

/* Every pointer holds the start of a word, wherever it lies. Vectors need pieces of one size. */
Pieces aggregate_pieces(tree type, long bytes) {
  HOST_WIDE_INT end = 0;
  bool starts[LARGEST_AGGREGATE + 1] = {};
  find_gaps(type, 0, &end, starts);
  Pieces pieces = {};
  for (long at = 0, size; at < bytes; at += size) {
    size = least_bit_hwi(bytes | at | POINTER_SIZE_UNITS);
    while (std::count(starts + at + 1, starts + at + size, true)) size /= 2;
    if (pieces.count == MOST_PIECES) return {};
    pieces.items[pieces.count++] = {at, type_of(TYPE_UNSIGNED, static_cast<int>(size * BITS_PER_UNIT)),
                                    starts[at]};
  }
  return pieces;
}

/* Returns none for what cannot be loads and stores. */
Pieces pieces_of(Lifter &lifter, tree type) {
  long bytes = int_size_in_bytes(type);
  if (bytes <= 0 || bytes * BITS_PER_UNIT > MAX_TYPE_BITS) return {};
  if (!is_gimple_reg_type(type))
    return bytes <= LARGEST_AGGREGATE && !TREE_ADDRESSABLE(type) ? aggregate_pieces(type, bytes) : Pieces{};
  Type moved = ir_type(lifter, type);
  moved.bits = static_cast<int>(bytes * BITS_PER_UNIT);
  return {1, {{0, moved, false}}};
}

/* Zeros hold no pointer, so fields do not matter. */
Pieces cleared_pieces(tree type) {
  long bytes = int_size_in_bytes(type);
  long size = least_bit_hwi(bytes | POINTER_SIZE_UNITS);
  Pieces pieces = {};
  for (long at = 0; at < bytes && bytes <= MOST_PIECES * size; at += size)
    pieces.items[pieces.count++] = {at, type_of(TYPE_UNSIGNED, static_cast<int>(size * BITS_PER_UNIT)),
                                    false};
  return pieces;
}

long alignment_of(tree reference, Piece piece) {
  long known = get_object_alignment(reference) / BITS_PER_UNIT;
  return std::min<long>(least_bit_hwi(known | piece.offset), least_bit_hwi(piece.type.bits / BITS_PER_UNIT));
}

/* Any other object has escaped, so that its fields all point to the same. */
bool may_be_local_aggregate(tree reference) {
  unsigned number;
  tree variable;
  FOR_EACH_LOCAL_DECL (cfun, number, variable)
    if (VAR_P(variable) && !is_global_var(variable) && AGGREGATE_TYPE_P(TREE_TYPE(variable)) &&
        refs_may_alias_p(reference, variable, false))
      return true;
  for (variable = DECL_ARGUMENTS(current_function_decl); variable; variable = DECL_CHAIN(variable))
    if (AGGREGATE_TYPE_P(TREE_TYPE(variable)) && refs_may_alias_p(reference, variable, false)) return true;
  return false;
}

Stmt *emit_access(Lifter &lifter, Stmt *access, gimple *stmt, tree reference, const Expr *address,
                  Piece piece) {
  reference = plain_element(reference);
  ao_ref description;
  ao_ref_init(&description, reference);
  access->operands[0] = address_reduce(lifter.nest, expr_plus(address, piece.offset));
  access->site = lifter.add_site(stmt, reference);
  as_access(access)->alias_class = alias_class(lifter, reference, access->kind == STMT_STORE);
  as_access(access)->alias_type = alias_type(lifter, reference);
  as_access(access)->alignment = alignment_of(reference, piece);
  as_access(access)->maybe_errno = flag_errno_math && targetm.ref_may_alias_errno(&description);
  as_access(access)->own_field = piece.follows_gap && may_be_local_aggregate(reference);
  return lifter.emit(access);
}

const Expr *emit_load(Lifter &lifter, gimple *stmt, const Expr *address, Piece piece) {
  const char *name = gimple_store_p(stmt) ? "copy" : new_symbol(lifter, gimple_assign_lhs(stmt))->name;
  Stmt *load =
      stmt_define(stmt_new(lifter.nest, STMT_LOAD, 1, 0), nest_symbol(lifter.nest, name, piece.type));
  emit_access(lifter, load, stmt, gimple_assign_rhs1(stmt), address, piece);
  load->source_text = name_of_value(nest_arena(lifter.nest), gimple_assign_rhs1(stmt));
  as_access(load)->readable = readable_bytes(lifter, gimple_assign_rhs1(stmt));
  assume_table_range(lifter, gimple_assign_rhs1(stmt), load->result);
  return load->result->expr;
}

void emit_store(Lifter &lifter, gimple *stmt, const Expr *address, Piece piece, const Expr *value) {
  Stmt *store = emit_access(lifter, stmt_new(lifter.nest, STMT_STORE, 2, 0), stmt, gimple_assign_lhs(stmt),
                            address, piece);
  as_access(store)->type = piece.type;
  store->operands[1] = value;
}

/* C++ may put another member into a member's tail padding. */
bool is_short_member(tree reference) {
  return TREE_CODE(reference) == COMPONENT_REF &&
         !tree_int_cst_equal(DECL_SIZE(TREE_OPERAND(reference, 1)), TYPE_SIZE(TREE_TYPE(reference)));
}

} // namespace

void lift_touch(Lifter &lifter, gimple *store) {
  tree reference = gimple_assign_lhs(store);
  Pieces pieces = pieces_of(lifter, TREE_TYPE(reference));
  const Expr *address = pieces.count ? address_of(lifter, reference) : nullptr;
  if (!address || gimple_has_volatile_ops(store)) return;
  Stmt *load = stmt_define(stmt_new(lifter.nest, STMT_LOAD, 1, 0),
                           nest_symbol(lifter.nest, "own", pieces.items[0].type));
  emit_access(lifter, load, store, reference, address, pieces.items[0]);
  emit_store(lifter, store, address, pieces.items[0], load->result->expr);
}

bool lift_access(Lifter &lifter, gimple *stmt) {
  if (!gimple_assign_single_p(stmt) || !gimple_vuse(stmt) || gimple_has_volatile_ops(stmt) ||
      stmt_could_throw_p(cfun, stmt))
    return false;
  tree to = gimple_assign_lhs(stmt);
  tree from = gimple_assign_rhs1(stmt);
  bool stores = gimple_store_p(stmt);
  bool loads = gimple_assign_load_p(stmt);
  bool clears = TREE_CODE(from) == CONSTRUCTOR && !is_gimple_reg_type(TREE_TYPE(from));
  Pieces pieces = pieces_of(lifter, TREE_TYPE(to));
  /* An array of coordinates is cleared for each element. As a call, that would prevent a split. */
  if (!pieces.count && clears && lifter.takes_digits && DECL_P(get_base_address(to)))
    pieces = cleared_pieces(TREE_TYPE(to));
  bool is_value = is_gimple_val(from) && is_gimple_reg_type(TREE_TYPE(from));
  if (!pieces.count || (!loads && !clears && !is_value) || is_short_member(to) || is_short_member(from) ||
      (stores && gimple_assign_nontemporal_move_p(as_a<gassign *>(stmt))))
    return false;
  const Expr *source = loads ? address_of(lifter, from) : nullptr;
  const Expr *target = stores ? address_of(lifter, to) : nullptr;
  if (loads != (source != nullptr) || stores != (target != nullptr)) return false;
  if (loads) assume_narrow_offset(lifter, from, source);
  const Expr *values[MOST_PIECES];
  for (int i = 0; i < pieces.count; i++)
    values[i] = loads    ? emit_load(lifter, stmt, source, pieces.items[i])
                : clears ? expr_long(lifter.pool(), 0)
                         : stored_value(lifter, from);
  for (int i = 0; i < pieces.count && stores; i++)
    emit_store(lifter, stmt, target, pieces.items[i], values[i]);
  if (!stores)
    lifter.values[to] = pieces.items[0].type.kind == TYPE_DATA
                            ? values[0]
                            : expr_unary(OP_WRAP, ir_type(lifter, TREE_TYPE(to)), values[0]);
  return true;
}
