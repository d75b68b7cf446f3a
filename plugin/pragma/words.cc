#include "plugin/pragma/front_end.h"

namespace {

struct Replacement {
  std::string word;
  bool erased;
};

/* By file and line. C++ preprocesses a whole file before it parses any pragma. */
std::multimap<std::pair<std::string, int>, Replacement> replacements;
cpp_callbacks next_callbacks;

std::pair<std::string, int> line_of(location_t location) {
  expanded_location place = expand_location(location);
  return {place.file ? place.file : "", place.line};
}

const char *name_of(const cpp_hashnode *node) { return reinterpret_cast<const char *>(NODE_NAME(node)); }

void note_macro(cpp_reader *reader, location_t location, cpp_hashnode *node) {
  const cpp_macro *macro = cpp_user_macro_p(node) ? node->value.macro : nullptr;
  if (macro && is_clause_word(name_of(node)))
    replacements.emplace(line_of(location), Replacement{name_of(node), !macro->count});
  if (next_callbacks.used) next_callbacks.used(reader, location, node);
}

void note_unknown_pragma(cpp_reader *reader, location_t location) {
  const cpp_token *first = cpp_peek_token(reader, 0);
  const char *name = first->type == CPP_NAME ? name_of(first->val.node.node) : "";
  ScopedArena arena;
  if (const char *problem = options.quiet ? nullptr : misspelt_pragma(&arena, name))
    warning_at(first->src_loc, 0, "loopsplit: %s", problem);
  else if (next_callbacks.def_pragma)
    next_callbacks.def_pragma(reader, location);
}

} // namespace

void watch_preprocessor() {
  if (flag_preprocess_only) return;
  cpp_callbacks *callbacks = cpp_get_callbacks(parse_in);
  next_callbacks = *callbacks;
  callbacks->used = note_macro;
  callbacks->def_pragma = note_unknown_pragma;
}

void allow_pragma_operator(bool allowed) {
  cpp_hashnode *node = CPP_HASHNODE(GCC_IDENT_TO_HT_IDENT(get_identifier("_Pragma")));
  node->flags = allowed ? node->flags & ~NODE_DISABLED : node->flags | NODE_DISABLED;
}

List replaced_words(Arena *arena, location_t first, location_t last, bool only_erased) {
  List words = {};
  auto start = line_of(first);
  auto end = line_of(last);
  if (end.first != start.first || end < start) end = start;
  for (auto at = replacements.lower_bound(start); at != replacements.upper_bound(end); ++at)
    if (at->second.erased || !only_erased) list_add(arena, &words, at->second.word.c_str());
  return words;
}
