/* Writes the plain statements of the rearranged nest. */
#include "transforms/show/show.h"

#include <string.h>

/* A longer value gets a line of its own. */
enum { LONGEST_INLINED = 72 };

/* The set that is the only line of the arm, or null. */
static const Stmt *sole_set(const Shower *shower, const Region *arm) {
  EACH_STMT (stmt, arm)
    if (stmt->next ? !is_pure(stmt) || !value_of(shower, stmt)->may_inline : stmt->kind != STMT_SET)
      return NULL;
  return arm->last;
}

static bool is_selection(const Shower *shower, const Stmt *stmt) {
  const Stmt *first = stmt->kind == STMT_IF ? sole_set(shower, &stmt->regions[0]) : NULL;
  const Stmt *second = first ? sole_set(shower, &stmt->regions[1]) : NULL;
  return second && first->target == second->target;
}

static void write_table(Shower *shower, const Stmt *table, Detail detail) {
  const char *name = take_name(shower, "table");
  value_of(shower, table)->code = (Code){name, BINDS_SUFFIX};
  add_line(shower, "on the stack", "char %s[%ld];", name, as_table(table)->bytes);
  shower->at = table->regions->first;
  EACH_OF (const char, column, declare_columns(shower, table)) add_line(shower, "", "%s;", column);
  write_region(shower, table->regions, detail);
}

static void write_break(Shower *shower, const Stmt *jump) {
  const Stmt *block = jump->target->definition;
  const Stmt *loop = enclosing_loop(jump);
  Code *label = &value_of(shower, block)->code;
  if (loop && landing_after(block) == landing_after(loop)) return (void)add_line(shower, "", "break;");
  if (loop && landing_after(block) == landing_at_end(loop_body(loop)))
    return (void)add_line(shower, "", "continue;");
  if (!label->text)
    label->text = shower->labels++ ? arena_format(shower->arena, "done%d", shower->labels) : "done";
  add_line(shower, "", "goto %s;", label->text);
}

/* Null unless its first use is to be set, in its own region. It is then declared there. */
static const Stmt *initial_set(const Shower *shower, const Stmt *var) {
  for (const Stmt *at = var->next; at; at = at->next)
    if (stmt_uses(at, STMT_SET, var->result) || stmt_uses(at, STMT_GET, var->result))
      return at->kind == STMT_SET || (is_selection(shower, at) && at->regions->last->target == var->result)
                 ? at
                 : NULL;
  return NULL;
}

static Code spell_set_value(Shower *shower, const Stmt *set) {
  bool is_result = list_has(&shower->outer_symbols, set->target);
  return is_result ? spell_value(shower, set->operands[0])
                   : spell_value_for(shower, set->target, set->operands[0]);
}

static void write_assignment(Shower *shower, const Stmt *stmt, const Symbol *target, Code value) {
  bool is_result = list_has(&shower->outer_symbols, target);
  const char *name = is_result ? target->name : value_of(shower, target->definition)->code.text;
  if (!is_result && initial_set(shower, target->definition) == stmt) name = declaration(shower, target, name);
  if (strcmp(name, value.text) != 0) add_line(shower, "", "%s = %s;", name, value.text);
}

static void write_selection(Shower *shower, const Stmt *branch) {
  Code test = spell_condition(shower, branch_of(shower, branch)->test);
  Code ways[2];
  for (int i = 0; i < 2; i++) {
    EACH_STMT (stmt, &branch->regions[i])
      if (stmt->result) stmt->result->definition = stmt;
    ways[i] = spell_set_value(shower, branch->regions[i].last);
  }
  write_assignment(shower, branch, branch->regions->last->target,
                   code_choice(shower->arena, test, ways[0], ways[1]));
}

static void write_variable(Shower *shower, const Stmt *var) {
  const char *name = take_name(shower, stem_of(shower, var, ""));
  value_of(shower, var)->code = (Code){name, BINDS_SUFFIX};
  if (!initial_set(shower, var)) add_line(shower, "", "%s;", declaration(shower, var->result, name));
}

static void write_value(Shower *shower, const Stmt *stmt) {
  Value *value = value_of(shower, stmt);
  if (is_pure(stmt) && !value->uses) return;
  Code code = value->code = spell_definition(shower, stmt);
  if (value->may_inline && strlen(code.text) <= LONGEST_INLINED) return;
  if (!value->uses) return (void)add_line(shower, "", "%s;", code.text);
  value->is_named = true;
  value->code = (Code){take_name(shower, stem_of(shower, stmt, code.text)), BINDS_SUFFIX};
  add_line(shower, "", "%s = %s;", declaration(shower, stmt->result, value->code.text), code.text);
}

/* A `switch`, or a statement with a handler. */
static void write_opaque_arms(Shower *shower, const Stmt *opaque, Detail detail) {
  const List *tests = &spelling_of(shower, opaque)->arms;
  const Region *otherwise = NULL;
  const char *start = "";
  if (spelling_of(shower, opaque)->code.text) write_value(shower, opaque);
  for (int i = 0; i < opaque->region_count; i++) {
    Code test = {tests->items[i], BINDS_EITHER};
    if (!*test.text) otherwise = &opaque->regions[i];
    if (!*test.text) continue;
    shower->at = opaque;
    add_line(shower, "", "%sif (%s) {", start, spell_with_operands(shower, test, opaque).text);
    write_scope(shower, &opaque->regions[i], detail);
    start = "} else ";
  }
  if (otherwise) add_line(shower, "", "%s{", start), write_scope(shower, otherwise, detail);
  add_line(shower, "", "}");
}

static void write_stmt(Shower *shower, Stmt *stmt, Detail detail) {
  shower->at = stmt;
  if (stmt->result) stmt->result->definition = stmt;
  if (is_original_mark(stmt)) return (void)add_line(shower, "", "/* the original loop */");
  if (is_selection(shower, stmt)) return write_selection(shower, stmt);
  switch (stmt->kind) {
  case STMT_PARAM: return;
  case STMT_VAR: return write_variable(shower, stmt);
  case STMT_SET: return write_assignment(shower, stmt, stmt->target, spell_set_value(shower, stmt));
  case STMT_STORE:
    return (void)add_line(shower, "", "%s = %s;", spell_place(shower, stmt).text,
                          spell_value(shower, stmt->operands[1]).text);
  case STMT_FOR:
  case STMT_IF: return write_compound(shower, stmt, detail);
  case STMT_TABLE: return write_table(shower, stmt, detail);
  case STMT_BREAK: return write_break(shower, stmt);
  case STMT_EXIT:
    return (void)add_line(shower, "leaves the nest",
                          spelling_of(shower, stmt)->line ? "goto line_%d;" : "goto elsewhere;",
                          spelling_of(shower, stmt)->line);
  case STMT_BLOCK:
    write_region(shower, stmt->regions, detail);
    if (value_of(shower, stmt)->code.text) add_line(shower, "", "%s:;", value_of(shower, stmt)->code.text);
    return;
  default: return stmt->region_count ? write_opaque_arms(shower, stmt, detail) : write_value(shower, stmt);
  }
}

void write_region(Shower *shower, const Region *region, Detail detail) {
  EACH_STMT (stmt, region) write_stmt(shower, stmt, detail);
}

void write_nest(Shower *shower) {
  write_inputs(shower);
  write_region(shower, &shower->nest->body, SHOW_ALL);
}
