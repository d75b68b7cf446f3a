/* Merges the rows of a compilation into notes. Instances and inlined copies of a loop that fare alike share
   one. */
#include "transforms/rows.h"

#include <stdlib.h>
#include <string.h>

static int compare_places(const Row *a, const Row *b) {
  int files = strcmp(a->place.file, b->place.file);
  return files                            ? files
         : a->place.line != b->place.line ? a->place.line - b->place.line
                                          : a->place.column - b->place.column;
}

static int compare_outcomes(const Row *a, const Row *b) {
  if (compare_places(a, b)) return compare_places(a, b);
  if (a->status != b->status) return (int)a->status - (int)b->status;
  if (a->status == STATUS_STAYS) return strcmp(a->action, b->action);
  int verdicts = strcmp(a->verdict, b->verdict);
  for (int i = 0; !verdicts && i < a->place.divisions.count && i < b->place.divisions.count; i++)
    verdicts = strcmp(a->place.divisions.items[i], b->place.divisions.items[i]);
  return verdicts;
}

static int compare_rows(const void *first, const void *second) {
  const Row *a = *(const Row *const *)first;
  const Row *b = *(const Row *const *)second;
  int order = compare_outcomes(a, b);
  if (!order) order = strcmp(a->place.instance, b->place.instance);
  return order ? order : strcmp(a->note, b->note);
}

/* The rows from `first` up to `end` have one outcome. */
static Note *note_of(Arena *arena, const List *rows, int first, int end) {
  const Row *row = rows->items[first];
  bool is_alone = (!first || compare_places(rows->items[first - 1], row)) &&
                  (end == rows->count || compare_places(rows->items[end], row));
  for (int i = first; i < end; i++) is_alone &= !strcmp(((const Row *)rows->items[i])->note, row->note);
  const char *others =
      end - first > 1 ? arena_format(arena, ", and much the same in %d more", end - first - 1) : "";
  Note note = {row->place.location,
               is_alone ? row->note
                        : arena_format(arena, "in %s%s: %s", row->place.instance, others, row->note)};
  return arena_copy(arena, &note, sizeof note);
}

List notes_of_rows(Arena *arena, const List *all) {
  List rows = {0};
  EACH_ITEM (Row, row, *all)
    if (row->note && (!row->place.is_in_library || row->status == STATUS_REWRITTEN))
      list_add(arena, &rows, row);
  if (rows.count) qsort((void *)rows.items, (size_t)rows.count, sizeof *rows.items, compare_rows);
  List notes = {0};
  for (int first = 0, end = 0; first < rows.count; first = end) {
    while (end < rows.count && !compare_outcomes(rows.items[first], rows.items[end])) end++;
    list_add(arena, &notes, note_of(arena, &rows, first, end));
  }
  return notes;
}
