/* Writes GIMPLE's expressions and statements as C. */
#include "plugin/report/report.h"
#include "plugin/report/spellings.h"

namespace {

/* How many operations from before the nest go into one text, and how long a name in a message may be. */
enum { MOST_OPERATIONS = 12, LONGEST_NAME = 39 };

Code word(const char *text) { return {text, BINDS_SUFFIX}; }

/* Its name stands for the object, and not for the address. */
bool is_reference(tree pointer) {
  tree type = TREE_TYPE(pointer);
  return (TREE_CODE(type) == REFERENCE_TYPE || (POINTER_TYPE_P(type) && lang_GNU_Fortran())) &&
         TREE_CODE(TREE_TYPE(type)) != ARRAY_TYPE;
}

Code pointed_to(Arena *arena, Code pointer) {
  return *pointer.text == '&' && pointer.binding == BINDS_PREFIX ? word(pointer.text + 1)
                                                                 : code_prefix(arena, "*", pointer);
}

bool keeps_value(tree from, tree to) {
  return INTEGRAL_TYPE_P(from) && INTEGRAL_TYPE_P(to) && (TYPE_UNSIGNED(from) || !TYPE_UNSIGNED(to)) &&
         TYPE_PRECISION(to) >= TYPE_PRECISION(from) + (TYPE_UNSIGNED(from) != TYPE_UNSIGNED(to));
}

bool wraps(tree_code code, tree type) {
  return TREE_CODE(type) == INTEGER_TYPE && TYPE_UNSIGNED(type) &&
         (code == PLUS_EXPR || code == MINUS_EXPR || code == MULT_EXPR || code == LSHIFT_EXPR ||
          code == NEGATE_EXPR || code == BIT_NOT_EXPR);
}

const char *in_lower_case(Arena *arena, const char *name) {
  char *copy = arena_format(arena, "%s", name);
  std::transform(copy, copy + strlen(copy), copy, [](char each) { return TOLOWER(each); });
  return copy;
}

const char *sign_of(tree_code code) {
  switch (code) {
  case PLUS_EXPR: return "+";
  case MINUS_EXPR: return "-";
  case MULT_EXPR: return "*";
  case RDIV_EXPR:
  case EXACT_DIV_EXPR:
  case TRUNC_DIV_EXPR: return "/";
  case TRUNC_MOD_EXPR: return "%";
  case LSHIFT_EXPR: return "<<";
  case RSHIFT_EXPR: return ">>";
  case BIT_AND_EXPR: return "&";
  case BIT_IOR_EXPR: return "|";
  case BIT_XOR_EXPR: return "^";
  case LT_EXPR: return "<";
  case LE_EXPR: return "<=";
  case GT_EXPR: return ">";
  case GE_EXPR: return ">=";
  case EQ_EXPR: return "==";
  case NE_EXPR: return "!=";
  default: return nullptr;
  }
}

std::vector<tree> operands_of(tree node) {
  std::vector<tree> operands(TREE_OPERAND_LENGTH(node));
  for (size_t i = 0; i < operands.size(); i++) operands[i] = TREE_OPERAND(node, i);
  return operands;
}

} // namespace

Code CWriter::unknown() {
  is_complete = is_name = false;
  return word("...");
}

/* A value from before the nest goes by its variable, or else by what it was computed from. */
Code CWriter::name(tree name) {
  size_t place = std::find(operands.begin(), operands.end(), name) - operands.begin();
  if (place < operands.size()) return code_operand(arena, static_cast<int>(place));
  const char *written = written_name(arena, DECL_P(name) ? name : SSA_NAME_VAR(name));
  gimple *definition = DECL_P(name) ? nullptr : SSA_NAME_DEF_STMT(name);
  bool is_computed = definition && is_gimple_assign(definition) && steps++ < MOST_OPERATIONS;
  if (*written && !(is_reserved(written) && is_computed)) {
    is_name &= !is_reserved(written);
    return definition && is_reference(name) ? code_prefix(arena, "&", word(written)) : word(written);
  }
  if (DECL_P(name)) return is_name = false, word(made_up_name(arena, name));
  if (!is_computed) return unknown();
  if (gimple_assign_load_p(definition)) loaded.push_back(gimple_assign_rhs1(definition));
  return is_for_message && gimple_assign_cast_p(definition) ? value(gimple_assign_rhs1(definition))
                                                            : statement(definition);
}

Code CWriter::member(Code object, tree field) {
  const char *name = written_name(arena, field);
  if (!is_shown_member(field) || !*name) return object;
  is_name &= !is_reserved(name) && !lang_GNU_Fortran();
  if (is_for_message && !strcmp(object.text, "*this")) return word(name);
  bool has_arrow = *object.text == '*' && object.binding == BINDS_PREFIX && !strchr("*(", object.text[1]);
  return word(arena_format(arena, "%s%s%s",
                           has_arrow ? object.text + 1 : code_within(arena, object, BINDS_SUFFIX),
                           has_arrow ? "->" : ".", name));
}

Code CWriter::dereference(tree reference) {
  tree pointer = TREE_OPERAND(reference, 0);
  tree type = TREE_TYPE(reference);
  tree target = TREE_TYPE(TREE_TYPE(pointer));
  std::vector<tree> fields;
  if (find_members(reference, &fields)) {
    bool decays = TREE_CODE(target) == ARRAY_TYPE &&
                  (TREE_CODE(pointer) == ADDR_EXPR || TREE_CODE(TREE_TYPE(pointer)) == REFERENCE_TYPE ||
                   lang_GNU_Fortran());
    Code object = decays ? value(pointer) : pointed_to(arena, value(pointer));
    for (tree field : fields) object = member(object, field);
    return object;
  }
  is_name = false;
  HOST_WIDE_INT offset = int_cst_value(TREE_OPERAND(reference, 1));
  HOST_WIDE_INT size = int_size_in_bytes(type);
  Code address = value(pointer);
  if (size > 0 && offset % size == 0 && types_compatible_p(type, target))
    return word(arena_format(arena, "%s[%ld]", code_within(arena, address, BINDS_SUFFIX),
                             static_cast<long>(offset / size)));
  if (offset)
    address = code_binary(arena, code_prefix(arena, "(char *)", address), "+",
                          word(arena_format(arena, "%ld", static_cast<long>(offset))));
  return code_prefix(arena, arena_format(arena, "*(%s)", typed_name(arena, type_in_c(arena, type), "*")),
                     address);
}

Code CWriter::call(const char *function, const std::vector<tree> &arguments) {
  const char *list = "";
  for (tree argument : arguments)
    list = arena_format(arena, "%s%s%s", list, *list ? ", " : "", value(argument).text);
  is_name = false;
  return word(arena_format(arena, "%s(%s)", function, list));
}

Code CWriter::operation(tree_code code, tree type, const std::vector<tree> &arguments) {
  Code exact = unwrapped_operation(code, type, arguments);
  return wraps(code, type) ? word(arena_format(arena, "u%d(%s)", TYPE_PRECISION(type), exact.text)) : exact;
}

Code CWriter::unwrapped_operation(tree_code code, tree type, const std::vector<tree> &arguments) {
  is_name = false;
  if (code == PLUS_EXPR && TREE_CODE(arguments[1]) == INTEGER_CST && tree_int_cst_sgn(arguments[1]) < 0)
    return code_binary(arena, value(arguments[0]), "-", word(value(arguments[1]).text + 1));
  if (sign_of(code)) return code_binary(arena, value(arguments[0]), sign_of(code), value(arguments[1]));
  auto cast = [&](Code operand) {
    return code_prefix(arena, arena_format(arena, "(%s)", type_in_c(arena, type)), operand);
  };
  auto bytes = [&](tree pointer) { return code_prefix(arena, "(char *)", value(pointer)); };
  switch (code) {
  CASE_CONVERT:
    return keeps_value(TREE_TYPE(arguments[0]), type) ? value(arguments[0]) : cast(value(arguments[0]));
  case FLOAT_EXPR:
  case FIX_TRUNC_EXPR: return cast(value(arguments[0]));
  case PAREN_EXPR: return value(arguments[0]);
  case NEGATE_EXPR: return code_prefix(arena, "-", value(arguments[0]));
  case BIT_NOT_EXPR:
    return code_prefix(arena, TYPE_PRECISION(type) == 1 && INTEGRAL_TYPE_P(type) ? "!" : "~",
                       value(arguments[0]));
  case POINTER_PLUS_EXPR: return cast(code_binary(arena, bytes(arguments[0]), "+", value(arguments[1])));
  case POINTER_DIFF_EXPR: return code_binary(arena, bytes(arguments[0]), "-", bytes(arguments[1]));
  case COND_EXPR:
  case VEC_COND_EXPR:
    return code_choice(arena, value(arguments[0]), value(arguments[1]), value(arguments[2]));
  case UNLT_EXPR:
  case UNLE_EXPR:
  case UNGT_EXPR:
  case UNGE_EXPR:
    return code_prefix(arena, "!", operation(invert_tree_comparison(code, false), type, arguments));
  case VIEW_CONVERT_EXPR: return call(arena_format(arena, "bit_cast<%s>", type_in_c(arena, type)), arguments);
  default: break;
  }
  const char *name = get_tree_code_name(code);
  const char *end = strstr(name, "_expr");
  return call(arena_format(arena, "%.*s", static_cast<int>(end ? end - name : strlen(name)), name),
              arguments);
}

Code CWriter::value(tree operand) {
  if (TREE_CODE(operand) == SSA_NAME || DECL_P(operand)) return name(operand);
  if (CONSTANT_CLASS_P(operand)) return is_name = false, constant_in_c(arena, operand);
  switch (TREE_CODE(operand)) {
  case COMPONENT_REF: return member(value(TREE_OPERAND(operand, 0)), TREE_OPERAND(operand, 1));
  case MEM_REF: return dereference(operand);
  case ARRAY_REF: {
    const char *array = code_within(arena, value(TREE_OPERAND(operand, 0)), BINDS_SUFFIX);
    bool was_name = is_name && TREE_CODE(TREE_OPERAND(operand, 1)) == INTEGER_CST && !lang_GNU_Fortran();
    const char *index = value(TREE_OPERAND(operand, 1)).text;
    is_name = was_name;
    return word(arena_format(arena, "%s[%s]", array, index));
  }
  case ADDR_EXPR: {
    tree object = TREE_OPERAND(operand, 0);
    bool decays = TREE_CODE(TREE_TYPE(object)) == ARRAY_TYPE || TREE_CODE(object) == FUNCTION_DECL;
    is_name = false;
    return decays ? value(object) : code_prefix(arena, "&", value(object));
  }
  case CONSTRUCTOR: {
    std::vector<tree> elements(CONSTRUCTOR_NELTS(operand));
    for (size_t i = 0; i < elements.size(); i++) elements[i] = CONSTRUCTOR_ELT(operand, i)->value;
    const char *list = call("", elements).text;
    return word(arena_format(arena, "{%.*s}", static_cast<int>(strlen(list)) - 2, list + 1));
  }
  case OBJ_TYPE_REF: return value(OBJ_TYPE_REF_EXPR(operand));
  default: break;
  }
  std::vector<tree> arguments = EXPR_P(operand) ? operands_of(operand) : std::vector<tree>();
  arguments.erase(std::remove(arguments.begin(), arguments.end(), NULL_TREE), arguments.end());
  return arguments.empty() ? unknown() : operation(TREE_CODE(operand), TREE_TYPE(operand), arguments);
}

Code CWriter::statement(gimple *stmt) {
  if (auto *test = dyn_cast<gcond *>(stmt))
    return operation(gimple_cond_code(test), boolean_type_node,
                     {gimple_cond_lhs(test), gimple_cond_rhs(test)});
  std::vector<tree> arguments;
  Code code = is_gimple_assign(stmt) || is_gimple_call(stmt) ? Code{} : call("asm", operands);
  if (is_gimple_assign(stmt)) {
    for (unsigned i = 1; i < gimple_num_ops(stmt); i++) arguments.push_back(gimple_op(stmt, i));
    code = gimple_assign_single_p(stmt)
               ? value(arguments[0])
               : operation(gimple_assign_rhs_code(stmt), TREE_TYPE(gimple_assign_lhs(stmt)), arguments);
  } else if (is_gimple_call(stmt)) {
    for (unsigned i = 0; i < gimple_call_num_args(stmt); i++) arguments.push_back(gimple_call_arg(stmt, i));
    const char *callee =
        gimple_call_internal_p(stmt) ? in_lower_case(arena, internal_fn_name(gimple_call_internal_fn(stmt)))
        : gimple_call_fndecl(stmt)   ? name_of_callee(stmt)
                                     : code_within(arena, value(gimple_call_fn(stmt)), BINDS_SUFFIX);
    code = call(callee, arguments);
  }
  tree place = gimple_get_lhs(stmt);
  if (!place || TREE_CODE(place) == SSA_NAME) return code;
  return {arena_format(arena, "%s = %s", value(place).text, code.text), BINDS_CHOICE};
}

Code CWriter::fusion(const Fusion &fusion) {
  auto operand = [&](int i, bool is_negated) {
    return (is_negated ? code_prefix(arena, "-", value(fusion.operands[i])) : value(fusion.operands[i])).text;
  };
  return word(arena_format(arena, "fma(%s, %s, %s)", operand(0, fusion.negates_product), operand(1, false),
                           operand(2, fusion.negates_addend)));
}

const char *name_of_value(Arena *arena, tree value) {
  /* The arena may refuse by a jump, which would skip a destructor. */
  char name[LONGEST_NAME + 1] = "";
  if (INTEGRAL_TYPE_P(TREE_TYPE(value))) {
    ScopedArena scratch;
    CWriter writer(&scratch, {});
    writer.is_for_message = true;
    const char *text = writer.value(value).text;
    if (writer.is_name && strlen(text) < sizeof name) memcpy(name, text, strlen(text) + 1);
  }
  return *name ? arena_format(arena, "%s", name) : nullptr;
}
