#include "plugin/report/frames.h"

namespace {

bool is_known(location_t location) { return LOCATION_LOCUS(location) > BUILTINS_LOCATION; }

tree function_of_scope(tree block) {
  tree origin = block_ultimate_origin(block);
  return origin && TREE_CODE(origin) == FUNCTION_DECL ? origin : current_function_decl;
}

/* GCC inlines parts that it has split off a function back into it. */
void add_frame(Frames *frames, const Frame &frame) {
  if (frames->empty() || DECL_ORIGIN(frames->back().function) != DECL_ORIGIN(frame.function))
    frames->push_back(frame);
  frames->back().scope = frame.scope;
}

bool has_scope(const Frames &frames, tree scope) {
  return std::any_of(frames.begin(), frames.end(), [&](const Frame &frame) { return frame.scope == scope; });
}

/* A test that an iterator or a helper has brought in holds few of the loop's statements. */
Frames raised_to_loop(Frames frames, const std::vector<Frames> &statements) {
  auto holds_loop = [&](tree scope) {
    auto inside = std::count_if(statements.begin(), statements.end(),
                                [&](const Frames &each) { return has_scope(each, scope); });
    return 4 * static_cast<size_t>(inside) > 3 * statements.size();
  };
  while (frames.size() > 1 && !holds_loop(frames[0].scope)) frames.erase(frames.begin());
  return frames;
}

/* A pragma knows the loop's statement. Failing that, it is where the first test that ends the loop is. */
Frames frames_of_loop(const SourceLoop *source, const std::vector<gimple *> &located,
                      const std::vector<Frames> &statements) {
  const Pragma *pragma = source->pragma;
  if (pragma && pragma->location && !pragma->is_handed_down)
    return frames_at(static_cast<location_t>(pragma->location));
  class loop *loop = gcc_loop(source);
  Frames best;
  auto rank = [](const Frames &frames) {
    expanded_location place = expand_location(in_text(frames[0].location));
    return std::make_tuple(frames.size(), in_system_header_at(in_text(frames[0].location)), place.line,
                           place.column);
  };
  for (bool any_statement : {false, true}) {
    for (size_t i = 0; i < located.size(); i++) {
      basic_block block = gimple_bb(located[i]);
      bool ends_loop = gimple_code(located[i]) == GIMPLE_COND && block->loop_father == loop &&
                       loop_exits_from_bb_p(loop, block);
      if (!ends_loop && !any_statement) continue;
      Frames raised = raised_to_loop(statements[i], statements);
      if (best.empty() || rank(raised) < rank(best)) best = raised;
    }
    if (!best.empty()) return best;
  }
  return frames_at(DECL_SOURCE_LOCATION(current_function_decl));
}

Frames past_standard(const Frames &frames) {
  return {std::find_if_not(frames.begin(), frames.end(), is_standard), frames.end()};
}

} // namespace

Frames frames_at(location_t location) {
  Frames frames;
  for (tree block = LOCATION_BLOCK(location); block && TREE_CODE(block) == BLOCK;
       block = BLOCK_SUPERCONTEXT(block)) {
    if (!inlined_function_outer_scope_p(block)) continue;
    add_frame(&frames, {block, function_of_scope(block), location});
    location = BLOCK_SOURCE_LOCATION(block);
  }
  add_frame(&frames, {NULL_TREE, current_function_decl, location});
  return frames;
}

bool is_standard(const Frame &frame) {
  if (!in_system_header_at(in_text(frame.location))) return false;
  ScopedArena arena;
  const char *name = plain_function_name(&arena, source_name(frame.function, SYNTAX_C).c_str());
  return !strncmp(name, "std::", 5) || !strncmp(name, "__gnu_cxx::", 11);
}

const Home &home_of(Outline &outline, const class loop *loop) {
  Home &home = outline.homes[loop->num];
  if (!home.frames.empty()) return home;
  std::vector<gimple *> located;
  std::vector<Frames> statements;
  for (gimple *stmt : loop_outer(loop) ? statements_in(gcc_loop(outline.find(loop))) : located) {
    if (!is_known(gimple_location(stmt))) continue;
    located.push_back(stmt);
    statements.push_back(frames_at(gimple_location(stmt)));
  }
  Frames own = frames_of_loop(outline.find(loop), located, statements);
  home.is_borrowed = is_standard(own[0]);
  home.frames = past_standard(own);
  for (size_t i = 0; i < statements.size() && home.frames.empty(); i++)
    home.frames = past_standard(statements[i]);
  if (home.frames.empty()) home.frames = own;
  return home;
}

size_t level_of(const Frames &frames, const Home &home) {
  size_t level = 0;
  while (level < frames.size() && frames[level].scope != home.frames[0].scope) level++;
  return level;
}

/* At a link, only the file's name tells the language. */
Syntax syntax_of(const char *file) {
  const char *dot = file ? strrchr(file, '.') : nullptr;
  const char *suffix = dot ? dot + 1 : "";
  if (!lang_GNU_Fortran() && (!in_lto_p || TOLOWER(*suffix) != 'f')) return SYNTAX_C;
  for (const char *fixed : {"f", "for", "ftn", "fpp", "f77"})
    if (!strcasecmp(suffix, fixed)) return SYNTAX_FIXED_FORTRAN;
  return SYNTAX_FORTRAN;
}
