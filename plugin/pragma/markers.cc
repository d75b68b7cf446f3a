/* Builds, reads and removes markers. */
#include "plugin/pragma/markers.h"

namespace {

const char PREFIX[] = "/* loopsplit ";
constexpr size_t PREFIX_LENGTH = sizeof PREFIX - 1;
bool any_built;

/* Only a link-time optimization without the plugin leaves a marker to the assembler, which warns once. */
const char UNSWEPT[] =
    "\n.ifndef .Lloopsplit_unswept\n.set .Lloopsplit_unswept, 1\n"
    ".warning \"loopsplit: this link lacks the plugin, so loops with a pragma are slower than "
    "without one; give the link the same -fplugin flags as the compiler\"\n.endif";

/* The text after the kind: the id, a space, the clauses. */
const char *payload(const gimple *marker) {
  return gimple_asm_string(as_a<const gasm *>(marker)) + PREFIX_LENGTH + 1;
}

} // namespace

tree build_marker(MarkerKind kind, int id, const char *clauses, location_t location) {
  ScopedArena arena;
  const char *text =
      arena_format(&arena, "%s%c%d %s */%s", PREFIX, static_cast<char>(kind), id, clauses, UNSWEPT);
  tree marker = build5(ASM_EXPR, void_type_node, build_string(static_cast<int>(strlen(text)) + 1, text),
                       NULL_TREE, NULL_TREE, NULL_TREE, NULL_TREE);
  ASM_VOLATILE_P(marker) = ASM_INLINE_P(marker) = TREE_SIDE_EFFECTS(marker) = true;
  SET_EXPR_LOCATION(marker, location);
  any_built = true;
  return marker;
}

MarkerKind marker_kind(const gimple *stmt) {
  const char *text = gimple_code(stmt) == GIMPLE_ASM ? gimple_asm_string(as_a<const gasm *>(stmt)) : "";
  bool ours = !strncmp(text, PREFIX, PREFIX_LENGTH) && strspn(text + PREFIX_LENGTH, "beiodnswmc") == 1 &&
              ISDIGIT(text[PREFIX_LENGTH + 1]);
  return ours ? static_cast<MarkerKind>(text[PREFIX_LENGTH]) : MarkerKind::none;
}

gimple *sibling_marker(const gimple *marker, MarkerKind kind) {
  std::string text = gimple_asm_string(as_a<const gasm *>(marker));
  text[PREFIX_LENGTH] = static_cast<char>(kind);
  gasm *sibling = build_comment(text.c_str());
  gimple_set_location(sibling, gimple_location(marker));
  return sibling;
}

std::string marker_clauses(const gimple *marker) {
  std::string clauses = payload(marker) + strcspn(payload(marker), " ");
  return clauses.substr(0, clauses.find('*'));
}

bool is_sibling(const gimple *stmt, const gimple *marker) {
  return marker_kind(stmt) != MarkerKind::none && !strcmp(payload(stmt), payload(marker));
}

/* Markers also arrive from object files and precompiled headers. */
bool markers_may_exist() { return any_built || in_lto_p || headers_are_precompiled(); }

std::vector<gimple *> find_markers() {
  std::vector<gimple *> found =
      statements_where([](const gimple *stmt) { return marker_kind(stmt) != MarkerKind::none; });
  /* Under -fnon-call-exceptions GCC takes a volatile asm to throw. */
  auto_bitmap throwing;
  for (gimple *marker : found)
    if (remove_stmt_from_eh_lp(marker)) bitmap_set_bit(throwing, gimple_bb(marker)->index);
  if (bitmap_empty_p(throwing)) return found;
  gimple_purge_all_dead_eh_edges(throwing);
  cleanup_tree_cfg();
  return find_markers();
}

unsigned sweep_markers() {
  for (gimple *marker : find_markers()) remove_stmt(marker);
  return 0;
}
