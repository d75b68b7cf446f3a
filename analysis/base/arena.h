/* Memory that lives as long as one nest, and the two containers built on it. */
#ifndef LOOPSPLIT_ARENA_H
#define LOOPSPLIT_ARENA_H

#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>

typedef struct Arena {
  struct Chunk *chunks;
  char *next;
  size_t left, total;
  void (*before_growth)(struct Arena *arena, size_t bytes); /* May refuse, by not returning. Or null. */
} Arena;

/* Returns zeroed memory. */
void *arena_take(Arena *arena, size_t size);
void *arena_copy(Arena *arena, const void *data, size_t size);
char *arena_format(Arena *arena, const char *format, ...) __attribute__((format(printf, 2, 3)));
char *arena_vformat(Arena *arena, const char *format, va_list arguments);
void arena_release(Arena *arena);

/* A growing array of pointers. Zero is the empty list. */
typedef struct List {
  void **items;
  int count, capacity;
} List;

void list_add(Arena *arena, List *list, const void *item);
List list_of(Arena *arena, const void *item);
bool list_has(const List *list, const void *item);
void list_add_once(Arena *arena, List *list, const void *item);
void list_remove(List *list, const void *item);

/* Items are never null. The list is evaluated anew for each. */
#define EACH_ITEM(type, item, list)                                                                          \
  for (type * item, *item##_at = NULL;                                                                       \
       (size_t)item##_at < (size_t)(list).count && (item = (type *)(list).items[(size_t)item##_at], true);   \
       item##_at = (type *)((size_t)item##_at + 1))

/* The same for a list that is worked out once. */
#define EACH_OF(type, item, list)                                                                            \
  for (List item##_list = (list); item##_list.count; item##_list.count = 0)                                  \
    EACH_ITEM (type, item, item##_list)
#define LIST_ADD_COPY(arena, list, value) list_add(arena, list, arena_copy(arena, &(value), sizeof(value)))

/* A hash table keyed by one or two pointers. Absent keys give null. */
typedef struct Map {
  Arena *arena;
  struct Slot *slots;
  size_t count, capacity;
  const void *at_null;
} Map;

Map map_new(Arena *arena);
Map map_copy(const Map *map);
void map_clear(Map *map);
void *map_get2(const Map *map, const void *first, const void *second);
void map_put2(Map *map, const void *first, const void *second, const void *value);
static inline void *map_get(const Map *map, const void *key) { return map_get2(map, key, key); }
static inline void map_put(Map *map, const void *key, const void *value) { map_put2(map, key, key, value); }

/* Uses a number as a key. */
static inline const void *as_key(size_t number) { return (const void *)number; }

size_t hash_mix(size_t hash, size_t word);
size_t hash_text(size_t hash, const char *text);

#endif
