/* Decides which values get a line and a name, and which are written out where they are used.

   One that is used once, where it is defined, is written out unless a store comes between. So a value with a
   line of its own has been hoisted, or is shared. */
#include "transforms/show/show.h"

#include <string.h>

static long position_of(const Shower *shower, const Stmt *stmt) {
  return (long)map_get(&shower->positions, stmt);
}

/* A test that has moved up stands outside the scope of what it uses. */
static bool is_in_scope(const Shower *shower, const Stmt *definition, const Stmt *user) {
  return definition->kind == STMT_PARAM ||
         (position_of(shower, definition) && position_of(shower, definition) < position_of(shower, user) &&
          region_contains(definition->region, user));
}

static void add_uses(Shower *shower, const Expr *e, const Stmt *user) {
  EACH_ITEM (Symbol, symbol, e->symbols) {
    const Stmt *definition = symbol->definition;
    if (is_in_scope(shower, definition, user))
      list_add(shower->arena, &value_of(shower, definition)->users, user);
    else
      for (int i = 0; i < definition->operand_count; i++) add_uses(shower, definition->operands[i], user);
  }
}

static bool changes(const Stmt *stmt, const Stmt *reader) {
  if (reader->kind == STMT_GET) return stmt->kind == STMT_SET && stmt->target == reader->target;
  bool reads = reader->kind == STMT_LOAD || stmt_effects(reader) & OPAQUE_READS;
  return (reads && stmt->kind == STMT_STORE) ||
         (reader->kind != STMT_LET && stmt->kind == STMT_OPAQUE && !is_pure(stmt));
}

/* A loop between them may repeat all that is in it before the use. */
static bool lasts_until(const Shower *shower, const Stmt *definition, const Stmt *use) {
  const Stmt *repeated = NULL;
  for (const Stmt *at = use; at && !stmt_contains(at, definition); at = stmt_parent(at))
    if (at->kind == STMT_FOR) repeated = at;
  for (const Stmt *at = definition; (at = stmt_following(at, definition->region));) {
    if (position_of(shower, at) >= position_of(shower, use) && !(repeated && stmt_contains(repeated, at)))
      break;
    if (changes(at, definition)) return false;
  }
  return true;
}

static bool only_renames(const Stmt *stmt) {
  const Expr *value = stmt->kind == STMT_LET ? expr_bare(stmt->operands[0]) : NULL;
  return stmt->kind == STMT_GET || (value && (expr_as_number(value) || expr_as_op(value, OP_SYMBOL)));
}

static void choose_form(Shower *shower, const Stmt *stmt) {
  Value *value = value_of(shower, stmt);
  EACH_ITEM (const Stmt, user, value->users) {
    const Value *used_by = value_of(shower, user);
    if (is_pure(user) && (used_by->may_inline || !used_by->readers.count)) {
      EACH_ITEM (const Stmt, reader, used_by->readers) list_add_once(shower->arena, &value->readers, reader);
      value->uses += used_by->uses;
    } else {
      list_add_once(shower->arena, &value->readers, user);
      value->uses++;
    }
  }
  if (!is_pure(stmt) || !value->uses) return;
  const Stmt *first = value->readers.items[0];
  value->may_inline = only_renames(stmt) || (value->uses == 1 && first->region == stmt->region);
  EACH_ITEM (const Stmt, reader, value->readers) value->may_inline &= lasts_until(shower, stmt, reader);
}

List shown_operands(Shower *shower, const Stmt *stmt) {
  List operands = {0};
  for (int i = 0; i < stmt->operand_count && (stmt->kind != STMT_FOR || i < 2); i++)
    list_add(shower->arena, &operands, stmt->operands[i]);
  if (stmt->kind == STMT_IF)
    EACH_OF (const Test, leaf, test_leaves(shower, branch_of(shower, stmt)->test))
      list_add(shower->arena, &operands, leaf->expr);
  return operands;
}

bool may_trap(const Expr *e) {
  EACH_OF (const Atom, atom, expr_atoms(e))
    if (operator_divides(atom->op) && !expr_as_number(atom->args[1])) return true;
  return false;
}

void study_values(Shower *shower) {
  List all = {0};
  EACH_NESTED (stmt, &shower->nest->body) {
    list_add(shower->arena, &all, stmt);
    map_put(&shower->positions, stmt, as_key(all.count));
    map_put(&shower->values, stmt, arena_take(shower->arena, sizeof(Value)));
  }
  EACH_ITEM (Stmt, stmt, all) {
    EACH_OF (const Expr, e, shown_operands(shower, stmt)) add_uses(shower, e, stmt);
    if (!stmt->result) continue;
    stmt->result->definition = stmt;
    stmt->result->rank = (int)position_of(shower, stmt);
  }
  for (int i = all.count; i--;) choose_form(shower, all.items[i]);
}

Code spell_symbol(Speller *speller, const Symbol *symbol) {
  Shower *shower = (Shower *)speller;
  const Stmt *definition = symbol->definition;
  if (!definition->region) return (Code){symbol->name, BINDS_PREFIX};
  const Value *value = value_of(shower, definition);
  return value->code.text && is_in_scope(shower, definition, shower->at)
             ? value->code
             : spell_definition(shower, definition);
}

/* A sum that is written out joins the sum around it. */
Code spell_value(Shower *shower, const Expr *e) {
  const Expr *sum = e = expr_plain(e);
  EACH_TERM (term, e) {
    const Symbol *symbol =
        term->degree == 1 && !mpz_cmpabs_ui(term->coefficient, 1) ? term->factors[0]->symbol : NULL;
    if (!symbol || symbol->definition->kind != STMT_LET || symbol->type.kind == TYPE_POINTER ||
        value_of(shower, symbol->definition)->is_named)
      continue;
    const Expr *change = expr_sub(expr_plain(symbol->definition->operands[0]), symbol->expr);
    sum = expr_add(sum, expr_times(change, mpz_sgn(term->coefficient)));
  }
  return spell(&shower->speller, sum);
}

Code spell_with_operands(Shower *shower, Code pattern, const Stmt *opaque) {
  Code *operands = arena_take(shower->arena, (opaque->operand_count + 1) * sizeof *operands);
  for (int i = 0; i < opaque->operand_count; i++) operands[i] = spell_value(shower, opaque->operands[i]);
  return with_operands(shower->arena, pattern, operands);
}

/* Of an opaque statement that a pass has made. */
static Code pattern_of_made(Shower *shower, const Stmt *opaque) {
  static const char *const merges[] = {"", "+", "-", "min", "max", "&", "|", "^"};
  Arena *arena = shower->arena;
  Code first = code_operand(arena, 0);
  Code second = code_operand(arena, 1);
  Floats floats = stmt_floats(opaque);
  Merge merge = stmt_merge(opaque);
  if (floats == FLOATS_STATUS) return (Code){"float_status()", BINDS_SUFFIX};
  if (floats == FLOATS_RESTORE)
    return (Code){arena_format(arena, "restore_float_status(%s)", first.text), BINDS_SUFFIX};
  if (floats) {
    Code wide = code_prefix(arena, floats == FLOATS_SINGLE ? "(float)" : "(double)", first);
    return code_prefix(arena, arena_format(arena, "(%s)", type_text(shower, opaque->result->type)),
                       code_binary(arena, wide, "/", second));
  }
  if (!opaque->operand_count) return (Code){"-0.0", BINDS_PREFIX};
  if (merge != MERGE_MIN && merge != MERGE_MAX) return code_binary(arena, first, merges[merge], second);
  return (Code){arena_format(arena, "%s(%s, %s)", merges[merge], first.text, second.text), BINDS_SUFFIX};
}

static Code spell_opaque(Shower *shower, const Stmt *opaque) {
  Code pattern =
      opaque->site == NO_SITE ? pattern_of_made(shower, opaque) : spelling_of(shower, opaque)->code;
  if (stmt_effects(opaque) & OPAQUE_PREDICATED)
    pattern = code_choice(shower->arena, code_operand(shower->arena, opaque->operand_count - 1), pattern,
                          (Code){"0", BINDS_SUFFIX});
  return spell_with_operands(shower, pattern, opaque);
}

Code spell_definition(Shower *shower, const Stmt *stmt) {
  if (stmt->kind == STMT_GET) return value_of(shower, stmt->target->definition)->code;
  if (stmt->kind == STMT_LET) return spell_value_for(shower, stmt->result, stmt->operands[0]);
  return stmt->kind == STMT_LOAD ? spell_place(shower, stmt) : spell_opaque(shower, stmt);
}
