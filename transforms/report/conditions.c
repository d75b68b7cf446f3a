/* Finds the run-time tests that a call must pass to reach a loop of the finished nest.

     version { guard 47 <= %n; guard 1 <= %d; if 8 <= %d { for ... } else { for ... } }
       =>    d >= 8 and n >= 47 */
#include "analysis/cost/cost.h"
#include "transforms/report/report.h"

#include <string.h>

/* A test on the way to the loop. */
typedef struct {
  const Expr *test;     /* Null if it has no one expression. */
  Reason claim;         /* Of a guard. */
  const Region *others; /* Where the calls that fail it go, if that is known. */
  bool is_guard;
  bool is_exception; /* It only sends a special case to a version of its own. */
} Hurdle;

typedef struct {
  Arena *arena;
  const Stmt *loop;
  List hurdles; /* The innermost first. */
} Way;

static bool ensures(const Expr *known, const Expr *test) {
  const Atom *either = as_connective(test, OP_OR);
  if (either) return known == test || ensures(known, either->args[0]) || ensures(known, either->args[1]);
  return known == test || comparison_implies(comparison_in(known), comparison_in(test));
}

static const Expr *without_needless_choices(const Expr *test) {
  const Atom *either = as_connective(test, OP_OR);
  for (int i = 0; either && i < 2; i++)
    if (ensures(either->args[i], either->args[!i])) return without_needless_choices(either->args[!i]);
  return test;
}

static void add_hurdle(Way *way, Hurdle hurdle) {
  const Atom *both = hurdle.test ? as_connective(hurdle.test, OP_AND) : NULL;
  if (hurdle.test && !both) hurdle.test = without_needless_choices(hurdle.test);
  if (!both) return LIST_ADD_COPY(way->arena, &way->hurdles, hurdle);
  for (int i = 2; i--;) hurdle.test = both->args[i], add_hurdle(way, hurdle);
}

static const Stmt *version_around(const Stmt *stmt) {
  do stmt = stmt_parent(stmt);
  while (stmt->kind != STMT_VERSION);
  return stmt;
}

static void add_guards(Way *way, const Stmt *version) {
  EACH_NESTED (guard, version->regions) {
    if (guard->kind != STMT_GUARD || version_around(guard) != version ||
        as_guard(guard)->claim == REASON_NOT_EMPTY)
      continue;
    add_hurdle(way, (Hurdle){guard->operands[0], as_guard(guard)->claim, &version->regions[1],
                             .is_guard = !stmt_is_gate(guard)});
  }
}

static bool is_inner_loop(const Stmt *stmt) { return stmt->kind == STMT_FOR && loop_is_innermost(stmt); }

/* The source's own tests, and those that only skip an empty loop, pick no version. */
static bool picks_version(const Stmt *test, const Region *taken) {
  if (as_if(test)->purpose >= PURPOSE_USUAL) return true;
  const Region *other = &test->regions[taken == test->regions];
  return test->site == NO_SITE && region_has_kind(other, STMT_FOR);
}

static void add_choice(Way *way, const Stmt *test, const Region *taken) {
  bool holds = taken == test->regions;
  if (picks_version(test, taken))
    add_hurdle(way, (Hurdle){holds ? test->operands[0] : expr_not(test->operands[0]),
                             .others = &test->regions[holds],
                             .is_exception = !holds && (as_if(test)->purpose == PURPOSE_SPECIAL ||
                                                        expr_as_op(test->operands[0], OP_EQ))});
}

/* True if the statement runs a copy of the loop, and then jumps past the loop itself. */
static bool takes_calls_first(const Stmt *stmt, const Stmt *loop) {
  bool has_copy = false;
  for (int i = 0; i < stmt->region_count; i++)
    EACH_NESTED (inner, &stmt->regions[i]) {
      has_copy |= is_inner_loop(inner) && inner->site == loop->site;
      if (has_copy && inner->kind == STMT_BREAK && inner->target->definition == stmt_parent(stmt) &&
          enclosing_loop(inner) == enclosing_loop(stmt))
        return true;
    }
  return false;
}

static void add_earlier_versions(Way *way, const Stmt *at) {
  for (const Stmt *earlier = at->prev; earlier; earlier = earlier->prev) {
    if ((earlier->kind != STMT_IF && earlier->kind != STMT_BLOCK) || !takes_calls_first(earlier, way->loop))
      continue;
    bool is_plain_test = earlier->kind == STMT_IF && !earlier->regions[1].first;
    add_hurdle(way, (Hurdle){is_plain_test ? expr_not(earlier->operands[0]) : NULL,
                             .others = earlier->regions, .is_exception = true});
  }
}

/* GCC's vector loop leaves a group that is shorter than a vector to its scalar tail. */
static void add_group_length(Way *way, Nest *nest, Stmt *loop) {
  const Stmt *groups = enclosing_loop(loop);
  if (groups && groups->operand_count == 3 && loop_length_varies(loop) && loop_is(loop, TRAIT_PART) &&
      !nest->settings.masked && loop_lanes(nest, loop) > 1)
    add_hurdle(way,
               (Hurdle){at_least(groups->operands[2], loop_lanes(nest, loop)), .claim = REASON_LONG_GROUPS});
}

/* Less the alternatives that the known test rules out. Null if that is all. */
static const Expr *narrowed(const Expr *test, const Expr *known) {
  const Atom *either = as_connective(test, OP_OR);
  if (!either) return ensures(known, expr_not(test)) ? NULL : test;
  const Expr *first = narrowed(either->args[0], known);
  const Expr *second = narrowed(either->args[1], known);
  return first && second ? expr_binary(OP_OR, first, second) : first ? first : second;
}

static void narrow_choices(const List *hurdles) {
  EACH_ITEM (Hurdle, choice, *hurdles)
    EACH_ITEM (Hurdle, known, *hurdles)
      if (choice->test && known->test && as_connective(choice->test, OP_OR) &&
          narrowed(choice->test, known->test))
        choice->test = narrowed(choice->test, known->test);
}

static List hurdles_before(Nest *nest, Stmt *loop) {
  Way way = {.arena = nest_arena(nest), .loop = loop};
  add_group_length(&way, nest, loop);
  for (const Stmt *at = loop; at; at = stmt_parent(at)) {
    const Stmt *parent = stmt_parent(at);
    add_earlier_versions(&way, at);
    if (parent && parent->kind == STMT_IF) add_choice(&way, parent, at->region);
    if (parent && parent->kind == STMT_VERSION) add_guards(&way, parent);
  }
  narrow_choices(&way.hurdles);
  return way.hurdles;
}

/* As `2 * w != 3`. */
static bool always_holds(const Expr *test) {
  Comparison unequal = comparison_in(test);
  return unequal.value && unequal.op == OP_NE && expr_as_op(test, OP_NE) &&
         !expr_is(common_factor(unequal.value), 1);
}

/* Of two that are equal, the first stays. */
static bool is_implied(const List *hurdles, int index) {
  const Expr *test = ((const Hurdle *)hurdles->items[index])->test;
  for (int i = 0; test && i < hurdles->count; i++) {
    const Expr *other = ((const Hurdle *)hurdles->items[i])->test;
    if (i != index && other && ensures(other, test) && (i < index || !ensures(test, other))) return true;
  }
  return false;
}

/* What the other guards compare would mean nothing to the user. */
static bool deserves_formula(const Hurdle *hurdle) {
  Reason claim = hurdle->claim;
  return hurdle->test && claim != REASON_FAR_STORES &&
         (claim <= REASON_DIVISOR_EXCEEDS_OFFSETS || claim == REASON_OBSERVED || claim == REASON_EXPECTED ||
          claim >= REASON_ENOUGH_TRIPS);
}

static int pointers_in(const Expr *e) {
  int count = 0;
  EACH_ITEM (Symbol, symbol, e->symbols) count += symbol->type.kind == TYPE_POINTER;
  return count;
}

/* Null unless the test is of the length of a loop in the nest. */
static const char *length_in_words(Nest *nest, const Expr *test) {
  Comparison bound = comparison_in(test);
  const char *words = NULL;
  if (!bound.value || bound.op != OP_LE) return NULL;
  EACH_NESTED (loop, &nest->body) {
    long rest;
    if (!is_inner_loop(loop) || !loop_is_counted(loop) ||
        !expr_as_long(expr_sub(expr_without_casts(loop_trips(loop)), bound.value), &rest))
      continue;
    bool is_whole = as_loop(loop)->role <= ROLE_SHORT && !as_loop(loop)->is.walked &&
                    !(enclosing_loop(loop) && enclosing_loop(loop)->site == loop->site);
    if (!words || is_whole)
      words = arena_format(nest_arena(nest), "%s has %ld+ iterations", is_whole ? "the loop" : "a run",
                           bound.number + rest);
    if (is_whole) break;
  }
  return words;
}

static const char *version_in(const Region *region) {
  EACH_NESTED (loop, region)
    if (is_inner_loop(loop) && as_loop(loop)->version_name && *as_loop(loop)->version_name)
      return as_loop(loop)->version_name;
  return NULL;
}

static const char *in_words(Nest *nest, const Hurdle *hurdle) {
  const char *length = hurdle->test && !hurdle->is_guard ? length_in_words(nest, hurdle->test) : NULL;
  if (hurdle->claim && (hurdle->claim != REASON_ENOUGH_TRIPS || !length)) return reason_claim(hurdle->claim);
  if (length) return length;
  if (hurdle->test && pointers_in(hurdle->test) > 1) return reason_claim(REASON_APART);
  const char *version = hurdle->others ? version_in(hurdle->others) : NULL;
  if (version) return arena_format(nest_arena(nest), "it is no case of '%s'", version);
  if (hurdle->is_exception) return "it is no special case";
  return hurdle->is_guard ? reason_claim(REASON_UNKNOWN) : "the sizes suit this version";
}

static void add_requirement(Arena *lasting, List *all, Requirement requirement) {
  EACH_ITEM (Requirement, known, *all)
    if (!strcmp(known->text, requirement.text)) return;
  requirement.text = arena_format(lasting, "%s", requirement.text);
  LIST_ADD_COPY(lasting, all, requirement);
}

static void add_requirements(Arena *lasting, Nest *nest, Stmt *loop, const Map *parts, List *all) {
  List hurdles = hurdles_before(nest, loop);
  for (int i = 0; i < hurdles.count; i++) {
    const Hurdle *hurdle = hurdles.items[i];
    if (is_implied(&hurdles, i) || (hurdle->test && always_holds(hurdle->test))) continue;
    const char *formula = deserves_formula(hurdle) ? formula_of(hurdle->test) : NULL;
    Requirement requirement = {.text = formula ? formula : in_words(nest, hurdle),
                               .is_formula = formula,
                               .is_exception = hurdle->is_exception};
    bool is_expected = hurdle->claim == REASON_EXPECTED || hurdle->claim == REASON_OBSERVED;
    requirement.is_usual = (hurdle->is_guard && !is_expected && hurdle->claim < REASON_ENOUGH_TRIPS) ||
                           !strcmp(requirement.text, reason_claim(REASON_APART));
    if (hurdle->is_exception)
      EACH_NESTED (other, hurdle->others)
        if (map_get(parts, other)) list_add(lasting, &requirement.exceptions, map_get(parts, other));
    add_requirement(lasting, all, requirement);
  }
}

void find_condition(Arena *lasting, Nest *nest, Stmt *loop, const Map *parts) {
  Part *part = map_get(parts, loop);
  jmp_buf too_big;
  nest->pool.too_big = &too_big;
  if (setjmp(too_big))
    add_requirement(lasting, &part->condition, (Requirement){.text = reason_claim(REASON_UNKNOWN)});
  else
    add_requirements(lasting, nest, loop, parts, &part->condition);
  nest->pool.too_big = NULL;
}
