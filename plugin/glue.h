/* What all of the glue shares: GCC, the core, and the options. */
#ifndef LOOPSPLIT_GLUE_H
#define LOOPSPLIT_GLUE_H

#include "plugin/gcc-compat.h"

#include <gmp.h>
#include <setjmp.h>

extern "C" {
#include "transforms/core.h"
}

/* An arena that ends with its scope. */
struct ScopedArena : Arena {
  ScopedArena() : Arena() {}
  ~ScopedArena() { arena_release(this); }
  ScopedArena(const ScopedArena &) = delete;
};

using OwnedNest = std::unique_ptr<Nest, void (*)(Nest *)>;
inline OwnedNest make_nest() { return {nest_new(), nest_free}; }

/* arguments.cc */
extern Options options;
extern const char HELP[];
/* False after an error. */
bool read_arguments(const plugin_name_args *plugin);

/* Pragmas act at -O2 and above, and not when optimizing for size or for debugging. */
inline bool optimizes_for_speed(tree function) {
  return opt_for_fn(function, optimize) >= 2 && !opt_for_fn(function, optimize_size) &&
         !opt_for_fn(function, optimize_debug);
}

/* A pass that runs a function. */
class SimplePass : public gimple_opt_pass {
public:
  SimplePass(const char *name, bool (*gate)(), unsigned (*run)())
      : gimple_opt_pass({GIMPLE_PASS, name, OPTGROUP_LOOP, TV_PLUGIN_RUN, PROP_cfg | PROP_ssa, 0, 0, 0, 0},
                        g),
        gate_(gate), run_(run) {}
  opt_pass *clone() override { return new SimplePass(name, gate_, run_); }
  bool gate(function *) override { return gate_(); }
  unsigned execute(function *) override { return run_ ? run_() : 0; }

private:
  bool (*gate_)();
  unsigned (*run_)();
};

/* driver.cc */
unsigned rewrite_function();
bool function_may_have_work();
/* The passes that tidy a rewritten function. They write to the dump and the statistics of `rewrite`. */
opt_pass *make_cleanup_passes(const opt_pass *rewrite);
/* The same for those in which GCC uses the value profiles of the divisions that are left. */
opt_pass *make_profile_passes(const opt_pass *rewrite);

#endif
