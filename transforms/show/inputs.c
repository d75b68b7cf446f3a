/* Names what the nest takes from outside, and writes the lines that come before it. */
#include "transforms/show/show.h"

#include <string.h>

static bool is_used_param(const Shower *shower, const Stmt *stmt) {
  return stmt->kind == STMT_PARAM && value_of(shower, stmt)->uses;
}

static void reserve_names_of_source(Shower *shower) {
  reserve_names_in(shower, "min max abs apart");
  EACH_ITEM (Symbol, outer, shower->outer_symbols) reserve_names_in(shower, outer->name);
  EACH_NESTED (stmt, &shower->nest->body)
    if ((is_used_param(shower, stmt) || stmt->kind == STMT_OPAQUE) && spelling_of(shower, stmt)->code.text)
      reserve_names_in(shower, spelling_of(shower, stmt)->code.text);
}

/* As the old and the new value of one variable are. */
static bool is_spelt_like_another(Shower *shower, const Stmt *param) {
  EACH_STMT (other, &shower->nest->body)
    if (other != param && is_used_param(shower, other) && spelling_of(shower, other)->code.text &&
        !strcmp(spelling_of(shower, other)->code.text, spelling_of(shower, param)->code.text))
      return true;
  return false;
}

/* It keeps the source's text if that is a name or a member, and means the same throughout. */
static void write_param(Shower *shower, const Stmt *param) {
  Arena *arena = shower->arena;
  const Spelling *spelling = spelling_of(shower, param);
  const char *text = spelling->code.text;
  bool is_unclear = text && !spelling->may_go_stale && is_spelt_like_another(shower, param);
  Code *code = &value_of(shower, param)->code;
  *code = spelling->code;
  if (text && code->binding >= BINDS_PREFIX && !spelling->may_go_stale && !is_unclear) return;
  *code = (Code){take_name(shower, stem_of(shower, param, text ? text : "")), BINDS_SUFFIX};
  const char *note =
      spelling->line ? arena_format(arena, "from line %d", spelling->line) : "from before the loop";
  add_line(shower, is_unclear ? arena_format(arena, "a value of %s %s", text, note) : note, "%s = %s;",
           declaration(shower, param->result, code->text), text && !is_unclear ? text : "...");
}

/* True for the distance between two pointers from outside, which the size of a container is. */
static bool is_size(const Shower *shower, const Atom *atom) {
  int pointers = 0;
  EACH_ITEM (Symbol, symbol, atom->alone->symbols) {
    if (symbol->definition->kind != STMT_PARAM) return false;
    pointers += symbol->type.kind == TYPE_POINTER;
  }
  return pointers == 2 && atom->op == OP_WRAP && atom->type.bits == shower->nest->settings.pointer_bits &&
         !may_trap(atom->alone);
}

/* Those that recur get a name. */
static void name_sizes_in(Shower *shower, const Expr *e, Map *seen) {
  EACH_FACTOR (atom, e) {
    if (map_get(&shower->speller.names, atom)) continue;
    if (!is_size(shower, atom) || !map_get(seen, atom)) {
      map_put(seen, atom, atom);
      for (int i = 0; i < operator_arity(atom->op); i++) name_sizes_in(shower, atom->args[i], seen);
      continue;
    }
    const char *name = take_name(shower, "size");
    const char *type = type_text(shower, atom->type);
    add_line(shower, "", "%s = %s;", typed_name(shower->arena, type, name),
             spell(&shower->speller, atom->alone).text);
    map_put(&shower->speller.names, atom, name);
  }
}

void write_inputs(Shower *shower) {
  Map seen = map_new(shower->arena);
  reserve_names_of_source(shower);
  EACH_STMT (param, &shower->nest->body)
    if (is_used_param(shower, param)) write_param(shower, param);
  EACH_NESTED (stmt, &shower->nest->body)
    EACH_OF (const Expr, e, shown_operands(shower, stmt)) name_sizes_in(shower, expr_plain(e), &seen);
}
