/* Remarks, warnings and the report's notes. */
#include "plugin/report/report.h"

namespace {

const Pragmas *located;

bool within(class loop *outer, class loop *inner) {
  return outer == inner || flow_loop_nested_p(outer, inner);
}

std::string joined(const std::vector<Finding> &findings, RemarkKind kind, class loop *loop,
                   const char *separator) {
  std::vector<std::string> seen;
  std::string text;
  for (const Finding &finding : findings) {
    bool applies = kind == REMARK_GUARD ? within(finding.loop, loop) : finding.loop == loop;
    if (finding.kind != kind || !applies || std::find(seen.begin(), seen.end(), finding.text) != seen.end())
      continue;
    text += (seen.empty() ? "" : separator) + finding.text;
    seen.push_back(finding.text);
  }
  return text;
}

/* The function that holds the loop's only division, if one is known to. */
tree dividing_callee(class loop *loop) {
  tree found = NULL_TREE;
  for (gimple *stmt : statements_in(loop)) {
    if (stmt_divides(stmt)) return NULL_TREE;
    tree callee = is_gimple_call(stmt) ? gimple_call_fndecl(stmt) : NULL_TREE;
    if (callee && is_dividing_helper(callee)) found = callee;
  }
  return found;
}

/* Empty if GCC itself removed what the source had. */
std::string why_nothing(class loop *loop, const Pragma &pragma, const std::vector<Finding> &findings) {
  for (RemarkKind kind : {REMARK_MISSED, REMARK_VARYING})
    for (const Finding &finding : findings)
      if (finding.kind == kind && within(loop, finding.loop)) return finding.text;
  if (!pragma.source_divides) return "this loop has no integer division to remove";
  for (gimple *stmt : statements_in(loop))
    if (stmt_divides(stmt)) return "";
  for (gimple *stmt : statements_in(loop)) {
    tree callee = is_gimple_call(stmt) ? gimple_call_fndecl(stmt) : NULL_TREE;
    if (callee && DECL_NAME(callee) && !fndecl_built_in_p(callee) && !DECL_EXTERNAL(callee))
      return std::string("this loop has no integer division to remove; if '") +
             IDENTIFIER_POINTER(DECL_NAME(callee)) + "' has one, let GCC inline it";
  }
  return "";
}

/* Instrumentation adds checks, counters and calls to a loop, which no pragma could help. */
bool build_is_instrumented() {
  return flag_trapv || flag_sanitize || flag_sanitize_coverage || profile_arc_flag ||
         flag_instrument_function_entry_exit || counts_conditions();
}

void warn_if_idle(class loop *loop, const Requests &requests, const std::vector<Finding> &findings) {
  auto pragma = requests.pragmas.find(loop->num);
  if (pragma == requests.pragmas.end()) {
    for (class loop *inner : inner_loops(loop)) warn_if_idle(inner, requests, findings);
    return;
  }
  ScopedArena arena;
  Clauses clauses = clauses_for(&arena, requests, loop);
  if (clauses.off || pragma->second.implied || build_is_instrumented()) return;
  for (const Finding &finding : findings) {
    bool answered = finding.kind == REMARK_REWRITE || finding.kind == REMARK_DROPPED ||
                    (finding.kind == REMARK_MISSED && clauses_for(&arena, requests, finding.loop).require);
    if (answered && within(loop, finding.loop)) return;
  }
  if (tree callee = dividing_callee(loop))
    return complain(loop_location(loop), clauses.require,
                    std::string("the pragma has no effect: the division is in '") +
                        fndecl_name(DECL_ORIGIN(callee)) + "'; let GCC inline it");
  Pragma asked = pragma->second;
  for (const auto &inner : requests.pragmas) {
    Clauses own = within(loop, get_loop(cfun, inner.first))
                      ? clauses_for(&arena, requests, get_loop(cfun, inner.first))
                      : Clauses{};
    asked.source_divides |= clauses_schedule(&own);
  }
  std::string why = why_nothing(loop, asked, findings);
  if (!why.empty()) complain(loop_location(loop), false, "the pragma has no effect: " + why);
}

void add_note(class loop *loop, const std::vector<Finding> &findings) {
  std::string done = joined(findings, REMARK_REWRITE, loop, "; ");
  std::string text = done;
  std::string guards = joined(findings, REMARK_GUARD, loop, ", ");
  if (!done.empty()) text += guards.empty() ? "; no run-time guard" : "; guarded at run time: " + guards;
  for (RemarkKind kind : {REMARK_MISSED, REMARK_VARYING, REMARK_CHEAP, REMARK_DROPPED}) {
    std::string left = joined(findings, kind, loop, "; ");
    if (!left.empty()) text += (text.empty() ? "" : "; ") + left;
  }
  if (!done.empty() && !loop->inner)
    report_after_vectorizing(loop, text);
  else if (!text.empty())
    inform(loop_location(loop), "loopsplit: %s", text.c_str());
  for (class loop *inner : inner_loops(loop)) add_note(inner, findings);
}

} // namespace

void complain(location_t location, bool required, const std::string &text) {
  if (required)
    error_at(location, "loopsplit: %s", text.c_str());
  else if (!options.quiet)
    warning_at(location, 0, "loopsplit: %s", text.c_str());
}

void report_unserved(location_t location, bool required, bool warns, const std::string &text) {
  remark(MSG_MISSED_OPTIMIZATION, location, text);
  if (warns && !build_is_instrumented()) complain(location, required, text);
  if (options.report) inform(location, "loopsplit: %s", text.c_str());
}

void locate_pragmas(const Pragmas *pragmas) { located = pragmas; }

/* The loop statement where a pragma found it, or else the last test that ends the loop. */
location_t loop_location(class loop *loop) {
  auto pragma = located->find(loop->num);
  if (pragma != located->end() && !pragma->second.implied) return pragma->second.location;
  location_t found = UNKNOWN_LOCATION;
  std::vector<gimple *> statements = statements_in(loop);
  for (gimple *stmt : statements) {
    if (LOCATION_LOCUS(gimple_location(stmt)) <= BUILTINS_LOCATION) continue;
    if (gimple_code(stmt) == GIMPLE_COND && gimple_bb(stmt)->loop_father == loop &&
        loop_exits_from_bb_p(loop, gimple_bb(stmt)))
      return gimple_location(stmt);
    if (!found) found = gimple_location(stmt);
  }
  return found ? found : DECL_SOURCE_LOCATION(current_function_decl);
}

void remark(dump_flags_t kind, location_t location, const std::string &text) {
  if (dump_enabled_p())
    dump_printf_loc(kind, dump_user_location_t::from_location_t(location), "loopsplit: %s\n", text.c_str());
}

void report_findings(class loop *root, const Requests &requests, const std::vector<Finding> &findings) {
  ScopedArena arena;
  for (const Finding &finding : findings) {
    if (finding.kind == REMARK_GUARD) continue;
    location_t location = loop_location(finding.loop);
    remark(finding.kind == REMARK_REWRITE ? MSG_OPTIMIZED_LOCATIONS : MSG_MISSED_OPTIMIZATION, location,
           finding.text);
    auto pragma = requests.pragmas.find(root->num);
    if (requests.automatic || build_is_instrumented() ||
        (pragma != requests.pragmas.end() && pragma->second.implied))
      continue;
    bool required = clauses_for(&arena, requests, finding.loop).require;
    if (finding.kind == REMARK_DROPPED || (finding.kind == REMARK_MISSED && required))
      complain(location, required, finding.text);
  }
  if (!requests.automatic) warn_if_idle(root, requests, findings);
  if (options.report) add_note(root, findings);
}

void report_suggestion(const std::vector<Finding> &findings) {
  std::set<class loop *> told;
  for (const Finding &finding : findings)
    if (finding.kind == REMARK_REWRITE && told.insert(finding.loop).second)
      inform(loop_location(finding.loop), "loopsplit: %<#pragma loopsplit%> would pay here: it would have %s",
             joined(findings, REMARK_REWRITE, finding.loop, "; ").c_str());
}
