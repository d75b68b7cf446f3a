/* loopsplit-opt: runs passes over a nest's text. */
#include "analysis/interpreter/interpret.h"
#include "transforms/finish/finish.h"
#include "transforms/passes.h"

#include <errno.h>
#include <getopt.h>
#include <stdlib.h>
#include <string.h>

enum { DEFAULT_SAMPLES = 300, USAGE_ERROR = 2 };

static const char USAGE[] =
    "Usage: loopsplit-opt [OPTION]... [FILE]\n"
    "Reads a nest from FILE, or from standard input if FILE is - or absent, and prints it.\n\n"
    "  --passes=A,B,C      run these passes first; 'default' is the plugin's pipeline\n"
    "  --print-after-each  print the nest after every pass\n"
    "  --remarks           print the passes' remarks on standard error\n"
    "  --plans             print each loop's candidates, their costs and the choice there\n"
    "  --shapes            print the shape of each loop that may be vectorized, not the nest\n"
    "  --listings          print the shapes that may reach GCC's vectorizer\n"
    "  --check[=N]         verify each pass, and compare it with the input in the\n"
    "                      interpreter on N sampled inputs (300)\n"
    "  --exhaustive        check on all values of the params of up to 8 bits too\n"
    "  --seed=N            choose other samples\n"
    "  --help, --version\n\n"
    "Passes:\n";

typedef struct {
  const char *passes;
  bool print_each, remarks, plans, shapes, check;
  Checking checking;
  Nest *input;
  char *checked_text; /* A pass that leaves this unchanged needs no new comparison. */
} Session;

static void print_help(void) {
  fputs(USAGE, stdout);
  Arena arena = {0};
  EACH_OF (const Pass, pass, all_passes(&arena)) printf("  %-15s%s\n", pass->name, pass->summary);
  arena_release(&arena);
  puts("\nPhases, of which 'default' is made:");
  for (const Phase *phase = phases; phase->name; phase++) {
    printf("  %-15s", phase->name);
    for (const Pass *const *pass = phase->passes; *pass; pass++)
      printf("%s%s", (*pass)->name, pass[1] ? "," : "");
    puts(phase->repeats ? ", until nothing changes" : "");
  }
}

static void print_listings(void) {
  for (const Listing *listing = listings; listing->name; listing++) {
    fputs(listing->name, stdout);
    for (const char *const *feature = listing->features; *feature; feature++)
      printf("%s %s", feature == listing->features ? ":" : ",", *feature);
    putchar('\n');
  }
}

static void print_shapes(Nest *nest) {
  EACH_NESTED (loop, &nest->body) {
    if (!loop_is_offered(loop)) continue;
    List shape = loop_shape(nest, loop);
    const Listing *listing = find_listing(&shape);
    printf("%%%s %s:", loop->result->name, listing_admits(listing, loop) ? listing->name : "unlisted");
    for (int i = 0; i < shape.count; i++) printf("%s %s", i ? "," : "", (const char *)shape.items[i]);
    putchar('\n');
  }
}

static const char *check_pass(Session *session, Nest *nest) {
  const Stmt *culprit;
  const char *error = nest_verify(nest, &culprit);
  const char *property = error ? NULL : find_false_property(nest);
  if (property) error = arena_format(nest_arena(nest), "the property '%s' does not hold", property);
  const char *body = strchr(nest_text(nest), '{');
  if (error || (session->checked_text && !strcmp(body, session->checked_text))) return error;
  session->checked_text = arena_format(nest_arena(session->input), "%s", body);
  session->checking.compared = 0;
  error = find_difference(session->input, nest, &session->checking);
  return error || session->checking.compared ? error
                                             : "no input that was tried lets the original run to its end";
}

static const char *observe(void *context, Nest *nest, const Pass *pass) {
  Session *session = context;
  if (session->print_each) {
    printf("// after %s\n", pass->name);
    nest_print(nest, stdout);
  }
  const char *error = session->check ? check_pass(session, nest) : NULL;
  return error ? arena_format(nest_arena(nest), "the check of pass '%s' failed: %s", pass->name, error)
               : NULL;
}

static long read_count(const char *option, const char *text) {
  char *end;
  long count = strtol(text, &end, 10);
  if (end != text && !*end && count >= 0 && count <= 100000000) return count;
  fprintf(stderr, "loopsplit: --%s needs a number from 0 to 100000000, not '%s'\n", option, text);
  exit(USAGE_ERROR);
}

static void read_options(int argc, char **argv, Session *session) {
  static const struct option options[] = {
      {"passes", required_argument, NULL, 'p'}, {"print-after-each", no_argument, NULL, 'a'},
      {"remarks", no_argument, NULL, 'r'},      {"plans", no_argument, NULL, 'l'},
      {"check", optional_argument, NULL, 'c'},  {"exhaustive", no_argument, NULL, 'x'},
      {"seed", required_argument, NULL, 's'},   {"help", no_argument, NULL, 'h'},
      {"version", no_argument, NULL, 'v'},      {"shapes", no_argument, NULL, 'f'},
      {"listings", no_argument, NULL, 't'},     {0}};
  argv[0] = "loopsplit"; /* getopt's messages start with it. */
  for (int option; (option = getopt_long(argc, argv, "h", options, NULL)) != -1;) {
    switch (option) {
    case 'p': session->passes = optarg; break;
    case 'a': session->print_each = true; break;
    case 'r': session->remarks = true; break;
    case 'l': session->plans = true; break;
    case 'f': session->shapes = true; break;
    case 't': print_listings(); exit(EXIT_SUCCESS);
    case 'x': session->check = session->checking.exhaustive = true; break;
    case 's': session->checking.seed = (size_t)read_count("seed", optarg); break;
    case 'c':
      session->check = true;
      if (optarg) session->checking.samples = read_count("check", optarg);
      break;
    case 'h': print_help(); exit(EXIT_SUCCESS);
    case 'v': puts("loopsplit-opt " LOOPSPLIT_VERSION); exit(EXIT_SUCCESS);
    default: fputs("loopsplit: try 'loopsplit-opt --help'\n", stderr); exit(USAGE_ERROR);
    }
  }
  if (argc - optind < 2) return;
  fputs("loopsplit: give one file at most\n", stderr);
  exit(USAGE_ERROR);
}

/* Reads one byte past the limit, which the parser then reports. */
static const char *read_text(Nest *nest, const char *path, const char **text) {
  FILE *file = path ? fopen(path, "r") : stdin;
  if (!file) return strerror(errno);
  char *buffer = arena_take(nest_arena(nest), MAX_TEXT_BYTES + 2);
  size_t size = fread(buffer, 1, MAX_TEXT_BYTES + 1, file);
  const char *error = ferror(file)            ? strerror(errno)
                      : strlen(buffer) < size ? "the text has a NUL byte; it must be UTF-8"
                                              : NULL;
  fclose(file);
  *text = buffer;
  return error;
}

static bool process(Session *session, Nest *nest, const char *path) {
  static const char *const kinds[] = {"rewrite", "guard",   "missed",    "varying", "cheap",
                                      "dropped", "limited", "overruled", "plan"};
  const char *name = path ? path : "<stdin>";
  const char *text = "";
  const char *error = read_text(session->input, path, &text);
  const char *syntax_error = error ? NULL : nest_parse(nest, text);
  if (syntax_error) return !fprintf(stderr, "loopsplit: %s:%s\n", name, syntax_error);
  if (!error && session->check) nest_parse(session->input, text);
  if (!error && session->passes) error = run_pipeline(nest, text, session->passes, observe, session);
  if (error) return !fprintf(stderr, "loopsplit: %s: %s\n", name, error);
  EACH_ITEM (Remark, remark, nest->remarks)
    if (remark->kind == REMARK_PLAN ? session->plans : session->remarks)
      fprintf(stderr, "loopsplit: %s: %s\n", kinds[remark->kind], remark->text);
  if (session->shapes)
    print_shapes(nest);
  else if (!session->print_each || !session->passes)
    nest_print(nest, stdout);
  return fflush(stdout) == 0;
}

int main(int argc, char **argv) {
  Session session = {.checking = {.samples = DEFAULT_SAMPLES}};
  read_options(argc, argv, &session);
  Nest *nest = nest_new();
  session.input = nest_new();
  bool succeeded =
      process(&session, nest, optind < argc && strcmp(argv[optind], "-") != 0 ? argv[optind] : NULL);
  nest_free(nest);
  nest_free(session.input);
  return succeeded ? EXIT_SUCCESS : EXIT_FAILURE;
}
