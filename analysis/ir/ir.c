/* Building and editing nests. */
#include "analysis/ir/ir.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

const Settings default_settings = {.vector_bits = 256,
                                   .pointer_bits = 64,
                                   .widest_bits = 128,
                                   .maskable = 32,
                                   .growth = DEFAULT_GROWTH,
                                   .room = INT_MAX,
                                   .divide32 = 12,
                                   .divide64 = 14,
                                   .multiply = 3,
                                   .vector_cost = 100};

static Nest *initialize(Nest *nest) {
  *nest = (Nest){.settings = default_settings};
  pool_init(&nest->pool);
  return nest;
}

Nest *nest_new(void) {
  Nest *nest = malloc(sizeof *nest);
  if (!nest) abort();
  return initialize(nest);
}

void nest_clear(Nest *nest) {
  pool_release(&nest->pool);
  initialize(nest);
}

void nest_free(Nest *nest) {
  if (nest) pool_release(&nest->pool);
  free(nest);
}

Symbol *nest_symbol(Nest *nest, const char *stem, Type type) {
  const char *name = arena_format(nest_arena(nest), "%.*s.%ld", (int)strcspn(stem, "."), stem, ++nest->names);
  return symbol_new(&nest->pool, name, type);
}

Type nest_index_type(void) { return type_of(TYPE_SIGNED, 64); }

static void add_remark(Nest *nest, RemarkKind kind, int site, const char *format, va_list arguments) {
  Remark remark = {kind, site, arena_vformat(nest_arena(nest), format, arguments)};
  EACH_ITEM (Remark, known, nest->remarks)
    if (known->kind == kind && known->site == site && !strcmp(known->text, remark.text)) return;
  LIST_ADD_COPY(nest_arena(nest), &nest->remarks, remark);
}

void nest_remark(Nest *nest, RemarkKind kind, int site, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  add_remark(nest, kind, site, format, arguments);
  va_end(arguments);
}

void nest_rewrote(Nest *nest, int site, const char *format, ...) {
  nest->rewritten = true;
  va_list arguments;
  va_start(arguments, format);
  add_remark(nest, REMARK_REWRITE, site, format, arguments);
  va_end(arguments);
}

Stmt *stmt_new(Nest *nest, StmtKind kind, int operand_count, int region_count) {
  Arena *arena = nest_arena(nest);
  Stmt *stmt = arena_take(arena, sizeof *stmt);
  *stmt = (Stmt){.kind = kind, .operand_count = operand_count, .region_count = region_count, .site = NO_SITE};
  /* Optional operands have room. */
  stmt->operands = arena_take(arena, (size_t)(operand_count + 3) * sizeof(const Expr *));
  stmt->regions = arena_take(arena, (size_t)region_count * sizeof *stmt->regions);
  for (int i = 0; i < region_count; i++) stmt->regions[i].owner = stmt;
  return stmt;
}

Stmt *stmt_define(Stmt *stmt, Symbol *result) {
  stmt->result = result;
  return result->definition = stmt;
}

void stmt_set_operand(Stmt *stmt, int index, const Expr *value) {
  if (stmt->kind == STMT_LET && stmt->result->in_proofs && stmt->operands[index] != value) {
    stmt->result->in_proofs = false;
    map_clear(&value->pool->verdicts);
    map_clear(&value->pool->folds);
  }
  stmt->operands[index] = value;
}

Stmt *make_unary(Nest *nest, StmtKind kind, const Expr *operand) {
  Stmt *stmt = stmt_new(nest, kind, 1, kind == STMT_IF ? 2 : 0);
  stmt->operands[0] = operand;
  return stmt;
}

Stmt *make_let(Nest *nest, const char *stem, Type type, const Expr *value) {
  return stmt_define(make_unary(nest, STMT_LET, value), nest_symbol(nest, stem, type));
}

Stmt *make_kept(Nest *nest, const char *stem, Type type, const Expr *value) {
  Stmt *let = make_let(nest, stem, type, value);
  as_let(let)->kept = true;
  return let;
}

void let_stands_for(Stmt *let, const Stmt *model) {
  as_let(let)->division = true;
  as_let(let)->plan = as_let(model)->plan;
  as_let(let)->is_small = as_let(model)->is_small;
  as_let(let)->usual = as_let(model)->usual;
  as_let(let)->dominant = as_let(model)->dominant;
  let->source_text = model->source_text;
}

Symbol *append_var(Nest *nest, Region *into, const char *stem, Type type, const Expr *value) {
  Stmt *var = region_append(into, stmt_define(stmt_new(nest, STMT_VAR, 0, 0), nest_symbol(nest, stem, type)));
  if (value) append_set(nest, into, var->result, value);
  return var->result;
}

Symbol *insert_var(Nest *nest, Stmt *anchor, const char *stem, Type type, const Expr *value) {
  Region added = {0};
  Symbol *variable = append_var(nest, &added, stem, type, value);
  region_splice(anchor->region, anchor, added.first);
  return variable;
}

Stmt *make_get(Nest *nest, Symbol *variable) {
  Stmt *get = stmt_define(stmt_new(nest, STMT_GET, 0, 0), nest_symbol(nest, variable->name, variable->type));
  get->target = variable;
  return get;
}

Stmt *make_set(Nest *nest, Symbol *variable, const Expr *value) {
  Stmt *set = make_unary(nest, STMT_SET, value);
  set->target = variable;
  return set;
}

Stmt *make_if(Nest *nest, const Expr *condition) { return make_unary(nest, STMT_IF, condition); }

Stmt *make_block(Nest *nest) {
  return stmt_define(stmt_new(nest, STMT_BLOCK, 0, 1), nest_symbol(nest, "end", type_of(TYPE_UNSIGNED, 1)));
}

Stmt *make_break(Nest *nest, Symbol *label) {
  Stmt *jump = stmt_new(nest, STMT_BREAK, 0, 0);
  jump->target = label;
  return jump;
}

Stmt *make_for(Nest *nest, const char *stem, const Expr *low, const Expr *high) {
  Stmt *loop =
      stmt_define(stmt_new(nest, STMT_FOR, high ? 2 : 1, 1), nest_symbol(nest, stem, nest_index_type()));
  loop->operands[0] = low;
  loop->operands[1] = high;
  return loop;
}

Stmt *stmt_remove(Stmt *stmt) {
  if (!stmt->region) return stmt;
  *(stmt->prev ? &stmt->prev->next : &stmt->region->first) = stmt->next;
  *(stmt->next ? &stmt->next->prev : &stmt->region->last) = stmt->prev;
  stmt->prev = stmt->next = NULL;
  stmt->region = NULL;
  return stmt;
}

Stmt *region_insert(Region *region, Stmt *before, Stmt *stmt) {
  if (before == stmt) return stmt;
  stmt_remove(stmt);
  stmt->region = region;
  stmt->next = before;
  stmt->prev = before ? before->prev : region->last;
  *(stmt->prev ? &stmt->prev->next : &region->first) = stmt;
  *(before ? &before->prev : &region->last) = stmt;
  return stmt;
}

Stmt *region_append(Region *region, Stmt *stmt) { return region_insert(region, NULL, stmt); }
Stmt *insert_before(Stmt *anchor, Stmt *stmt) { return region_insert(anchor->region, anchor, stmt); }
Stmt *insert_after(Stmt *anchor, Stmt *stmt) { return region_insert(anchor->region, anchor->next, stmt); }

void region_splice(Region *region, Stmt *before, Stmt *first) {
  for (Stmt *next; first; first = next) {
    next = first->next;
    region_insert(region, before, first);
  }
}

void stmt_dissolve(Stmt *stmt, Region *kept) {
  region_splice(stmt->region, stmt, kept->first);
  stmt_remove(stmt);
}

static Stmt *first_from(const Stmt *owner, const Region *region) {
  for (; region < owner->regions + owner->region_count; region++)
    if (region->first) return region->first;
  return NULL;
}

Stmt *stmt_following(const Stmt *stmt, const Region *within) {
  Stmt *found = first_from(stmt, stmt->regions);
  for (; !found; stmt = stmt_parent(stmt)) {
    if (stmt->next || stmt->region == within) return stmt->next;
    found = first_from(stmt_parent(stmt), stmt->region + 1);
  }
  return found;
}

static Stmt *enclosing(const Stmt *stmt, StmtKind kind) {
  Stmt *outer = stmt_parent(stmt);
  while (outer && outer->kind != kind) outer = stmt_parent(outer);
  return outer;
}

Stmt *enclosing_loop(const Stmt *stmt) { return enclosing(stmt, STMT_FOR); }
Stmt *enclosing_table(const Stmt *stmt) { return enclosing(stmt, STMT_TABLE); }

bool stmt_contains(const Stmt *outer, const Stmt *inner) {
  while (inner && inner != outer) inner = stmt_parent(inner);
  return inner != NULL;
}

bool region_contains(const Region *region, const Stmt *inner) {
  while (inner && inner->region != region) inner = stmt_parent(inner);
  return inner != NULL;
}

bool region_has_kind(const Region *region, StmtKind kind) {
  EACH_NESTED (stmt, region)
    if (stmt->kind == kind) return true;
  return false;
}

bool stmt_precedes(const Stmt *a, const Stmt *b) {
  if (stmt_contains(a, b)) return a != b;
  for (; stmt_parent(a) && !region_contains(a->region, b); a = stmt_parent(a)) {
    const Stmt *parent = stmt_parent(a);
    for (const Region *arm = parent->regions; arm < parent->regions + parent->region_count; arm++)
      if (region_contains(arm, b)) return a->region < arm;
  }
  while ((a = a->next))
    if (stmt_contains(a, b)) return true;
  return false;
}

List stmt_subtree(Nest *nest, Stmt *stmt) {
  List all = list_of(nest_arena(nest), stmt);
  for (int i = 0; i < stmt->region_count; i++)
    EACH_NESTED (inner, &stmt->regions[i]) list_add(nest_arena(nest), &all, inner);
  return all;
}

List stmts_where(Nest *nest, bool (*holds)(const Stmt *)) {
  List found = {0};
  EACH_NESTED (stmt, &nest->body)
    if (holds(stmt)) list_add(nest_arena(nest), &found, stmt);
  return found;
}
