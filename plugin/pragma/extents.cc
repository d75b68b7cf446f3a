/* Finds the code that each pragma covers: all that control reaches from its marker before an end marker.

   That holds when GCC inlines, peels or unrolls the loop. So a clause cannot land on another loop, the
   loops inside still inherit, and a pragma that has no loop left can be judged by its code. */
#include "plugin/lift/lift.h"
#include "plugin/pragma/markers.h"
#include "plugin/report/report.h"

namespace {

struct Reach {
  std::vector<gimple *> statements;
  std::vector<gimple *> stops; /* The pragma's markers that the walk came to. */
  std::set<basic_block> entered;

  bool comes_to(const gimple *marker) const {
    return std::find(stops.begin(), stops.end(), marker) != stops.end();
  }
};

struct Extent {
  gimple *start;
  Reach plain; /* An exception or a computed `goto` may lead out without passing a marker. */
  Reach any;
  class loop *loop; /* The loop that the pragma was written on, if it is still one. */
};

std::vector<int> held_loops;

bool starts_code(const gimple *marker) {
  MarkerKind kind = marker_kind(marker);
  return kind != MarkerKind::before && kind != MarkerKind::end && kind != MarkerKind::cut;
}

/* Returns false if it comes to a marker of the same pragma. */
bool walk_block(Reach *reach, gimple_stmt_iterator at, const gimple *marker) {
  for (; !gsi_end_p(at); gsi_next_nondebug(&at)) {
    bool stops = is_sibling(gsi_stmt(at), marker);
    (stops ? reach->stops : reach->statements).push_back(gsi_stmt(at));
    if (stops) return false;
  }
  return true;
}

Reach reach_after(gimple *stmt, const gimple *marker, int shunned_edges) {
  Reach reach;
  gimple_stmt_iterator first = gsi_for_stmt(stmt);
  gsi_next_nondebug(&first);
  for (std::vector<gimple_stmt_iterator> pending = {first}; !pending.empty();) {
    gimple_stmt_iterator at = pending.back();
    pending.pop_back();
    if (!walk_block(&reach, at, marker)) continue;
    edge way;
    edge_iterator edges;
    FOR_EACH_EDGE (way, edges, gsi_bb(at)->succs)
      if (!(way->flags & shunned_edges) && way->dest != EXIT_BLOCK_PTR_FOR_FN(cfun) &&
          reach.entered.insert(way->dest).second)
        pending.push_back(gsi_start_nondebug_bb(way->dest));
  }
  return reach;
}

bool is_own_loop(const Extent &extent, class loop *loop) {
  for (gimple *stop : extent.any.stops)
    if (!starts_code(stop) && flow_bb_inside_loop_p(loop, gimple_bb(stop))) return false;
  return extent.any.comes_to(extent.start) && extent.any.entered.count(loop->header);
}

Extent extent_of(gimple *start) {
  Extent extent = {start, reach_after(start, start, EDGE_COMPLEX), reach_after(start, start, 0), nullptr};
  for (class loop *loop = gimple_bb(start)->loop_father; is_own_loop(extent, loop); loop = loop_outer(loop))
    extent.loop = loop;
  return extent;
}

bool is_in_own_loop(const Extent &extent, basic_block block) {
  return extent.loop && flow_bb_inside_loop_p(extent.loop, block);
}

/* The outermost loops in the extent that are neither around its marker nor inside its own loop. */
std::set<class loop *> other_loops(const Extent &extent) {
  std::set<class loop *> loops;
  for (basic_block block : extent.plain.entered) {
    class loop *loop = block->loop_father;
    if (loop->header == block && !is_in_own_loop(extent, block) &&
        !flow_bb_inside_loop_p(loop, gimple_bb(extent.start)) &&
        flow_bb_inside_loop_p(loop_outer(loop), gimple_bb(extent.start)))
      loops.insert(loop);
  }
  return loops;
}

/* The front end can put no marker around an OpenMP loop. */
void end_at_exits(gimple *marker, const std::vector<gimple *> &markers) {
  class loop *loop = gimple_bb(marker)->loop_father;
  auto is_before = [&](gimple *other) {
    return marker_kind(other) == MarkerKind::before && is_sibling(other, marker);
  };
  if (!loop_outer(loop) || std::any_of(markers.begin(), markers.end(), is_before)) return;
  for (edge way : get_loop_exit_edges(loop))
    if (!(way->flags & EDGE_COMPLEX)) gsi_insert_on_edge(way, sibling_marker(marker, MarkerKind::end));
}

MarkerKind anchored_kind(const Extent &extent) {
  if (marker_kind(extent.start) == MarkerKind::once)
    return other_loops(extent).empty() ? MarkerKind::empty : MarkerKind::wrapper;
  for (gimple *stmt : extent.plain.statements)
    if (!extent.loop && gimple_code(stmt) == GIMPLE_RETURN && cfun->coroutine_component)
      return MarkerKind::suspended;
  for (gimple *stmt : extent.loop ? statements_in(extent.loop) : std::vector<gimple *>())
    if (stmt_divides(stmt) || is_gimple_call(stmt)) return MarkerKind::dividing;
  for (gimple *stmt : extent.plain.statements)
    if (stmt_divides(stmt) || is_gimple_call(stmt)) return MarkerKind::dividing;
  return MarkerKind::idle;
}

Clauses clauses_of(Arena *arena, const gimple *marker) {
  Clauses clauses;
  clauses_parse(arena, marker_clauses(marker).c_str(), &clauses);
  return clauses;
}

bool is_wrapper(const Extent &extent) {
  return marker_kind(extent.start) == MarkerKind::wrapper || marker_kind(extent.start) == MarkerKind::empty;
}

Pragma pragma_of(Arena *arena, const Extent &extent) {
  return {clauses_of(arena, extent.start), gimple_location(extent.start),
          marker_kind(extent.start) != MarkerKind::idle, false};
}

/* The divisions that no loop with the pragma holds. */
std::vector<gimple *> stray_divisions(const Extent &extent, const Reach &reach) {
  std::vector<gimple *> found;
  for (gimple *stmt : reach.statements)
    if (stmt_uses_divider(stmt) &&
        flow_bb_inside_loop_p(gimple_bb(stmt)->loop_father, gimple_bb(extent.start)))
      found.push_back(stmt);
  return found;
}

/* True for a cycle that GCC does not take for a loop. */
bool is_tangled(const Extent &extent, const std::vector<gimple *> &divisions) {
  return extent.any.comes_to(extent.start) ||
         std::any_of(divisions.begin(), divisions.end(), [&](gimple *division) {
           std::vector<gimple *> after = reach_after(division, extent.start, EDGE_COMPLEX).statements;
           return std::find(after.begin(), after.end(), division) != after.end();
         });
}

/* True if the marker or one of its divisions has been copied, one after the other. */
bool is_unrolled(const Extent &extent, const std::vector<gimple *> &divisions,
                 const std::vector<Extent> &all) {
  for (const Extent &other : all)
    if (!other.loop && (extent.plain.comes_to(other.start) || other.plain.comes_to(extent.start)))
      return true;
  for (gimple *division : divisions)
    for (gimple *later : reach_after(division, extent.start, EDGE_COMPLEX).statements)
      if (stmt_uses_divider(later) && gimple_location(later) == gimple_location(division) &&
          gimple_assign_rhs2(later) == gimple_assign_rhs2(division))
        return true;
  return false;
}

/* True for an iteration that GCC has taken off a loop, which still has the pragma. */
bool is_peeled(const Extent &extent, const std::vector<Extent> &all) {
  return std::any_of(all.begin(), all.end(), [&](const Extent &other) {
    return other.loop && gimple_location(other.start) == gimple_location(extent.start);
  });
}

void hold(class loop *loop) {
  if (loop->unroll) return;
  loop->unroll = 1;
  held_loops.push_back(loop->num);
}

bool function_divides() { return !statements_where(stmt_uses_divider).empty(); }

bool report_loopless(Outline &outline, const Extent &extent, const std::vector<Extent> &all) {
  ScopedArena arena;
  auto report = [&](Unserved cause, const char *subject, bool divides) {
    report_unserved(gimple_location(extent.start), clauses_of(&arena, extent.start), cause, subject, divides);
    return true;
  };
  MarkerKind kind = marker_kind(extent.start);
  std::vector<gimple *> divisions = stray_divisions(extent, extent.plain);
  if (kind == MarkerKind::suspended) return report(UNSERVED_SUSPENDED, nullptr, function_divides());
  if (is_tangled(extent, divisions))
    return report(UNSERVED_TANGLED, nullptr, !stray_divisions(extent, extent.any).empty());
  if (kind == MarkerKind::empty && other_loops(extent).empty())
    return report(UNSERVED_NO_LOOP, nullptr, function_divides());
  if (!divisions.empty() && is_unrolled(extent, divisions, all))
    return report(UNSERVED_UNROLLED, quote(outline, &arena, divisions[0]), true);
  return !is_wrapper(extent) && !is_peeled(extent, all) && report(UNSERVED_VANISHED, nullptr, false);
}

} // namespace

unsigned anchor_markers() {
  std::vector<gimple *> markers = find_markers();
  if (markers.empty()) return 0;
  loop_optimizer_init(AVOID_CFG_MODIFICATIONS);
  for (gimple *marker : markers)
    if (marker_kind(marker) == MarkerKind::inside) end_at_exits(marker, markers);
  gsi_commit_edge_inserts();
  for (gimple *marker : markers) {
    if (marker_kind(marker) != MarkerKind::inside && marker_kind(marker) != MarkerKind::once) continue;
    gimple *anchored = sibling_marker(marker, anchored_kind(extent_of(marker)));
    gimple_stmt_iterator at = gsi_for_stmt(marker);
    gsi_insert_before(&at, anchored, GSI_SAME_STMT);
    remove_stmt(marker);
  }
  loop_optimizer_finalize();
  return 0;
}

/* Once GCC has unrolled a loop, its divisions cannot be removed. */
unsigned hold_required_loops() {
  held_loops.clear();
  if (loops_state_satisfies_p(LOOPS_NEED_FIXUP)) fix_loop_structure(nullptr);
  for (gimple *marker : find_markers()) {
    ScopedArena arena;
    Clauses clauses = clauses_of(&arena, marker);
    if (!starts_code(marker) || !holds_loops(&clauses)) continue;
    Extent extent = extent_of(marker);
    std::set<class loop *> loops = other_loops(extent);
    if (extent.loop) loops.insert(extent.loop);
    if (extent.loop && !extent.loop->inner && clauses.simd) hold(extent.loop);
    for (class loop *loop : loops)
      for (gimple *stmt : extent.plain.statements) {
        if (!stmt_uses_divider(stmt) || !flow_bb_inside_loop_p(loop, gimple_bb(stmt))) continue;
        hold(loop);
        for (class loop *inner = gimple_bb(stmt)->loop_father; inner != loop; inner = loop_outer(inner)) {
          DivisionSurvey division = survey_division(stmt, inner);
          if (needs_its_loop(&division)) hold(inner);
        }
      }
  }
  return 0;
}

void take_pragmas(Outline &outline, const std::vector<gimple *> &markers) {
  for (int number : std::exchange(held_loops, {}))
    if (static_cast<unsigned>(number) < number_of_loops(cfun) && get_loop(cfun, number))
      get_loop(cfun, number)->unroll = 0;
  std::vector<Extent> extents;
  for (gimple *marker : markers)
    if (starts_code(marker)) extents.push_back(extent_of(marker));
  for (const Extent &extent : extents)
    if (extent.loop) annotate_loop(&outline, outline.find(extent.loop), pragma_of(outline.arena, extent));
  std::set<location_t> reported;
  for (const Extent &extent : extents) {
    for (class loop *loop : other_loops(extent))
      hand_down(&outline, outline.find(loop), pragma_of(outline.arena, extent), is_wrapper(extent));
    location_t location = LOCATION_LOCUS(gimple_location(extent.start));
    if (!extent.loop && !reported.count(location) && report_loopless(outline, extent, extents))
      reported.insert(location);
  }
  for (gimple *marker : markers)
    if (marker_kind(marker) != MarkerKind::cut) remove_stmt(marker);
}
