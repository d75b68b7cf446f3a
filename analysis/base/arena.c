#include "analysis/base/arena.h"

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { CHUNK_BYTES = 1 << 15, ALIGNMENT = sizeof(void *) };

struct Chunk {
  struct Chunk *older;
};

struct Slot {
  const void *first, *second, *value; /* A slot is free while `first` and `second` are both null. */
};

void *arena_take(Arena *arena, size_t size) {
  size = (size / ALIGNMENT + (size % ALIGNMENT != 0 || size == 0)) * ALIGNMENT;
  if (size > arena->left) {
    size_t bytes = size > CHUNK_BYTES ? size : CHUNK_BYTES;
    if (arena->before_growth) arena->before_growth(arena, bytes);
    struct Chunk *chunk = calloc(1, sizeof *chunk + bytes);
    if (!chunk) {
      fputs("loopsplit: out of memory\n", stderr);
      exit(EXIT_FAILURE);
    }
    chunk->older = arena->chunks;
    *arena = (Arena){chunk, (char *)(chunk + 1), bytes, arena->total + bytes, arena->before_growth};
  }
  arena->left -= size;
  arena->next += size;
  return arena->next - size;
}

void *arena_copy(Arena *arena, const void *data, size_t size) {
  void *copy = arena_take(arena, size);
  return size ? memcpy(copy, data, size) : copy;
}

char *arena_vformat(Arena *arena, const char *format, va_list arguments) {
  va_list again;
  va_copy(again, arguments);
  size_t size = (size_t)vsnprintf(NULL, 0, format, again) + 1;
  va_end(again);
  char *text = arena_take(arena, size);
  vsnprintf(text, size, format, arguments);
  return text;
}

char *arena_format(Arena *arena, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  char *text = arena_vformat(arena, format, arguments);
  va_end(arguments);
  return text;
}

void arena_release(Arena *arena) {
  for (struct Chunk *chunk = arena->chunks, *older; chunk; chunk = older) {
    older = chunk->older;
    free(chunk);
  }
  *arena = (Arena){0};
}

void list_add(Arena *arena, List *list, const void *item) {
  if (list->count == list->capacity) {
    list->capacity = list->capacity ? 2 * list->capacity : 4;
    void **items = arena_take(arena, (size_t)list->capacity * sizeof *items);
    for (int i = 0; i < list->count; i++) items[i] = list->items[i];
    list->items = items;
  }
  list->items[list->count++] = (void *)item;
}

List list_of(Arena *arena, const void *item) { return (List){arena_copy(arena, &item, sizeof item), 1, 1}; }

bool list_has(const List *list, const void *item) {
  for (int i = 0; i < list->count; i++)
    if (list->items[i] == item) return true;
  return false;
}

void list_remove(List *list, const void *item) {
  int kept = 0;
  for (int i = 0; i < list->count; i++)
    if (list->items[i] != item) list->items[kept++] = list->items[i];
  list->count = kept;
}

void list_add_once(Arena *arena, List *list, const void *item) {
  if (!list_has(list, item)) list_add(arena, list, item);
}

size_t hash_mix(size_t hash, size_t word) {
  uint64_t mixed = ((uint64_t)hash * 31 + word + 1) * 0x9e3779b97f4a7c15U;
  return (size_t)(mixed ^ mixed >> 29);
}

size_t hash_text(size_t hash, const char *text) {
  for (; *text; text++) hash = hash_mix(hash, (unsigned char)*text);
  return hash;
}

Map map_new(Arena *arena) { return (Map){.arena = arena}; }

Map map_copy(const Map *map) {
  Map copy = *map;
  if (map->slots) copy.slots = arena_copy(map->arena, map->slots, map->capacity * sizeof *map->slots);
  return copy;
}

void map_clear(Map *map) {
  if (map->count) memset(map->slots, 0, map->capacity * sizeof *map->slots);
  map->count = 0;
  map->at_null = NULL;
}

static bool is_used(const struct Slot *slot) { return slot->first || slot->second; }

static struct Slot *find_slot(const Map *map, const void *first, const void *second) {
  for (size_t at = hash_mix((size_t)first * 0x100001, (size_t)second);; at++) {
    struct Slot *slot = &map->slots[at & (map->capacity - 1)];
    if ((slot->first == first && slot->second == second) || !is_used(slot)) return slot;
  }
}

void *map_get2(const Map *map, const void *first, const void *second) {
  if (!first && !second) return (void *)map->at_null;
  return map->count ? (void *)find_slot(map, first, second)->value : NULL;
}

void map_put2(Map *map, const void *first, const void *second, const void *value) {
  if (!first && !second) {
    map->at_null = value;
    return;
  }
  if (4 * map->count >= 3 * map->capacity) {
    Map old = *map;
    map->capacity = old.capacity ? 2 * old.capacity : 16;
    map->slots = arena_take(map->arena, map->capacity * sizeof *map->slots);
    for (size_t i = 0; i < old.capacity; i++)
      if (is_used(&old.slots[i])) *find_slot(map, old.slots[i].first, old.slots[i].second) = old.slots[i];
  }
  struct Slot *slot = find_slot(map, first, second);
  map->count += !is_used(slot);
  *slot = (struct Slot){first, second, value};
}
