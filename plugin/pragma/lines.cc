/* An unbound hint holds the text of its line, which is parsed again once its function is complete. Operands
   that depend on a template's parameters travel in a carrier, the statement after the hint. */
#include "plugin/pragma/front_end.h"
#include "plugin/pragma/hints.h"
#include "plugin/pragma/names.h"

namespace {

/* The places in the payload. A dependent operand is null. */
enum { TEXT, OPERANDS, ARRAYS, PAYLOAD_LENGTH };

std::string read_tokens(location_t *last, location_t *inner_pragma) {
  std::string text;
  tree token;
  allow_pragma_operator(false);
  for (cpp_ttype kind; (kind = pragma_lex(&token, last)) != CPP_EOF; text += ' ') {
    if (kind == CPP_PRAGMA || (kind == CPP_NAME && id_equal(token, "_Pragma"))) *inner_pragma = *last;
    if (kind == CPP_NAME)
      text += IDENTIFIER_POINTER(token);
    else if (kind == CPP_NUMBER && TREE_CODE(token) == INTEGER_CST)
      text += std::to_string(tree_fits_shwi_p(token) ? tree_to_shwi(token) : HOST_WIDE_INT_MAX);
    else
      text += kind == CPP_NUMBER ? "0.5" : kind > CPP_LAST_PUNCTUATOR ? "\"...\"" : cpp_type2name(kind, 0);
  }
  allow_pragma_operator(true);
  return text;
}

Meaning meaning_of(tree value) {
  if (!value) return {MEANS_DEPENDENT, 0, nullptr};
  if (!TREE_TYPE(value) || !INTEGRAL_TYPE_P(TREE_TYPE(value))) return {MEANS_NO_INTEGER, 0, nullptr};
  if (TREE_CODE(value) != INTEGER_CST) return {MEANS_VARIABLE, 0, nullptr};
  return {MEANS_NUMBER, tree_fits_shwi_p(value) ? tree_to_shwi(value) : HOST_WIDE_INT_MAX, nullptr};
}

struct Operands {
  tree all = NULL_TREE;
  std::vector<tree> dependent;
};

Meaning look_up(void *context, const Phrase *phrase) {
  auto *operands = static_cast<Operands *>(context);
  Lookup lookup;
  tree value = c_dialect_cxx() ? cxx_value_of(lookup, phrase) : c_value_of(lookup, phrase);
  if (lookup.failed()) return lookup.fault;
  if (c_dialect_cxx() && cxx_is_dependent(value)) {
    operands->dependent.push_back(value);
    value = NULL_TREE;
  }
  operands->all = chainon(operands->all, build_tree_list(NULL_TREE, value));
  return meaning_of(value);
}

Meaning recall_next(void *context, const Phrase *) {
  return meaning_of(*(*static_cast<const tree **>(context))++);
}

tree named_arrays(const Clauses &clauses) {
  tree arrays = NULL_TREE;
  for (const List &names : {clauses.registers, clauses.inlined})
    EACH_ITEM (const char, name, names) {
      tree identifier = get_identifier(name);
      arrays = tree_cons(lookup_name(identifier) ? identifier : NULL_TREE, identifier, arrays);
    }
  return arrays;
}

tree_stmt_iterator statement_after(tree_stmt_iterator at) {
  do tsi_next(&at);
  while (!tsi_end_p(at) && TREE_CODE(tsi_stmt(at)) == DEBUG_BEGIN_STMT);
  return at;
}

std::vector<tree> take_carried_values(tree_stmt_iterator hint) {
  tree_stmt_iterator carrier = statement_after(hint);
  std::vector<tree> values = tsi_end_p(carrier) ? std::vector<tree>() : cxx_carried_values(tsi_stmt(carrier));
  if (!values.empty()) tsi_delink(&carrier);
  return values;
}

PragmaLine take_line(tree_stmt_iterator at) {
  tree payload = hint_payload(tsi_stmt(at), UNBOUND);
  PragmaLine line = {EXPR_LOCATION(tsi_stmt(at)),
                     IDENTIFIER_POINTER(TREE_VEC_ELT(payload, TEXT)),
                     {},
                     TREE_VEC_ELT(payload, ARRAYS)};
  std::vector<tree> carried;
  size_t taken = 0;
  for (tree operand = TREE_VEC_ELT(payload, OPERANDS); operand; operand = TREE_CHAIN(operand)) {
    tree value = TREE_VALUE(operand);
    if (!value && !taken) carried = take_carried_values(at);
    if (!value) value = taken < carried.size() ? carried[taken++] : error_mark_node;
    line.operands.push_back(value);
  }
  return line;
}

} // namespace

void read_line() {
  location_t location = expansion_point_location(input_location);
  location_t last = location;
  location_t inner_pragma = UNKNOWN_LOCATION;
  std::string text = read_tokens(&last, &inner_pragma);
  if (inner_pragma)
    return error_at(inner_pragma, "loopsplit: %<_Pragma%> puts another pragma inside this one");
  if (!current_function_decl || !cfun)
    return error_at(location, "loopsplit: the pragma must stand before a loop, inside a function");
  ScopedArena arena;
  Operands operands;
  Resolver resolver = {look_up, &operands};
  ClauseLine line = {text.c_str(), &resolver, replaced_words(&arena, location, last, false)};
  Clauses clauses = {};
  if (const char *problem = clauses_add(&arena, &line, &clauses))
    return error_at(location, "loopsplit: %s", problem);
  List erased = replaced_words(&arena, location, last, true);
  if (const char *problem = options.quiet ? nullptr : clauses_lost(&arena, &erased))
    warning_at(location, 0, "loopsplit: %s", problem);
  tree payload = make_tree_vec(PAYLOAD_LENGTH);
  TREE_VEC_ELT(payload, TEXT) = get_identifier(clauses.cut ? "cut" : text.c_str());
  TREE_VEC_ELT(payload, OPERANDS) = operands.all;
  TREE_VEC_ELT(payload, ARRAYS) = named_arrays(clauses);
  add_stmt(make_hint(UNBOUND, payload, location));
  if (!operands.dependent.empty()) add_stmt(cxx_make_carrier(operands.dependent));
}

bool is_cut(tree node) {
  tree payload = hint_payload(node, UNBOUND);
  return payload && id_equal(TREE_VEC_ELT(payload, TEXT), "cut");
}

std::vector<PragmaLine> take_lines(tree_stmt_iterator at) {
  std::vector<PragmaLine> lines = {take_line(at)};
  for (tree_stmt_iterator next;
       !tsi_end_p(next = statement_after(at)) && hint_payload(tsi_stmt(next), UNBOUND); tsi_delink(&next))
    lines.push_back(take_line(next));
  return lines;
}

bool join_lines(Arena *arena, const std::vector<PragmaLine> &lines, Clauses *clauses) {
  *clauses = {};
  location_t only = UNKNOWN_LOCATION;
  for (const PragmaLine &line : lines) {
    /* GCC has said why it could not substitute an operand. */
    if (std::any_of(line.operands.begin(), line.operands.end(),
                    [](tree value) { return error_operand_p(value); }))
      return false;
    const tree *next = line.operands.data();
    Resolver resolver = {recall_next, static_cast<void *>(&next)};
    ClauseLine source = {line.text, &resolver, {}};
    if (const char *problem = clauses_add(arena, &source, clauses)) {
      error_at(line.location, "loopsplit: %s", problem);
      return false;
    }
    if (clauses->only && !only) only = line.location;
  }
  const char *problem = clauses_incomplete(clauses);
  if (problem) error_at(only, "loopsplit: %s", problem);
  return !problem;
}
