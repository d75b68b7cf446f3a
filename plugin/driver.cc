/* The rewrite of one function: the core decides on every nest, and then all are lowered. */
#include "plugin/lift/lift.h"
#include "plugin/lower/lower.h"
#include "plugin/measure/measure.h"
#include "plugin/pragma/markers.h"
#include "plugin/profile.h"
#include "plugin/report/report.h"

namespace {

struct Driver : Outline {
  std::vector<std::unique_ptr<Origin>> origins;
};

bool needs_cleanup, needs_scalarizing;

const char *lift_nest(SourceFunction *function, const SourceLoop *root, Nest *nest, Attempt *attempt) {
  Driver &driver = *static_cast<Driver *>(function);
  driver.origins.push_back(std::make_unique<Origin>());
  Origin *origin = driver.origins.back().get();
  const char *refusal = lift(driver, gcc_loop(root), nest, origin);
  attempt->origin = origin;
  for (const Site &site : origin->sites)
    list_add(driver.arena, &attempt->loops, site.loop ? driver.find(site.loop) : nullptr);
  return refusal;
}

void dump(const char *text, int number, const char *stage) {
  ScopedArena arena;
  const char *path =
      arena_format(&arena, "%s/%.80s.%.120s.%d.%d.%s.ir", options.dump_folder, lbasename(main_input_filename),
                   lbasename(IDENTIFIER_POINTER(DECL_ASSEMBLER_NAME(current_function_decl))),
                   cfun->funcdef_no, number, stage);
  make_folders(options.dump_folder);
  FILE *file = fopen(path, "w");
  bool written = file && fputs(text, file) >= 0;
  if (file && fclose(file) != 0) written = false;
  if (!written)
    error_at(DECL_SOURCE_LOCATION(current_function_decl), "loopsplit: cannot write %qs: %m", path);
}

void dump_attempts(const Driver &driver) {
  int number = 0;
  EACH_ITEM (Attempt, attempt, driver.attempts) {
    if (attempt->before) dump(attempt->before, ++number, "before");
    if (attempt->after) dump(attempt->after, number, "after");
  }
}

Origin &origin_of(const Attempt *attempt) { return *static_cast<Origin *>(attempt->origin); }

unsigned commit(const Driver &driver) {
  std::vector<const Attempt *> nests;
  EACH_ITEM (Attempt, attempt, driver.attempts)
    if (attempt->commits) nests.push_back(attempt);
  if (nests.empty()) return 0;
  /* Without the division, GCC might vectorize the loop around a nest, whose shape no pass has seen. */
  for (const Attempt *each : nests) {
    class loop *outer = loop_outer(origin_of(each).root);
    if (outer && loop_outer(outer)) outer->dont_vectorize = true;
  }
  free_dominance_info(CDI_DOMINATORS);
  free_dominance_info(CDI_POST_DOMINATORS);
  needs_scalarizing = driver.scalarizes;
  /* One nest's exit may be the next one's entry, which must then catch the copies of that exit too. */
  for (const Attempt *each : nests)
    origin_of(each).entry = single_succ_edge(split_edge(origin_of(each).entry));
  Stack stack(driver.stack);
  for (const Attempt *each : nests) {
    OwnedNest nest = make_nest();
    nest_parse(nest.get(), each->after);
    lower(nest.get(), origin_of(each), stack, *each, !needs_scalarizing);
  }
  loops_state_set(LOOPS_NEED_FIXUP);
  mark_virtual_operands_for_renaming(cfun);
  update_ssa(TODO_update_ssa);
  for (const Attempt *each : nests) pin_original(origin_of(each));
  fix_loop_structure(nullptr);
  needs_cleanup = true;
  return TODO_cleanup_cfg | TODO_update_address_taken | TODO_remove_unused_locals | TODO_rebuild_alias;
}

void optimize_nests(Driver &driver) {
  bool had_dominators = dom_info_available_p(CDI_DOMINATORS);
  calculate_dominance_info(CDI_DOMINATORS);
  driver.budget = file_budget();
  driver.number = DECL_UID(current_function_decl);
  driver.survey = survey_loop;
  driver.place = place_of_loop;
  driver.fingerprint = fingerprint_of_loop;
  driver.lift = lift_nest;
  driver.spell = spell_site;
  driver.data_type = data_type_of;
  driver.interchanges = flag_loop_interchange;
  driver.vectors_divide = !VECTORS_LACK_DIVISION;
  driver.frame = survey_stack();
  options.instrumented = build_is_instrumented();
  optimize_function(&driver);
  if (options.dump_folder) dump_attempts(driver);
  EACH_ITEM (Message, message, driver.messages)
    if (message->tone) say(message->tone, message_location(driver, message->loop), message->text);
  hold_rows(driver.rows);
  hold_measured(driver);
  for (auto &each : driver.loops) {
    const SourceLoop &loop = each.second;
    if (!loop.is_replaced && loop.parts.count)
      watch_original(static_cast<Part *>(loop.parts.items[0]), gcc_loop(&loop));
    if (loop.awaits_interchange) forget_value_profiles(gcc_loop(&loop));
  }
  if (!had_dominators) free_dominance_info(CDI_DOMINATORS);
}

unsigned prepare_copies() {
  protect_signs_of_factors();
  return restore_ranges();
}

opt_pass *group(const opt_pass *rewrite, const char *name, bool (*gate)(),
                std::initializer_list<opt_pass *> members) {
  opt_pass *head = new SimplePass(name, gate, nullptr);
  opt_pass **link = &head->sub;
  for (opt_pass *member : members) {
    member->static_pass_number = rewrite->static_pass_number;
    *link = member;
    link = &member->next;
  }
  return head;
}

} // namespace

bool function_may_have_work() {
  /* The loops that -ftree-parallelize-loops has moved into a function have been here already. */
  if (DECL_ARTIFICIAL(current_function_decl) && strstr(function_name(cfun), "._loopfn")) return false;
  return markers_may_exist() ||
         ((needs_no_pragma(&options) || wants_rows(&options)) && number_of_loops(cfun) > 1);
}

unsigned rewrite_function() {
  if (loops_state_satisfies_p(LOOPS_NEED_FIXUP)) fix_loop_structure(nullptr);
  std::vector<gimple *> markers = markers_may_exist() ? find_markers() : std::vector<gimple *>();
  Driver driver;
  take_pragmas(driver, markers);
  if (markers_may_exist() && markers.empty()) survey_function();
  if (optimizes_for_speed(current_function_decl) &&
      (needs_no_pragma(&options) || wants_rows(&options) || !markers.empty()))
    optimize_nests(driver);
  unsigned todo = commit(driver);
  if (!markers.empty()) sweep_markers();
  return todo;
}

/* GCC would have merged the tests that it makes of one divisor by now. */
opt_pass *make_profile_passes(const opt_pass *rewrite) {
  return group(rewrite, "loopsplit_profile", has_value_profile,
               {new SimplePass("loopsplit_divisors", has_value_profile, use_profiles_of_divisions),
                group(rewrite, "loopsplit_threads", divisions_have_tests,
                      {make_pass_copy_prop(g), make_pass_dominator(g), make_pass_dce(g)})});
}

opt_pass *make_cleanup_passes(const opt_pass *rewrite) {
  opt_pass *scalarize =
      group(rewrite, "loopsplit_registers", [] { return needs_scalarizing; }, {make_pass_sra(g)});
  return group(rewrite, "loopsplit_cleanup", [] { return std::exchange(needs_cleanup, false); },
               {make_cleanup_ccp(g), make_pass_copy_prop(g), scalarize, make_pass_fre(g), make_pass_dce(g),
                make_pass_lim(g), new SimplePass("loopsplit_ranges", function_has_copies, prepare_copies)});
}
