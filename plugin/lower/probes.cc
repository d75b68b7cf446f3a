/* The `measure` argument: code that counts and times a nest, through the functions of runtime/runtime.c.

     start = enter();
     if (start & STARTS_ORIGINAL) { original } else { rewrite }
     leave(elapsed(start), counts);

   The counts are local variables, and GCC is told that the calls touch no memory. So it optimizes the loops
   much as it would without them. */
#include "plugin/lift/lift.h"
#include "plugin/lower/lowerer.h"

namespace {

tree word_type() { return long_long_unsigned_type_node; }
tree word(long value) { return build_int_cst(word_type(), value); }
tree string(const char *text) { return build_string_literal(strlen(text) + 1, text); }

/* The first `fixed` arguments are named ones. */
gcall *call_runtime(const char *name, tree result, const std::vector<tree> &arguments, size_t fixed) {
  std::vector<tree> types;
  auto_vec<tree> values;
  for (tree argument : arguments) {
    types.push_back(TREE_TYPE(argument));
    values.safe_push(argument);
  }
  auto *build_type = fixed < arguments.size() ? build_varargs_function_type_array : build_function_type_array;
  tree function = build_fn_decl(name, build_type(result, static_cast<int>(fixed), types.data()));
  SET_DECL_ASSEMBLER_NAME(function, DECL_NAME(function));
  DECL_IS_NOVOPS(function) = DECL_VISIBILITY_SPECIFIED(function) = true;
  DECL_VISIBILITY(function) = VISIBILITY_HIDDEN;
  DECL_ATTRIBUTES(function) = tree_cons(get_identifier("leaf"), NULL_TREE, NULL_TREE);
  gcall *call = gimple_build_call_vec(function, values);
  gimple_call_set_nothrow(call, true);
  if (result != void_type_node) gimple_call_set_lhs(call, make_ssa_name(result));
  return call;
}

tree ask_runtime(Lowerer &lowerer, const char *name, const std::vector<tree> &arguments) {
  gcall *call = call_runtime(name, word_type(), arguments, arguments.size());
  lowerer.emit(call);
  return gimple_call_lhs(call);
}

/* The runtime keeps the address of the nest's figures there. */
tree new_cell() {
  static int cells;
  ScopedArena arena;
  tree name = get_identifier(arena_format(&arena, "__loopsplit_nest_%d", cells++));
  tree cell = build_decl(BUILTINS_LOCATION, VAR_DECL, name, ptr_type_node);
  TREE_STATIC(cell) = TREE_ADDRESSABLE(cell) = DECL_PRESERVE_P(cell) = true;
  DECL_ARTIFICIAL(cell) = DECL_IGNORED_P(cell) = true;
  SET_DECL_ASSEMBLER_NAME(cell, name);
  varpool_node::add(cell);
  return cell;
}

tree new_count(Lowerer &lowerer) {
  tree count = create_tmp_reg(word_type());
  lowerer.emit(gimple_build_assign(count, word(0)));
  return count;
}

gassign *build_addition(tree count, tree amount) {
  return gimple_build_assign(count, PLUS_EXPR, count, amount);
}

tree count_of(const Lowerer &lowerer, const Stmt *loop) {
  return lowerer.probes.slots[as_loop(loop)->counter - 1];
}

/* Where GCC knows a loop's length, it moves the counting behind it. */
void count_original_loops(const Probes &probes) {
  EACH_ITEM (MeasuredLoop, loop, probes.measured->loops) {
    const auto *original = static_cast<CountedLoop *>(loop->counted.items[loop->counted.count - 1]);
    gimple_stmt_iterator first = gsi_after_labels(get_loop(cfun, loop->number)->header);
    gsi_insert_before(&first, build_addition(probes.slots[original->slot], word(1)), GSI_SAME_STMT);
  }
}

/* A divisor that changes within a call tells nothing of the call. */
void note_divisors(const Probes &probes, const Origin &origin) {
  EACH_ITEM (WatchedDivision, watched, probes.measured->divisions) {
    gimple *division = origin.sites[watched->site].stmt;
    if (!stmt_uses_divider(division) || !survey_division(division, origin.root).divisor_is_fixed) continue;
    gimple_stmt_iterator at = gsi_for_stmt(division);
    gsi_insert_before(
        &at, gimple_build_assign(probes.slots[watched->slot], NOP_EXPR, gimple_assign_rhs2(division)),
        GSI_SAME_STMT);
  }
}

} // namespace

void start_probes(Lowerer &lowerer, const MeasuredNest *measured) {
  Probes &probes = lowerer.probes;
  probes.measured = measured;
  probes.cell = new_cell();
  probes.reason = new_count(lowerer);
  for (const char *slot = measured->slots; *slot; slot++) probes.slots.push_back(new_count(lowerer));
  probes.start =
      ask_runtime(lowerer, "__loopsplit_enter",
                  {build_fold_addr_expr(probes.cell), string(measured->names), string(measured->slots)});
}

void offer_original(Lowerer &lowerer) {
  const Probes &probes = lowerer.probes;
  if (!probes.measured || !probes.measured->can_switch) return;
  tree wish = operate(lowerer, BIT_AND_EXPR, word_type(), probes.start, word(STARTS_ORIGINAL));
  auto ways = branch(lowerer, {NE_EXPR, wish, word(0), false}, profile_probability::even());
  lowerer.arrivals[nullptr].push_back(ways.first);
  lowerer.block = ways.second;
}

void count_iterations(Lowerer &lowerer, const Stmt *loop, tree low, tree high) {
  tree end = as_loop(loop)->is.entered ? high : operate(lowerer, MAX_EXPR, TREE_TYPE(low), low, high);
  tree trips = operate(lowerer, MINUS_EXPR, word_type(), operate(lowerer, NOP_EXPR, word_type(), end),
                       operate(lowerer, NOP_EXPR, word_type(), low));
  if (loop->operand_count > 2) /* Each iteration stands for a whole period. */
    trips =
        operate(lowerer, MULT_EXPR, word_type(), trips, lower_expr(lowerer, loop->operands[2], word_type()));
  lowerer.emit(build_addition(count_of(lowerer, loop), trips));
}

void count_iteration(Lowerer &lowerer, const Stmt *loop) {
  lowerer.emit(build_addition(count_of(lowerer, loop), word(1)));
}

void count_fallback(Lowerer &lowerer, Reason reason) {
  const Probes &probes = lowerer.probes;
  if (!probes.measured) return;
  tree earlier = as_name(lowerer, probes.reason, word_type());
  tree is_first = operate(lowerer, EQ_EXPR, boolean_type_node, earlier, word(0));
  lowerer.emit(gimple_build_assign(probes.reason, COND_EXPR, is_first, word(reason + 1), earlier));
}

void stop_probes(Lowerer &lowerer) {
  const Probes &probes = lowerer.probes;
  if (!probes.measured) return;
  std::vector<tree> arguments = {build_fold_addr_expr(probes.cell), string(probes.measured->slots),
                                 probes.start, ask_runtime(lowerer, "__loopsplit_elapsed", {probes.start}),
                                 probes.reason};
  size_t fixed = arguments.size();
  arguments.insert(arguments.end(), probes.slots.begin(), probes.slots.end());
  lowerer.emit(call_runtime("__loopsplit_leave", void_type_node, arguments, fixed));
}

/* A call that an exception ends is counted, and not timed. */
void probe_original(Lowerer &lowerer) {
  if (!lowerer.probes.measured) return;
  if (lowerer.probes.measured->counts_original) {
    count_original_loops(lowerer.probes);
    note_divisors(lowerer.probes, lowerer.origin);
  }
  std::set<edge> probed;
  for (const Site &site : lowerer.origin.sites) {
    if (!site.exit || site.exit->flags & EDGE_COMPLEX || !probed.insert(site.exit).second) continue;
    lowerer.block = split_edge(site.exit);
    stop_probes(lowerer);
  }
}
