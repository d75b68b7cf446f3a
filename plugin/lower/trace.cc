/* The `trace` argument: code that says, once, that an original loop ran and why. */
#include "plugin/lower/lowerer.h"

namespace {

bool is_asked_for(const Stmt *stmt) {
  return stmt->kind == STMT_FOR && !as_loop(stmt)->is.host && !as_loop(stmt)->is.frame;
}

const Stmt *nest_around(const Stmt *at) {
  const Stmt *found = nullptr;
  for (const Stmt *outer = at; outer; outer = stmt_parent(outer))
    if (is_asked_for(outer)) found = outer;
  for (int i = at->region_count - 1; i >= 0 && !found; i--)
    EACH_NESTED (inner, &at->regions[i])
      if (!found && is_asked_for(inner)) found = inner;
  return found || !stmt_parent(at) ? found : nest_around(stmt_parent(at));
}

/* It is weak and named after the message, so all copies of a nest in a program share it. */
tree said_flag(const char *message) {
  ScopedArena arena;
  tree name = get_identifier(arena_format(&arena, "__loopsplit_said_%zx", hash_text(0, message)));
  if (varpool_node *known = varpool_node::get_for_asmname(name)) return known->decl;
  tree flag = build_decl(BUILTINS_LOCATION, VAR_DECL, name, unsigned_type_node);
  TREE_STATIC(flag) = TREE_PUBLIC(flag) = DECL_WEAK(flag) = DECL_PRESERVE_P(flag) = true;
  TREE_ADDRESSABLE(flag) = DECL_ARTIFICIAL(flag) = DECL_IGNORED_P(flag) = DECL_VISIBILITY_SPECIFIED(flag) =
      true;
  DECL_VISIBILITY(flag) = VISIBILITY_HIDDEN;
  SET_DECL_ASSEMBLER_NAME(flag, name);
  varpool_node::add(flag);
  return flag;
}

/* It calls reserved names, which no function of the program can hide, and leaves errno as it was. */
void print(Lowerer &lowerer, const char *text) {
  tree pointer = build_pointer_type(integer_type_node);
  gcall *locate =
      gimple_build_call(build_fn_decl("__errno_location", build_function_type_list(pointer, NULL_TREE)), 0);
  gimple_call_set_lhs(locate, make_ssa_name(pointer));
  lowerer.emit(locate);
  tree saved = as_name(lowerer, build_simple_mem_ref(gimple_call_lhs(locate)), integer_type_node);
  tree type =
      build_function_type_list(ssizetype, integer_type_node, const_ptr_type_node, size_type_node, NULL_TREE);
  lowerer.emit(gimple_build_call(build_fn_decl(OPTION_GLIBC ? "__write" : "write", type), 3,
                                 build_int_cst(integer_type_node, STDERR_FILENO),
                                 build_string_literal(strlen(text) + 1, text),
                                 build_int_cstu(size_type_node, strlen(text))));
  lowerer.emit(gimple_build_assign(build_simple_mem_ref(gimple_call_lhs(locate)), saved));
}

} // namespace

void trace_fallback(Lowerer &lowerer, const Stmt *at, const char *why) {
  if (!options.trace) return;
  const Stmt *nest = nest_around(at);
  expanded_location place = expand_location(nest ? lowerer.origin.traced_at.at(lowerer.site(nest).loop)
                                                 : DECL_SOURCE_LOCATION(current_function_decl));
  ScopedArena arena;
  const char *message =
      arena_format(&arena, "%s:%d: loopsplit: ran the original loop: %s\n", place.file, place.line, why);
  tree said = make_ssa_name(unsigned_type_node);
  gcall *claim =
      gimple_build_call(builtin_decl_explicit(BUILT_IN_SYNC_LOCK_TEST_AND_SET_4), 2,
                        build_fold_addr_expr(said_flag(message)), build_one_cst(unsigned_type_node));
  gimple_call_set_lhs(claim, said);
  gimple_call_set_nothrow(claim, true);
  lowerer.emit(claim);
  auto ways = branch(lowerer, {EQ_EXPR, said, build_zero_cst(unsigned_type_node), false},
                     profile_probability::very_unlikely());
  lowerer.block = ways.first;
  print(lowerer, message);
  join(lowerer, {ways.first, ways.second});
}
