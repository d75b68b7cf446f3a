#include "plugin/outline.h"
#include "plugin/report/report.h"

namespace {

SourceLoop *add_loop(Outline &outline, class loop *loop, SourceLoop *outer) {
  SourceLoop *added = &outline.loops[loop->num];
  added->number = loop->num;
  added->outer = outer;
  std::vector<class loop *> children;
  for (class loop *inner = loop->inner; inner; inner = inner->next) children.push_back(inner);
  std::sort(children.begin(), children.end(),
            [](class loop *a, class loop *b) { return a->header->index < b->header->index; });
  for (class loop *inner : children) list_add(outline.arena, &added->inner, add_loop(outline, inner, added));
  return added;
}

} // namespace

Outline::Outline() : SourceFunction() {
  arena = &memory;
  lasting = lasting_arena();
  options = &::options;
  root = add_loop(*this, current_loops->tree_root, nullptr);
}

location_t loop_location(const SourceLoop *source) {
  if (source->pragma && source->pragma->location) return static_cast<location_t>(source->pragma->location);
  class loop *loop = gcc_loop(source);
  location_t found = UNKNOWN_LOCATION;
  for (gimple *stmt : statements_in(loop)) {
    if (LOCATION_LOCUS(gimple_location(stmt)) <= BUILTINS_LOCATION) continue;
    if (gimple_code(stmt) == GIMPLE_COND && gimple_bb(stmt)->loop_father == loop &&
        loop_exits_from_bb_p(loop, gimple_bb(stmt)))
      return gimple_location(stmt);
    if (!found) found = gimple_location(stmt);
  }
  return found ? found : DECL_SOURCE_LOCATION(current_function_decl);
}
