/* Conditions as they are shown: without what another part implies, and with one word for a test of overlap.

     d != 0 && size <= u64(x - y) && size <= u64(y - x) && d >= 8    =>    d >= 8 && apart(x, y) */
#include "transforms/show/show.h"

static Test *new_test(Shower *shower, Test test) { return arena_copy(shower->arena, &test, sizeof test); }
static bool is_compound(const Test *test) { return test->kind >= TEST_ALL; }

static bool implies(const Test *known, const Test *test) {
  if (test->kind == TEST_ALL || known->kind == TEST_ANY) {
    bool each_is_wanted = test->kind == TEST_ALL;
    EACH_ITEM (const Test, part, (each_is_wanted ? test : known)->parts)
      if (!(each_is_wanted ? implies(known, part) : implies(part, test))) return false;
    return true;
  }
  EACH_ITEM (const Test, part, (known->kind == TEST_ALL ? known->parts : (List){0}))
    if (implies(part, test)) return true;
  EACH_ITEM (const Test, part, (test->kind == TEST_ANY ? test->parts : (List){0}))
    if (implies(known, part)) return true;
  if (is_compound(known) || known->kind != test->kind) return false;
  if (known->kind != TEST_PLAIN)
    return known->fails == test->fails && known->name == test->name && known->expr == test->expr;
  return known->expr == test->expr ||
         comparison_implies(exact_comparison_in(known->expr), exact_comparison_in(test->expr));
}

/* True if `part` adds nothing to `other` in a compound of that kind. */
static bool is_covered(const Test *compound, const Test *part, const Test *other) {
  return compound->kind == TEST_ALL ? implies(other, part) : implies(part, other);
}

/* A part takes the place of the first that it covers, which may protect a division in those between. */
static void add_part(Shower *shower, Test *compound, const Test *part) {
  if (part->kind == compound->kind) {
    EACH_ITEM (const Test, inner, part->parts) add_part(shower, compound, inner);
    return;
  }
  EACH_ITEM (const Test, earlier, compound->parts)
    if (is_covered(compound, part, earlier)) return;
  List parts = {0};
  EACH_ITEM (const Test, earlier, compound->parts)
    if (!is_covered(compound, earlier, part))
      list_add(shower->arena, &parts, earlier);
    else
      list_add_once(shower->arena, &parts, is_compound(part) ? earlier : part);
  list_add_once(shower->arena, &parts, part);
  compound->parts = parts;
}

static const Test *compound_of(Shower *shower, bool needs_all, const List *parts);

/* Less the alternatives that another part of the whole rules out. */
static const Test *narrowed(Shower *shower, const Test *choice, const Test *whole) {
  List open = {0};
  EACH_ITEM (const Test, way, choice->parts)
    if (is_compound(way) || !implies(whole, test_not(shower, way))) list_add(shower->arena, &open, way);
  return open.count && open.count < choice->parts.count ? compound_of(shower, false, &open) : choice;
}

static const Test *compound_of(Shower *shower, bool needs_all, const List *parts) {
  Test *compound = new_test(shower, (Test){.kind = needs_all ? TEST_ALL : TEST_ANY});
  Test whole = {compound->kind, .parts = *parts};
  EACH_ITEM (const Test, part, *parts) {
    List inner = part->kind == compound->kind ? part->parts : list_of(shower->arena, part);
    EACH_ITEM (const Test, each, inner)
      add_part(shower, compound, needs_all && each->kind == TEST_ANY ? narrowed(shower, each, &whole) : each);
  }
  return compound->parts.count == 1 ? compound->parts.items[0] : compound;
}

static const Test *pair_of(Shower *shower, bool needs_all, const Test *first, const Test *second) {
  List parts = list_of(shower->arena, first);
  list_add(shower->arena, &parts, second);
  return compound_of(shower, needs_all, &parts);
}

const Test *test_both(Shower *shower, const Test *first, const Test *second) {
  return pair_of(shower, true, first, second);
}

/* The difference of two pointers, if the test only asks that they are far from each other. One that the
   source takes has addresses in their place. */
static const Expr *distance_tested(const Expr *test) {
  const Atom *atom = expr_as_atom(test);
  if (!atom || (atom->op != OP_LT && atom->op != OP_LE) || !expr_as_op(atom->args[1], OP_WRAP)) return NULL;
  const Expr *pointers[3] = {0};
  int count = 0;
  EACH_FACTOR (factor, expr_as_atom(atom->args[1])->args[0])
    if (factor->symbol && factor->type.kind == TYPE_POINTER && count < 3) pointers[count++] = factor->alone;
  if (count != 2) return NULL;
  const Expr *distance = expr_sub(pointers[0], pointers[1]);
  return !distance->count                            ? NULL
         : mpz_sgn(distance->terms->coefficient) > 0 ? distance
                                                     : expr_times(distance, -1);
}

const Test *test_of(Shower *shower, const Expr *condition, Reason claim) {
  const Expr *test = expr_bare(condition);
  const Atom *atom = expr_as_atom(test);
  if (as_connective(test, OP_AND) || as_connective(test, OP_OR))
    return pair_of(shower, atom->op == OP_AND, test_of(shower, atom->args[0], claim),
                   test_of(shower, atom->args[1], claim));
  if (distance_tested(test)) return new_test(shower, (Test){TEST_APART, .expr = distance_tested(test)});
  return new_test(shower, (Test){TEST_PLAIN, expr_plain(test), .claim = claim});
}

const Test *test_not(Shower *shower, const Test *test) {

  if (!is_compound(test)) {
    Test *negated = new_test(shower, *test);
    negated->fails = !test->fails;
    if (test->kind == TEST_PLAIN) negated->expr = expr_not(test->expr);
    return negated;
  }
  List parts = {0};
  EACH_ITEM (const Test, part, test->parts) list_add(shower->arena, &parts, test_not(shower, part));
  return compound_of(shower, test->kind == TEST_ANY, &parts);
}

List test_leaves(Shower *shower, const Test *test) {
  List leaves = test->expr ? list_of(shower->arena, test) : (List){0};
  EACH_ITEM (const Test, part, test->parts)
    EACH_OF (const Test, leaf, test_leaves(shower, part)) list_add(shower->arena, &leaves, leaf);
  return leaves;
}

Code spell_condition(Shower *shower, const Test *test) {
  Arena *arena = shower->arena;
  if (test->kind == TEST_PLAIN) return spell_test(&shower->speller, test->expr);
  Code code = {NULL, BINDS_SUFFIX};
  if (test->kind == TEST_NAMED) code.text = *test->name;
  if (test->kind == TEST_APART)
    code.text = arena_format(arena, "apart(%s, %s)",
                             spell_symbol(&shower->speller, test->expr->symbols.items[0]).text,
                             spell_symbol(&shower->speller, test->expr->symbols.items[1]).text);
  if (code.text) return test->fails ? code_prefix(arena, "!", code) : code;
  EACH_ITEM (const Test, part, test->parts)
    code = code.text
               ? code_binary(arena, code, test->kind == TEST_ALL ? "&&" : "||", spell_condition(shower, part))
               : spell_condition(shower, part);
  return code;
}
