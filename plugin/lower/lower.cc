/* Builds a nest's control flow afresh, beside the original loop, with profile counts to match.

   Variables become temporaries and values that leave the nest become new definitions of their old
   names; GCC's SSA updater then places all PHI nodes but those of the loop counters. */
#include "plugin/lower/lowerer.h"
#include "plugin/report/report.h"

namespace {

enum { GUARD_PERCENT = 98, GATE_PERCENT = 45, USUAL_PERCENT = 70, USUAL_TRIPS = 10 };
/* A main loop is taken to run at least one in so many of the measured iterations. */
enum { HOT_SHARE = 64 };

void lower_region(Lowerer &lowerer, const Region *region);

profile_probability percent(long chance) {
  return profile_probability::guessed_always().apply_scale(chance, 100);
}

basic_block new_block(const Lowerer &lowerer) {
  basic_block block = create_empty_bb(lowerer.start);
  add_bb_to_loop(block, lowerer.loop);
  block->count = profile_count::zero();
  return block;
}

/* Goes on in a new block on an edge from the current one. */
basic_block branch_to_new(const Lowerer &lowerer, int flags, profile_probability chance) {
  edge way = make_edge(lowerer.block, new_block(lowerer), flags);
  way->probability = chance;
  way->dest->count = way->count();
  return way->dest;
}

/* Ends the current block, to be continued at the end of `target`. */
void arrive(Lowerer &lowerer, const Stmt *target) {
  if (lowerer.block) lowerer.arrivals[target].push_back(lowerer.block);
  lowerer.block = nullptr;
}

void gather(Lowerer &lowerer, const Stmt *target) {
  join(lowerer, lowerer.arrivals[target]);
  lowerer.arrivals.erase(target);
}

void lower_arms(Lowerer &lowerer, const Stmt *stmt, const std::vector<basic_block> &starts) {
  for (size_t i = 0; i < starts.size(); i++) {
    lowerer.block = starts[i];
    if (static_cast<int>(i) < stmt->region_count) lower_region(lowerer, &stmt->regions[i]);
    arrive(lowerer, stmt);
  }
  gather(lowerer, stmt);
}

void fall_back(Lowerer &lowerer, const Stmt *at, Reason reason) {
  if (!*reason_failure(reason)) return;
  trace_fallback(lowerer, at, reason_failure(reason));
  count_fallback(lowerer, reason);
}

/* The fast path begins behind the last gate or warm-up. */
bool has_later_gate(const Stmt *guard) {
  if (guard->next && stmt_is_gate(guard->next)) return true;
  EACH_NESTED (stmt, guard->region)
    if (stmt->kind == STMT_FOR && as_loop(stmt)->is.warm_up) return true;
  return false;
}

void lower_guard(Lowerer &lowerer, const Stmt *guard) {
  long chance = stmt_is_gate(guard) ? GATE_PERCENT : GUARD_PERCENT;
  auto ways = branch(lowerer, lower_condition(lowerer, guard->operands[0]),
                     percent(expr_is(guard->operands[0], 0) ? 0 : chance));
  lowerer.block = ways.second;
  if (!as_version(stmt_parent(guard))->graceful)
    fall_back(lowerer, stmt_parent(guard), as_guard(guard)->claim);
  arrive(lowerer, stmt_parent(guard));
  lowerer.block = ways.first;
  if (stmt_is_gate(guard) && as_version(stmt_parent(guard))->original && !has_later_gate(guard))
    lowerer.emit(build_border());
}

void lower_version(Lowerer &lowerer, const Stmt *version) {
  lower_region(lowerer, version->regions);
  basic_block fast_end = lowerer.block;
  gather(lowerer, version);
  if (as_version(version)->original)
    arrive(lowerer, nullptr);
  else
    lower_region(lowerer, &version->regions[1]);
  arrive(lowerer, version);
  lowerer.block = fast_end;
  arrive(lowerer, version);
  gather(lowerer, version);
}

void lower_switch(Lowerer &lowerer, const Stmt *choice, gswitch *copy) {
  basic_block original = gimple_bb(lowerer.site(choice).stmt);
  std::vector<basic_block> starts;
  starts.reserve(choice->region_count);
  std::map<basic_block, basic_block> copies;
  for (int i = 0; i < choice->region_count; i++)
    starts.push_back(copies[EDGE_SUCC(original, i)->dest] =
                         branch_to_new(lowerer, 0, EDGE_SUCC(original, i)->probability));
  for (unsigned i = 0; i < gimple_switch_num_labels(copy); i++) {
    tree label = copy_node(gimple_switch_label(copy, i));
    CASE_LABEL(label) = gimple_block_label(copies.at(label_to_block(cfun, CASE_LABEL(label))));
    gimple_switch_set_label(copy, i, label);
  }
  lower_arms(lowerer, choice, starts);
}

/* The copy gets a landing pad of its own in the same exception region. */
void lower_handler(Lowerer &lowerer, const Stmt *opaque, gimple *copy) {
  eh_landing_pad pad =
      gen_eh_landing_pad(get_eh_region_from_lp_number(lookup_stmt_eh_lp(lowerer.site(opaque).stmt)));
  basic_block thrown = branch_to_new(lowerer, EDGE_EH, profile_probability::never());
  pad->post_landing_pad = gimple_block_label(thrown);
  EH_LANDING_PAD_NR(pad->post_landing_pad) = pad->index;
  add_stmt_to_eh_lp(copy, pad->index);
  lower_arms(lowerer, opaque, {thrown, branch_to_new(lowerer, EDGE_FALLTHRU, profile_probability::always())});
}

void lower_exit(Lowerer &lowerer, const Stmt *exit) {
  const Site &site = lowerer.site(exit);
  std::vector<tree> values;
  for (size_t i = 0; i < site.names.size(); i++)
    values.push_back(lower_expr(lowerer, exit->operands[i], TREE_TYPE(site.names[i])));
  for (size_t i = 0; i < site.names.size(); i++) {
    gassign *copy = gimple_build_assign(make_ssa_name(TREE_TYPE(site.names[i])), values[i]);
    lowerer.emit(copy);
    create_new_def_for(site.names[i], copy, SINGLE_SSA_DEF_OPERAND(copy, SSA_OP_DEF));
  }
  stop_probes(lowerer);
  edge way = make_single_succ_edge(lowerer.block, site.exit->dest, EDGE_FALLTHRU);
  for (gphi_iterator at = gsi_start_phis(way->dest); !gsi_end_p(at); gsi_next(&at))
    add_phi_arg(at.phi(), unshare_expr(PHI_ARG_DEF_FROM_EDGE(at.phi(), site.exit)), way,
                gimple_phi_arg_location_from_edge(at.phi(), site.exit));
  lowerer.block = nullptr;
}

class loop *open_loop(Lowerer &lowerer, const Stmt *stmt) {
  class loop *original = lowerer.site(stmt).loop;
  class loop *loop = alloc_loop();
  place_new_loop(cfun, loop);
  flow_loop_tree_node_add(lowerer.loop, loop);

  loop->safelen = static_cast<int>(as_loop(stmt)->safelen);
  loop->dont_vectorize = as_loop(stmt)->is.scalar;
  grant_permits(loop, permits_of_loop(lowerer.nest, const_cast<Stmt *>(stmt)));
  loop->finite_p = original->finite_p || loop_is_counted(stmt);
  if (loop_is(stmt, TRAIT_STEPWISE)) loop->unroll = original->unroll;
  /* GCC would write out each iteration of a vector loop's scalar tail, and with a profile unroll each edge
     eight times. */
  bool may_unroll = loop->unroll || (flag_unroll_loops && loop_is(stmt, TRAIT_MAIN));
  if (!may_unroll && loop_length_varies(stmt)) loop->unroll = 1;
  if (original->force_vectorize && !loop->dont_vectorize && !region_has_kind(loop_body(stmt), STMT_FOR)) {
    loop->force_vectorize = true;
    loop->simdlen = original->simdlen;
  }
  /* GCC picks the widest vectors that the bound allows. */
  Number most =
      as_loop(stmt)->role == ROLE_TILE && loop_is_counted(stmt) ? expr_range(loop_trips(stmt)).high : nullptr;
  if (most && mpz_sgn(most) > 0 && mpz_fits_sshort_p(most))
    record_niter_bound(loop, mpz_get_si(most) - 1, false, true);
  return loop;
}

/* Behind the tests of many versions, guesses make a loop cold, though it may be the one that runs. Beside
   measured counts it is given more iterations. True if it still seems cold. */
bool keep_hot(const Lowerer &lowerer, const Stmt *stmt, long *trips) {
  basic_block header = lowerer.block;
  const class loop *original = lowerer.site(stmt).loop;
  bool is_measured = has_profile(original);
  if (!loop_is(stmt, TRAIT_MAIN) || !optimize_bb_for_speed_p(is_measured ? original->header : lowerer.start))
    return false;
  bool may_grow = is_measured && (!loop_is_counted(stmt) || loop_length_varies(stmt));
  for (; may_grow && *trips < INT_MAX && header->count.apply_scale(HOT_SHARE, 1) < original->header->count;
       *trips *= 2)
    header->count = header->count.apply_scale(2, 1);
  return !optimize_bb_for_speed_p(header);
}

/* A test before the loop, and one at the end of its body, as GCC's loop passes expect. */
void lower_loop(Lowerer &lowerer, const Stmt *stmt) {
  tree type = gimple_type(lowerer, loop_counter_type(stmt));
  location_t location = lowerer.location = lowerer.site(stmt).location;
  tree low = lower_expr(lowerer, loop_low(stmt), type);
  tree high = loop_is_counted(stmt) ? lower_expr(lowerer, loop_high(stmt), type) : NULL_TREE;
  long trips = as_loop(stmt)->trips ? as_loop(stmt)->trips : static_cast<long>(USUAL_TRIPS);
  if (high) expr_as_long(loop_trips(stmt), &trips);
  bool counts_ahead = as_loop(stmt)->counter && high && !region_has_exit(loop_body(stmt));
  if (counts_ahead) count_iterations(lowerer, stmt, low, high);
  if (high && !as_loop(stmt)->is.entered) {
    auto ways = branch(lowerer, {LT_EXPR, low, high, false}, percent(GUARD_PERCENT));
    lowerer.arrivals[stmt].push_back(ways.second);
    lowerer.block = ways.first;
  }
  if (as_loop(stmt)->runs_for) fall_back(lowerer, stmt, as_loop(stmt)->runs_for);
  trips = std::max(trips, 1L);
  class loop *outer = lowerer.loop;
  class loop *loop = lowerer.loop = open_loop(lowerer, stmt);
  loop->header = lowerer.block = branch_to_new(lowerer, EDGE_FALLTHRU, profile_probability::always());
  loop->header->count = loop->header->count.apply_scale(trips, 1);
  bool seems_cold = keep_hot(lowerer, stmt, &trips);
  if (as_loop(stmt)->is.vectorize && !loop->dont_vectorize) request_vectorizing(loop, seems_cold);
  mark_as_copy(loop);
  loop->latch = new_block(lowerer);
  Counter &counter = lowerer.counters[stmt->result];
  counter = {stmt, single_pred_edge(loop->header), nullptr, {}};
  counter.back = make_single_succ_edge(loop->latch, loop->header, EDGE_FALLTHRU);
  gphi *index = create_phi_node(make_ssa_name(type), loop->header);
  tree next = make_ssa_name(type);
  add_phi_arg(index, low, counter.entry, UNKNOWN_LOCATION);
  add_phi_arg(index, next, counter.back, UNKNOWN_LOCATION);
  lowerer.define(stmt->result, gimple_phi_result(index));

  unsigned outer_tag = std::exchange(lowerer.tag, lowerer.tags[stmt]);
  lowerer.emit(build_shield(loop_only_moves(lowerer.nest, const_cast<Stmt *>(stmt))));
  if (as_loop(stmt)->counter && !counts_ahead) count_iteration(lowerer, stmt);
  lower_region(lowerer, loop_body(stmt));
  lowerer.location = location;
  lowerer.loop = outer;
  if (lowerer.block) {
    lowerer.emit(gimple_build_assign(next, PLUS_EXPR, gimple_phi_result(index), build_one_cst(type)));
    edge again = make_single_succ_edge(lowerer.block, loop->latch, high ? EDGE_TRUE_VALUE : EDGE_FALLTHRU);
    if (high) {
      lowerer.emit(gimple_build_cond(NE_EXPR, next, high, NULL_TREE, NULL_TREE));
      again->probability = profile_probability::guessed_always().apply_scale(trips - 1, trips);
      lowerer.arrivals[stmt].push_back(branch_to_new(lowerer, EDGE_FALSE_VALUE, again->probability.invert()));
    }
    loop->latch->count = again->count();
  } else {
    delete_basic_block(loop->latch);
    release_ssa_name(next);
  }
  lowerer.tag = outer_tag;
  gather(lowerer, stmt);
  if (as_loop(stmt)->is.warm_up && lowerer.block) lowerer.emit(build_border());
}

void lower_stmt(Lowerer &lowerer, const Stmt *stmt) {
  switch (stmt->kind) {
  case STMT_PARAM: return lower_param(lowerer, stmt);
  case STMT_LET: return lowerer.define(stmt->result, lower_let(lowerer, stmt));
  case STMT_VAR:
    lowerer.define(stmt->result, create_tmp_reg(gimple_type(lowerer, stmt->result->type)));
    return silence_warnings(lowerer.values.at(stmt->result));
  case STMT_GET: {
    tree variable = lowerer.values.at(stmt->target);
    return lowerer.define(stmt->result, as_name(lowerer, variable, TREE_TYPE(variable)));
  }
  case STMT_SET: {
    tree variable = lowerer.values.at(stmt->target);
    return lowerer.emit(
        gimple_build_assign(variable, lower_expr(lowerer, stmt->operands[0], TREE_TYPE(variable))));
  }
  case STMT_LOAD:
  case STMT_STORE: return lower_access(lowerer, stmt);
  case STMT_OPAQUE: {
    gimple *copy = lower_opaque(lowerer, stmt);
    if (gswitch *choice = safe_dyn_cast<gswitch *>(copy)) return lower_switch(lowerer, stmt, choice);
    if (stmt->region_count) lower_handler(lowerer, stmt, copy);
    return;
  }
  case STMT_FOR: return lower_loop(lowerer, stmt);
  case STMT_IF: {
    auto ways = branch(
        lowerer, lower_condition(lowerer, stmt->operands[0]),
        percent(as_if(stmt)->chance ? std::min(as_if(stmt)->chance, 99L) : static_cast<long>(USUAL_PERCENT)));
    return lower_arms(lowerer, stmt, {ways.first, ways.second});
  }
  case STMT_BLOCK: return lower_arms(lowerer, stmt, {lowerer.block});
  case STMT_TABLE:
    open_table(lowerer, stmt);
    lower_region(lowerer, stmt->regions);
    return close_table(lowerer, stmt);
  case STMT_BREAK: close_tables_left_by(lowerer, stmt); return arrive(lowerer, stmt->target->definition);
  case STMT_VERSION: return lower_version(lowerer, stmt);
  case STMT_GUARD: return lower_guard(lowerer, stmt);
  case STMT_NOTE: return lower_note(lowerer, stmt);
  case STMT_EXIT: close_tables_left_by(lowerer, stmt); return lower_exit(lowerer, stmt);
  default: return;
  }
}

void lower_region(Lowerer &lowerer, const Region *region) {
  for (const Stmt *stmt = region->first; stmt && lowerer.block; stmt = stmt->next) {
    gimple *original = stmt->site == NO_SITE ? nullptr : lowerer.site(stmt).stmt;
    if (original) {
      lowerer.location = gimple_location(original);
      copy_line_markers(lowerer, original);
    }
    lower_stmt(lowerer, stmt);
  }
}

/* GCC threads jumps from such a test to the same one before the nest, past the original's way in. */
bool tests_mode(const Nest *nest) {
  EACH_NESTED (stmt, &nest->body)
    if (stmt->kind == STMT_VERSION && as_version(stmt)->sealed && stmt_parent(stmt) &&
        stmt_parent(stmt)->kind == STMT_IF && !enclosing_loop(stmt))
      return true;
  return false;
}

std::map<const Stmt *, unsigned> watch_parts(const Nest *nest, const List &parts) {
  std::map<const Stmt *, unsigned> tags;
  int index = 0;
  EACH_NESTED (loop, &nest->body)
    if (Part *part =
            loop->kind == STMT_FOR && parts.count ? static_cast<Part *>(parts.items[index++]) : nullptr)
      tags[loop] = watch_copy(part);
  return tags;
}

std::vector<tree> named_parameters(const Lowerer &lowerer, const Nest *nest) {
  std::vector<tree> names;
  EACH_STMT (stmt, &nest->body)
    if (stmt->kind == STMT_PARAM && TREE_CODE(lowerer.site(stmt).value) == SSA_NAME)
      names.push_back(lowerer.site(stmt).value);
  return names;
}

} // namespace

std::pair<basic_block, basic_block> branch(Lowerer &lowerer, Comparison test, profile_probability chance) {
  lowerer.emit(gimple_build_cond(test.code, test.left, test.right, NULL_TREE, NULL_TREE));
  basic_block holds = branch_to_new(lowerer, test.inverted ? EDGE_FALSE_VALUE : EDGE_TRUE_VALUE, chance);
  return {holds, branch_to_new(lowerer, test.inverted ? EDGE_TRUE_VALUE : EDGE_FALSE_VALUE, chance.invert())};
}

void join(Lowerer &lowerer, const std::vector<basic_block> &sources) {
  lowerer.block = sources.empty() ? nullptr : new_block(lowerer);
  for (basic_block source : sources)
    lowerer.block->count += make_single_succ_edge(source, lowerer.block, EDGE_FALLTHRU)->count();
}

void Lowerer::emit(gimple *stmt) const {
  if (!gimple_has_location(stmt)) gimple_set_location(stmt, location);
  mark_as_copy(stmt, tag);
  gimple_stmt_iterator at = gsi_last_bb(block);
  gsi_insert_after(&at, stmt, GSI_NEW_STMT);
}

void Lowerer::define(Symbol *symbol, tree value) {
  symbol->rank = ++rank;
  values[symbol] = value;
}

void lower(Nest *nest, const Origin &origin, Stack &stack, const Attempt &attempt, bool keep_original) {
  Lowerer lowerer(nest, origin, stack);
  lowerer.tags = watch_parts(nest, attempt.parts);
  lowerer.start = split_edge(origin.entry);
  lowerer.loop = lowerer.start->loop_father;
  /* The original stays reachable until SSA form is repaired, even if no guard leads to it. */
  basic_block fallback = split_edge(single_succ_edge(lowerer.start));
  edge unused = single_succ_edge(lowerer.start);
  unused->flags = EDGE_FALSE_VALUE;
  unused->probability = profile_probability::never();
  lowerer.block = lowerer.start;
  if (attempt.measured) start_probes(lowerer, attempt.measured);
  tree zero = keep_original ? make_ssa_name(integer_type_node) : integer_zero_node;
  if (keep_original) lowerer.emit(build_hidden_zero(zero));
  lowerer.emit(gimple_build_cond(EQ_EXPR, zero, integer_zero_node, NULL_TREE, NULL_TREE));
  lowerer.block = branch_to_new(lowerer, EDGE_TRUE_VALUE, profile_probability::always());
  offer_original(lowerer);

  reset_stale_bindings(lowerer);
  silence_unset_values(origin.live_out);
  if (tests_mode(nest)) silence_unset_values(named_parameters(lowerer, nest));
  /* In registers, the elements of an array draw warnings that they did not in memory. */
  EACH_STMT (stmt, &nest->body)
    if (!keep_original && stmt->kind == STMT_PARAM && stmt_array(stmt).name)
      silence_warnings(lowerer.site(stmt).value);
  if (CAN_MASK_WIDE_TAILS && gains_by_masks(nest)) request_masked_tails(origin.root);
  lower_region(lowerer, &nest->body);
  if (lowerer.block) lowerer.emit(gimple_build_call(builtin_decl_explicit(BUILT_IN_UNREACHABLE), 0));

  probe_original(lowerer);
  fallback->count = profile_count::zero();
  for (basic_block source : lowerer.arrivals[nullptr])
    fallback->count += make_single_succ_edge(source, fallback, EDGE_FALLTHRU)->count();
  if (lowerer.start->count.nonzero_p())
    for (basic_block block : origin.blocks)
      block->count = block->count.apply_scale(fallback->count, lowerer.start->count);
}
