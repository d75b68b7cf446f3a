/* Looks up the names of a factor in C. */
#include "plugin/pragma/names.h"

#include "c-tree.h"

namespace {

/* Ends `const int n = n`. */
enum { LONGEST_DEFINITION = 64 };

/* GCC replaces a `const` variable only when it optimizes, and a pragma must be right at -O0 too. */
tree folded(tree value, int depth) {
  if (depth == LONGEST_DEFINITION) return value;
  tree_code code = TREE_CODE(value);
  tree type = TREE_TYPE(value);
  if (code == CONST_DECL || (code == VAR_DECL && TREE_READONLY(value) && !TREE_THIS_VOLATILE(value)))
    return DECL_INITIAL(value) ? folded(DECL_INITIAL(value), depth + 1) : value;
  auto operand = [&](int i) { return folded(TREE_OPERAND(value, i), depth + 1); };
  if (code == COND_EXPR) {
    tree test = operand(0);
    return TREE_CODE(test) == INTEGER_CST ? operand(integer_zerop(test) ? 2 : 1) : value;
  }
  bool is_unary = UNARY_CLASS_P(value) || code == TRUTH_NOT_EXPR;
  if (!is_unary && !BINARY_CLASS_P(value) && !truth_value_p(code)) return value;
  tree first = operand(0);
  if (!CONSTANT_CLASS_P(first)) return value;
  if (is_unary) return fold_build1(code, type, first);
  tree second = operand(1);
  return CONSTANT_CLASS_P(second) ? fold_build2(code, type, first, second) : value;
}

tree declaration_of(Lookup &lookup, const Phrase *name) {
  if (name->of || name->has_template_arguments) return lookup.fail(MEANS_INVALID, name);
  tree declaration = lookup_name(get_identifier(name->word));
  if (!declaration && !strcmp(name->word, "bool")) declaration = lookup_name(get_identifier("_Bool"));
  if (!declaration || error_operand_p(declaration)) return lookup.fail(MEANS_NOTHING, name);
  if (TREE_CODE(declaration) == FUNCTION_DECL) return lookup.fail(MEANS_FUNCTION, name);
  TREE_USED(declaration) = true;
  mark_exp_read(declaration);
  maybe_record_typedef_use(declaration);
  return declaration;
}

tree member_type(tree type, tree name) {
  for (tree field = RECORD_OR_UNION_TYPE_P(type) ? TYPE_FIELDS(type) : NULL_TREE; field;
       field = DECL_CHAIN(field)) {
    if (DECL_NAME(field) == name) return DECL_C_BIT_FIELD(field) ? NULL_TREE : TREE_TYPE(field);
    if (tree inner = DECL_NAME(field) ? NULL_TREE : member_type(TREE_TYPE(field), name)) return inner;
  }
  return NULL_TREE;
}

tree element_type(tree type) {
  return POINTER_TYPE_P(type) || TREE_CODE(type) == ARRAY_TYPE || VECTOR_TYPE_P(type) ? TREE_TYPE(type)
                                                                                      : NULL_TREE;
}

tree array_type(Lookup &lookup, tree element, const Phrase *length) {
  tree count = c_value_of(lookup, length);
  if (!COMPLETE_TYPE_P(element) || !tree_fits_uhwi_p(count) || tree_to_uhwi(count) - 1 >= INT_MAX)
    return NULL_TREE;
  return build_array_type_nelts(element, tree_to_uhwi(count));
}

/* The type that the phrase is, or has. */
tree type_in(Lookup &lookup, const Phrase *phrase, bool *is_type) {
  if (phrase->kind == PHRASE_NAME) {
    tree declaration = declaration_of(lookup, phrase);
    *is_type = TREE_CODE(declaration) == TYPE_DECL;
    return lookup.failed() ? error_mark_node : TREE_TYPE(declaration);
  }
  if (phrase->kind == PHRASE_TAG && phrase->of->kind == PHRASE_NAME) {
    *is_type = true;
    tree_code code = *phrase->word == 'u' ? UNION_TYPE : *phrase->word == 'e' ? ENUMERAL_TYPE : RECORD_TYPE;
    return xref_tag(code, get_identifier(phrase->of->word));
  }
  if (!phrase->of) return lookup.fail(MEANS_TOO_COMPLEX, phrase);
  tree inner = type_in(lookup, phrase->of, is_type);
  if (inner == error_mark_node) return lookup.fail(MEANS_INVALID, phrase->of);
  tree type = NULL_TREE;
  if (*is_type)
    type = phrase->kind == PHRASE_CONST       ? inner
           : phrase->kind == PHRASE_POINTER   ? build_pointer_type(inner)
           : phrase->kind == PHRASE_SUBSCRIPT ? array_type(lookup, inner, subscript_of(phrase))
                                              : NULL_TREE;
  else if (phrase->kind == PHRASE_SUBSCRIPT || phrase->kind == PHRASE_DEREFERENCE)
    type = element_type(inner);
  else if (phrase->kind == PHRASE_DOT)
    type = member_type(inner, get_identifier(phrase->word));
  else if (phrase->kind == PHRASE_ARROW && element_type(inner))
    type = member_type(element_type(inner), get_identifier(phrase->word));
  return type ? type : lookup.fail(MEANS_INVALID, phrase);
}

} // namespace

tree c_value_of(Lookup &lookup, const Phrase *phrase) {
  if (phrase->kind == PHRASE_NUMBER) return build_int_cst(long_long_integer_type_node, phrase->number);
  bool is_type = false;
  tree type = type_in(lookup, phrase->kind == PHRASE_SIZEOF ? phrase->of : phrase, &is_type);
  if (type == error_mark_node) return lookup.fail(MEANS_INVALID, phrase);
  if (phrase->kind == PHRASE_SIZEOF)
    return tree_fits_uhwi_p(TYPE_SIZE_UNIT(type)) ? TYPE_SIZE_UNIT(type)
                                                  : lookup.fail(MEANS_NO_SIZE, phrase->of);
  if (is_type) return lookup.fail(MEANS_TYPE, phrase);
  if (!INTEGRAL_TYPE_P(type)) return lookup.fail(MEANS_NO_INTEGER, phrase);
  if (phrase->kind != PHRASE_NAME) return lookup.fail(MEANS_VARIABLE, phrase);
  return folded(declaration_of(lookup, phrase), 0);
}
