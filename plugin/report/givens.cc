/* Lists what the source of a loop and its flags already have, so that the report does not advise it. */
#include "plugin/report/frames.h"
#include "plugin/report/report.h"

namespace {

enum { TRACED_POINTERS = 16, MOST_DIRECTIVES = 4 };

bool has_restrict_type(tree value) { return value && TYPE_RESTRICT(TREE_TYPE(value)); }

/* An OpenMP region gets its pointers as members. */
bool comes_from_restrict(tree pointer) {
  std::vector<tree> names = {pointer};
  for (size_t i = 0; i < names.size() && i < TRACED_POINTERS; i++) {
    if (TREE_CODE(names[i]) != SSA_NAME || !POINTER_TYPE_P(TREE_TYPE(names[i]))) continue;
    if (has_restrict_type(names[i]) || has_restrict_type(SSA_NAME_VAR(names[i]))) return true;
    gimple *definition = SSA_NAME_DEF_STMT(names[i]);
    if (gimple_assign_load_p(definition) && has_restrict_type(gimple_assign_rhs1(definition))) return true;
    if (gimple_code(definition) != GIMPLE_PHI && (!is_gimple_assign(definition) || gimple_vuse(definition)))
      continue;
    for (tree input : names_read_by(definition))
      if (std::find(names.begin(), names.end(), input) == names.end()) names.push_back(input);
  }
  return false;
}

bool stores_without_restrict(gimple *stmt) {
  tree object =
      is_gimple_assign(stmt) && gimple_store_p(stmt) ? get_base_address(gimple_assign_lhs(stmt)) : NULL_TREE;
  return object && TREE_CODE(object) == MEM_REF && !MR_DEPENDENCE_BASE(object) &&
         !comes_from_restrict(TREE_OPERAND(object, 0));
}

bool starts_with(const std::string &line, const char *mark) {
  return !strncmp(line.c_str() + strspn(line.c_str(), " \t"), mark, strlen(mark));
}

/* Those next to the place, in lower case. GCC leaves no trace of one that it ignores. */
std::string directives_at(location_t location) {
  expanded_location place = expand_location(location);
  std::string text;
  for (int step : {-1, 1})
    for (int i = step < 0 ? 1 : 0; place.file && i <= MOST_DIRECTIVES && place.line + i * step > 0; i++) {
      std::string line = source_line(place.file, place.line + i * step);
      if (starts_with(line, "#") || starts_with(line, "!$"))
        text += line;
      else if (!starts_with(line, "//"))
        break;
    }
  for (char &letter : text) letter = static_cast<char>(TOLOWER(letter));
  return text;
}

} // namespace

Givens givens_of(class loop *loop, location_t location) {
  Givens givens = {};
  std::vector<gimple *> statements = statements_in(loop);
  std::string directives = directives_at(location);
  auto mentions = [&](const char *word) { return directives.find(word) != std::string::npos; };
  givens.stops_early = get_loop_exit_edges(loop).length() > 1;
  givens.forbids_vectors = loop->dont_vectorize;
  givens.has_restrict = std::none_of(statements.begin(), statements.end(), stores_without_restrict);
  givens.has_ivdep = loop->safelen > 1 || mentions("ivdep");
  givens.has_simd_reduction = mentions(" simd") && mentions("reduction");
  givens.is_fortran = syntax_of(LOCATION_FILE(location)) != SYNTAX_C;
  givens.heeds_simd = flag_openmp || flag_openmp_simd || loop->force_vectorize;
  givens.fast_math = flag_unsafe_math_optimizations && flag_finite_math_only && !flag_errno_math;
  givens.no_trapping_math = !flag_trapping_math;
  givens.level_3 = optimize >= 3;
  givens.lacks_sse4 = lacks_sse4();
  return givens;
}
