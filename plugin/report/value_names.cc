/* Finds the source's name for an integer that a run-time test may compare, such as `n` or `p->width`. */
#include "plugin/report/report.h"

namespace {

enum { LONGEST_PATH = 8 };

/* Names with a dot or a dollar are GCC's, and the reserved ones are a library's. */
std::string written_name(tree declaration) {
  if (!declaration || !DECL_P(declaration) || !DECL_NAME(declaration)) return "";
  const char *name = IDENTIFIER_POINTER(DECL_NAME(declaration));
  bool is_reserved = name[0] == '_' && (name[1] == '_' || ISUPPER(name[1]));
  bool is_made_up = DECL_ARTIFICIAL(declaration) && strcmp(name, "this") != 0;
  return is_reserved || is_made_up || strpbrk(name, ".$") ? "" : name;
}

std::string path_to(tree value, int steps);

bool is_plain_dereference(tree value) {
  return TREE_CODE(value) == MEM_REF && integer_zerop(TREE_OPERAND(value, 1));
}

bool is_reference(tree pointer) { return TREE_CODE(TREE_TYPE(pointer)) == REFERENCE_TYPE; }

std::string member_path(tree member, int steps) {
  tree object = TREE_OPERAND(member, 0);
  std::string field = written_name(TREE_OPERAND(member, 1));
  tree pointer = is_plain_dereference(object) ? TREE_OPERAND(object, 0) : NULL_TREE;
  std::string owner = path_to(pointer ? pointer : object, steps);
  if (field.empty() || owner.empty() || lang_GNU_Fortran()) return "";
  return owner == "this" ? field : owner + (pointer && !is_reference(pointer) ? "->" : ".") + field;
}

/* Empty if the source has no name for it. */
std::string path_to(tree value, int steps) {
  if (!steps--) return "";
  if (DECL_P(value)) return written_name(value);
  if (TREE_CODE(value) == COMPONENT_REF) return member_path(value, steps);
  if (TREE_CODE(value) == ARRAY_REF && tree_fits_shwi_p(TREE_OPERAND(value, 1)) && !lang_GNU_Fortran()) {
    std::string array = path_to(TREE_OPERAND(value, 0), steps);
    return array.empty() ? "" : array + "[" + std::to_string(tree_to_shwi(TREE_OPERAND(value, 1))) + "]";
  }
  if (is_plain_dereference(value)) {
    tree pointer = TREE_OPERAND(value, 0);
    std::string name = AGGREGATE_TYPE_P(TREE_TYPE(TREE_TYPE(pointer))) ? "" : path_to(pointer, steps);
    return name.empty() || is_reference(pointer) || lang_GNU_Fortran() ? name : "*" + name;
  }
  if (TREE_CODE(value) != SSA_NAME) return "";
  std::string name = written_name(SSA_NAME_VAR(value));
  gimple *definition = SSA_NAME_DEF_STMT(value);
  bool passes_on = gimple_assign_single_p(definition) || gimple_assign_cast_p(definition);
  return name.empty() && passes_on ? path_to(gimple_assign_rhs1(definition), steps) : name;
}

} // namespace

const char *name_of_value(Arena *arena, tree value) {
  /* The arena may refuse by a jump, which would skip a destructor. */
  char name[40] = "";
  if (INTEGRAL_TYPE_P(TREE_TYPE(value))) {
    std::string path = path_to(value, LONGEST_PATH);
    if (path.size() < sizeof name) path.copy(name, path.size());
  }
  return *name ? arena_format(arena, "%s", name) : nullptr;
}
