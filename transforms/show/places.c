/* Writes addresses, which count bytes, as the source's subscripts and members.

     load [%p + 12 * %i + 8]    =>    p[i].z */
#include "transforms/show/show.h"

#include <string.h>

/* The entries of a table that one alias class has. */
typedef struct {
  const char *name;
  Element element;
  long offset;
} Column;

static const Element BYTE = {"char", 1};

static bool is_same(Element a, Element b) { return a.bytes == b.bytes && !strcmp(a.type, b.type); }

/* Takes the whole elements out of the offset. Returns their number. */
static const Expr *take_elements(const Expr **offset, long bytes) {
  Pool *pool = (*offset)->pool;
  const Expr *constant = expr_constant_term(*offset);
  const Expr *size = expr_long(pool, bytes);
  const Expr *index = expr_divide(expr_sub(*offset, constant), size, offset);
  *offset = expr_add(*offset, expr_binary(OP_MOD, constant, size));
  return expr_add(index, expr_binary(OP_DIV, constant, size));
}

static const Expr *first_value_of(const Stmt *definition) {
  if (definition->kind == STMT_LET) return definition->operands[0];
  if (definition->kind == STMT_VAR)
    EACH_NESTED (set, definition->region)
      if (set->kind == STMT_SET && set->target == definition->result) return set->operands[0];
  return NULL;
}

static Element target_within(Shower *shower, const Symbol *pointer, int steps) {
  const Stmt *definition = pointer->definition;
  if (definition->kind == STMT_GET) definition = definition->target->definition;
  const Expr *value = first_value_of(definition);
  const Symbol *base = value && steps ? pointer_in(expr_plain(value)) : NULL;
  if (base) return target_within(shower, base, steps - 1);
  return !value && spelling_of(shower, definition)->target.type ? spelling_of(shower, definition)->target
                                                                : BYTE;
}

Element target_of(Shower *shower, const Symbol *pointer) {
  return target_within(shower, pointer, MAX_NESTING);
}

static Code cast_pointer(Arena *arena, Code pointer, Element from, Element to) {
  if (is_same(from, to)) return pointer;
  return code_prefix(arena, arena_format(arena, "(%s)", typed_name(arena, to.type, "*")), pointer);
}

/* `*target` becomes bytes if the offset is no whole number of them. */
static Code moved_pointer(Shower *shower, Code pointer, Element *target, const Expr *offset) {
  Arena *arena = shower->arena;
  const Expr *rest = offset;
  const Expr *index = take_elements(&rest, target->bytes);
  if (rest->count) pointer = cast_pointer(arena, pointer, *target, BYTE), *target = BYTE, index = offset;
  if (!index->count) return pointer;
  const char *step = code_within(arena, spell(&shower->speller, index), BINDS_SUM);
  return (Code){arena_format(arena, "%s %c %s", code_within(arena, pointer, BINDS_SUM),
                             *step == '-' ? '-' : '+', step + (*step == '-')),
                BINDS_SUM};
}

static Code pointer_to(Shower *shower, const Expr *address, const Element *wanted) {
  const Symbol *base = pointer_in(address);
  Element target = base ? target_of(shower, base) : (Element){"", 0};
  Code pointer = base ? moved_pointer(shower, spell_symbol(&shower->speller, base), &target,
                                      expr_sub(address, base->expr))
                      : spell(&shower->speller, address);
  return wanted && address->count ? cast_pointer(shower->arena, pointer, target, *wanted) : pointer;
}

Code spell_pointer(Speller *speller, const Expr *address) {
  return pointer_to((Shower *)speller, address, NULL);
}

Code spell_value_for(Shower *shower, const Symbol *symbol, const Expr *e) {
  if (symbol->type.kind != TYPE_POINTER) return spell_value(shower, e);
  Element wanted = target_of(shower, symbol);
  return pointer_to(shower, expr_plain(e), &wanted);
}

static const char *subscript(Shower *shower, const char *array, const Expr *index) {
  return arena_format(shower->arena, "%s[%s]", array, spell(&shower->speller, index).text);
}

/* Null if the offset does not come out even. */
static const char *selected(Shower *shower, Code pointer, const Expr *offset, Element element,
                            const List *selectors) {
  Arena *arena = shower->arena;
  EACH_ITEM (const Selector, selector, *selectors)
    if (selector->member) offset = expr_plus(offset, -selector->bytes);
  const Expr *index = take_elements(&offset, element.bytes);
  bool is_object = !index->count && *pointer.text == '&' && pointer.binding == BINDS_PREFIX;
  const char *text = is_object ? pointer.text + 1 : code_within(arena, pointer, BINDS_SUFFIX);
  bool is_pointer = !is_object && !index->count;
  if (index->count) text = subscript(shower, text, index);
  EACH_ITEM (const Selector, selector, *selectors) {
    if (selector->member && !*selector->member) continue;
    bool is_member = selector->member && *selector->member != '[';
    if (is_pointer && !is_member) text = subscript(shower, text, index);
    text = selector->member ? arena_format(arena, "%s%s%s", text,
                                           !is_member   ? ""
                                           : is_pointer ? "->"
                                                        : ".",
                                           selector->member)
                            : subscript(shower, text, take_elements(&offset, selector->bytes));
    is_pointer = false;
  }
  return offset->count ? NULL : is_pointer ? subscript(shower, text, index) : text;
}

static Element element_moved_by(Shower *shower, const Stmt *access) {
  const char *type = spelling_of(shower, access)->type;
  return (Element){type ? type : type_text(shower, access_type(access)), access_bytes(access)};
}

static Column *column_of(const Shower *shower, const Stmt *access) {
  return map_get2(&shower->columns, access_base(access), as_key(as_access(access)->alias_class));
}

Code spell_place(Shower *shower, const Stmt *access) {
  Arena *arena = shower->arena;
  const Expr *address = expr_plain(access->operands[0]);
  const Symbol *base = pointer_in(address);
  const Spelling *spelling = spelling_of(shower, access);
  const Column *column = column_of(shower, access);
  Element moved = element_moved_by(shower, access);
  const char *text = NULL;
  if (column) {
    text = selected(shower, cast_pointer(arena, (Code){column->name, BINDS_SUFFIX}, column->element, moved),
                    expr_plus(expr_sub(address, base->expr), -column->offset), moved, &(List){0});
  } else if (base) {
    bool is_whole = spelling->type && spelling->element.type;
    Element element = is_whole ? spelling->element : moved;
    Code pointer =
        cast_pointer(arena, spell_symbol(&shower->speller, base), target_of(shower, base), element);
    text = selected(shower, pointer, expr_sub(address, base->expr), element,
                    is_whole ? &spelling->selectors : &(List){0});
  }
  return text ? (Code){text, BINDS_SUFFIX} : code_prefix(arena, "*", pointer_to(shower, address, &moved));
}

/* After the array that its entries are copied from, if there is one. */
static const char *stem_of_column(Shower *shower, const Stmt *store) {
  const Atom *value = store->kind == STMT_STORE ? expr_as_op(expr_bare(store->operands[1]), OP_SYMBOL) : NULL;
  const Stmt *load = value ? value->symbol->definition : NULL;
  const Symbol *base = load && load->kind == STMT_LOAD ? access_base(load) : NULL;
  const char *array =
      base && base->definition->kind == STMT_PARAM ? spell_symbol(&shower->speller, base).text : "";
  return is_identifier(array) ? arena_format(shower->arena, "%s_column", array) : "column";
}

/* A store may clear the column with a value of another type. */
static const Stmt *first_load_like(const Stmt *access, const Stmt *table) {
  EACH_NESTED (load, table->regions)
    if (load->kind == STMT_LOAD && access_base(load) == table->result &&
        as_access(load)->alias_class == as_access(access)->alias_class)
      return load;
  return access;
}

List declare_columns(Shower *shower, const Stmt *table) {
  Arena *arena = shower->arena;
  List columns = {0};
  EACH_NESTED (access, table->regions) {
    long offset = 0;
    if (!stmt_is_access(access) || access_base(access) != table->result || column_of(shower, access))
      continue;
    expr_as_long(expr_constant_term(expr_plain(access->operands[0])), &offset);
    Column column = {take_name(shower, stem_of_column(shower, access)),
                     element_moved_by(shower, first_load_like(access, table)),
                     offset < 0 || offset >= as_table(table)->bytes ? 0 : offset};
    map_put2(&shower->columns, table->result, as_key(as_access(access)->alias_class),
             arena_copy(arena, &column, sizeof column));
    Code start = pointer_to(shower, expr_plus(table->result->expr, column.offset), &column.element);
    list_add(arena, &columns,
             arena_format(arena, "%s = %s",
                          typed_name(arena, column.element.type, arena_format(arena, "*%s", column.name)),
                          start.text));
  }
  return columns;
}

const char *columns_filled_by(Shower *shower, const Stmt *stmt) {
  List columns = {0};
  const char *names = "";
  EACH_OF (const Stmt, store, stmt_subtree(shower->nest, (Stmt *)stmt)) {
    const Column *column = store->kind == STMT_STORE ? column_of(shower, store) : NULL;
    if (!column || list_has(&columns, column)) continue;
    list_add(shower->arena, &columns, column);
    names = joined(shower->arena, names, ", ", column->name);
  }
  return names;
}
