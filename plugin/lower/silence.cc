/* Keeps GCC's warnings as they are without the plugin.

   Copies hold accesses that never run, so they are silent, and so is all that GCC derives from them. The
   original speaks for the nest. It gets one more way in, which GCC cannot rule out until the end: so it
   outlives the warning passes, and GCC learns nothing of it from the guards that failed. */
#include "plugin/lower/lower.h"

namespace {

const char FALSE_UNTIL_THE_END[] = "/* loopsplit: zero */";
bool has_copies;

bool is_hidden_zero(const gimple *stmt) { return is_comment(stmt, FALSE_UNTIL_THE_END); }

} // namespace

/* Vector statements and library calls inherit a location or have none, but never the wish for silence. */
bool is_copy(const gimple *stmt) {
  location_t location = gimple_location(stmt);
  return !gimple_has_location(stmt) || (IS_ADHOC_LOC(location) && get_finish(location) == BUILTINS_LOCATION);
}

unsigned tag_of_copy(const gimple *stmt) {
  return gimple_has_location(stmt)
             ? static_cast<unsigned>(get_start(gimple_location(stmt)) - BUILTINS_LOCATION)
             : 0;
}

/* Both stand in the location's range, which GCC does not show if it ends outside the file. */
void mark_as_copy(gimple *stmt, unsigned tag) {
  location_t place = get_pure_location(gimple_location(stmt));
  source_range marks = source_range::from_locations(BUILTINS_LOCATION + tag, BUILTINS_LOCATION);
  if (place > BUILTINS_LOCATION)
    gimple_set_location(stmt, set_block(make_location(place, marks), gimple_block(stmt)));
  silence_warnings(stmt);
  if (std::exchange(has_copies, true)) return;
  /* GCC gives this warning as it folds any expression, even one that it makes itself and has no place for. */
  override_option(warn_strict_overflow, 0);
  /* And this one for a variable that it has given the register of one of ours. */
  override_option(warn_clobbered, 0);
}

void mark_as_copy(class loop *loop) {
  loop->warned_aggressive_loop_optimizations = true;
  /* GCC would warn that a loop which the user never wrote is not vectorized. */
  if (loop->force_vectorize) override_option(warn_openmp_simd, 0);
}

/* GCC no longer sees that the tests which set such a variable are the ones that protect its use. */
void silence_unset_values(std::vector<tree> names) {
  std::set<tree> seen(names.begin(), names.end());
  for (size_t i = 0; i < names.size(); i++) {
    gimple *definition = SSA_NAME_DEF_STMT(names[i]);
    if (SSA_NAME_IS_DEFAULT_DEF(names[i]) && ssa_undefined_value_p(names[i]))
      silence_warnings(SSA_NAME_VAR(names[i]));
    for (tree input : gimple_code(definition) == GIMPLE_PHI ? names_read_by(definition) : std::vector<tree>())
      if (seen.insert(input).second) names.push_back(input);
  }
}

gimple *build_hidden_zero(tree result) {
  return build_hidden_copy(FALSE_UNTIL_THE_END, result, integer_zero_node, "=r");
}

bool function_has_copies() { return has_copies; }

void forget_copies() { has_copies = false; }

std::vector<gimple *> copied_statements() { return statements_where(is_copy); }

unsigned silence_copies() {
  for (gimple *stmt : copied_statements()) silence_warnings(stmt);
  return 0;
}

unsigned finish_silencing() {
  silence_copies();
  std::vector<gimple *> zeros = statements_where(is_hidden_zero);
  for (gimple *zero : zeros) {
    replace_uses_by(TREE_VALUE(gimple_asm_output_op(as_a<gasm *>(zero), 0)), integer_zero_node);
    remove_stmt(zero);
  }
  return zeros.empty() ? 0 : TODO_cleanup_cfg;
}
