/* Reads the plugin's arguments. */
#include "plugin/report/report.h"

Options options;

const char HELP[] =
    "Removes divisions from loops marked '#pragma loopsplit'. Arguments, as -fplugin-arg-loopsplit-NAME:\n"
    "  auto          rewrite loops that have no pragma too\n"
    "  report        say for each nest what was done, or why not, and whether it vectorized\n"
    "  record=DIR    write the report as data into DIR, for loopsplit-report\n"
    "  measure=DIR   as 'record', and make the program count and time its nests, for loopsplit-report --run\n"
    "  use=DIR       build only the nests and versions that gained in that run\n"
    "  functions=GLOB,!GLOB\n"
    "                keep 'auto' to the functions that match, less those after a '!'\n"
    "  quiet         give no warnings\n"
    "  trace         make the program say when it runs an original loop, and why\n"
    "  dump-ir=DIR   write each nest's IR, before and after, into DIR\n"
    "  max-growth=N  let a nest grow to N times its statements\n"
    "  max-code=N    give nests further versions only until the file has grown by N bytes\n"
    "  max-stack=N   let tables and lanes take N bytes of stack in a function\n"
    "  eager         for tests: rewrite all that can be, whatever it costs\n"
    "  round-trip    for tests: lift and lower each nest, with no pass between\n"
    "  help          print this text";

namespace {

struct Argument {
  const char *key, *value;
};

/* GCC drops a character of the value for each '=' in it, so that is read from the command line again. */
std::vector<Argument> arguments_of(const plugin_name_args *plugin) {
  std::vector<Argument> arguments;
  unsigned next = 0;
  for (int i = 0; i < plugin->argc; i++) {
    Argument argument = {plugin->argv[i].key, plugin->argv[i].value};
    std::string start = std::string(plugin->base_name) + "-" + argument.key + "=";
    for (bool found = !argument.value; !found && next < save_decoded_options_count; next++) {
      const cl_decoded_option &option = save_decoded_options[next];
      found = option.opt_index == OPT_fplugin_arg_ && !strncmp(option.arg, start.c_str(), start.size());
      if (found) argument.value = option.arg + start.size();
    }
    arguments.push_back(argument);
  }
  return arguments;
}

bool read_number(const Argument &argument, int least, int most, long *number) {
  char *end;
  *number = strtol(argument.value, &end, 10);
  if (!*end && *number >= least && *number <= most) return true;
  error("loopsplit: %qs needs a whole number from %d to %d, not %qs", argument.key, least, most,
        argument.value);
  return false;
}

bool read_functions(const Argument &argument) {
  const char *problem = read_function_patterns(lasting_arena(), argument.value, &options.functions);
  if (problem) error("loopsplit: the plugin argument %qs cannot be used: %s", argument.key, problem);
  return !problem;
}

bool read_use(const char *folder) {
  static Map choices;
  choices = map_new(lasting_arena());
  options.choices = &choices;
  const char *problem = read_choices(lasting_arena(), folder, &choices);
  if (problem) error("loopsplit: %s", problem);
  return !problem;
}

bool read_value(const Argument &argument) {
  auto is = [&](const char *key) { return !strcmp(argument.key, key); };
  if (is("functions")) return read_functions(argument);
  if (is("use")) return read_use(argument.value);
  if (is("max-code")) return read_number(argument, 0, MAX_CODE, &options.code);
  if (is("max-stack")) return read_number(argument, 0, MAX_STACK, &options.stack);
  if (is("max-growth")) return read_number(argument, 1, 1000, &options.growth);
  if (is("dump-ir")) options.dump_folder = argument.value;
  if (is("record")) options.record_folder = argument.value;
  if (is("measure")) options.measure_folder = argument.value;
  return true;
}

bool read_argument(const Argument &argument) {
  static const char *const names[] = {
      "auto",       "report",    "quiet",  "trace",     "eager",    "round-trip", "help", "dump-ir",
      "max-growth", "max-stack", "record", "functions", "max-code", "measure",    "use",  nullptr};
  bool help = false;
  bool *const flags[] = {&options.automatic, &options.report,     &options.quiet, &options.trace,
                         &options.eager,     &options.round_trip, &help};
  size_t which = 0;
  while (names[which] && strcmp(names[which], argument.key) != 0) which++;
  bool is_flag = which < ARRAY_SIZE(flags);
  ScopedArena arena;
  if (!names[which]) {
    error("loopsplit: unknown plugin argument %qs%s", argument.key,
          did_you_mean(&arena, argument.key, names));
    return false;
  }
  if (is_flag ? argument.value != nullptr : !argument.value || !*argument.value) {
    error("loopsplit: the plugin argument %qs %s", argument.key,
          is_flag ? "takes no value" : "needs a value");
    return false;
  }
  if (is_flag) *flags[which] = true;
  if (help) printf("loopsplit %s\n%s\n", LOOPSPLIT_VERSION, HELP);
  return is_flag || read_value(argument);
}

} // namespace

bool read_arguments(const plugin_name_args *plugin) {
  options.stack = options.code = -1;
  options.working_folder = getpwd();
  for (const Argument &argument : arguments_of(plugin))
    if (!read_argument(argument)) return false;
  if (options.functions.count && !needs_no_pragma(&options))
    say(SAY_NOTE, UNKNOWN_LOCATION, "the plugin argument 'functions' has no effect without 'auto'");
  return true;
}
