/* Gives tables and fences their places on the stack, and looks after the frame that holds them.

   All nests of a function share two local arrays: one for a table, and a small one, which GCC can keep in
   registers, for lanes. Where the core says so, each is taken with `alloca` and given back after its
   region. */
#include "plugin/lower/lowerer.h"

namespace {

enum { TABLE_ALIGNMENT = 64, LANES_ALIGNMENT = 16, GUARD_PAGE_LOG = 12 };

/* These outlive the rewrite. */
StackPlan plan;
std::set<unsigned> array_numbers;

tree call(Lowerer &lowerer, gcall *stmt) {
  gimple_call_set_lhs(stmt, make_ssa_name(ptr_type_node));
  lowerer.emit(stmt);
  return gimple_call_lhs(stmt);
}

tree create_array(long bytes, unsigned alignment) {
  HOST_WIDE_INT limit = std::exchange(warn_larger_than_size, HOST_WIDE_INT_MAX);
  tree array = create_tmp_var(build_array_type_nelts(char_type_node, bytes), "table");
  warn_larger_than_size = limit;
  SET_DECL_ALIGN(array, alignment * BITS_PER_UNIT);
  DECL_USER_ALIGN(array) = true;
  silence_warnings(array);
  array_numbers.insert(DECL_UID(array));
  return array;
}

bool ends_array(const gimple *stmt) {
  return gimple_clobber_p(stmt) && DECL_P(gimple_assign_lhs(stmt)) &&
         array_numbers.count(DECL_UID(gimple_assign_lhs(stmt)));
}

/* The limits are the user's for the user's own code, and say nothing true of what a rewrite has spilt. */
void mute_limit(HOST_WIDE_INT &limit) {
  bool own_locals_pass = plan.passes_limit && maybe_gt(get_frame_size(), limit);
  if (limit >= 0 && limit < HOST_WIDE_INT_MAX && !own_locals_pass)
    override_option(limit, HOST_WIDE_INT_MAX - 1);
}

class MuteLimits : public rtl_opt_pass {
public:
  MuteLimits()
      : rtl_opt_pass({RTL_PASS, "loopsplit_frame", OPTGROUP_NONE, TV_PLUGIN_RUN, 0, 0, 0, 0, 0}, g) {}
  bool gate(function *) override { return function_has_copies(); }
  unsigned execute(function *) override {
    mute_limit(warn_stack_usage);
    mute_limit(warn_frame_larger_than_size);
    return 0;
  }
};

} // namespace

Stack::Stack(const StackPlan &chosen) {
  plan = chosen;
  array_numbers.clear();
}

tree Stack::cell_for(tree type) {
  tree &cell = cells[TYPE_MAIN_VARIANT(type)];
  if (!cell) cell = create_volatile_cell(type, "fence");
  return cell;
}

void open_table(Lowerer &lowerer, const Stmt *table) {
  const Settings &settings = lowerer.nest->settings;
  bool is_small = table_takes_small_place(lowerer.nest, table);
  unsigned alignment = is_small ? LANES_ALIGNMENT : TABLE_ALIGNMENT;
  if (!plan.is_taken_on_demand) {
    tree &array = lowerer.stack.arrays[is_small];
    if (!array) array = create_array(is_small ? settings.lanes : settings.stack, alignment);
    return lowerer.define(table->result, array);
  }
  lowerer.tops[table] = call(lowerer, gimple_build_call(builtin_decl_explicit(BUILT_IN_STACK_SAVE), 0));
  gcall *take = gimple_build_call(builtin_decl_explicit(BUILT_IN_ALLOCA_WITH_ALIGN), 2,
                                  size_int(as_table(table)->bytes), size_int(alignment * BITS_PER_UNIT));
  gimple_call_set_alloca_for_var(take, true);
  cfun->calls_alloca = true;
  lowerer.define(table->result, call(lowerer, take));
  /* In the function's outermost scope, GCC would make a local array of a small one. */
  gimple_set_block(take, NULL_TREE);
}

void close_table(Lowerer &lowerer, const Stmt *table) {
  if (!lowerer.block) return;
  tree array = lowerer.values.at(table->result);
  if (plan.is_taken_on_demand)
    lowerer.emit(gimple_build_call(builtin_decl_explicit(BUILT_IN_STACK_RESTORE), 1, lowerer.tops.at(table)));
  else
    lowerer.emit(gimple_build_assign(array, build_clobber(TREE_TYPE(array))));
}

void close_tables_left_by(Lowerer &lowerer, const Stmt *jump) {
  for (const Stmt *table = jump; (table = enclosing_table(table));)
    if (jump->kind == STMT_EXIT || !stmt_contains(table, jump->target->definition))
      close_table(lowerer, table);
}

void finish_frame() {
  /* GCC gives the place of a dead array to another variable, even if it has hoisted an address in the array
     out of a loop that brings it to life again. */
  for (gimple *clobber : statements_where(ends_array)) remove_stmt(clobber);
  name_locals_in_use();
  protect_short_paths(plan.has_cells);
  if (!plan.is_probed || flag_stack_clash_protection || flag_stack_check != NO_STACK_CHECK) return;
  override_option(flag_stack_clash_protection, 1);
  override_option(param_stack_clash_protection_guard_size, GUARD_PAGE_LOG);
  override_option(param_stack_clash_protection_probe_interval, GUARD_PAGE_LOG);
}

opt_pass *make_frame_pass() { return new MuteLimits(); }
