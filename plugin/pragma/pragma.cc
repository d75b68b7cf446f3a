/* The pragma in the C and C++ front ends.

   The handler leaves an inert branch hint. Once the function is parsed, the hint moves into the next loop.
   Once it is lowered to GENERIC, the hint becomes a marker. */
#include "plugin/lift/arrays.h"
#include "plugin/pragma/front_end.h"
#include "plugin/pragma/hints.h"
#include "plugin/pragma/markers.h"
#include "plugin/report/report.h"

namespace {

bool any_pragma, any_precompiled;
void (*next_pch_hook)();

void handle_pragma(cpp_reader *) {
  read_line();
  any_pragma = true;
}

/* The statement that a scope, a clean-up or an OpenMP construct wraps. */
tree wrapped_statement(tree node) {
  switch (TREE_CODE(node)) {
  case BIND_EXPR: return BIND_EXPR_BODY(node);
  case CLEANUP_POINT_EXPR:
  case TRY_FINALLY_EXPR:
  case CLEANUP_STMT:
  case OMP_PARALLEL:
  case OMP_TEAMS:
  case OMP_TARGET:
  case OMP_MASTER:
  case OMP_TASKGROUP: return TREE_OPERAND(node, 0);
  default: return is_openmp_loop(node) ? OMP_FOR_BODY(node) : NULL_TREE;
  }
}

/* Finds the first loop. `*first_line` becomes the earliest line of the statements before it, which
   belong to the loop's own header unless they are on an earlier line. */
tree first_loop(tree node, int *first_line) {
  if (!node || body_of_loop(node)) return node;
  if (TREE_CODE(node) != STATEMENT_LIST) {
    if (tree inner = wrapped_statement(node)) return first_loop(inner, first_line);
    bool counts =
        EXPR_HAS_LOCATION(node) && TREE_CODE(node) != DEBUG_BEGIN_STMT && TREE_CODE(node) != LABEL_EXPR;
    if (counts) *first_line = std::min(*first_line, EXPR_LINENO(node));
    if (hint_payload(node, UNBOUND)) *first_line = 0;
    return NULL_TREE;
  }
  for (tree_stmt_iterator at = tsi_start(node); !tsi_end_p(at); tsi_next(&at))
    if (tree loop = first_loop(tsi_stmt(at), first_line)) return loop;
  return NULL_TREE;
}

tree loop_after(tree_stmt_iterator at) {
  int first_line = INT_MAX;
  for (tsi_next(&at); !tsi_end_p(at); tsi_next(&at))
    if (tree loop = first_loop(tsi_stmt(at), &first_line))
      return !EXPR_HAS_LOCATION(loop) || EXPR_LINENO(loop) <= first_line ? loop : NULL_TREE;
  return NULL_TREE;
}

tree bound_hint(MarkerKind kind, int id, tree clauses, location_t location) {
  tree numbers = build_tree_list(size_int(static_cast<int>(kind)), size_int(id));
  tree hint = make_hint(BOUND, build_tree_list(numbers, clauses), location);
  TREE_SIDE_EFFECTS(hint) = true; /* Or else GCC drops a body that is otherwise empty. */
  return hint;
}

/* C's nested functions have no callback of their own. */
void walk_function(tree function, walk_tree_fn visit, void *data) {
  walk_tree_without_duplicates(&DECL_SAVED_TREE(function), visit, data);
}

void walk_nested_functions(tree node, walk_tree_fn visit) {
  for (tree local = TREE_CODE(node) == BIND_EXPR ? BIND_EXPR_VARS(node) : NULL_TREE; local;
       local = DECL_CHAIN(local))
    if (TREE_CODE(local) == FUNCTION_DECL && !DECL_EXTERNAL(local) && DECL_SAVED_TREE(local))
      walk_function(local, visit, local);
}

tree find_local_array(tree *node, int *, void *name) {
  for (tree local = TREE_CODE(*node) == BIND_EXPR ? BIND_EXPR_VARS(*node) : NULL_TREE; local;
       local = DECL_CHAIN(local))
    if (is_local_array(local) && DECL_NAME(local) == name) return local;
  return NULL_TREE;
}

void check_arrays(tree function, const Clauses &clauses, const std::vector<PragmaLine> &lines) {
  for (const List *names : {&clauses.registers, &clauses.inlined})
    EACH_ITEM (const char, name, *names) {
      const char *clause = names == &clauses.inlined ? "inline" : "registers";
      tree identifier = get_identifier(name);
      tree array = walk_tree_without_duplicates(&DECL_SAVED_TREE(function), find_local_array, identifier);
      if (array && (!optimizes_for_speed(function) || keep_out_of_return_slot(function, array))) continue;
      for (const PragmaLine &line : lines) {
        tree entry = value_member(identifier, line.arrays);
        if (entry && !TREE_PURPOSE(entry))
          error_at(line.location, "loopsplit: %<%s(%s)%> names an unknown array", clause, name);
        else if (entry && optimizes_for_speed(function))
          report_unserved(line.location, clauses, array ? UNSERVED_RESULT : UNSERVED_ARRAY,
                          (std::string(clause) + "(" + name + ")").c_str(), false);
      }
    }
}

tree claim_cut(tree *node, int *descend, void *count) {
  *descend = !body_of_loop(*node);
  if (!is_cut(*node)) return NULL_TREE;
  if (++*static_cast<int *>(count) > 1)
    error_at(EXPR_LOCATION(*node), "loopsplit: a loop may have only one %<cut%>");
  *node = bound_hint(MarkerKind::cut, 0, get_identifier(""), EXPR_LOCATION(*node));
  return NULL_TREE;
}

tree find_pragma(tree *node, int *, void *) { return hint_payload(*node, UNBOUND); }

/* GCC makes a function of such a region. */
tree find_unmarked_region(tree *node, int *, void *) {
  return is_outlined(*node) && divides_by_variable(*node) &&
                 !walk_tree_without_duplicates(node, find_pragma, nullptr)
             ? *node
             : NULL_TREE;
}

/* Pragmas from several files meet at a link, or in a precompiled header. */
int fresh_id(location_t location) {
  static size_t count;
  size_t id =
      hash_mix(hash_mix(++count, LOCATION_LINE(location)), htab_hash_string(lbasename(main_input_filename)));
  return static_cast<int>(id % INT_MAX);
}

void bind(tree function, tree_stmt_iterator at, tree loop, const std::vector<PragmaLine> &lines) {
  location_t location = expansion_point_location(EXPR_LOC_OR_LOC(loop, EXPR_LOCATION(tsi_stmt(at))));
  ScopedArena arena;
  Clauses clauses;
  if (!join_lines(&arena, lines, &clauses)) {
    *tsi_stmt_ptr(at) = build_empty_stmt(location);
    return;
  }
  check_arrays(function, clauses, lines);
  tree *body = body_of_loop(loop);
  int cuts = 0;
  if (clauses.rotate) walk_tree(body, claim_cut, &cuts, nullptr);
  if (optimizes_for_speed(function) && walk_tree_without_duplicates(body, find_unmarked_region, nullptr))
    report_unserved(location, clauses, UNSERVED_OPENMP_REGION, nullptr, true);
  int id = fresh_id(location);
  tree text = get_identifier(clauses_text(&arena, &clauses));
  auto hint = [&](MarkerKind kind, location_t where) { return bound_hint(kind, id, text, where); };
  if (!never_repeats(loop)) *body = in_sequence(hint(MarkerKind::inside, location), *body);
  /* Nothing may come between the constructs of an OpenMP loop, and nothing jumps out of it. */
  *tsi_stmt_ptr(at) = is_openmp_loop(loop) ? build_empty_stmt(location) : hint(MarkerKind::before, location);
  if (is_openmp_loop(loop)) return;
  for (tree *jump : jumps_out_of(body)) *jump = in_sequence(hint(MarkerKind::end, UNKNOWN_LOCATION), *jump);
  /* With a location, GCC warns if it falls through to a `case`, as it would of the loop. */
  tree marked = in_sequence(
      loop, hint(MarkerKind::end, ends_by_its_test(loop) ? EXPR_LOCATION(loop) : UNKNOWN_LOCATION));
  if (never_repeats(loop)) marked = in_sequence(hint(MarkerKind::once, location), marked);
  *place_of(loop, at) = marked;
}

tree bind_in(tree *node, int *, void *function) {
  walk_nested_functions(*node, bind_in);
  if (TREE_CODE(*node) == STATEMENT_LIST)
    for (tree_stmt_iterator at = tsi_start(*node); !tsi_end_p(at); tsi_next(&at)) {
      if (!hint_payload(tsi_stmt(at), UNBOUND) || is_cut(tsi_stmt(at))) continue;
      std::vector<PragmaLine> lines = take_lines(at);
      if (tree loop = loop_after(at)) bind(static_cast<tree>(function), at, loop, lines);
    }
  if (!hint_payload(*node, UNBOUND)) return NULL_TREE;
  if (is_cut(*node))
    error_at(EXPR_LOCATION(*node),
             "loopsplit: %<cut%> must stand in the body of a loop that has the %<rotate%> clause");
  else
    error_at(EXPR_LOCATION(*node),
             "loopsplit: the pragma must be followed by a %<for%>, %<while%> or %<do%> loop%s",
             PRAGMA_CAN_REPLACE_BODY
                 ? "; as the body of another statement, the two need braces in this version of GCC"
                 : "");
  *node = build_empty_stmt(EXPR_LOCATION(*node));
  return NULL_TREE;
}

tree finish_in(tree *node, int *, void *function) {
  walk_nested_functions(*node, finish_in);
  tree payload = hint_payload(*node, BOUND);
  if (!payload) return NULL_TREE;
  tree numbers = TREE_PURPOSE(payload);
  *node = !optimizes_for_speed(static_cast<tree>(function))
              ? build_empty_stmt(UNKNOWN_LOCATION)
              : build_marker(static_cast<MarkerKind>(tree_to_shwi(TREE_PURPOSE(numbers))),
                             static_cast<int>(tree_to_shwi(TREE_VALUE(numbers))),
                             IDENTIFIER_POINTER(TREE_VALUE(payload)), EXPR_LOCATION(*node));
  return NULL_TREE;
}

tree collect_helper(tree *node, int *, void *helpers) {
  if (TREE_CODE(*node) == FUNCTION_DECL && DECL_ARTIFICIAL(*node) && DECL_SAVED_TREE(*node))
    static_cast<std::vector<tree> *>(helpers)->push_back(*node);
  return NULL_TREE;
}

/* A coroutine's body has moved into a helper, for which GCC may make no callback. */
void visit_function(void *data, walk_tree_fn visit) {
  tree function = static_cast<tree>(data);
  if ((!any_pragma && !any_precompiled) || TREE_CODE(function) != FUNCTION_DECL || !DECL_SAVED_TREE(function))
    return;
  std::vector<tree> bodies = {function};
  if (DECL_STRUCT_FUNCTION(function) && DECL_STRUCT_FUNCTION(function)->coroutine_component)
    walk_function(function, collect_helper, &bodies);
  for (tree body : bodies) walk_function(body, visit, body);
}

void note_precompiled_header() {
  any_precompiled = true;
  if (next_pch_hook) next_pch_hook();
}

/* Under -g3 each definition goes to the debug writer, which has not started yet. */
void define_macro() {
  cpp_callbacks *callbacks = cpp_get_callbacks(parse_in);
  auto listener = callbacks->define;
  if (!flag_preprocess_only) callbacks->define = nullptr;
  cpp_define(parse_in, "__LOOPSPLIT__=1");
  callbacks->define = listener;
}

} // namespace

void register_pragma(void *, void *) {
  /* Under -E -fdirectives-only, GCC 12 drops a pragma that it knows, and passes on one that it does not. */
  if (!flag_preprocess_only || !cpp_get_options(parse_in)->directives_only)
    c_register_pragma_with_expansion(nullptr, "loopsplit", handle_pragma);
  if (!cpp_get_options(parse_in)->preprocessed) define_macro();
  watch_preprocessor();
  next_pch_hook = lang_post_pch_load;
  lang_post_pch_load = note_precompiled_header;
}

bool headers_are_precompiled() { return any_precompiled; }
void bind_pragmas(void *function, void *) { visit_function(function, bind_in); }
void finish_pragmas(void *function, void *) { visit_function(function, finish_in); }
