/* Puts cheaper ways to a division's results before it, and leaves it the operands that those do not serve.

     %r = let %x mod %d    =>    block ^done { ... { set $r = ...; break ^done }; set $r = %x mod %d }
                                 %r = get $r */
#include "transforms/edit/edit.h"

Region *append_arm(Nest *nest, Region *into, const Expr *condition, long chance) {
  Stmt *test = region_append(into, make_if(nest, condition));
  as_if(test)->chance = chance;
  return test->regions;
}

List twins_among(Nest *nest, const List *divisions, const Division *first) {
  List twins = {0};
  EACH_ITEM (Division, other, *divisions)
    if (divisions_agree(first, other) && other->let->region == first->let->region &&
        type_equal(other->let->result->type, first->let->result->type))
      list_add(nest_arena(nest), &twins, other);
  return twins;
}

Bypass open_bypass(Nest *nest, List twins) {
  Stmt *first = ((const Division *)twins.items[0])->let;
  Bypass bypass = {nest, twins, {0}, NULL};
  for (int i = 0; i < twins.count; i++)
    list_add(nest_arena(nest), &bypass.results, insert_var(nest, first, "result", first->result->type, NULL));
  bypass.ways = insert_before(first, make_block(nest))->regions;
  return bypass;
}

void take_bypass(const Bypass *bypass, Region *arm, Parts parts) {
  for (int i = 0; i < bypass->twins.count; i++)
    append_set(bypass->nest, arm, bypass->results.items[i], part_for(bypass->twins.items[i], parts));
  region_append(arm, make_break(bypass->nest, bypass->ways->owner->result));
}

void close_bypass(const Bypass *bypass, List *rare_divisions) {
  Nest *nest = bypass->nest;
  Stmt *first = ((const Division *)bypass->twins.items[0])->let;
  const Expr *operands[2];
  /* Without their type, lowering would have to divide in a wider one. */
  for (int i = 0; i < 2; i++) {
    operands[i] = source_division(first)->args[i];
    if (prove_fits(facts_at(first), operands[i], first->result->type))
      operands[i] = keep_before(nest, bypass->ways->owner, "operand", first->result->type, operands[i]);
  }
  for (int i = 0; i < bypass->twins.count; i++) {
    const Division *twin = bypass->twins.items[i];
    const Expr *value = expr_binary(twin->op, operands[0], operands[1]);
    Stmt *rare = region_append(bypass->ways, make_let(nest, "rare", first->result->type, value));
    let_stands_for(rare, twin->let);
    as_let(rare)->stays_for = REASON_USUAL_PATH;
    Division left = *twin;
    left.let = rare;
    left.dividend = operands[0];
    if (rare_divisions && source_division(rare)) LIST_ADD_COPY(nest_arena(nest), rare_divisions, left);
    append_set(nest, bypass->ways, bypass->results.items[i], rare->result->expr);
    stmt_set_operand(twin->let, 0,
                     insert_before(first, make_get(nest, bypass->results.items[i]))->result->expr);
  }
}
