/* A libFuzzer target for the IR parser, the passes behind it, and the clause parser. */
#include "transforms/passes.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

static void fuzz_clauses(Arena *arena, const char *text) {
  Clauses clauses;
  if (clauses_parse(arena, text, &clauses)) return;
  const char *printed = clauses_text(arena, &clauses);
  if (strlen(printed) > MAX_CLAUSE_TEXT) return;
  if (clauses_parse(arena, printed, &clauses) || strcmp(printed, clauses_text(arena, &clauses)) != 0) abort();
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  Nest *nest = nest_new();
  Arena arena = {0};
  char *text = memcpy(arena_take(&arena, size + 1), data, size);
  fuzz_clauses(&arena, text);
  if (!nest_parse(nest, text)) {
    nest_text(nest);
    run_pipeline(nest, text, "default", NULL, NULL);
  }
  nest_free(nest);
  arena_release(&arena);
  return 0;
}
