AM_CPPFLAGS = -I$(srcdir) -DLOOPSPLIT_VERSION='"$(VERSION)"'
AM_CFLAGS = -std=c11 -D_POSIX_C_SOURCE=200809L -fPIC -fvisibility=hidden $(WARNINGS)
AM_CXXFLAGS = -std=gnu++14 -fPIC -fno-rtti -fvisibility-inlines-hidden -isystem $(GCC_PLUGIN_DIR)/include $(WARNINGS)
ARFLAGS = cr

noinst_LIBRARIES = libcore.a libglue.a
libcore_a_SOURCES = \
  analysis/accesses.c analysis/accesses.h analysis/arena.c analysis/arena.h analysis/atom.c \
  analysis/bounds.c analysis/clauses.c analysis/clauses.h analysis/clone.c analysis/cost.c analysis/cost.h \
  analysis/divisions.c analysis/divisions.h analysis/effects.c analysis/effects.h analysis/equivalence.c \
  analysis/expr.h analysis/facts.c analysis/facts.h analysis/fold.c analysis/interpret.c \
  analysis/interpret.h analysis/ir.c analysis/ir.h analysis/loops.c analysis/memory.c analysis/number.c \
  analysis/parse.c analysis/parse_expr.c analysis/parser.h analysis/polynomial.c analysis/print.c \
  analysis/prove.c analysis/range.c analysis/reasons.c analysis/reasons.h analysis/rewrite.c analysis/spelling.c analysis/syntax.c \
  analysis/text.h analysis/tokens.c analysis/verify.c transforms/arrays.c transforms/audit.c \
  transforms/count.c transforms/cyclic.c transforms/decompose.c transforms/edit.h transforms/expect.c \
  transforms/fence.c transforms/floor.c transforms/guards.c transforms/hoist.c transforms/induction.c transforms/inline.c \
  transforms/legalize.c transforms/level.c transforms/manager.c transforms/order.c transforms/passes.h transforms/peel.c transforms/pin.c \
  transforms/producers.c transforms/producers.h transforms/promote.c transforms/properties.c \
  transforms/prune.c transforms/reciprocal.c transforms/registers.c transforms/rotate.c \
  transforms/separate.c transforms/simplify.c transforms/spans.c transforms/specialize.c \
  transforms/split.c transforms/tile.c transforms/trips.c transforms/unroll.c transforms/unwrap.c \
  transforms/vectorize.c transforms/version.c transforms/walk.c transforms/wraparound.c

bin_PROGRAMS = loopsplit-opt
loopsplit_opt_SOURCES = transforms/main.c
loopsplit_opt_LDADD = libcore.a

libglue_a_SOURCES = \
  plugin/describe.cc plugin/diagnostics.cc plugin/driver.cc plugin/extents.cc plugin/lift.cc plugin/lift_accesses.cc plugin/lift_addresses.cc \
  plugin/lift_aliases.cc plugin/lift_floats.cc plugin/lift_graph.cc plugin/lift_params.cc plugin/lift_statements.cc \
  plugin/lift_values.cc plugin/lower.cc plugin/lower_debug.cc plugin/lower_floats.cc plugin/lower_statements.cc plugin/lower_trace.cc \
  plugin/lower_values.cc plugin/markers.cc plugin/masks.cc plugin/plugin.cc plugin/pragma.cc plugin/requests.cc \
  plugin/silence.cc plugin/slice.cc plugin/statements.cc plugin/statements.h plugin/survey.cc plugin/vectorizing.cc plugin/core.h plugin/gcc-compat.h plugin/lifter.h \
  plugin/lowerer.h plugin/markers.h plugin/origin.h plugin/report.h

## With every reference to GCC weak, the plugin loads far enough to name a version mismatch, and loads
## in lto1 and f951, which have no C front end.
noinst_DATA = loopsplit.so
loopsplit.so: libglue.a libcore.a plugin/exports.map
	$(AM_V_at)$(OBJCOPY) --weaken libglue.a libweak.a
	$(AM_V_CXXLD)$(CXXLINK) -shared -Wl,-soname,$@ -Wl,--version-script=$(srcdir)/plugin/exports.map \
	  -Wl,--whole-archive libweak.a libcore.a -Wl,--no-whole-archive,--no-as-needed $(LIBS)

include_HEADERS = include/loopsplit.h
dist_man_MANS = man/loopsplit-opt.1 man/loopsplit.7
EXTRA_DIST = README.md quickstart docs examples plugin/exports.map
CLEANFILES = loopsplit.so libweak.a

include packaging/install.am
include testsuite/tests.am
