/* Copying and comparing statements up to renaming. */
#include "analysis/text/syntax.h"

#include <string.h>

static Symbol *renamed(Symbol *symbol, const Map *values) {
  const Expr *value = symbol ? map_get(values, symbol) : NULL;
  return value ? expr_as_atom(value)->symbol : symbol;
}

Stmt *stmt_clone(Nest *nest, const Stmt *stmt, Map *values) {
  Stmt *copy = stmt_new(nest, stmt->kind, stmt->operand_count, stmt->region_count);
  Stmt fresh = *copy;
  *copy = *stmt;
  copy->prev = copy->next = NULL;
  copy->region = NULL;
  copy->operands = fresh.operands;
  copy->regions = fresh.regions;
  copy->target = renamed(stmt->target, values);
  for (int i = 0; i < stmt->operand_count; i++)
    copy->operands[i] = expr_substitute(stmt->operands[i], values);
  if (stmt->result) {
    stmt_define(copy, nest_symbol(nest, stmt->result->name, stmt->result->type));
    map_put(values, stmt->result, copy->result->expr);
  }
  for (int i = 0; i < stmt->region_count; i++)
    region_clone(nest, &stmt->regions[i], &copy->regions[i], NULL, values);
  return copy;
}

Stmt *stmt_copy(Nest *nest, const Stmt *stmt) {
  Map values = map_new(nest_arena(nest));
  return stmt_clone(nest, stmt, &values);
}

void region_clone(Nest *nest, const Region *from, Region *into, Stmt *before, Map *values) {
  EACH_STMT (stmt, from) region_insert(into, before, stmt_clone(nest, stmt, values));
}

static const Stmt *skip_notes(const Stmt *stmt) {
  while (stmt && (stmt->kind == STMT_NOTE || stmt->kind == STMT_ASSUME)) stmt = stmt->next;
  return stmt;
}

static bool payloads_match(const Stmt *a, const Stmt *b) {
  for (const Attribute *attribute = attributes; attribute->name; attribute++)
    if (attribute_suits(attribute, a) && !attribute->is_hint &&
        attribute_number(attribute, a) != attribute_number(attribute, b))
      return false;
  if (a->kind == STMT_APART)
    return !memcmp(as_apart(a)->classes, as_apart(b)->classes, sizeof as_apart(a)->classes);
  if (a->kind == STMT_FOR) return plans_match(as_loop(a)->plan, as_loop(b)->plan);
  return !stmt_is_access(a) || (as_access(a)->alias_class == as_access(b)->alias_class &&
                                type_equal(access_type(a), access_type(b)));
}

static bool headers_match(const Stmt *a, const Stmt *b, const Map *values) {
  if (a->kind != b->kind || a->site != b->site || a->operand_count != b->operand_count ||
      a->region_count != b->region_count || renamed(a->target, values) != b->target ||
      !a->result != !b->result || !payloads_match(a, b))
    return false;
  for (int i = 0; i < a->operand_count; i++)
    if (expr_substitute(a->operands[i], values) != b->operands[i]) return false;
  return !a->result || type_equal(a->result->type, b->result->type);
}

static bool match_from(const Stmt *a, const Stmt *b, Map *values) {
  for (; a = skip_notes(a), b = skip_notes(b), a && b; a = a->next, b = b->next) {
    if (!headers_match(a, b, values)) return false;
    if (a->result) map_put(values, a->result, b->result->expr);
    for (int i = 0; i < a->region_count; i++)
      if (!match_from(a->regions[i].first, b->regions[i].first, values)) return false;
  }
  return a == b;
}

bool regions_match(Nest *nest, const Region *a, const Region *b) {
  Map values = map_new(nest_arena(nest));
  return match_from(a->first, b->first, &values);
}
