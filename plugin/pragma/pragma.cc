/* The pragma in the C and C++ front ends.

   The handler leaves an inert branch hint, which templates and constant evaluation accept, with the
   clauses on its operand's type. Once the function is parsed, the hint moves into the next loop. Once
   it is lowered to GENERIC, the hint becomes a marker. */
#include "plugin/pragma/markers.h"
#include "plugin/pragma/statements.h"
#include "plugin/report/report.h"

namespace {

const char UNBOUND[] = "loopsplit pragma";
const char BOUND[] = "loopsplit marker";
bool any_pragma, any_precompiled;
void (*next_pch_hook)();

tree make_hint(const char *state, tree payload, location_t location) {
  tree type = build_distinct_type_copy(integer_type_node);
  TYPE_ATTRIBUTES(type) = build_tree_list(get_identifier(state), payload);
  tree hint = build_predict_expr(PRED_CONTINUE, TAKEN);
  TREE_OPERAND(hint, 0) = build_int_cst(type, PRED_CONTINUE);
  SET_EXPR_LOCATION(hint, location);
  return hint;
}

tree hint_payload(tree node, const char *state) {
  tree attribute =
      TREE_CODE(node) == PREDICT_EXPR ? TYPE_ATTRIBUTES(TREE_TYPE(TREE_OPERAND(node, 0))) : NULL_TREE;
  return attribute && id_equal(TREE_PURPOSE(attribute), state) ? TREE_VALUE(attribute) : NULL_TREE;
}

std::string read_tokens() {
  std::string text;
  tree token;
  location_t location;
  for (cpp_ttype kind; (kind = pragma_lex(&token, &location)) != CPP_EOF; text += ' ') {
    if (kind == CPP_NAME)
      text += IDENTIFIER_POINTER(token);
    else if (kind == CPP_NUMBER && TREE_CODE(token) == INTEGER_CST)
      text += std::to_string(tree_fits_shwi_p(token) ? tree_to_shwi(token) : HOST_WIDE_INT_MAX);
    else
      text += kind == CPP_NUMBER ? "0.5" : kind > CPP_LAST_PUNCTUATOR ? "\"...\"" : cpp_type2name(kind, 0);
  }
  return text;
}

/* The payload is a list: the clauses, then those array names that are declared here at all. */
void handle_pragma(cpp_reader *) {
  location_t location = input_location;
  ScopedArena arena;
  Clauses clauses;
  const char *problem = clauses_parse(&arena, read_tokens().c_str(), &clauses);
  if (!problem && (!current_function_decl || !cfun))
    problem = "the pragma must stand before a loop, inside a function";
  if (problem) return error_at(location, "loopsplit: %s", problem);
  tree declared = NULL_TREE;
  for (const List &names : {clauses.registers, clauses.inlined})
    EACH_ITEM (const char, name, names)
      if (lookup_name(get_identifier(name))) declared = tree_cons(NULL_TREE, get_identifier(name), declared);
  add_stmt(make_hint(UNBOUND, tree_cons(NULL_TREE, get_identifier(clauses_text(&arena, &clauses)), declared),
                     location));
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
    if (VAR_P(local) && DECL_NAME(local) == name && TREE_CODE(TREE_TYPE(local)) == ARRAY_TYPE &&
        !is_global_var(local))
      return local;
  return NULL_TREE;
}

void check_arrays(tree function, const Clauses &clauses, tree declared, location_t location) {
  for (const List *names : {&clauses.registers, &clauses.inlined})
    EACH_ITEM (const char, name, *names) {
      const char *clause = names == &clauses.inlined ? "inline" : "registers";
      if (walk_tree_without_duplicates(&DECL_SAVED_TREE(function), find_local_array, get_identifier(name)))
        continue;
      if (!value_member(get_identifier(name), declared))
        error_at(location, "loopsplit: %<%s(%s)%> names an unknown array", clause, name);
      else if (optimizes_for_speed(function))
        report_unserved(location, clauses, UNSERVED_ARRAY, (std::string(clause) + "(" + name + ")").c_str(),
                        false);
    }
}

bool is_cut(tree node) {
  tree payload = hint_payload(node, UNBOUND);
  return payload && id_equal(TREE_VALUE(payload), "cut");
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

void bind(tree function, tree_stmt_iterator at, tree loop) {
  tree payload = hint_payload(tsi_stmt(at), UNBOUND);
  location_t location = expansion_point_location(EXPR_LOC_OR_LOC(loop, EXPR_LOCATION(tsi_stmt(at))));
  ScopedArena arena;
  Clauses clauses;
  clauses_parse(&arena, IDENTIFIER_POINTER(TREE_VALUE(payload)), &clauses);
  check_arrays(function, clauses, TREE_CHAIN(payload), EXPR_LOCATION(tsi_stmt(at)));
  tree *body = body_of_loop(loop);
  int cuts = 0;
  if (clauses.rotate) walk_tree(body, claim_cut, &cuts, nullptr);
  if (optimizes_for_speed(function) && walk_tree_without_duplicates(body, find_unmarked_region, nullptr))
    report_unserved(location, clauses, UNSERVED_OPENMP_REGION, nullptr, true);
  int id = fresh_id(location);
  auto hint = [&](MarkerKind kind, location_t where) {
    return bound_hint(kind, id, TREE_VALUE(payload), where);
  };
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
    for (tree_stmt_iterator at = tsi_start(*node); !tsi_end_p(at); tsi_next(&at))
      if (tree loop =
              hint_payload(tsi_stmt(at), UNBOUND) && !is_cut(tsi_stmt(at)) ? loop_after(at) : NULL_TREE)
        bind(static_cast<tree>(function), at, loop);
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
  c_register_pragma_with_expansion(nullptr, "loopsplit", handle_pragma);
  if (!cpp_get_options(parse_in)->preprocessed) define_macro();
  next_pch_hook = lang_post_pch_load;
  lang_post_pch_load = note_precompiled_header;
}

bool headers_are_precompiled() { return any_precompiled; }
void bind_pragmas(void *function, void *) { visit_function(function, bind_in); }
void finish_pragmas(void *function, void *) { visit_function(function, finish_in); }
