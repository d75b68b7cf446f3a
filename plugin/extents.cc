/* Finds the code that each pragma covers: all that control reaches from its marker before an end marker.

   That holds when GCC inlines, peels or unrolls the loop. So a clause cannot land on another loop, the
   loops inside still inherit, and a pragma that has no loop left can be judged by its code. */
#include "plugin/report.h"

namespace {

struct Extent {
  gimple *start;
  std::vector<gimple *> statements;
  std::vector<gimple *> stops; /* The pragma's markers that the walk came to. */
  std::set<basic_block> entered;
  class loop *loop; /* The loop that the pragma was written on, if it is still one. */
};

std::vector<int> held_loops;

bool starts_code(const gimple *marker) {
  MarkerKind kind = marker_kind(marker);
  return kind == MarkerKind::dividing || kind == MarkerKind::idle || kind == MarkerKind::wrapper ||
         kind == MarkerKind::empty;
}

/* Returns false if it comes to one of the pragma's markers. */
bool walk_block(Extent *extent, gimple_stmt_iterator at) {
  for (; !gsi_end_p(at); gsi_next_nondebug(&at)) {
    bool stops = is_sibling(gsi_stmt(at), extent->start);
    (stops ? extent->stops : extent->statements).push_back(gsi_stmt(at));
    if (stops) return false;
  }
  return true;
}

std::vector<edge> plain_edges(vec<edge, va_gc> *edges) {
  std::vector<edge> plain;
  for (unsigned i = 0; i < EDGE_COUNT(edges); i++)
    if (!((*edges)[i]->flags & EDGE_COMPLEX)) plain.push_back((*edges)[i]);
  return plain;
}

bool comes_to(const Extent &extent, const gimple *marker) {
  return std::find(extent.stops.begin(), extent.stops.end(), marker) != extent.stops.end();
}

bool cycles(const Extent &extent) { return comes_to(extent, extent.start); }

bool is_own_loop(const Extent &extent, class loop *loop) {
  for (gimple *stop : extent.stops)
    if (marker_kind(stop) == MarkerKind::before && flow_bb_inside_loop_p(loop, gimple_bb(stop))) return false;
  return extent.entered.count(loop->header) != 0;
}

Extent extent_of(gimple *start) {
  Extent extent = {start, {}, {}, {}, nullptr};
  gimple_stmt_iterator first = gsi_for_stmt(start);
  gsi_next_nondebug(&first);
  for (std::vector<gimple_stmt_iterator> pending = {first}; !pending.empty();) {
    gimple_stmt_iterator at = pending.back();
    pending.pop_back();
    if (!walk_block(&extent, at)) continue;
    for (edge way : plain_edges(gsi_bb(at)->succs))
      if (way->dest != EXIT_BLOCK_PTR_FOR_FN(cfun) && extent.entered.insert(way->dest).second)
        pending.push_back(gsi_start_nondebug_bb(way->dest));
  }
  if (!cycles(extent)) return extent;
  for (class loop *loop = gimple_bb(start)->loop_father; is_own_loop(extent, loop); loop = loop_outer(loop)) {
    extent.loop = loop;
    if (!starts_code(start)) break; /* No end markers bound the walk yet. */
  }
  return extent;
}

/* The outermost loops that start within the extent, and not around its marker. */
std::set<class loop *> loops_in(const Extent &extent) {
  std::set<class loop *> loops;
  for (basic_block block : extent.entered) {
    class loop *loop = block->loop_father;
    if (loop->header == block && !flow_bb_inside_loop_p(loop, gimple_bb(extent.start)) &&
        flow_bb_inside_loop_p(loop_outer(loop), gimple_bb(extent.start)))
      loops.insert(loop);
  }
  return loops;
}

/* The blocks from which the loop can repeat or end in the ordinary way. The rest lie behind a `goto` or a
   `return` that leaves it. */
std::set<basic_block> blocks_that_stay(const Extent &extent) {
  std::set<basic_block> staying = {gimple_bb(extent.start)};
  std::vector<basic_block> pending;
  for (gimple *stop : extent.stops)
    if (marker_kind(stop) == MarkerKind::end || stop == extent.start) pending.push_back(gimple_bb(stop));
  if (pending.empty()) return extent.entered;
  staying.insert(pending.begin(), pending.end());
  while (!pending.empty()) {
    basic_block block = pending.back();
    pending.pop_back();
    for (edge way : plain_edges(block->preds))
      if (extent.entered.count(way->src) && staying.insert(way->src).second) pending.push_back(way->src);
  }
  return staying;
}

/* A natural loop ends at its exits. Any other code ends where the front end said, or at a jump out. */
void bound_extent(const Extent &extent) {
  std::set<basic_block> blocks = extent.loop ? std::set<basic_block>() : blocks_that_stay(extent);
  std::set<basic_block> ended;
  for (gimple *stop : extent.stops)
    if (marker_kind(stop) == MarkerKind::end) ended.insert(gimple_bb(stop));
  auto holds = [&](basic_block block) {
    return extent.loop ? flow_bb_inside_loop_p(extent.loop, block)
                       : blocks.count(block) || block == gimple_bb(extent.start);
  };
  basic_block block;
  FOR_EACH_BB_FN (block, cfun)
    for (edge way : holds(block) && !ended.count(block) ? plain_edges(block->succs) : std::vector<edge>()) {
      if (holds(way->dest) || ended.count(way->dest)) continue;
      gsi_insert_on_edge(way, sibling_marker(extent.start, MarkerKind::end));
    }
}

MarkerKind anchored_kind(const Extent &extent) {
  if (marker_kind(extent.start) == MarkerKind::once)
    return loops_in(extent).empty() ? MarkerKind::empty : MarkerKind::wrapper;
  for (gimple *stmt : extent.statements)
    if ((stmt_divides(stmt) || is_gimple_call(stmt)) &&
        (!extent.loop || flow_bb_inside_loop_p(extent.loop, gimple_bb(stmt))))
      return MarkerKind::dividing;
  return MarkerKind::idle;
}

Clauses clauses_of(Arena *arena, const std::string &text) {
  Clauses clauses;
  clauses_parse(arena, text.c_str(), &clauses);
  return clauses;
}

bool is_wrapper(const Extent &extent) {
  return marker_kind(extent.start) == MarkerKind::wrapper || marker_kind(extent.start) == MarkerKind::empty;
}

void hand_down(Pragmas *pragmas, const Extent &extent, class loop *loop) {
  ScopedArena arena;
  Clauses outer = clauses_of(&arena, marker_clauses(extent.start));
  auto own = pragmas->find(loop->num);
  bool has_own = own != pragmas->end();
  Clauses clauses = has_own              ? clauses_of(&arena, own->second.clauses)
                    : is_wrapper(extent) ? outer
                                         : Clauses{};
  clauses_inherit(&clauses, &outer);
  const char *text = clauses_text(&arena, &clauses);
  if (has_own)
    own->second.clauses = text;
  else if (*text || !is_requested({*pragmas, false, 0}, loop))
    (*pragmas)[loop->num] = {text, gimple_location(extent.start), true, false};
}

/* A division that no loop with the pragma holds. */
gimple *stray_division(const Extent &extent) {
  for (gimple *stmt : extent.statements)
    if (stmt_uses_divider(stmt) &&
        flow_bb_inside_loop_p(gimple_bb(stmt)->loop_father, gimple_bb(extent.start)))
      return stmt;
  return nullptr;
}

/* True if control goes from one of them to the other, and neither is a loop. */
bool has_unrolled_neighbour(const Extent &extent, const std::vector<Extent> &all) {
  for (const Extent &other : all)
    if (!other.loop && (comes_to(extent, other.start) || comes_to(other, extent.start))) return true;
  return false;
}

bool report_loopless(const Extent &extent, const std::vector<Extent> &all) {
  ScopedArena arena;
  Clauses clauses = clauses_of(&arena, marker_clauses(extent.start));
  location_t location = gimple_location(extent.start);
  gimple *division = stray_division(extent);

  if (clauses.off) return false;
  if (marker_kind(extent.start) == MarkerKind::empty && loops_in(extent).empty())
    report_unserved(
        location, clauses.require, true,
        "the pragma has no effect: the loop after it never repeats; put it before the loop that divides");
  else if (cycles(extent))
    report_unserved(location, clauses.require && (division || clauses_schedule(&clauses)), true,
                    "the loop is left alone because a 'goto' or a 'setjmp' leads into the middle of it");
  else if (division && has_unrolled_neighbour(extent, all))
    report_unserved(location, clauses.require, clauses.require,
                    std::string("'") + describe(&arena, division) +
                        "' stays: GCC has already unrolled its loop");
  else
    return false;
  return true;
}

} // namespace

unsigned anchor_markers() {
  std::vector<gimple *> markers = find_markers();
  if (markers.empty()) return 0;
  loop_optimizer_init(AVOID_CFG_MODIFICATIONS);
  std::vector<std::pair<gimple *, MarkerKind>> anchored;
  for (gimple *marker : markers) {
    if (marker_kind(marker) != MarkerKind::inside && marker_kind(marker) != MarkerKind::once) continue;
    Extent extent = extent_of(marker);
    bound_extent(extent);
    anchored.emplace_back(marker, anchored_kind(extent));
  }
  for (const auto &start : anchored) {
    gimple_stmt_iterator at = gsi_for_stmt(start.first);
    gsi_insert_before(&at, sibling_marker(start.first, start.second), GSI_SAME_STMT);
  }
  for (gimple *marker : markers)
    if (!starts_code(marker) && marker_kind(marker) != MarkerKind::end &&
        marker_kind(marker) != MarkerKind::cut)
      remove_marker(marker);
  gsi_commit_edge_inserts();
  loop_optimizer_finalize();
  return 0;
}

/* Once GCC has unrolled a loop, its divisions cannot be removed. */
unsigned hold_required_loops() {
  held_loops.clear();
  if (loops_state_satisfies_p(LOOPS_NEED_FIXUP)) fix_loop_structure(nullptr);
  for (gimple *marker : find_markers()) {
    ScopedArena arena;
    if (!starts_code(marker) || !clauses_of(&arena, marker_clauses(marker)).require) continue;
    Extent extent = extent_of(marker);
    for (class loop *loop : extent.loop ? std::set<class loop *>{extent.loop} : loops_in(extent))
      for (gimple *stmt : extent.statements)
        if (!loop->unroll && stmt_uses_divider(stmt) && flow_bb_inside_loop_p(loop, gimple_bb(stmt))) {
          loop->unroll = 1;
          held_loops.push_back(loop->num);
        }
  }
  return 0;
}

Pragmas take_pragmas() {
  for (int number : std::exchange(held_loops, {}))
    if (static_cast<unsigned>(number) < number_of_loops(cfun) && get_loop(cfun, number))
      get_loop(cfun, number)->unroll = 0;
  std::vector<gimple *> markers = find_markers();
  std::vector<Extent> extents;
  for (gimple *marker : markers)
    if (starts_code(marker)) extents.push_back(extent_of(marker));
  Pragmas pragmas;
  for (const Extent &extent : extents)
    if (extent.loop)
      pragmas[extent.loop->num] = {marker_clauses(extent.start), gimple_location(extent.start),
                                   marker_kind(extent.start) != MarkerKind::idle, false};
  std::set<location_t> reported;
  for (const Extent &extent : extents) {
    if (extent.loop) continue;
    for (class loop *loop : loops_in(extent)) hand_down(&pragmas, extent, loop);
    location_t location = LOCATION_LOCUS(gimple_location(extent.start));
    if (!reported.count(location) && report_loopless(extent, extents)) reported.insert(location);
  }
  for (gimple *marker : markers)
    if (marker_kind(marker) != MarkerKind::cut) remove_marker(marker);
  return pragmas;
}
