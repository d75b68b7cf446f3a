/* Looks up the names of a factor in C++. In a template the result may be an expression for GCC to
   instantiate. */
#include "plugin/pragma/cxx-compat.h"

#include "plugin/pragma/names.h"

namespace {

const char CARRIER[] = "loopsplit factors";

/* An operand of `sizeof` or `decltype` needs only a type, and a scope must be a type or a namespace. */
enum class Use { value, operand, type, scope };

tree entity_of(Lookup &lookup, const Phrase *phrase, Use use);

tree expression_of(Lookup &lookup, const Phrase *phrase, Use use) {
  tree entity = entity_of(lookup, phrase, use);
  return TYPE_P(entity) ? lookup.fail(MEANS_TYPE, phrase) : entity;
}

tree type_named_by(Lookup &lookup, const Phrase *phrase) {
  tree entity = entity_of(lookup, phrase, Use::type);
  return TYPE_P(entity) ? entity : lookup.fail(MEANS_NO_TYPE, phrase);
}

tree scope_named_by(Lookup &lookup, const Phrase *phrase) {
  tree scope = entity_of(lookup, phrase, Use::scope);
  if (TREE_CODE(scope) == NAMESPACE_DECL) return ORIGINAL_NAMESPACE(scope);
  bool has_members = TYPE_P(scope) && (MAYBE_CLASS_TYPE_P(scope) || TREE_CODE(scope) == ENUMERAL_TYPE);
  return has_members ? complete_type(TYPE_MAIN_VARIANT(scope)) : lookup.fail(MEANS_NO_SCOPE, phrase);
}

tree template_arguments(Lookup &lookup, const Phrase *name) {
  tree arguments = make_tree_vec(name->arguments.count);
  int count = 0;
  EACH_ITEM (const Phrase, argument, name->arguments) {
    tree entity = entity_of(lookup, argument, Use::value);
    /* The bounds of `T[2][3]` are applied in the wrong order, which only a size can bear. */
    if (TYPE_P(entity) && argument->kind != PHRASE_NAME && TREE_CODE(entity) == ARRAY_TYPE)
      lookup.fail(MEANS_TOO_COMPLEX, argument);
    TREE_VEC_ELT(arguments, count++) = entity;
  }
  SET_NON_DEFAULT_TEMPLATE_ARGS_COUNT(arguments, count);
  return arguments;
}

tree dependent_member(tree scope, tree identifier, tree arguments, Use use) {
  tree member =
      arguments ? build_min_nt_loc(input_location, TEMPLATE_ID_EXPR, identifier, arguments) : identifier;
  return use == Use::type || use == Use::scope ? make_typename_type(scope, member, typename_type, tf_error)
                                               : build_qualified_name(NULL_TREE, scope, member, arguments);
}

tree instance_of(Lookup &lookup, const Phrase *name, tree declaration, tree arguments) {
  declaration = maybe_get_template_decl_from_type_decl(declaration);
  if (variable_template_p(declaration)) return cxx_variable_instance(declaration, arguments);
  if (DECL_TYPE_TEMPLATE_P(declaration) || DECL_TEMPLATE_TEMPLATE_PARM_P(declaration))
    return finish_template_type(declaration, arguments, false);
  return lookup.fail(MEANS_NO_TEMPLATE, name);
}

bool is_run_time_object(tree declaration) {
  return TREE_CODE(declaration) == PARM_DECL || TREE_CODE(declaration) == FIELD_DECL ||
         (VAR_P(declaration) && !decl_maybe_constant_var_p(declaration));
}

tree reference_to(Lookup &lookup, const Phrase *name, tree scope, tree declaration, Use use) {
  if (is_normal_capture_proxy(declaration)) declaration = DECL_CAPTURED_VARIABLE(declaration);
  if (use == Use::value && is_run_time_object(declaration)) {
    tree type = non_reference(TREE_TYPE(declaration));
    return lookup.fail(SCALAR_FLOAT_TYPE_P(type) ? MEANS_NO_INTEGER : MEANS_VARIABLE, name);
  }
  cp_id_kind kind;
  bool is_variable = false;
  const char *problem = nullptr;
  tree identifier = TREE_CODE(declaration) == TEMPLATE_ID_EXPR ? declaration : get_identifier(name->word);
  tree reference = finish_id_expression(identifier, declaration, scope, &kind, false, true, &is_variable,
                                        false, true, false, false, &problem, input_location);
  mark_exp_read(reference);
  return reference;
}

tree entity_named(Lookup &lookup, const Phrase *name, Use use, LOOK_want want) {
  tree identifier = get_identifier(name->word);
  if (id_equal(identifier, "true") || id_equal(identifier, "false"))
    return constant_boolean_node(id_equal(identifier, "true"), boolean_type_node);
  if (id_equal(identifier, "this"))
    return use == Use::operand ? finish_this_expr() : lookup.fail(MEANS_VARIABLE, name);
  tree scope = name->of ? scope_named_by(lookup, name->of) : NULL_TREE;
  tree arguments = name->has_template_arguments ? template_arguments(lookup, name) : NULL_TREE;
  if (lookup.failed()) return error_mark_node;
  bool is_dependent = scope && TYPE_P(scope) && dependent_type_p(scope);
  if (is_dependent && dependent_scope_p(scope)) return dependent_member(scope, identifier, arguments, use);
  tree found = scope ? lookup_qualified_name(scope, identifier, want, false) : lookup_name(identifier, want);
  if (!found || found == error_mark_node)
    return is_dependent ? dependent_member(scope, identifier, arguments, use)
                        : lookup.fail(MEANS_NOTHING, name);
  if (TREE_CODE(found) == TREE_LIST) return lookup.fail(MEANS_AMBIGUOUS, name);
  found = strip_using_decl(found);
  if (is_overloaded_fn(found)) return lookup.fail(MEANS_FUNCTION, name);
  if (arguments) found = instance_of(lookup, name, found, arguments);
  if (error_operand_p(found)) return error_mark_node;
  switch (TREE_CODE(found)) {
  case TEMPLATE_DECL: return lookup.fail(MEANS_TEMPLATE, name);
  case NAMESPACE_DECL: return use == Use::scope ? found : error_mark_node;
  case TYPE_DECL:
    TREE_USED(found) = true;
    maybe_record_typedef_use(found);
    return TREE_TYPE(found);
  default: return TYPE_P(found) ? found : reference_to(lookup, name, scope, found, use);
  }
}

tree subscripted(Lookup &lookup, const Phrase *phrase, Use use) {
  tree whole = entity_of(lookup, phrase->of, use);
  /* Any subscript gives an element of the same type. */
  bool is_any = use == Use::operand && !TYPE_P(whole) && subscript_of(phrase)->kind == PHRASE_OPERATION;
  tree index = is_any ? integer_zero_node
                      : expression_of(lookup, subscript_of(phrase), TYPE_P(whole) ? Use::value : use);
  if (lookup.failed()) return error_mark_node;
  if (!TYPE_P(whole)) return cxx_subscript(whole, index);
  if (VOID_TYPE_P(whole) || TYPE_REF_P(whole) || FUNC_OR_METHOD_TYPE_P(whole)) return error_mark_node;
  tree domain = compute_array_index_type(NULL_TREE, index, tf_none);
  return domain == error_mark_node ? domain : build_cplus_array_type(whole, domain);
}

tree size_of(Lookup &lookup, const Phrase *phrase) {
  tree operand = entity_of(lookup, phrase, Use::operand);
  if (lookup.failed()) return error_mark_node;
  tree size = TYPE_P(operand)
                  ? cxx_sizeof_or_alignof_type(input_location, operand, SIZEOF_EXPR, false, false)
                  : cxx_sizeof_or_alignof_expr(input_location, operand, SIZEOF_EXPR, false, false);
  bool has_size = size != error_mark_node && (TREE_CONSTANT(size) || cxx_is_dependent(size));
  return has_size ? size : lookup.fail(MEANS_NO_SIZE, phrase);
}

/* What the phrase makes of the type or expression in it. */
tree derived_from(tree inner, const Phrase *phrase) {
  if (inner == error_mark_node) return inner;
  switch (phrase->kind) {
  case PHRASE_CONST: return cp_build_qualified_type(inner, cp_type_quals(inner) | TYPE_QUAL_CONST);
  case PHRASE_POINTER: return TYPE_REF_P(inner) ? error_mark_node : build_pointer_type(inner);
  case PHRASE_DECLTYPE: {
    bool is_element = phrase->of->kind == PHRASE_SUBSCRIPT || phrase->of->kind == PHRASE_DEREFERENCE;
    tree named = !is_element && REFERENCE_REF_P(inner) ? TREE_OPERAND(inner, 0) : inner;
    return finish_decltype_type(named, !is_element, tf_none);
  }
  case PHRASE_DEREFERENCE: return cxx_dereference(inner);
  default:
    tree object = phrase->kind == PHRASE_ARROW ? build_x_arrow(input_location, inner, tf_none) : inner;
    return finish_class_member_access_expr(object, get_identifier(phrase->word), false, tf_none);
  }
}

tree translate(Lookup &lookup, const Phrase *phrase, Use use) {
  switch (phrase->kind) {
  case PHRASE_NUMBER: return build_int_cst(integer_type_node, phrase->number);
  case PHRASE_OPERATION: return lookup.fail(MEANS_TOO_COMPLEX, phrase);
  case PHRASE_NAME:
    return entity_named(lookup, phrase, use,
                        use == Use::scope ? LOOK_want::TYPE_NAMESPACE : LOOK_want::NORMAL);
  case PHRASE_GLOBAL: return global_namespace;
  case PHRASE_TAG:
    return phrase->of->kind == PHRASE_NAME ? entity_named(lookup, phrase->of, Use::type, LOOK_want::TYPE)
                                           : error_mark_node;
  case PHRASE_TYPENAME: return type_named_by(lookup, phrase->of);
  case PHRASE_SUBSCRIPT: return subscripted(lookup, phrase, use);
  case PHRASE_SIZEOF: return size_of(lookup, phrase->of);
  case PHRASE_CONST:
  case PHRASE_POINTER: return derived_from(type_named_by(lookup, phrase->of), phrase);
  case PHRASE_DECLTYPE: return derived_from(expression_of(lookup, phrase->of, Use::operand), phrase);
  default: return derived_from(expression_of(lookup, phrase->of, use), phrase);
  }
}

tree entity_of(Lookup &lookup, const Phrase *phrase, Use use) {
  tree entity = translate(lookup, phrase, use);
  if (error_operand_p(entity)) return lookup.fail(MEANS_INVALID, phrase);
  return TREE_CODE(entity) != NAMESPACE_DECL && uses_parameter_packs(entity) ? lookup.fail(MEANS_PACK, phrase)
                                                                             : entity;
}

tree folded(tree value) { return fold_non_dependent_expr(value, tf_none, true); }

/* By now a coroutine's variables have moved into its frame, where GCC no longer sees constants. */
tree restore_constant(tree *node, int *, void *) {
  if (VAR_P(*node) && DECL_HAS_VALUE_EXPR_P(*node) && CP_TYPE_CONST_NON_VOLATILE_P(TREE_TYPE(*node)) &&
      DECL_INITIAL(*node) && TREE_CONSTANT(DECL_INITIAL(*node)))
    *node = DECL_INITIAL(*node);
  return NULL_TREE;
}

tree find_local(tree *node, int *, void *) {
  return (VAR_P(*node) && !is_global_var(*node)) || TREE_CODE(*node) == PARM_DECL ? *node : NULL_TREE;
}

/* A lambda would capture a variable that an operand of the carrier names. It captures nothing for
   `(long long)sizeof(char[(long long)value + BIAS]) - BIAS`. */
tree unevaluated_form(tree value) {
  if (!current_lambda_expr() || !instantiation_dependent_expression_p(value) ||
      !cp_walk_tree_without_duplicates(&value, find_local, nullptr))
    return value;
  tree bias = build_int_cst(long_long_integer_type_node, 1 << 30);
  tree bound = build_min_nt_loc(input_location, PLUS_EXPR,
                                build_min(STATIC_CAST_EXPR, long_long_integer_type_node, value), bias);
  tree array = build_cplus_array_type(char_type_node, compute_array_index_type(NULL_TREE, bound, tf_none));
  tree size = build_min(SIZEOF_EXPR, size_type_node, array);
  return build_min_nt_loc(input_location, MINUS_EXPR,
                          build_min(STATIC_CAST_EXPR, long_long_integer_type_node, size), bias);
}

tree find_carried(tree *node, int *, void *) {
  return TREE_CODE(*node) == ASM_EXPR && TREE_CODE(ASM_STRING(*node)) == STRING_CST &&
                 !strcmp(TREE_STRING_POINTER(ASM_STRING(*node)), CARRIER)
             ? ASM_INPUTS(*node)
             : NULL_TREE;
}

} // namespace

tree cxx_value_of(Lookup &lookup, const Phrase *phrase) {
  tree value;
  {
    /* So a lambda captures nothing for its pragma. */
    cp_unevaluated unevaluated;
    value = expression_of(lookup, phrase, Use::value);
  }
  if (lookup.failed() || instantiation_dependent_expression_p(value)) return value;
  tree constant = folded(value);
  return cxx_is_dependent(constant) ? value : constant;
}

/* A static member may get its value after the template, so only an instance can tell that it has none. */
bool cxx_is_dependent(tree value) { return processing_template_decl && !CONSTANT_CLASS_P(value); }

/* GCC substitutes the operands of an `asm` and keeps them. Under `if (false)`, it leaves a lambda
   `constexpr`. */
tree cxx_make_carrier(const std::vector<tree> &values) {
  tree inputs = NULL_TREE;
  for (tree value : values)
    inputs = chainon(
        inputs, build_tree_list(build_tree_list(NULL_TREE, build_string(2, "r")), unevaluated_form(value)));
  tree holder = build_stmt(input_location, ASM_EXPR, build_string(sizeof CARRIER, CARRIER), NULL_TREE, inputs,
                           NULL_TREE, NULL_TREE);
  return build_stmt(input_location, IF_STMT, boolean_false_node, holder, NULL_TREE, NULL_TREE);
}

std::vector<tree> cxx_carried_values(tree statement) {
  std::vector<tree> values;
  for (tree input = walk_tree_without_duplicates(&statement, find_carried, nullptr); input;
       input = TREE_CHAIN(input)) {
    walk_tree(&TREE_VALUE(input), restore_constant, nullptr, nullptr);
    values.push_back(folded(TREE_VALUE(input)));
  }
  return values;
}
