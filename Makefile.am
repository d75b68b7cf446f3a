AM_CPPFLAGS = -I$(srcdir) -DLOOPSPLIT_VERSION='"$(VERSION)"'
AM_CFLAGS = -std=c11 -D_POSIX_C_SOURCE=200809L -fPIC -fvisibility=hidden $(WARNINGS)
AM_CXXFLAGS = -std=gnu++14 -fPIC -fno-rtti -fvisibility-inlines-hidden -isystem $(GCC_PLUGIN_DIR)/include $(WARNINGS)
## Members of an archive have no folder, so one name may come twice.
ARFLAGS = cq

noinst_LIBRARIES = libcore.a libglue.a
libcore_a_SOURCES = $(strategy_files) \
  analysis/base/arena.c analysis/base/arena.h analysis/base/spelling.c analysis/base/spelling.h \
  analysis/cost/cost.h analysis/cost/cycles.c analysis/cost/interchange.c analysis/cost/rival.c analysis/cost/iteration.c \
  analysis/cost/recurrences.c analysis/cost/relevance.c analysis/cost/simd.c analysis/cost/size.c \
  analysis/evolution/breakpoints.c analysis/evolution/courses.c analysis/evolution/evolution.h \
  analysis/expr/atom.c analysis/expr/expr.h analysis/expr/number.c analysis/expr/polynomial.c \
  analysis/expr/range.c analysis/expr/rewrite.c \
  analysis/interpreter/equivalence.c analysis/interpreter/interpret.c analysis/interpreter/interpret.h \
  analysis/interpreter/memory.c analysis/interpreter/memory.h \
  analysis/ir/clause_reader.c analysis/ir/clause_reader.h analysis/ir/clauses.c analysis/ir/clauses.h \
  analysis/ir/clone.c analysis/ir/factors.c analysis/ir/ir.c analysis/ir/ir.h analysis/ir/operands.c \
  analysis/ir/payloads.h analysis/ir/phrases.c analysis/ir/phrases.h analysis/ir/plan.c analysis/ir/plan.h \
  analysis/ir/reasons.c analysis/ir/reasons.h analysis/ir/roles.c analysis/ir/roles.h \
  analysis/loops/accesses.c analysis/loops/constancy.c \
  analysis/loops/divisions.c analysis/loops/effects.c analysis/loops/loops.c \
  analysis/loops/indices.c analysis/loops/liveness.c \
  analysis/loops/loops.h analysis/loops/shapes.c analysis/loops/tests.c analysis/loops/totals.c \
  analysis/proof/bounds.c analysis/proof/facts.c analysis/proof/facts.h analysis/proof/fold.c \
  analysis/proof/prove.c analysis/proof/widths.c \
  analysis/text/attributes.c analysis/text/migrate.c analysis/text/parse.c analysis/text/parse_expr.c \
  analysis/text/parser.h analysis/text/print.c analysis/text/syntax.c analysis/text/syntax.h analysis/text/text.h \
  analysis/text/tokens.c analysis/text/verify.c \
  transforms/core.h transforms/manager.c transforms/passes.h transforms/phases.c transforms/properties.c \
  transforms/measure.h transforms/rows.h transforms/shown.h \
  transforms/measure/choices.c transforms/measure/counters.c transforms/measure/keys.c transforms/measure/measure.h \
  transforms/measure/nests.c transforms/measure/use.c \
  transforms/clauses/arrays.c transforms/clauses/clauses.h transforms/clauses/expect.c transforms/clauses/inline.c \
  transforms/clauses/limits.c transforms/clauses/producers.c transforms/clauses/registers.c \
  transforms/clauses/rotate.c transforms/clauses/tile.c transforms/clauses/unroll.c \
  transforms/conditions/bits.c \
  transforms/conditions/flatten.c transforms/conditions/probe.c transforms/conditions/recheck.c transforms/conditions/turns.c \
  transforms/edit/edit.h transforms/edit/guards.c transforms/edit/prune.c transforms/edit/reorder.c \
  transforms/edit/bypass.c \
  transforms/edit/simplify.c transforms/edit/spans.c transforms/edit/storage.c transforms/edit/versions.c \
  transforms/edit/variables.c transforms/edit/visit.c \
  transforms/finish/audit.c transforms/finish/decompose.c transforms/finish/fence.c transforms/finish/finish.h \
  transforms/finish/narrow.c transforms/finish/trim.c \
  transforms/finish/lanes.c transforms/finish/legalize.c transforms/finish/level.c transforms/finish/listings.c \
  transforms/finish/order.c transforms/finish/shapes.c transforms/finish/vectors.c \
  transforms/nesting/dissolve.c transforms/nesting/gather_first.c transforms/nesting/nesting.h \
  transforms/nesting/packets.c transforms/nesting/roll.c \
  transforms/nesting/small_loops.c transforms/nesting/wrapping.c \
  transforms/plan/build.c transforms/plan/candidates.c transforms/plan/choose.c transforms/plan/describe.c transforms/plan/distances.c \
  transforms/plan/gate.c transforms/plan/plan.c transforms/plan/planner.h transforms/plan/prices.c \
  transforms/plan/strategy.h transforms/plan/thresholds.c transforms/plan/warm_up.c \
  transforms/policy/budget.c transforms/policy/divisions.c transforms/policy/exemptions.c transforms/policy/functions.c \
  transforms/policy/policy.h transforms/policy/requests.c transforms/policy/selection.c transforms/policy/stack.c \
  transforms/policy/vector_math.c transforms/policy/verdicts.c \
  transforms/prepare/carried.c transforms/prepare/cyclic.c transforms/prepare/digits.c transforms/prepare/floor.c \
  transforms/prepare/hoist.c transforms/prepare/induction.c transforms/prepare/moves.c \
  transforms/prepare/no_wrap.c \
  transforms/prepare/doubts.c transforms/prepare/observe.c transforms/prepare/pin.c transforms/prepare/pinned_loads.c \
  transforms/prepare/prepare.h transforms/prepare/promote.c transforms/prepare/separate.c \
  transforms/prepare/tallies.c transforms/prepare/top_test.c transforms/prepare/trips.c transforms/prepare/version.c \
  transforms/report/causes.c transforms/report/conditions.c transforms/report/formulas.c transforms/report/layout.c \
  transforms/report/notes.c transforms/report/parts.c transforms/report/quote.c transforms/report/report.h \
  transforms/report/rows.c transforms/report/simd.c transforms/report/tokens.c \
  transforms/show/code.c transforms/show/compounds.c transforms/show/expressions.c transforms/show/expressions.h \
  transforms/show/flow.c transforms/show/inputs.c transforms/show/lines.c transforms/show/names.c \
  transforms/show/places.c transforms/show/show.c transforms/show/show.h transforms/show/statements.c \
  transforms/show/tests.c transforms/show/values.c transforms/show/versions.c \
  transforms/specialize/channels.c \
  transforms/specialize/modes.c transforms/specialize/multiples.c \
  transforms/specialize/specialize.c transforms/specialize/specialize.h \
  transforms/specialize/strides.c transforms/specialize/tests.c \
  transforms/strategies/shared.h \
  transforms/strategies/interchange/blocks.c \
  transforms/strategies/interchange/interchange.h transforms/strategies/interchange/memory.c \
  transforms/strategies/interchange/segments.c transforms/strategies/interchange/varying.c \
  transforms/strategies/bitmaps/bitmaps.h transforms/strategies/bitmaps/find.c transforms/strategies/bitmaps/flags.c \
  transforms/strategies/bitmaps/registers.c transforms/strategies/bitmaps/slices.c transforms/strategies/bitmaps/words.c \
  transforms/strategies/reciprocal/forms.c transforms/strategies/reciprocal/multipliers.c \
  transforms/strategies/reciprocal/reciprocal.h transforms/strategies/reciprocal/words.h \
  transforms/strategies/reciprocal/terms.c \
  transforms/strategies/screen/scan.c transforms/strategies/screen/screen.h transforms/strategies/screen/version.c \
  transforms/strategies/subtract/window.c transforms/strategies/subtract/window.h \
  transforms/strategies/split/branch.c transforms/strategies/split/choice.c transforms/strategies/split/groups.c \
  transforms/strategies/split/split.h transforms/strategies/split/uneven.c \
  transforms/strategies/table/choice.c transforms/strategies/table/fill.c transforms/strategies/table/layout.c \
  transforms/strategies/table/strips.c transforms/strategies/table/table.h transforms/strategies/table/trees.c \
  transforms/strategies/walk/runs.c transforms/strategies/walk/slice.c transforms/strategies/walk/slopes.c \
  transforms/strategies/walk/limits.c transforms/strategies/walk/memory.c transforms/strategies/walk/rest.c \
  transforms/strategies/walk/scratch.c transforms/strategies/walk/walk.h

bin_PROGRAMS = loopsplit-opt
loopsplit_opt_SOURCES = transforms/main.c
loopsplit_opt_LDADD = libcore.a

libglue_a_SOURCES = \
  plugin/arguments.cc plugin/lower/probes.cc plugin/report/json.h \
  plugin/measure/fingerprint.cc plugin/measure/measure.h plugin/measure/nests.cc plugin/measure/runtime.cc \
  plugin/driver.cc plugin/gcc-compat.h plugin/glue.h plugin/origin.h plugin/outline.cc plugin/outline.h \
  plugin/plugin.cc plugin/profile.cc plugin/profile.h plugin/queries.cc plugin/queries.h \
  plugin/lift/loads.cc plugin/lift/operations.cc \
  plugin/lift/accesses.cc plugin/lift/addresses.cc plugin/lift/aliases.cc plugin/lift/arithmetic.cc \
  plugin/lift/bitmaps.cc plugin/lift/bits.cc plugin/lift/census.cc \
  plugin/lift/arrays.h plugin/lift/floats.cc plugin/lift/graph.cc plugin/lift/lanes.cc plugin/lift/lift.cc \
  plugin/lift/lift.h plugin/lift/lifter.h plugin/lift/params.cc plugin/lift/stack.cc plugin/lift/statements.cc \
  plugin/lift/survey.cc plugin/lift/target.cc plugin/lift/values.cc \
  plugin/lift/fusion/chains.cc plugin/lift/fusion/forecast.cc plugin/lift/fusion/fusion.h \
  plugin/lift/fusion/late_passes.cc plugin/lift/fusion/neighbours.cc plugin/lift/fusion/products.cc \
  plugin/lower/alignment.cc plugin/lower/debug.cc plugin/lower/float_division.cc plugin/lower/floats.cc \
  plugin/lower/long_division.cc \
  plugin/lower/lower.cc plugin/lower/lower.h plugin/lower/lowerer.h plugin/lower/masks.cc \
  plugin/lower/overrides.cc plugin/lower/products.cc plugin/lower/ranges.cc plugin/lower/shapes.cc plugin/lower/shields.cc \
  plugin/lower/short_path.cc plugin/lower/silence.cc plugin/lower/slots.cc plugin/lower/stack.cc \
  plugin/lower/statements.cc plugin/lower/trace.cc plugin/lower/values.cc plugin/lower/vectorizing.cc \
  plugin/pragma/c_names.cc plugin/pragma/cxx-compat.h plugin/pragma/cxx_names.cc plugin/pragma/extents.cc \
  plugin/pragma/front_end.h plugin/pragma/hints.h plugin/pragma/lines.cc plugin/pragma/markers.cc \
  plugin/pragma/markers.h plugin/pragma/names.h plugin/pragma/pragma.cc plugin/pragma/return_slot.cc \
  plugin/pragma/statements.cc plugin/pragma/words.cc \
  plugin/report/c_text.cc plugin/report/c_words.cc plugin/report/exits.cc \
  plugin/report/givens.cc plugin/report/spellings.cc plugin/report/spellings.h \
  plugin/report/dependences.cc plugin/report/diagnostics.cc plugin/report/frames.cc plugin/report/frames.h \
  plugin/report/names.cc plugin/report/obstacles.cc plugin/report/places.cc plugin/report/quotes.cc \
  plugin/report/records.cc plugin/report/report.h plugin/report/watch.cc

nodist_libglue_a_SOURCES = runtime_texts.c
runtime_texts.c: runtime/embed runtime/runtime.c runtime/runtime.h runtime/system.h Makefile
	$(AM_V_GEN)$(srcdir)/runtime/embed '$(TARGET_GCC)' $(srcdir) >$@.new && mv -f $@.new $@

## With every reference to GCC weak, the plugin loads far enough to name a version mismatch, and loads
## in lto1 and f951, which have no C front end.
noinst_DATA = loopsplit.so
loopsplit.so: libglue.a libcore.a plugin/exports.map
	$(AM_V_at)$(OBJCOPY) --weaken libglue.a libweak.a
	$(AM_V_CXXLD)$(CXXLINK) -shared -Wl,-soname,$@ -Wl,--version-script=$(srcdir)/plugin/exports.map \
	  -Wl,--whole-archive libweak.a libcore.a -Wl,--no-whole-archive,--no-as-needed $(LIBS)

include_HEADERS = include/loopsplit.h
dist_man_MANS = man/loopsplit-opt.1 man/loopsplit.7
EXTRA_DIST = README.md NEWS quickstart docs examples plugin/exports.map runtime
CLEANFILES = loopsplit.so libweak.a strategies.c runtime_texts.c

include transforms/strategies/strategies.am
include packaging/install.am
include tools/tools.am
include testsuite/tests.am
