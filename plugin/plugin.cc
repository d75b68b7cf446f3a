/* Start-up: the version check, and where the passes go. */
#include "plugin/lift/lift.h"
#include "plugin/lower/lower.h"
#include "plugin/measure/measure.h"
#include "plugin/pragma/markers.h"
#include "plugin/profile.h"
#include "plugin/report/report.h"

#include "plugin-version.h"

__attribute__((visibility("default"))) int plugin_is_GPL_compatible;

namespace {

const int EVERY_INSTANCE = 0;

void place(const char *plugin, opt_pass *pass, pass_positioning_ops position, const char *anchor,
           int instance = 1) {
  register_pass_info info = {pass, anchor, instance, position};
  register_callback(plugin, PLUGIN_PASS_MANAGER_SETUP, nullptr, &info);
}

/* The configure options that tell a GCC's target, vendor and layout of data. Those with a path are left out,
   since they change when a compiler is moved, and so is the number of the vendor's package. */
std::string lasting_options(const plugin_gcc_version *gcc) {
  std::string all = gcc->configuration_arguments;
  std::string kept;
  for (size_t start = all.find(" --"), end; start != std::string::npos; start = end) {
    end = all.find(" --", start + 1);
    std::string option = all.substr(start, end - start);
    if (option.find("pkgversion=") != std::string::npos)
      option = option.substr(0, option.find_first_of("0123456789"));
    if (option.find('/') == std::string::npos) kept += option;
  }
  return kept;
}

bool is_same_release(const plugin_gcc_version *running) {
  return !strcmp(running->basever, gcc_version.basever) && !strcmp(running->datestamp, gcc_version.datestamp);
}

bool is_built_for(const plugin_gcc_version *running) {
  return is_same_release(running) && lasting_options(running) == lasting_options(&gcc_version);
}

void refuse(const plugin_gcc_version *running) {
  error("loopsplit: this plugin was built for GCC %s (%s), but the compiler is GCC %s (%s)%s; install the "
        "package %<loopsplit-gcc-%d%> (a cross compiler adds its target to that name), or build the plugin "
        "with %<--with-gcc%>",
        gcc_version.basever, gcc_version.datestamp, running->basever, running->datestamp,
        is_same_release(running) ? " with another target, vendor or configuration" : "",
        atoi(running->basever));
}

/* Others have rules of their own for exceptions and stacks, and lack built-ins that a rewrite calls. */
bool knows_language() {
  return lang_GNU_C() || lang_GNU_CXX() || lang_GNU_OBJC() || lang_GNU_Fortran() ||
         !strcmp(lang_hooks.name, "GNU GIMPLE");
}

unsigned mend_copies() {
  for (gimple *stmt : copied_statements()) hide_constant_masks(stmt);
  return silence_copies();
}

unsigned spell_arithmetic() {
  keep_products_apart();
  spell_out_long_divisions();
  return 0;
}

unsigned finish_function() {
  restore_vectorizer_options();
  conclude_rows();
  widen_scalar_products();
  if (markers_may_exist()) sweep_markers();
  if (!function_has_copies()) return 0;
  lower_shields();
  finish_frame();
  return finish_silencing();
}

void finish_unit_passes(void *, void *) {
  find_recursion();
  take_census();
}

void leave_function(void *, void *) {
  release_budget(file_budget(), DECL_UID(current_function_decl));
  restore_options();
  forget_copies();
}

} // namespace

/* With no `plugin`, packaging/loader.c asks whether this build would accept the compiler. */
__attribute__((visibility("default"))) int plugin_init(plugin_name_args *plugin,
                                                       plugin_gcc_version *running) {
  if (!plugin) return !is_built_for(running);
  if (!is_built_for(running)) {
    refuse(running);
    return 1;
  }
  if (!read_arguments(plugin)) return 1;

  if (!knows_language()) {
    if (wants_rows(&options))
      fprintf(stderr, "%s: note: loopsplit: %s is not supported, so its loops stay\n", progname,
              lang_hooks.name);
    return 0;
  }

  static plugin_info about = {LOOPSPLIT_VERSION, HELP};
  const char *name = plugin->base_name;
  register_callback(name, PLUGIN_INFO, nullptr, &about);
  register_callback(name, PLUGIN_PRAGMAS, register_pragma, nullptr);
  register_callback(name, PLUGIN_PRE_GENERICIZE, bind_pragmas, nullptr);
  register_callback(name, PLUGIN_FINISH_PARSE_FUNCTION, finish_pragmas, nullptr);
  register_callback(name, PLUGIN_ALL_IPA_PASSES_END, finish_unit_passes, nullptr);
  register_callback(name, PLUGIN_PASS_EXECUTION, postpone_value_profiles, nullptr);
  register_callback(name, PLUGIN_ALL_PASSES_END, leave_function, nullptr);
  if (wants_records(&options)) {
    register_callback(name, PLUGIN_START_UNIT, remove_records_of_link, nullptr);
    register_callback(name, PLUGIN_FINISH_UNIT, write_record, nullptr);
  }
  if (options.measure_folder) register_callback(name, PLUGIN_FINISH_UNIT, add_runtime, nullptr);
  /* The first of these does not come after an error, and by the second gfortran has freed its file names. */
  for (int event : {PLUGIN_FINISH_UNIT, PLUGIN_FINISH}) register_callback(name, event, print_notes, nullptr);
  place(name, new SimplePass("loopsplit_anchor", markers_may_exist, anchor_markers), PASS_POS_INSERT_AFTER,
        "ssa");
  place(name,
        new SimplePass(
            "loopsplit_picked", [] { return options.functions.count > 0; }, keep_picked_function_apart),
        PASS_POS_INSERT_AFTER, "ssa");
  place(name, new SimplePass("loopsplit_values", has_value_profile, use_other_value_profiles),
        PASS_POS_INSERT_BEFORE, "feedback_fnsplit", EVERY_INSTANCE);
  place(name, new SimplePass("loopsplit_hold", markers_may_exist, hold_required_loops),
        PASS_POS_INSERT_BEFORE, "cunrolli");
  opt_pass *rewrite = new SimplePass("loopsplit", function_may_have_work, rewrite_function);
  place(name, rewrite, PASS_POS_INSERT_BEFORE, "pre");
  place(name, make_profile_passes(rewrite), PASS_POS_INSERT_BEFORE, "pre");
  place(name, make_cleanup_passes(rewrite), PASS_POS_INSERT_BEFORE, "pre");
  place(name, new SimplePass("loopsplit_moves", function_has_copies, lower_shields_of_moves),
        PASS_POS_INSERT_AFTER, "unrolljam");
  place(name, new SimplePass("loopsplit_shields", function_has_copies, lower_shields), PASS_POS_INSERT_AFTER,
        "graphite0");
  place(name, new SimplePass("loopsplit_unsigned", function_has_copies, hide_misread_ranges),
        PASS_POS_INSERT_BEFORE, "vect");
  place(name, new SimplePass("loopsplit_shapes", function_has_copies, check_shapes), PASS_POS_INSERT_BEFORE,
        "vect");
  place(name, new SimplePass("loopsplit_scalar", vectorizer_is_watched, look_before_vectorizer),
        PASS_POS_INSERT_BEFORE, "vect");
  place(name, new SimplePass("loopsplit_vector", vectorizer_is_watched, look_after_vectorizer),
        PASS_POS_INSERT_AFTER, "vect");
  place(name, new SimplePass("loopsplit_conversions", function_has_copies, keep_conversions_apart),
        PASS_POS_INSERT_AFTER, "slp", EVERY_INSTANCE);
  if (KNOWN_MASKS_GO_WRONG)
    place(name, new SimplePass("loopsplit_masks", function_has_copies, hide_tested_masks),
          PASS_POS_INSERT_AFTER, "vect");
  place(name, new SimplePass("loopsplit_simd", vectorizer_options_changed, restore_vectorizer_options),
        PASS_POS_INSERT_BEFORE, "ivopts");
  place(name, new SimplePass("loopsplit_copies", function_has_copies, mend_copies), PASS_POS_INSERT_BEFORE,
        "strlen");
  place(name, new SimplePass("loopsplit_arithmetic", function_has_copies, spell_arithmetic),
        PASS_POS_INSERT_BEFORE, "widening_mul");
  place(name,
        new SimplePass(
            "loopsplit_sweep", [] { return true; }, finish_function),
        PASS_POS_INSERT_BEFORE, "optimized");
  place(name, make_frame_pass(), PASS_POS_INSERT_AFTER, "expand");
  place(name, make_alignment_pass(), PASS_POS_INSERT_BEFORE, "shorten");
  return 0;
}
