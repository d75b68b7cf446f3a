/* Reads the source around a division, for the core to quote. */
#include "plugin/report/frames.h"
#include "plugin/report/report.h"

namespace {

enum { LINES_AROUND = 6, LONGEST_LINE = 4096, USERS_TRACED = 32 };

/* The variable, member or constant that the value is read from, or nothing. It is a hint, and never shown. */
std::string name_of(tree value) {
  if (tree_fits_shwi_p(value)) return std::to_string(tree_to_shwi(value));
  tree variable = TREE_CODE(value) == SSA_NAME ? SSA_NAME_VAR(value) : value;
  if (variable && DECL_P(variable) && DECL_NAME(variable) && !DECL_ARTIFICIAL(variable))
    return IDENTIFIER_POINTER(DECL_NAME(variable));
  if (TREE_CODE(value) == COMPONENT_REF) return name_of(TREE_OPERAND(value, 1));
  if (TREE_CODE(value) == MEM_REF) return name_of(TREE_OPERAND(value, 0));
  gimple *definition = TREE_CODE(value) == SSA_NAME ? SSA_NAME_DEF_STMT(value) : nullptr;
  bool passes_on = definition && (gimple_assign_single_p(definition) || gimple_assign_cast_p(definition));
  return passes_on ? name_of(gimple_assign_rhs1(definition)) : "";
}

/* Preprocessing to a file moves the columns. */
bool columns_hold(Syntax syntax) {
  return syntax == SYNTAX_C && (in_lto_p || !cpp_get_options(parse_in)->preprocessed);
}

/* In its definition, and not in an argument. */
bool is_in_macro(location_t location) {
  return linemap_location_from_macro_definition_p(line_table, LOCATION_LOCUS(location));
}

location_t spelt_at(location_t location) {
  return linemap_resolve_location(line_table, LOCATION_LOCUS(location), LRK_SPELLING_LOCATION, nullptr);
}

/* What GCC has made of a division may have no location, but what uses it has. */
location_t location_near(gimple *division) {
  std::vector<gimple *> reached = {division};
  for (size_t i = 0; i < reached.size() && i < USERS_TRACED; i++) {
    bool is_phi = gimple_code(reached[i]) == GIMPLE_PHI;
    if (!is_phi && gimple_has_location(reached[i])) return gimple_location(reached[i]);
    tree result = is_phi ? gimple_phi_result(reached[i]) : gimple_get_lhs(reached[i]);
    if (!result || TREE_CODE(result) != SSA_NAME) continue;
    imm_use_iterator uses;
    use_operand_p use;
    FOR_EACH_IMM_USE_FAST (use, uses, result)
      if (!is_gimple_debug(USE_STMT(use))) reached.push_back(USE_STMT(use));
  }
  return UNKNOWN_LOCATION;
}

Excerpt excerpt_at(Arena *arena, location_t location) {
  expanded_location where = expand_location(location);
  Excerpt excerpt = {};
  excerpt.syntax = syntax_of(where.file);
  excerpt.column = columns_hold(excerpt.syntax) ? where.column : 0;
  std::string text;
  for (int line = std::max(where.line - LINES_AROUND, 1); where.file && line <= where.line + LINES_AROUND;
       line++) {
    if (line == where.line) excerpt.line = text.size();
    std::string content = source_line(where.file, line);
    text += content.substr(0, std::min<size_t>(strlen(content.c_str()), LONGEST_LINE)) + "\n";
  }
  excerpt.text = arena_format(arena, "%s", text.c_str());
  return excerpt;
}

const char *division_at(Arena *arena, location_t location, gimple *division) {
  Excerpt excerpt = excerpt_at(arena, spelt_at(location));
  tree_code code = gimple_assign_rhs_code(division);
  excerpt.is_remainder = code == TRUNC_MOD_EXPR || code == FLOOR_MOD_EXPR || code == BIT_AND_EXPR;
  excerpt.is_of_use = !gimple_has_location(division);
  std::string divisor = name_of(gimple_assign_rhs2(division));
  excerpt.divisor = divisor.empty() ? nullptr : divisor.c_str();
  return quote_division(arena, &excerpt);
}

const char *call_at(Arena *arena, location_t location) {
  Excerpt excerpt = excerpt_at(arena, is_in_macro(location) ? in_text(location) : spelt_at(location));
  return quote_call(arena, &excerpt);
}

/* The call or the use of a macro that brings the division into the loop, if any. */
const char *way_in(Arena *arena, const Frames &frames, const Home &home) {
  size_t level = level_of(frames, home);
  if (level == frames.size() || home.is_borrowed) return nullptr;
  location_t location = frames[level].location;
  if (in_text(location) == in_text(home.frames[0].location)) return nullptr;
  return level || is_in_macro(location) ? call_at(arena, location) : nullptr;
}

} // namespace

const char *quote(Outline &outline, Arena *arena, gimple *division) {
  ScopedArena scratch;
  Frames frames = frames_at(location_near(division));
  auto users = std::find_if_not(frames.begin(), frames.end(), [](const Frame &frame) {
    return in_system_header_at(in_text(frame.location));
  });
  const Home &home = home_of(outline, gimple_bb(division)->loop_father);
  if (users == frames.end() || in_system_header_at(in_text(home.frames[0].location)))
    users = std::find_if_not(frames.begin(), frames.end() - 1, is_standard);
  const char *text = division_at(&scratch, users->location, division);
  const char *way = way_in(&scratch, frames, home);
  if (text && way && !strstr(way, text)) return arena_format(arena, "%s%s%s", text, QUOTE_AND_USE, way);
  if (text || way) return arena_format(arena, "%s", text ? text : way);
  int line = LOCATION_LINE(in_text(users->location));
  return line ? arena_format(arena, "division on line %d", line) : "division";
}
