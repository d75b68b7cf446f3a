/* Writes names, types and constants as C. */
#include "plugin/report/spellings.h"

namespace {

enum { LONGEST_STRING = 40 };

/* GCC's own printer, which may give a user's bytes as they are. */
const char *printed(Arena *arena, tree node) {
  char *text = print_generic_expr_to_str(node);
  char *copy = arena_format(arena, "%.80s", text);
  free(text);
  std::replace_if(
      copy, copy + strlen(copy), [](char each) { return ISCNTRL(each); }, ' ');
  return copy;
}

const char *integer_text(Arena *arena, tree constant) {
  mpz_t number;
  mpz_init(number);
  wi::to_mpz(wi::to_wide(constant), number, TYPE_SIGN(TREE_TYPE(constant)));
  const char *text =
      mpz_get_str(static_cast<char *>(arena_take(arena, mpz_sizeinbase(number, 10) + 2)), 10, number);
  mpz_clear(number);
  return text;
}

/* With as few digits as give the same number. */
const char *real_text(Arena *arena, tree constant) {
  char exact[64];
  real_to_decimal(exact, TREE_REAL_CST_PTR(constant), sizeof exact, 0, true);
  bool is_single = TYPE_PRECISION(TREE_TYPE(constant)) <= 32;
  double number = strtod(exact, nullptr);
  if (!real_isfinite(TREE_REAL_CST_PTR(constant)))
    return number != number ? "NAN" : number < 0 ? "-INFINITY" : "INFINITY";
  const char *text = exact;
  for (int digits = 6; digits <= 17 && TYPE_PRECISION(TREE_TYPE(constant)) <= 64; digits++) {
    text = arena_format(arena, "%.*g", digits, number);
    if (is_single ? strtof(text, nullptr) == static_cast<float>(number) : strtod(text, nullptr) == number)
      break;
  }
  return arena_format(arena, "%s%s%s", text, strpbrk(text, ".e") ? "" : ".0", is_single ? "f" : "");
}

} // namespace

bool is_reserved(const char *name) { return name[0] == '_' && (name[1] == '_' || ISUPPER(name[1])); }

const char *made_up_name(Arena *arena, tree declaration) {
  if (DECL_NAME(declaration) && !strchr(IDENTIFIER_POINTER(DECL_NAME(declaration)), '.'))
    return printed(arena, DECL_NAME(declaration));
  unsigned number = 0;
  tree local;
  FOR_EACH_LOCAL_DECL (cfun, number, local)
    if (local == declaration) break;
  return arena_format(arena, "temporary%u", number);
}

const char *written_name(Arena *arena, tree declaration) {
  if (!declaration || !DECL_P(declaration) || !DECL_NAME(declaration)) return "";
  const char *name = IDENTIFIER_POINTER(DECL_NAME(declaration));
  bool is_made_up = DECL_ARTIFICIAL(declaration) && strcmp(name, "this") != 0;
  return is_made_up || strpbrk(name, ".$") ? "" : arena_format(arena, "%s", name);
}

bool is_shown_member(tree field) {
  return DECL_NAME(field) && !DECL_ARTIFICIAL(field) &&
         !(is_reserved(IDENTIFIER_POINTER(DECL_NAME(field))) && AGGREGATE_TYPE_P(TREE_TYPE(field)));
}

bool find_members(tree dereference, std::vector<tree> *fields) {
  tree wanted = TREE_TYPE(dereference);
  tree type = TREE_TYPE(TREE_TYPE(TREE_OPERAND(dereference, 0)));
  HOST_WIDE_INT offset = int_cst_value(TREE_OPERAND(dereference, 1));
  while (offset || !types_compatible_p(type, wanted)) {
    tree found = NULL_TREE;
    for (tree field = TREE_CODE(type) == RECORD_TYPE ? TYPE_FIELDS(type) : NULL_TREE; field;
         field = DECL_CHAIN(field))
      if (TREE_CODE(field) == FIELD_DECL && !DECL_BIT_FIELD(field) &&
          tree_fits_shwi_p(byte_position(field)) && int_byte_position(field) <= offset && DECL_SIZE(field) &&
          !integer_zerop(DECL_SIZE(field)))
        found = field;
    if (!found) return false;
    fields->push_back(found);
    offset -= int_byte_position(found);
    type = TREE_TYPE(found);
  }
  return true;
}

const char *type_in_c(Arena *arena, tree type) {
  if (POINTER_TYPE_P(type)) return typed_name(arena, type_in_c(arena, TREE_TYPE(type)), "*");
  if (FUNC_OR_METHOD_TYPE_P(type)) return "function";
  if (TYPE_MAIN_VARIANT(type) == char_type_node) return "char";
  if (INTEGRAL_TYPE_P(type))
    return integer_type_text(
        arena, type_of(TYPE_UNSIGNED(type) ? ::TYPE_UNSIGNED : TYPE_SIGNED, TYPE_PRECISION(type)),
        POINTER_SIZE);
  if (TYPE_MODE(type) == TYPE_MODE(float_type_node) && SCALAR_FLOAT_TYPE_P(type)) return "float";
  if (TYPE_MODE(type) == TYPE_MODE(double_type_node) && SCALAR_FLOAT_TYPE_P(type)) return "double";
  return printed(arena, TYPE_NAME(TYPE_MAIN_VARIANT(type)) ? TYPE_MAIN_VARIANT(type)
                                                           : build_qualified_type(type, TYPE_UNQUALIFIED));
}

Code constant_in_c(Arena *arena, tree constant) {
  const char *text = TREE_CODE(constant) == REAL_CST      ? real_text(arena, constant)
                     : TREE_CODE(constant) == INTEGER_CST ? integer_text(arena, constant)
                                                          : printed(arena, constant);
  if (TREE_CODE(constant) == STRING_CST && strlen(text) > LONGEST_STRING)
    text = arena_format(arena, "%.*s...\"", std::min<int>(LONGEST_STRING, strcspn(text, "\\")), text);
  return {text, *text == '-' ? BINDS_PREFIX : BINDS_SUFFIX};
}
