/* Takes the words of a bitmap out of a loop that goes through their bits, as bitmaps/words.c shows. Cycles
   were measured on Zen 5. */
#include "transforms/strategies/bitmaps/bitmaps.h"
#include "transforms/plan/strategy.h"
#include "transforms/prepare/prepare.h"

/* For each run. The vectors of a short strip wait for the stores that have spread its flags. */
enum { PERIODS_SET_UP = 15, FORWARDING_CYCLES = 15 };
enum { PERIODS_BYTES = 200, BYTES_FOR_EIGHT_BITS = 20 };
enum { COPIES = 5 }; /* Two edges, two runs, and what moves the words. */
enum { EAGER_TRIPS = 6, PRIORITY_OVER_SPLIT = 16 };
/* To move eight bits of a bitmap into or out of their flags, or their register. */
static const double FLAG_CYCLES = 1, REGISTER_CYCLES = 0.5;

extern const Strategy bitmaps_strategy;

typedef struct {
  Bitmaps bitmaps;
  Cycles cycles; /* Of the loop over bits. */
} Trial;

/* Builds the periods from a copy, and throws them away. False if they cannot be built, or keep a division. */
static bool try_periods(const Subject *subject, Trial *trial) {
  Nest *nest = subject->nest;
  Guards guards = {.nest = nest};
  bool has_bitmaps = find_bitmaps(&guards, subject->loop);
  guards_undo(&guards, 0);
  if (!has_bitmaps) return false;
  Stmt *scratch = insert_before(subject->loop, make_block(nest));
  Bitmaps *all = find_bitmaps(&guards, region_append(scratch->regions, stmt_copy(nest, subject->loop)));
  Stmt *flat = all ? build_periods(all) : NULL;
  bool serves = flat;
  if (flat) {
    simplify_region(nest, loop_body(flat), facts_in_loop(flat));
    *trial = (Trial){*all, rewritten_cycles(nest, flat)};
    EACH_OF (Division, division, loop_divisions(nest, flat))
      serves = serves && !division_matters(nest, division, flat);
  }
  guards_undo(&guards, 0);
  stmt_remove(scratch);
  return serves;
}

/* The vectors that shift all lanes alike are SSE2's, which compare no long integers either. */
static bool may_lack_comparisons(const Subject *subject) {
  EACH_OF (Stmt, load, accesses_in(subject->nest, subject->loop))
    if (load->result && load->result->type.kind != TYPE_DATA && access_bytes(load) == 8 &&
        access_step(load, subject->loop))
      return subject->nest->settings.uniform_shifts;
  return false;
}

/* In scalar code, a bit that is seldom set took up to three times as long as the source's branch. Where bits
   only pick the work, a split can skip words and bits. It also suits long words that are only read. */
static bool suits(const Subject *subject, const Trial *trial) {
  bool stores = false;
  bool has_short_words = false;
  EACH_ITEM (Bitmap, bitmap, trial->bitmaps.bitmaps) {
    if (bitmap->store && !bitmap->is_always_stored && may_lack_comparisons(subject)) return false;
    stores |= bitmap->store != NULL;
    has_short_words |= access_type(bitmap->accesses.items[0]).bits < REGISTER_BITS;
  }
  return trial->cycles.simd > 0 &&
         (stores || (!trial->cycles.is_masked && (trial->bitmaps.has_flags || has_short_words)));
}

static void add_words(Candidate *candidate, const Bitmaps *all) {
  candidate->cycles.each_group = 0;
  EACH_ITEM (Bitmap, bitmap, all->bitmaps) {
    int moves = bitmap_is_loaded(bitmap) + (bitmap->store != NULL);
    candidate->cycles.each_group += moves * (all->has_flags ? FLAG_CYCLES : REGISTER_CYCLES);
    candidate->bytes += moves * BYTES_FOR_EIGHT_BITS * all->period / 8;
    if (all->has_flags && bitmap_is_loaded(bitmap)) candidate->entry += FORWARDING_CYCLES;
  }
}

static void propose(Subject *subject) {
  Trial trial;
  if (!try_periods(subject, &trial) || !suits(subject, &trial)) return;
  Candidate *own = candidate_like(subject, &subject->start, &bitmaps_strategy, "bitmaps", RANK_VERSION);
  EACH_ITEM (Division, division, subject->divisions)
    set_method(subject, own, division->let, METHOD_OF_GROUPS);
  add_overlap_tests(subject, own, &(Guards){.nest = subject->nest});
  own->plan = NULL;
  own->cycles = trial.cycles;
  add_words(own, &trial.bitmaps);
  own->entry += PERIODS_SET_UP;
  own->bytes += PERIODS_BYTES + loop_bytes(&trial.cycles) + 2 * subject->as_is.scalar_bytes;
  own->size = COPIES * stmt_size(subject->loop);
  own->may_be_simd = own->is_kept = true;
  own->own = arena_copy(nest_arena(subject->nest), &trial.bitmaps, sizeof trial.bitmaps);
  /* Rows shorter than a period still gain by a word in a variable. */
  EACH_ITEM (Candidate, split, subject->candidates)
    if (split->rank == RANK_VERSION && plan_get(split->plan, "split")) own->backup = split;
  if (subject->nest->settings.eager) own->demand = DEMAND_ALWAYS;
  list_add(nest_arena(subject->nest), &subject->candidates, own);
}

static double pace(const Subject *subject, const Candidate *own, Workload workload) {
  (void)subject, (void)workload;
  return body_pace(&own->cycles) + own->cycles.each_group / 8;
}

/* The model overrates vectors that shift each lane by its own count, or that take every eighth element. */
static double weigh(const Subject *subject, Candidate *own, Candidate *any) {
  if (any == own) return PRIORITY_OVER_SPLIT;
  return !promises_enough(subject, own) || gain_of(subject, own) <= 0;
}

/* The step is the trip count from which it runs. */
static void write_thresholds(const Subject *subject, const Candidate *own) {
  double cycles = pace(subject, own, (Workload){0});
  long least = iterations_repaying(own->entry, subject->baseline - cycles);
  long period = ((const Bitmaps *)own->own)->period;
  least = subject->nest->settings.eager ? EAGER_TRIPS : least > period ? least : period;
  set_planned(subject->loop, "bitmaps", least);
  if (chosen_of_rank(subject, RANK_BASE, NULL) || chosen_of_rank(subject, RANK_VERSION, own)) return;
  write_entry(subject, own, cycles);
  if (planned(subject->loop, "from") && planned(subject->loop, "from") < least)
    set_planned(subject->loop, "from", least);
}

static bool build(Nest *nest, Stmt *loop, long least) {
  const char *quote = NULL;
  EACH_OF (Division, division, loop_divisions(nest, loop))
    if (!quote && operator_is_quotient(division->op)) quote = division->let->source_text;
  if (!budget_allows(nest, COPIES * stmt_size(loop))) return false;
  Attempted first = give_first_try(nest, loop, loop, at_least(loop_trips(loop), least));
  if (!first.copy) return false;
  as_loop(first.copy)->plan = NULL;
  Guards guards = {.nest = nest};
  separate_arrays(&guards, first.copy);
  Bitmaps *all = find_bitmaps(&guards, first.copy);
  if (all && build_periods(all)) {
    name_version(nest, loop, "bit by bit");
    if (!planned(loop, "split") && !planned(loop, "table")) demote(loop, ROLE_SHORT);
    nest_rewrote(nest, loop->site, "took whole words of bits for '%s'", quote);
  } else {
    stmt_dissolve(first.version, &first.version->regions[1]);
  }
  return true;
}

const Strategy bitmaps_strategy = {"bitmaps",
                                   "take the words of a bitmap out of a loop over its bits",
                                   ROUND_PARTITION,
                                   propose,
                                   {{"bitmaps", AT_FIRST_TRY, .build = build, .multiplies = true}},
                                   .pace = pace,
                                   .weigh = weigh,
                                   .write = write_thresholds};
