/* Gives values short names, which are the source's where it has one. */
#include "transforms/show/show.h"

#include <string.h>

static bool is_taken(const Shower *shower, const char *name) {
  EACH_ITEM (const char, taken, shower->taken_names)
    if (!strcmp(taken, name)) return true;
  return false;
}

const char *take_name(Shower *shower, const char *words) {
  char *stem = arena_format(shower->arena, "%s", words);
  for (char *at = stem; *(at += identifier_length(at));) *at = '_';
  bool ends_in_digit = strchr("0123456789", stem[strlen(stem) - 1]);
  const char *name = stem;
  for (int number = 2; is_taken(shower, name); number++)
    name = arena_format(shower->arena, "%s%s%d", stem, ends_in_digit ? "_" : "", number);
  list_add(shower->arena, &shower->taken_names, name);
  return name;
}

void reserve_names_in(Shower *shower, const char *code) {
  size_t length;
  for (const char *at = code; *at; at += length ? length : 1)
    if ((length = identifier_length(at)) && (at == code || !strchr(".>", at[-1])))
      list_add(shower->arena, &shower->taken_names, arena_format(shower->arena, "%.*s", (int)length, at));
}

/* `mean_g` for `mean[g]`, `x_value` for `x[i + 1]` and `width` for `p->width`. Or null. */
static const char *name_after_place(Arena *arena, const char *place) {
  const char *last = place + strlen(place);
  while (last > place && identifier_length(last - 1)) last--;
  if (is_identifier(last) && *last != '_') return last;
  int array = (int)identifier_length(place);
  if (!array || place[array] != '[') return NULL;
  const char *index = arena_format(arena, "%.*s", (int)strlen(place) - array - 2, place + array + 1);
  return arena_format(arena, "%.*s_%s", array, place,
                      *index && !index[identifier_length(index)] ? index : "value");
}

const char *stem_of(Shower *shower, const Stmt *definition, const char *code) {
  const char *name = definition->result->name;
  const char *suffix = strstr(name, "_lsm."); /* GCC's, for a variable that it keeps out of memory. */
  const char *stem =
      arena_format(shower->arena, "%.*s", (int)(suffix ? (size_t)(suffix - name) : strcspn(name, ".")), name);
  bool is_made_up = !is_identifier(stem) || !strcmp(stem, "t") || !strcmp(stem, "iftmp") ||
                    !strcmp(stem, "D_") || *stem == '_';
  if (!is_made_up) return stem;
  const char *borrowed = definition->kind == STMT_LOAD || definition->kind == STMT_PARAM
                             ? name_after_place(shower->arena, code)
                             : NULL;
  return borrowed ? borrowed : "v";
}

const char *stem_of_index(const Shower *shower, const Stmt *loop) {
  if (facts_of(shower, loop)->index_name) return facts_of(shower, loop)->index_name;
  switch (as_loop(loop)->role) {
  case ROLE_SOURCE:
  case ROLE_SHORT: return "i";
  case ROLE_GROUPS:
  case ROLE_PERIODS: return "g";
  case ROLE_TILES:
  case ROLE_STRIPS: return "t";
  default: return "r";
  }
}

const char *type_text(Shower *shower, Type type) {
  if (type.kind == TYPE_DATA) return shower->function->data_type(shower->function, shower->attempt, type.tag);
  if (type.kind == TYPE_POINTER) return "void *";
  return integer_type_text(shower->arena, type, shower->nest->settings.pointer_bits);
}

const char *declaration(Shower *shower, const Symbol *symbol, const char *name) {
  Arena *arena = shower->arena;
  if (symbol->type.kind != TYPE_POINTER) return typed_name(arena, type_text(shower, symbol->type), name);
  return typed_name(arena, target_of(shower, symbol).type, arena_format(arena, "*%s", name));
}
