#include "transforms/show/show.h"
#include "transforms/measure/measure.h"

static const ShownLine TOO_LARGE = {.code = "/* This rewrite is too large to show. */", .note = ""};

const Spelling *spelling_of(Shower *shower, const Stmt *stmt) {
  static const Spelling none;
  if (stmt->site == NO_SITE) return &none;
  const void *site = as_key(stmt->site);
  const void *kind = as_key(stmt->kind + 1);
  const Spelling *known = map_get2(&shower->spellings, site, kind);
  if (known) return known;
  Spelling spelling = shower->function->spell(shower->function, shower->attempt, stmt);
  known = arena_copy(shower->arena, &spelling, sizeof spelling);
  map_put2(&shower->spellings, site, kind, known);
  return known;
}

int line_of_loop(const Shower *shower, int site) {
  return place_of(shower->function, shower->attempt->loops.items[site])->line;
}

static const char *index_name_of(Shower *shower, const Stmt *loop) {
  EACH_STMT (note, loop_body(loop))
    if (note->kind == STMT_NOTE && expr_without_casts(note->operands[0]) == loop->result->expr &&
        *spelling_of(shower, note)->code.text)
      return spelling_of(shower, note)->code.text;
  return NULL;
}

static void study_loops(Shower *shower) {
  int index = 0;
  EACH_NESTED (loop, &shower->nest->body) {
    if (loop->kind != STMT_FOR) continue;
    LoopFacts facts = {shower->attempt->parts.items[index++], version_of(loop), index_name_of(shower, loop),
                       loop_is_fallback(loop)};
    map_put(&shower->loops, loop, arena_copy(shower->arena, &facts, sizeof facts));
  }
}

static const Rewrite *lasting_rewrite(const Shower *shower) {
  Arena *lasting = shower->function->lasting;
  Rewrite *kept = arena_take(lasting, sizeof *kept);
  for (int site = 0; !kept->line && site < shower->attempt->loops.count; site++)
    if (shower->attempt->loops.items[site]) kept->line = line_of_loop(shower, site);
  EACH_ITEM (ShownLine, line, shower->lines) {
    ShownLine copy = *line;
    copy.code = arena_format(lasting, "%s", line->code);
    copy.note = arena_format(lasting, "%s", line->note);
    if (line->version) copy.version = arena_format(lasting, "%s", line->version);
    LIST_ADD_COPY(lasting, &kept->lines, copy);
  }
  return kept;
}

static void show(Shower *shower) {
  study_loops(shower);
  structure(shower);
  order_versions(shower);
  study_values(shower);
  write_nest(shower);
}

const Rewrite *show_nest(SourceFunction *function, Nest *nest, const Attempt *attempt) {
  Arena *arena = nest_arena(nest);
  Map empty = map_new(arena);
  Shower *shower = arena_take(function->arena, sizeof *shower);
  *shower = (Shower){{arena, spell_symbol, spell_pointer, empty, false},
                     function,
                     attempt,
                     nest,
                     arena,
                     .spellings = empty,
                     .loops = empty,
                     .branches = empty,
                     .values = empty,
                     .positions = empty,
                     .columns = empty};
  jmp_buf too_big;
  nest->pool.too_big = &too_big;
  if (!setjmp(too_big))
    show(shower);
  else
    shower->lines = list_of(function->arena, &TOO_LARGE);
  nest->pool.too_big = NULL;
  return lasting_rewrite(shower);
}
