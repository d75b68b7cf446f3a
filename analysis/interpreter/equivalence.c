/* Compares two nests on chosen inputs. Inputs on which the first one traps are not judged. */
#include "analysis/interpreter/interpret.h"
#include "analysis/text/syntax.h"
#include "analysis/text/text.h"

enum { STEP_LIMIT = 3000, SLOWDOWN = 40, WIDEST_EXHAUSTED = 8, MOST_EXHAUSTED_BITS = 22 };

/* A guard that one input in five passes fails so often in a row less than once in 100,000 checks. */
enum { HOPELESS_FAILURES = 52 };

typedef struct {
  Nest *before, *after;
  Pool *pool;
  List params;
  Number *inputs;
  size_t noise;
  Map passes, failures; /* How many inputs each guard let through, and turned away. */
} Trial;

static long pick(Trial *trial, long choices) {
  return (long)((trial->noise = hash_mix(trial->noise, 1)) >> 8) % choices;
}

/* Far apart, or a few elements from each other. */
static void pick_pointer(Trial *trial, int index, bool crowded) {
  const Stmt *param = trial->params.items[index];
  long spacing = 1L << (param->result->type.bits < 32 ? 4 : param->result->type.bits / 2 - 4);
  bool near = crowded && !stmt_array(param).name && pick(trial, 3);
  mpz_set_si(trial->pool->scratch, near ? spacing + 4 * (pick(trial, 2) ? pick(trial, 3) : pick(trial, 48))
                                        : spacing * (index + 2));
}

/* Small, at an edge of the type, or near an earlier param. */
static void pick_integer(Trial *trial, int index, bool wild) {
  mpz_ptr value = trial->pool->scratch;
  int bits = ((const Stmt *)trial->params.items[index])->result->type.bits;
  long kind = pick(trial, wild ? 8 : 4);
  if (kind < 4) {
    mpz_set_si(value, kind < 2 ? pick(trial, 10) : kind == 2 ? pick(trial, 70) : pick(trial, 50) - 12);
  } else if (kind == 4 && index) {
    mpz_add_ui(value, trial->inputs[pick(trial, index)], (unsigned long)pick(trial, 50));
  } else {
    mpz_set_ui(value, 0);
    mpz_setbit(value, (mp_bitcnt_t)(kind == 7 ? pick(trial, bits) : bits - pick(trial, 2)));
    mpz_sub_ui(value, value, (unsigned long)pick(trial, pick(trial, 2) ? 3 : 60));
  }
}

static bool is_exhausted(const Stmt *param) {
  return param->result->type.kind <= TYPE_UNSIGNED && param->result->type.bits <= WIDEST_EXHAUSTED;
}

/* With `exhaustive`, the bits of `combination` give the narrow params. */
static void pick_inputs(Trial *trial, bool exhaustive, long combination) {
  bool crowded = !pick(trial, 3);
  bool wild = !pick(trial, 2) && !exhaustive;
  for (int i = 0; i < trial->params.count; i++) {
    const Stmt *param = trial->params.items[i];
    Type type = param->result->type;
    if (exhaustive && is_exhausted(param)) {
      mpz_set_si(trial->pool->scratch, combination);
      combination >>= type.bits;
    } else if (type.kind == TYPE_POINTER) {
      pick_pointer(trial, i, crowded);
    } else {
      pick_integer(trial, i, wild);
    }
    type_wrap(trial->pool->scratch, trial->pool->scratch, type);
    trial->inputs[i] = number_of(trial->pool, trial->pool->scratch);
  }
}

/* An access may claim only a type and an alignment that the original claimed at that address. */
static const char *compare_claims(Memory *before, Memory *after) {
  Map types = map_new(&before->arena);
  Map alignments = types;
  EACH_ITEM (Touch, touch, before->touches) {
    const void *at = as_key(touch->address);
    map_put2(&types, at, as_key((size_t)as_access(touch->access)->alias_type), touch);
    if ((long)map_get(&alignments, at) < as_access(touch->access)->alignment)
      map_put(&alignments, at, as_key((size_t)as_access(touch->access)->alignment));
  }
  EACH_ITEM (Touch, touch, after->touches) {
    const Stmt *access = touch->access;
    if (as_access(access)->alignment > 1 &&
        as_access(access)->alignment > (long)map_get(&alignments, as_key(touch->address)))
      return "an access claims more alignment than any that the original ran";
    if (as_access(access)->alias_type &&
        !map_get2(&types, as_key(touch->address), as_key((size_t)as_access(access)->alias_type)))
      return "an access claims a type that none claimed which the original ran";
  }
  return NULL;
}

static const char *compare_cells(Memory *before, Memory *after) {
  EACH_ITEM (Cell, cell, after->all_cells) {
    const Cell *original = map_get(&before->cells, as_key(cell->address));
    if (memory_is_scratch(before, cell->address)) {
      if (cell->read_unwritten && original && !original->read_unwritten)
        return "it reads a local that only the original wrote";
      continue;
    }
    if (memory_is_scratch(after, cell->address)) continue;
    if (!original) return "it touches a location that the original does not";
    if (cell->written && !original->written) return "it stores where the original does not";
    if (cell->alias_type && cell->alias_type != original->alias_type)
      return "memory ends up with another type";
  }
  return NULL;
}

static const char *compare_memory(Memory *before, Memory *after) {
  const char *difference = compare_cells(before, after);
  if (!difference) difference = compare_claims(before, after);
  return difference || memory_digest(before) == memory_digest(after) ? difference
                                                                     : "memory ends up different";
}

static bool raises_more(Outcome *before, const Outcome *after) {
  Map known = map_new(&before->memory.arena);
  EACH_ITEM (void, digest, before->raised) map_put(&known, digest, before);
  EACH_ITEM (void, digest, after->raised)
    if (!map_get(&known, digest)) return true;
  return false;
}

static const char *compare_outcomes(Nest *nest, Outcome *before, Outcome *after) {
  if (after->trap) {
    const Stmt *at = after->trapped_at;
    return arena_format(nest_arena(nest), "it runs into %s, at '%s %s'", after->trap,
                        at ? stmt_names[at->kind] : "",
                        at && at->operand_count ? expr_text(at->operands[0]) : "");
  }
  if (raises_more(before, after))
    return "it does floating-point work that the original does not, or in another environment";
  if (before->events != after->events) return "its calls differ";
  const char *in_memory = compare_memory(&before->memory, &after->memory);
  if (in_memory) return in_memory;
  if (before->result != after->result) return "it leaves by another exit or with other values";
  return before->errno_value == after->errno_value ? NULL : "errno differs";
}

static void tally(Map *counts, const List *guards) {
  EACH_ITEM (Stmt, guard, *guards) map_put(counts, guard, as_key((size_t)map_get(counts, guard) + 1));
}

/* Behind a guard that always fails, nothing is compared. */
static const char *find_hopeless_guard(const Trial *trial) {
  EACH_NESTED (stmt, &trial->after->body)
    if (!map_get(&trial->passes, stmt) && (size_t)map_get(&trial->failures, stmt) >= HOPELESS_FAILURES)
      return arena_format(nest_arena(trial->after), "no input that was tried passes 'guard %s'",
                          expr_text(stmt->operands[0]));
  return NULL;
}

static const char *try_inputs(Trial *trial, Checking *checking, long number) {
  if (map_get(&checking->undefined, as_key((size_t)number))) return NULL;
  Outcome before;
  Outcome after = {0};
  const char *difference = NULL;
  interpret(trial->before, trial->inputs, trial->noise, STEP_LIMIT, &before);
  if (before.trap) {
    map_put(&checking->undefined, as_key((size_t)number), before.trap);
  } else {
    checking->compared++;
    interpret(trial->after, trial->inputs, trial->noise, STEP_LIMIT + SLOWDOWN * before.steps, &after);
    difference = compare_outcomes(trial->after, &before, &after);
    tally(&trial->passes, &after.passed_guards);
    if (!before.failed_guards.count) tally(&trial->failures, &after.failed_guards);
  }
  arena_release(&before.memory.arena);
  arena_release(&after.memory.arena);
  for (int i = 0; difference && i < trial->params.count; i++)
    difference = arena_format(nest_arena(trial->after), "%s%s %%%s = %s", difference, i ? "," : ", for",
                              ((const Stmt *)trial->params.items[i])->result->name,
                              expr_text(expr_number(trial->pool, trial->inputs[i])));
  return difference;
}

const char *find_difference(Nest *before, Nest *after, Checking *checking) {
  Arena *arena = nest_arena(before);
  Trial trial = {.before = before, .after = after, .pool = &before->pool, .noise = checking->seed};
  trial.passes = trial.failures = map_new(arena);
  checking->undefined.arena = arena;
  int bits = 0;
  int unmatched = 0;
  EACH_STMT (stmt, &after->body) unmatched += stmt->kind == STMT_PARAM;
  EACH_STMT (stmt, &before->body) {
    if (stmt->kind != STMT_PARAM) continue;
    list_add(arena, &trial.params, stmt);
    bits += is_exhausted(stmt) ? stmt->result->type.bits : 0;
  }
  if (unmatched != trial.params.count) return "its params differ";
  if (checking->exhaustive && bits > MOST_EXHAUSTED_BITS)
    return "there are more than 2^22 combinations of narrow params to try";
  trial.inputs = arena_take(arena, (size_t)trial.params.count * sizeof(Number));
  long combinations = checking->exhaustive ? 1L << bits : 0;
  for (long i = 0; i < combinations + checking->samples; i++) {
    pick_inputs(&trial, i < combinations, i);
    const char *difference = try_inputs(&trial, checking, i);
    if (difference) return difference;
  }
  return find_hopeless_guard(&trial);
}
