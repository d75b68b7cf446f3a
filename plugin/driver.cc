/* The rewrite of one function: plan every nest, then commit them all. */
#include "plugin/report/report.h"

namespace {

struct Plan {
  std::unique_ptr<Origin> origin;
  std::string text;
};

struct Driver {
  Pragmas pragmas;
  std::vector<Plan> plans;
  int dumps = 0;
};

bool needs_cleanup, needs_scalarizing;

void dump(Driver &driver, const std::string &before, const std::string &after) {
  ScopedArena arena;
  const char *stem =
      arena_format(&arena, "%s/%.80s.%.120s.%d.%d", options.dump_folder, lbasename(main_input_filename),
                   lbasename(IDENTIFIER_POINTER(DECL_ASSEMBLER_NAME(current_function_decl))),
                   cfun->funcdef_no, ++driver.dumps);
  mkdir(options.dump_folder, 0777);
  for (const std::string *text : {&before, &after}) {
    const char *path = arena_format(&arena, "%s.%s.ir", stem, text == &before ? "before" : "after");
    FILE *file = text->empty() ? nullptr : fopen(path, "w");
    bool written = file && fputs(text->c_str(), file) >= 0;
    if (file && fclose(file) != 0) written = false;
    if (!written && !text->empty())
      return error_at(DECL_SOURCE_LOCATION(current_function_decl), "loopsplit: cannot write %qs: %m", path);
  }
}

/* The passes see only the text, so a dump replays exactly. Returns why the nest was left alone. */
std::string optimize_nest(Driver &driver, class loop *root, const Requests &requests,
                          std::vector<Finding> *findings) {
  Plan plan = {std::make_unique<Origin>(), ""};
  std::string refusal;
  std::string lifted = lift(root, requests, plan.origin.get(), &refusal);
  if (lifted.empty()) return refusal;
  OwnedNest nest = make_nest();
  const char *error = nest_parse(nest.get(), lifted.c_str());
  if (!error) error = run_pipeline(nest.get(), lifted.c_str(), "default", nullptr, nullptr);
  if (!error) plan.text = nest_text(nest.get());
  /* Lowering will read the result back, which the IR's limits might forbid. */
  OwnedNest result = make_nest();
  if (!error) error = nest_parse(result.get(), plan.text.c_str());
  if (options.dump_folder) dump(driver, lifted, plan.text);
  if (error) return error;

  EACH_ITEM (Remark, found, nest->remarks)
    if (found->site != NO_SITE)
      findings->push_back({found->kind, plan.origin->sites[found->site].loop, found->text});
  if (nest->rewritten) driver.plans.push_back(std::move(plan));
  return "";
}

/* If a nest cannot be handled whole, the loops in it still may. */
void optimize_or_descend(Driver &driver, class loop *loop, const Requests &requests,
                         std::vector<Finding> *findings) {
  ScopedArena arena;
  Clauses clauses = clauses_for(&arena, requests, loop);
  std::string refusal = clauses.off ? "" : optimize_nest(driver, loop, requests, findings);
  if (refusal.empty()) return;
  RemarkKind kind = clauses_schedule(&clauses)       ? REMARK_DROPPED
                    : survey_loop(loop).uses_divider ? REMARK_MISSED
                                                     : REMARK_VARYING;
  findings->push_back({kind, loop, "the loop is left alone because " + refusal});
  for (class loop *inner : inner_loops(loop)) optimize_or_descend(driver, inner, requests, findings);
}

bool holds_pragma(const Driver &driver, class loop *loop) {
  for (class loop *inner = loop->inner; inner; inner = inner->next)
    if (holds_pragma(driver, inner)) return true;
  return driver.pragmas.count(loop->num) != 0;
}

bool holds_promise(class loop *loop) {
  for (class loop *inner = loop->inner; inner; inner = inner->next)
    if (holds_promise(inner)) return true;
  return loop_looks_promising(survey_loop(loop));
}

/* Without `auto`, the report says what a pragma would do, and nothing changes. */
void consider(Driver &driver, class loop *loop) {
  bool annotated = driver.pragmas.count(loop->num) != 0;
  bool whole = annotated ||
               (loop_outer(loop) && (options.automatic || options.report) && !holds_pragma(driver, loop) &&
                holds_promise(loop) && loop_is_lifted_whole(survey_loop(loop)));
  if (!whole) {
    for (class loop *inner : inner_loops(loop)) consider(driver, inner);
    return;
  }
  Requests requests = {driver.pragmas, !annotated, driver.plans.size()};
  std::vector<Finding> findings;
  size_t planned = driver.plans.size();
  optimize_or_descend(driver, loop, requests, &findings);
  if (annotated || options.automatic) return report_findings(loop, requests, findings);
  driver.plans.resize(planned);
  report_suggestion(findings);
}

bool any_clause(const Driver &driver, const char *name) {
  return std::any_of(driver.pragmas.begin(), driver.pragmas.end(), [&](const auto &pragma) {
    return pragma.second.clauses.find(name) != std::string::npos;
  });
}

/* A producer lies outside the annotated loop, so `inline` takes the function as one nest. */
bool optimize_function_body(Driver &driver) {
  Requests requests = {driver.pragmas, false, 0};
  std::vector<Finding> findings;
  if (!optimize_nest(driver, current_loops->tree_root, requests, &findings).empty()) return false;
  report_findings(current_loops->tree_root, requests, findings);
  return true;
}

unsigned commit(const Driver &driver) {
  free_dominance_info(CDI_DOMINATORS);
  free_dominance_info(CDI_POST_DOMINATORS);
  needs_scalarizing = any_clause(driver, "registers(");
  /* One nest's exit may be the next one's entry, which must then catch the copies of that exit too. */
  for (const Plan &plan : driver.plans) plan.origin->entry = single_succ_edge(split_edge(plan.origin->entry));
  for (const Plan &plan : driver.plans) {
    OwnedNest nest = make_nest();
    nest_parse(nest.get(), plan.text.c_str());
    lower(nest.get(), *plan.origin, !needs_scalarizing);
  }
  loops_state_set(LOOPS_NEED_FIXUP);
  mark_virtual_operands_for_renaming(cfun);
  update_ssa(TODO_update_ssa);
  fix_loop_structure(nullptr);
  needs_cleanup = true;
  return TODO_cleanup_cfg | TODO_update_address_taken | TODO_remove_unused_locals | TODO_rebuild_alias;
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
  return markers_may_exist() || ((options.automatic || options.report) && number_of_loops(cfun) > 1);
}

unsigned rewrite_function() {
  Driver driver;
  bool had_dominators = dom_info_available_p(CDI_DOMINATORS);
  if (loops_state_satisfies_p(LOOPS_NEED_FIXUP)) fix_loop_structure(nullptr);
  if (markers_may_exist()) driver.pragmas = take_pragmas();
  if (markers_may_exist() && driver.pragmas.empty()) survey_function();
  if (optimizes_for_speed(current_function_decl) &&
      (options.automatic || options.report || !driver.pragmas.empty())) {
    calculate_dominance_info(CDI_DOMINATORS);
    extend_registers(&driver.pragmas);
    locate_pragmas(&driver.pragmas);
    if (!any_clause(driver, "inline(") || !optimize_function_body(driver))
      consider(driver, current_loops->tree_root);
    if (!had_dominators) free_dominance_info(CDI_DOMINATORS);
  }
  unsigned todo = driver.plans.empty() ? 0 : commit(driver);
  if (markers_may_exist()) sweep_markers();
  locate_pragmas(nullptr);
  return todo;
}

opt_pass *make_cleanup_passes(const opt_pass *rewrite) {
  opt_pass *scalarize =
      group(rewrite, "loopsplit_registers", [] { return needs_scalarizing; }, {make_pass_sra(g)});
  return group(rewrite, "loopsplit_cleanup", [] { return std::exchange(needs_cleanup, false); },
               {make_cleanup_ccp(g), make_pass_copy_prop(g), scalarize, make_pass_fre(g), make_pass_dce(g),
                make_pass_lim(g)});
}
