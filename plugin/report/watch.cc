/* Finds out what GCC's loop vectorizer does with each part.

   Loops do not keep their identity through GCC's loop passes, but statements keep their locations, and vector
   statements inherit them. A vectorized loop also gets a new test at its end, which one with a vectorized
   basic block does not. No pointer to a tree or a statement is followed in a later pass. */
#include "plugin/lower/lower.h"
#include "plugin/report/report.h"

namespace {

/* The tag of a copy, or the location and the scope of an original. */
using Key = std::tuple<unsigned, location_t, const void *>;

std::map<Key, std::set<Part *>> watched;
std::map<int, Part *> originals; /* By the number of the loop. */

/* A loop on its way into the vectorizer, which may also take it with the loop around. */
struct Entrant {
  Part *part, *loop;
  std::vector<const gimple *> tests;
};
std::vector<Entrant> entrants;

Key key_of(const gimple *stmt) {
  if (is_copy(stmt)) return Key{tag_of_copy(stmt), UNKNOWN_LOCATION, nullptr};
  return Key{0, get_pure_location(gimple_location(stmt)), gimple_block(stmt)};
}

std::set<Part *> parts_with(const gimple *stmt) {
  auto found = watched.find(key_of(stmt));
  return found == watched.end() ? std::set<Part *>() : found->second;
}

/* The statements of an inlined function may be in several loops. The test at the end is the loop's own. */
std::set<Part *> parts_in(class loop *loop) {
  std::vector<gimple *> statements = statements_in(loop);
  std::stable_partition(statements.begin(), statements.end(), [&](gimple *stmt) {
    return gimple_code(stmt) == GIMPLE_COND && loop_exits_from_bb_p(loop, gimple_bb(stmt));
  });
  for (gimple *stmt : statements) {
    if (!gimple_has_location(stmt)) continue;
    std::set<Part *> parts = parts_with(stmt);
    /* The loops of one macro may have one location. */
    auto original = originals.find(loop->num);
    return original != originals.end() && parts.count(original->second) ? std::set<Part *>{original->second}
                                                                        : parts;
  }
  return {};
}

Part *add_twin(Part *part) {
  auto *twin = static_cast<Part *>(arena_take(lasting_arena(), sizeof(Part)));
  twin->scalar_cause = part->scalar_cause;
  twin->untested = part->untested;
  twin->divides_rarely = part->divides_rarely;
  twin->twin = std::exchange(part->twin, twin);
  return twin;
}

void enter(class loop *loop, Part *part) {
  Entrant entrant = {part, part->fate == FATE_SCALAR ? add_twin(part) : part, {}};
  entrant.loop->fate = FATE_SCALAR;
  find_obstacles(loop, entrant.loop);
  class loop *outer = loop_outer(loop);
  for (class loop *ended : {loop, loop_outer(outer) && !outer->inner->next ? outer : loop})
    for (edge way : get_loop_exit_edges(ended))
      entrant.tests.push_back(safe_dyn_cast<gcond *>(last_real_stmt(way->src)));
  entrants.push_back(entrant);
}

bool is_block_routine(const gimple *stmt) {
  return gimple_call_builtin_p(stmt, BUILT_IN_MEMCPY) || gimple_call_builtin_p(stmt, BUILT_IN_MEMSET) ||
         gimple_call_builtin_p(stmt, BUILT_IN_MEMMOVE);
}

/* Beside a loop that it has made free of branches, GCC keeps the old form until the vectorizer has decided.
 */
std::set<int> spare_loops() {
  std::set<int> spares;
  for (gimple *choice :
       statements_where([](const gimple *stmt) { return gimple_call_internal_p(stmt, IFN_LOOP_VECTORIZED); }))
    spares.insert(static_cast<int>(tree_to_shwi(gimple_call_arg(choice, 1))));
  return spares;
}

void look_at(class loop *loop, const std::set<int> &spares) {
  for (class loop *inner = loop->inner; inner; inner = inner->next) look_at(inner, spares);
  if (loop->inner || !loop_outer(loop) || spares.count(loop->num)) return;
  for (Part *part : parts_in(loop)) enter(loop, part);
}

} // namespace

unsigned watch_copy(Part *part) {
  auto tag = static_cast<unsigned>(watched.size()) + 1;
  watched[Key{tag, UNKNOWN_LOCATION, nullptr}].insert(part);
  return tag;
}

void watch_original(Part *part, class loop *loop) {
  originals[loop->num] = part;
  for (gimple *stmt : statements_in(loop))
    if (gimple_has_location(stmt)) watched[key_of(stmt)].insert(part);
}

bool vectorizer_is_watched() { return !watched.empty(); }

unsigned look_before_vectorizer() {
  for (gimple *call : statements_where(is_block_routine))
    for (Part *part : parts_with(call)) {
      part->fate = FATE_LIBRARY;
      part->routine = name_of_callee(call);
    }
  look_at(current_loops->tree_root, spare_loops());
  return 0;
}

unsigned look_after_vectorizer() {
  std::vector<gimple *> left =
      statements_where([](const gimple *stmt) { return gimple_code(stmt) == GIMPLE_COND; });
  std::set<const gimple *> tests(left.begin(), left.end());
  std::set<Part *> with_vectors;
  for (gimple *stmt : statements_where(works_on_vectors))
    for (Part *part : parts_with(stmt)) with_vectors.insert(part);
  auto is_gone = [&](const gimple *test) { return test && !tests.count(test); };
  for (const Entrant &entrant : entrants)
    if (std::any_of(entrant.tests.begin(), entrant.tests.end(), is_gone) &&
        with_vectors.count(entrant.part) && !entrant.loop->obstacles[OBSTACLE_VECTORS])
      entrant.loop->fate = FATE_VECTORIZED;
  return 0;
}

void end_watch() {
  for (auto &each : watched)
    for (Part *part : flag_tree_loop_optimize ? std::set<Part *>() : each.second) {
      part->fate = FATE_SCALAR;
      part->obstacles[OBSTACLE_TURNED_OFF] = "";
    }
  watched.clear();
  originals.clear();
  entrants.clear();
}
