/* Says where an exit of a nest leads, and which variables it sets, for the text of a rewrite. */
#include "plugin/report/frames.h"
#include "plugin/report/spellings.h"

namespace {

enum { MOST_EMPTY_BLOCKS = 8 };

/* The exit, and the edges on from it through blocks that do nothing. */
std::vector<edge> way_on(edge exit) {
  std::vector<edge> way = {exit};
  for (basic_block block = exit->dest;
       way.size() < MOST_EMPTY_BLOCKS && !last_real_stmt(block) && single_succ_p(block);
       block = way.back()->dest)
    way.push_back(single_succ_edge(block));
  return way;
}

std::set<basic_block> blocks_after(const Origin &origin, edge exit) {
  std::vector<basic_block> pending = {exit->dest};
  std::set<basic_block> reached = {exit->dest};
  while (!pending.empty()) {
    basic_block block = pending.back();
    pending.pop_back();
    for (unsigned i = 0; i < EDGE_COUNT(block->succs); i++) {
      basic_block next = EDGE_SUCC(block, i)->dest;
      if (!origin.contains(next) && reached.insert(next).second) pending.push_back(next);
    }
  }
  return reached;
}

bool is_used_in(tree name, const std::set<basic_block> &later) {
  bool is_used = false;
  use_operand_p use;
  imm_use_iterator uses;
  FOR_EACH_IMM_USE_FAST (use, uses, name) {
    auto *join = dyn_cast<gphi *>(USE_STMT(use));
    edge way = join ? gimple_phi_arg_edge(join, PHI_ARG_INDEX_FROM_USE(use)) : nullptr;
    is_used |= !is_gimple_debug(USE_STMT(use)) && later.count(way ? way->src : gimple_bb(USE_STMT(use)));
  }
  return is_used;
}

/* Each name that later code reads, with the value that it gets on this way out. */
std::vector<std::pair<tree, tree>> results_of(const Origin &origin, const Site &exit) {
  std::vector<std::pair<tree, tree>> results;
  std::vector<edge> way = way_on(exit.exit);
  results.reserve(exit.names.size());
  for (tree name : exit.names) results.emplace_back(name, name);
  for (edge step : way)
    for (gphi_iterator at = gsi_start_nonvirtual_phis(step->dest); !gsi_end_p(at);
         gsi_next_nonvirtual_phi(&at)) {
      tree value = PHI_ARG_DEF_FROM_EDGE(at.phi(), step);
      auto passed =
          std::find_if(results.begin(), results.end(), [&](const auto &each) { return each.first == value; });
      results.emplace_back(gimple_phi_result(at.phi()), passed == results.end() ? value : passed->second);
    }
  std::set<basic_block> later = blocks_after(origin, way.back());
  auto is_idle = [&](const auto &each) { return !is_used_in(each.first, later); };
  results.erase(std::remove_if(results.begin(), results.end(), is_idle), results.end());
  return results;
}

/* The results without a name, over all exits. They are numbered in this order. */
std::vector<tree> nameless_results(Arena *arena, const Origin &origin) {
  std::vector<tree> nameless;
  for (const Site &site : origin.sites) {
    if (!site.exit) continue;
    for (const auto &each : results_of(origin, site))
      if (!*written_name(arena, SSA_NAME_VAR(each.first)) &&
          !std::count(nameless.begin(), nameless.end(), each.first))
        nameless.push_back(each.first);
  }
  return nameless;
}

} // namespace

int line_in_function(const gimple *stmt) {
  return gimple_has_location(stmt) ? LOCATION_LINE(in_text(frames_at(gimple_location(stmt)).back().location))
                                   : 0;
}

void describe_exit(Arena *arena, const Origin &origin, const Site &site, Spelling *spelling) {
  std::map<std::string, int> counts;
  std::vector<tree> nameless;
  for (const auto &each : results_of(origin, site)) {
    const char *name = written_name(arena, SSA_NAME_VAR(each.first));
    if (!*name) {
      if (nameless.empty()) nameless = nameless_results(arena, origin);
      size_t number = std::find(nameless.begin(), nameless.end(), each.first) - nameless.begin();
      name = number ? arena_format(arena, "result%zu", number + 1) : "result";
    }
    if (counts[name]++) name = arena_format(arena, "%s_%d", name, counts[name]);
    auto operand = std::find(site.names.begin(), site.names.end(), each.second);
    Result result = {name, operand == site.names.end() ? CWriter(arena, {}).value(each.second).text : nullptr,
                     static_cast<int>(operand - site.names.begin())};
    LIST_ADD_COPY(arena, &spelling->results, result);
  }
  basic_block block = way_on(site.exit).back()->dest;
  spelling->destination = block;
  for (gimple_stmt_iterator at = gsi_start_nondebug_bb(block); !gsi_end_p(at) && !spelling->line;
       gsi_next_nondebug(&at))
    spelling->line = line_in_function(gsi_stmt(at));
}
