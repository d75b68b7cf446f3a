/* An access has a form, which it shares with the others that GCC would move in the same vectors:

     invariant  a[k]              interleaved  a[2i], a[2i + 1]     strided        a[s * i]
     dense      a[i]              permuted     a[2i + 1], a[2i]     strided group  a[s * i], a[s * i + 1]
     spaced     a[3i]             gapped       a[3i], a[3i + 1]     indexed        a[b[i]]

   It may also be falling, and masked. A step that is no multiple of its size is uneven. */
#include "analysis/loops/loops.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
  Nest *nest;
  Stmt *loop;
  List accesses, features;
} Survey;

static void add_feature(Survey *survey, const char *name) {
  EACH_ITEM (const char, known, survey->features)
    if (!strcmp(known, name)) return;
  list_add(nest_arena(survey->nest), &survey->features, name);
}

static bool is_neighbour(const Stmt *access, const Stmt *other, long *gap) {
  return other->kind == access->kind && type_equal(access_type(other), access_type(access)) &&
         constant_gap(access, other, gap);
}

/* The distances from the access to its neighbours and to itself, each once, in the order of the text. */
static int find_neighbours(const Survey *survey, const Stmt *access, long *gaps) {
  int count = 0;
  EACH_ITEM (Stmt, other, survey->accesses) {
    if (!is_neighbour(access, other, &gaps[count])) continue;
    int first = 0;
    while (gaps[first] != gaps[count]) first++;
    count += first == count;
  }
  return count;
}

/* GCC sorts neighbours into groups from the lowest up, each within one step. */
static long start_of_group(const long *gaps, int count, long step) {
  long start = 0;
  for (int i = 0; i < count; i++)
    if (gaps[i] < start) start = gaps[i];
  while (start <= -step) {
    long next = 0;
    for (int i = 0; i < count; i++)
      if (gaps[i] >= start + step && gaps[i] < next) next = gaps[i];
    start = next;
  }
  return start;
}

static const char *form_at_stride(const long *gaps, int count, long bytes, long stride) {
  /* No array has a larger step, so sums of a few such cannot overflow. */
  const long longest_step = 1L << 60;
  if (stride <= -longest_step || stride >= longest_step) return count > 1 ? "strided group" : "strided";
  long step = labs(stride);
  if (!step) return "invariant";
  if (step == bytes) return "dense";
  if (step % bytes) return "uneven";
  long start = start_of_group(gaps, count, step);
  long members = 0;
  bool is_in_order = true;
  for (int i = 0, last = -1; i < count; i++) {
    if (gaps[i] < start || gaps[i] >= start + step) continue;
    if (gaps[i] % bytes) return "uneven";
    is_in_order &= last < 0 || (gaps[i] > gaps[last]) == (stride > 0);
    last = i;
    members++;
  }
  if (members * bytes < step) return members == 1 ? "spaced" : "gapped";
  return is_in_order ? "interleaved" : "permuted";
}

static const char *name_feature(Arena *arena, const AccessGroup *group, const char *form) {
  return arena_format(arena, "%s%s%s %s", group->is_masked ? "masked " : "",
                      group->stride < 0 ? "falling " : "", form, group->is_store ? "store" : "load");
}

const char *group_feature(Arena *arena, const AccessGroup *group) {
  return name_feature(arena, group, form_at_stride(group->gaps, group->count, group->bytes, group->stride));
}

static bool is_used_as_data(const Stmt *loop, const Atom *atom) {
  EACH_NESTED (stmt, loop_body(loop))
    for (int i = stmt_is_access(stmt); i < stmt->operand_count && !stmt_is_annotation(stmt); i++) {
      List atoms = expr_atoms(stmt->operands[i]);
      if (list_has(&atoms, atom) &&
          (!stmt_is_kept(stmt) || is_used_as_data(loop, expr_as_atom(stmt->result->expr))))
        return true;
    }
  return false;
}

/* An operator without a type of its own may be computed in a narrow one. */
static bool shares_narrow_index(const Stmt *loop, const Stmt *access) {
  EACH_OF (const Atom, atom, expr_atoms(access->operands[0]))
    if (atom->symbol != loop->result && atom->type.bits < 64 && !expr_is_invariant(atom->alone, loop) &&
        is_used_as_data(loop, atom))
      return true;
  return false;
}

static void add_access(Survey *survey, const Stmt *access) {
  Arena *arena = nest_arena(survey->nest);
  const Stmt *loop = survey->loop;
  long gaps[survey->accesses.count + 1];
  AccessGroup group = {gaps,
                       find_neighbours(survey, access, gaps),
                       access_bytes(access),
                       0,
                       access->kind == STMT_STORE,
                       !runs_every_iteration(access, loop)};
  if (access_stride(access, loop, &group.stride)) {
    add_feature(survey, group_feature(arena, &group));
  } else if (affine_in(access->operands[0], loop).slope) {
    add_feature(survey, name_feature(arena, &group, group.count > 1 ? "strided group" : "strided"));
  } else {
    if (shares_narrow_index(loop, access)) add_feature(survey, "index used as data");
    add_feature(survey, name_feature(arena, &group, "indexed"));
  }
}

/* How many operations of an iteration need the variable's value. */
static int count_steps(const Survey *survey, const Symbol *variable) {
  Map reached = map_new(nest_arena(survey->nest));
  int steps = 0;
  map_put(&reached, variable, variable);
  EACH_NESTED (stmt, loop_body(survey->loop)) {
    bool needs = stmt->kind == STMT_GET && map_get(&reached, stmt->target);
    EACH_USE (symbol, stmt) needs |= map_get(&reached, symbol) != NULL;
    const Symbol *defined = stmt->kind == STMT_SET ? stmt->target : stmt->result;
    if (needs && defined) map_put(&reached, defined, stmt);
    steps += needs && stmt->kind == STMT_OPAQUE;
  }
  return steps;
}

/* GCC takes several steps of one total, or several totals whose order is free, for the lanes of a group. */
static void add_variables(Survey *survey) {
  Stmt *loop = survey->loop;
  List seen = {0};
  int free_steps = 0;
  EACH_NESTED (set, loop_body(loop)) {
    Symbol *variable = set->kind == STMT_SET ? set->target : NULL;
    if (!variable || stmt_contains(loop, variable->definition) || list_has(&seen, variable)) continue;
    list_add(nest_arena(survey->nest), &seen, variable);
    int steps = count_steps(survey, variable);
    bool is_data = variable->type.kind == TYPE_DATA;
    if (!stmt_uses(loop, STMT_GET, variable)) {
      add_feature(survey, "last value");
    } else if (is_data && steps && !survey->nest->settings.reorders) {
      add_feature(survey, steps > 1 ? "chain of ordered steps" : "ordered total");
    } else if (merge_into(survey->nest, variable, loop, loop, NULL) || (is_data && steps)) {
      add_feature(survey, "free total");
      free_steps += steps;
    } else {
      add_feature(survey, "recurrence");
    }
  }
  if (free_steps > 1) add_feature(survey, "chain of free steps");
}

List loop_shape(Nest *nest, Stmt *loop) {
  Survey survey = {.nest = nest, .loop = loop};
  if (!loop_is_innermost(loop)) {
    add_feature(&survey, "inner loop");
    return survey.features;
  }
  survey.accesses = accesses_in(nest, loop);
  if (!loop_is_counted(loop) || region_has_exit(loop_body(loop))) add_feature(&survey, "early exit");
  if (region_effects(loop_body(loop)) & (OPAQUE_READS | OPAQUE_WRITES)) add_feature(&survey, "opaque access");
  EACH_ITEM (Stmt, access, survey.accesses) add_access(&survey, access);
  add_variables(&survey);
  return survey.features;
}

bool loop_only_moves(Nest *nest, Stmt *loop) {
  int stores = 0;
  EACH_OF (Stmt, access, accesses_in(nest, loop)) {
    const Stmt *inner = enclosing_loop(access);
    bool is_dense = loop_is_plain(inner) && labs(access_step(access, inner)) == access_bytes(access);
    if (!is_dense && (access->kind == STMT_STORE || loop_is_innermost(inner))) return false;
    stores += access->kind == STMT_STORE;
  }
  return stores == 1 && !loop_carries_values(loop);
}
