/* An iteration takes the longest of three times: that of its operations, its divider and its recurrences. */
#include "analysis/cost/cost.h"

#include <math.h>

/* Zen 3 and Ice Lake divide in these latencies, and start a division every half of that. */
enum { FAST_DIVIDE_32 = 12, FAST_DIVIDE_64 = 14 };
enum { LOOP_OPERATIONS = 2, BRANCH_OPERATIONS = 3, RECIPROCAL_OPERATIONS = 6 };
/* `make bench BENCHFLAGS='--only constants'` measures this file's times again. */
/* A branch on a bit of a mask, of which one in ten is clear, on Zen 5. A run skips clear bits. */
enum { BIT_BRANCH_OPERATIONS = 12 };
/* An inner loop of unknown length is taken to be short, since a long one hides any choice. */
enum { INNER_TRIPS = 4, LONG_INNER_TRIPS = 32 };
/* A call that no pragma vouches for may be so long that one division is lost in it. Allocating, printing and
   parsing take 150 on Zen 5, and a rewrite must gain beside more than twice that. A call under a condition is
   taken to be rare, as that which grows a vector is. */
enum { CALL_OPERATIONS = 150, LONG_CALL_OPERATIONS = 400 };
/* A walk down a column of 256 floats stays in four sets of the cache, at 6 cycles an access on Zen 3. */
enum { CONFLICTING_STRIDE = 1024, ROWS_IN_CACHE = 32, MISS_CYCLES = 6 };
/* Of x86 code for an operation. The shuffles that widen and pack double a vector loop. */
enum { SCALAR_BYTES = 5, VECTOR_BYTES = 8, WIDENING_BYTES = 16 };
enum { INNER_COPIES = 4 }; /* An inner loop has a vector form, and tails. */
/* For each element. GCC loads them one by one, and `lut[a[i]] * s` then takes 0.9 cycles on Zen 5. */
static const double GATHER_CYCLES = 0.8;
/* For each element, if its stores skip some. Loads that do so fetch and shuffle all that lies between. */
static const double SCATTER_CYCLES = 1;
static const double VECTOR_ISSUE_WIDTH = 2.5;

typedef struct {
  Iteration iteration;
  Map seen;
  double operations, group_operations, long_operations;
  double written;     /* The operations in the code, however seldom they run. */
  double vector_bits; /* The operations, each times the width of its values. */
  double divider, group_divider;
  double least;  /* What a counter takes. */
  double stalls; /* An inner loop waits for the divisions before it. */
  double misses;
  double holes;        /* Cycles that vectors lose to strides. */
  double mispredicted; /* In operations. */
  int widest, gathers;
  bool is_scalar, lacks_shifts, is_masked, groups_divide;
} Tally;

/* Code for processors in general must not lose on the fastest divider among them. The library call for 128
   bits takes 12 cycles in a stream on Zen 3. */
double divider_latency(const Nest *nest, int bits) {
  long latency = bits <= 32 ? nest->settings.divide32 : nest->settings.divide64;
  long fast = bits <= 32 ? FAST_DIVIDE_32 : FAST_DIVIDE_64;
  return (double)(nest->settings.tuned || latency < fast ? latency : fast) * (bits > 64 ? 2 : 1);
}

bool divider_is_fast(const Nest *nest) { return divider_latency(nest, 64) <= 2 * FAST_DIVIDE_64; }

/* As in `d ? x / d : 0`. GCC guesses that it holds half the time, but few divisors are zero. */
static bool only_spares_zero(const Stmt *test, const Stmt *let) {
  const Atom *comparison =
      test->kind == STMT_IF && let_uses_divider(let) ? expr_as_atom(test->operands[0]) : NULL;
  return comparison && operator_compares(comparison->op) && comparison_gap(comparison)->symbols.count == 1 &&
         !expr_is_invariant(comparison->alone, enclosing_loop(let)) &&
         expr_mentions(source_division(let)->args[1], comparison->alone->symbols.items[0]);
}

static double share_of_iterations(const Nest *nest, const Stmt *own, const Stmt *loop) {
  double share = 1;
  const Stmt *stmt = own;
  for (const Stmt *parent; (parent = stmt_parent(stmt)) != loop; stmt = parent) {
    double chance =
        parent->kind == STMT_IF && as_if(parent)->chance ? ((double)as_if(parent)->chance - 0.5) / 100 : 0.5;
    if (parent->kind == STMT_IF && (nest->settings.profiled || !only_spares_zero(parent, own)))
      share *= stmt->region == parent->regions ? chance : 1 - chance;
    if (parent->kind == STMT_OPAQUE) share /= parent->region_count + 1;
  }
  return share;
}

/* With an iteration, what only steps or stands still costs nothing. */
static double count_operations(const Nest *nest, const Iteration *iteration, const Expr *e, Map *seen) {
  if (map_get(seen, e) || (iteration && course_is_steady(course_in(iteration, e)))) return 0;
  map_put(seen, e, e);
  const Atom *atom = expr_as_atom(e);
  double count = 0;
  if (atom) {
    for (int i = 0; i < operator_arity(atom->op); i++)
      count += count_operations(nest, iteration, atom->args[i], seen);
    if (!iteration && operator_divides(atom->op) && !expr_as_number(atom->args[1]) &&
        !expr_is_power_of_two(atom->args[1]))
      return count + ISSUE_WIDTH * divider_latency(nest, operation_type(atom).bits);
    return count + (atom->op != OP_SYMBOL && atom->op < OP_ADDRESS);
  }
  EACH_TERM (term, e) {
    if (!term->degree ||
        (iteration && course_is_steady(course_in(iteration, expr_from_terms(e->pool, term, 1)))))
      continue;
    for (int i = 0; i < term->degree; i++)
      count += 1 + count_operations(nest, iteration, term->factors[i]->alone, seen);
  }
  return count;
}

double expr_cycles(const Nest *nest, const Expr *e, Map *seen) {
  return count_operations(nest, NULL, e, seen) / ISSUE_WIDTH;
}

/* The width that the statement computes in. */
static int working_bits(const Iteration *iteration, const Stmt *stmt) {
  const Method *method = map_get(iteration->methods, stmt);
  int bits = method && method->bits                 ? method->bits
             : stmt_is_access(stmt) || stmt->result ? access_type(stmt).bits
                                                    : 32;
  return bits < 8 ? 32 : bits;
}

/* GCC often fails to widen an index, so vectors for a rewritten division of one are not counted on. */
static bool division_has_vector_form(const Iteration *iteration, const Stmt *let) {
  Method method = division_method(iteration, let);
  return method.has_vector_form && !(method.reads_dividend && map_get(iteration->methods, let) &&
                                     course_is_steady(course_in(iteration, source_division(let)->args[0])));
}

/* One division gives both quotient and remainder, unless only one of them is rewritten. */
static double add_division(Tally *tally, const Stmt *let, double share, bool by_group) {
  const Iteration *iteration = &tally->iteration;
  const Atom *division = source_division(let);
  Method method = division_method(iteration, let);
  const Stmt *twin = map_get2(&tally->seen, division->args[0], division->args[1]);
  if (twin && division_method(iteration, twin).divider == method.divider) return method.twin_operations;
  map_put2(&tally->seen, division->args[0], division->args[1], let);
  *(by_group ? &tally->group_divider : &tally->divider) += share * method.divider;
  if (!by_group && !loop_is_innermost(iteration->loop)) tally->stalls += share * method.latency / 2;
  if (!by_group) tally->least = fmax(tally->least, method.pace);
  return method.operations + (method.reads_dividend ? count_operations(iteration->nest, iteration,
                                                                       division->args[0], &tally->seen)
                                                    : 0);
}

static bool tests_division(const Stmt *stmt) {
  if (stmt->kind == STMT_IF)
    EACH_ITEM (Symbol, symbol, stmt->operands[0]->symbols)
      if (source_division(symbol->definition) && enclosing_loop(symbol->definition) == enclosing_loop(stmt))
        return true;
  return false;
}

/* The unrolling of a period settles a test of the remainder, if no cut does. */
static bool is_cut_out(const Iteration *iteration, const Stmt *stmt) {
  return iteration->methods->count && test_is_settled(iteration, stmt);
}

static bool only_selects(const Stmt *test) {
  for (int arm = 0; arm < test->region_count; arm++)
    EACH_NESTED (stmt, &test->regions[arm])
      if (stmt->kind != STMT_SET && !stmt_is_annotation(stmt)) return false;
  return true;
}

static double plain_operations(Tally *tally, const Stmt *stmt) {
  if (is_cut_out(&tally->iteration, stmt)) return 0;
  Bit bit = bit_in(stmt, tally->iteration.loop);
  if (bit.test && stmt->kind == STMT_IF && !only_selects(stmt) &&
      !course_stands(course_in(&tally->iteration, bit.word)))
    tally->mispredicted += BIT_BRANCH_OPERATIONS;
  double operations = stmt_weight(stmt) ? (double)stmt_weight(stmt)
                      : tests_division(stmt)
                          ? BRANCH_OPERATIONS
                          : stmt_is_access(stmt) || stmt->kind == STMT_OPAQUE || stmt->kind == STMT_IF;
  for (int i = 0; i < stmt->operand_count; i++) {
    double own = count_operations(tally->iteration.nest, &tally->iteration, stmt->operands[i], &tally->seen);
    bool is_address = stmt_is_access(stmt) && i == 0; /* Its last sum is free. */
    operations += is_address && own > 0 ? own - 1 : own;
  }
  return operations;
}

/* One that is made whatever the test says, or in both arms, needs no mask. */
static bool needs_mask(const Iteration *iteration, Stmt *access) {
  if (runs_once_settled(iteration, access)) return false;
  EACH_OF (Stmt, twin, accesses_in(iteration->nest, iteration->loop))
    if (twin != access && twin->operands[0] == access->operands[0] &&
        (twin->kind == access->kind || access->kind == STMT_LOAD) &&
        (runs_once_settled(iteration, twin) || (twin->kind == STMT_STORE && twin->region != access->region)))
      return false;
  return true;
}

static bool has_vector_form(const Tally *tally, const Stmt *stmt) {
  if (source_division(stmt)) return division_has_vector_form(&tally->iteration, stmt);
  if (stmt->kind == STMT_OPAQUE && stmt_effects(stmt) & OPAQUE_ERRNO) return false;
  /* The targets that mask are those that shift each lane by its own count. A table has the bits ready. */
  Bit bit = bit_in(stmt, tally->iteration.loop);
  if (bit.test && !tally->iteration.nest->settings.maskable &&
      !course_is_wild(course_in(&tally->iteration, bit.power->args[0])))
    return false;
  /* GCC seldom gains by vectors where a remainder picks the work. */
  if (!stmt_is_access(stmt))
    return !tests_division(stmt) || only_selects(stmt) || is_cut_out(&tally->iteration, stmt);
  Course address = course_in(&tally->iteration, stmt->operands[0]);
  bool is_probed = !address.breaks || !runs_every_iteration(stmt, tally->iteration.loop);
  return course_steps(address) || (course_stands(address) && is_probed && stmt->kind == STMT_LOAD);
}

/* GCC has no test of overlap for a gather, so no store may be of its array. */
static bool is_gathered(const Iteration *iteration, const Stmt *load) {
  if (load->kind != STMT_LOAD || !course_in(iteration, load->operands[0]).is_unknown ||
      !runs_once_settled(iteration, load))
    return false;
  EACH_ITEM (Stmt, store, iteration->stores) {
    const Stmt *apart = find_apart(facts_at(load), load, store);
    if (!apart || !expr_is(apart->operands[0], 1)) return false;
  }
  return load_is_gathered(iteration->nest, load, iteration->loop);
}

/* True in an arm that the loop will lose: a way out, or one under an invariant test or a test of one index.
 */
static bool is_in_idle_arm(const Iteration *iteration, const Stmt *stmt) {
  for (; stmt != iteration->loop; stmt = stmt_parent(stmt)) {
    const Stmt *parent = stmt_parent(stmt);
    bool is_first = stmt->region == parent->regions;
    if (parent->kind != STMT_IF) continue;
    if (arm_leaves(stmt->region, iteration->loop)) return true;
    if (as_if(parent)->chance == (is_first ? 1 : 100) && operands_are_invariant(parent, iteration->loop))
      return true;
    const Atom *point = expr_as_op(parent->operands[0], is_first ? OP_EQ : OP_NE);
    if (point && is_cut_out(iteration, parent) && course_steps(course_in(iteration, comparison_gap(point))))
      return true;
  }
  return false;
}

static double repeats_of(const Nest *nest, const Stmt *stmt, const Stmt *loop, long guess) {
  double repeats = 1;
  for (const Stmt *inner = enclosing_loop(stmt); inner != loop; inner = enclosing_loop(inner)) {
    long trips = nest->settings.profiled && as_loop(inner)->trips ? as_loop(inner)->trips : guess;
    if (loop_is_counted(inner)) expr_as_long(loop_trips(inner), &trips);
    repeats *= (double)trips;
  }
  return repeats;
}

static bool misses_cache(const Stmt *stmt, const Stmt *loop) {
  long stride = stmt_is_access(stmt) ? access_step(stmt, loop) : 0;
  long trips;
  return stride && stride % CONFLICTING_STRIDE == 0 &&
         !(loop_is_counted(loop) && expr_as_long(loop_trips(loop), &trips) && trips <= ROWS_IN_CACHE);
}

static double cycles_for_holes(const Iteration *iteration, const Stmt *stmt) {
  Nest *nest = iteration->nest;
  if (!stmt_is_access(stmt) || !nest->settings.vector_bits ||
      !access_leaves_holes(nest, stmt, iteration->loop))
    return 0;
  double vectors = 8 * fabs((double)access_step(stmt, iteration->loop)) / (double)nest->settings.vector_bits;
  return stmt->kind == STMT_STORE ? SCATTER_CYCLES : fmin(vectors, GATHER_CYCLES);
}

static bool may_be_long_call(Nest *nest, const Stmt *stmt) {
  return nest->settings.cautious && stmt_effects(stmt) & OPAQUE_WRITES &&
         share_of_iterations(nest, stmt, enclosing_loop(stmt)) > 0.9;
}

static void add_stmt(Tally *tally, Stmt *stmt) {
  const Iteration *iteration = &tally->iteration;
  double share = share_of_iterations(iteration->nest, stmt, iteration->loop);
  if (enclosing_loop(stmt) != iteration->loop) {
    if (as_loop(enclosing_loop(stmt))->is.second > as_loop(iteration->loop)->is.second) return;
    bool works = stmt_is_access(stmt) || stmt->kind == STMT_OPAQUE || stmt->kind == STMT_LET;
    double repeats = repeats_of(iteration->nest, stmt, iteration->loop, INNER_TRIPS);
    tally->operations +=
        (may_be_long_call(iteration->nest, stmt) ? CALL_OPERATIONS : works) * share * repeats;
    tally->long_operations +=
        works * share * (repeats_of(iteration->nest, stmt, iteration->loop, LONG_INNER_TRIPS) - repeats);
    tally->written += works * INNER_COPIES;
    return;
  }
  if (may_be_long_call(iteration->nest, stmt)) tally->long_operations += LONG_CALL_OPERATIONS;
  const Method *method = map_get(iteration->methods, stmt);
  if (method && method->is_elsewhere) {
    tally->operations += method->operations;
    tally->written += method->operations;
    tally->vector_bits += method->operations * working_bits(iteration, stmt);
    return;
  }
  bool by_group = runs_by_group(iteration, stmt);
  double operations =
      source_division(stmt) ? add_division(tally, stmt, share, by_group) : plain_operations(tally, stmt);
  *(by_group ? &tally->group_operations : &tally->operations) += share * operations;
  tally->written += operations;
  tally->groups_divide |= by_group && let_uses_divider(stmt) && !(method && method->follows_groups);
  if (by_group || is_in_idle_arm(iteration, stmt)) return;
  tally->vector_bits += operations * working_bits(iteration, stmt);
  if (operations > 0 && working_bits(iteration, stmt) > tally->widest)
    tally->widest = working_bits(iteration, stmt);
  if (misses_cache(stmt, iteration->loop)) tally->misses += share * MISS_CYCLES;
  tally->holes += cycles_for_holes(iteration, stmt);
  bool is_masked = stmt_is_access(stmt) && course_steps(course_in(iteration, stmt->operands[0])) &&
                   needs_mask(iteration, stmt);
  tally->is_masked |= is_masked;
  tally->is_scalar |= is_masked && !target_masks(iteration->nest, stmt);
  const Expr *count =
      stmt_effects(stmt) & OPAQUE_SHIFTS && stmt->operand_count == 2 ? stmt->operands[1] : NULL;
  if (count && iteration->nest->settings.uniform_shifts && !course_stands(course_in(iteration, count)))
    *(expr_of_index(count, iteration->loop) ? &tally->lacks_shifts : &tally->is_scalar) = true;
  bool gathers = is_gathered(iteration, stmt);
  tally->gathers += gathers;
  tally->is_scalar |= !(gathers || has_vector_form(tally, stmt)) || tally->misses > 0;
}

Cycles iteration_cycles(Nest *nest, Stmt *loop, const Map *methods) {
  Tally tally = {iteration_of(nest, loop, methods), map_new(nest_arena(nest)), .operations = LOOP_OPERATIONS,
                 .least = 1};
  EACH_NESTED (stmt, loop_body(loop))
    if (!stmt_is_annotation(stmt) && !stmt_is_frozen(stmt)) add_stmt(&tally, stmt);
  Recurrences recurrences = find_recurrences(&tally.iteration);
  double throughput =
      fmax(fmax((tally.operations + tally.mispredicted) / ISSUE_WIDTH + tally.stalls, tally.divider),
           fmax(tally.least, tally.misses));
  Cycles cycles = {.scalar = fmax(throughput, recurrences.latency),
                   .each_group = fmax(tally.group_operations / ISSUE_WIDTH, tally.group_divider),
                   .long_inner = tally.long_operations / ISSUE_WIDTH,
                   .groups_divide = tally.groups_divide,
                   .is_masked = tally.is_masked,
                   .waits = recurrences.divides && recurrences.latency >= throughput,
                   .scalar_bytes = (long)(tally.written * SCALAR_BYTES)};
  bool stays = methods ? exits_are_settled(&tally.iteration) : !region_has_exit(loop_body(loop));
  if (tally.is_scalar || recurrences.blocks_simd || !stays || !loop_may_get_vectors(loop) ||
      !nest->settings.vector_bits)
    return cycles;
  double vectors =
      tally.vector_bits / (double)nest->settings.vector_bits * (double)nest->settings.vector_cost / 100;
  long lanes = loop_lanes(nest, loop);
  bool widens = tally.widest * lanes > 2 * nest->settings.vector_bits;
  cycles.unrolled_simd =
      fmax(vectors / VECTOR_ISSUE_WIDTH, 1 / (double)lanes) + tally.gathers * GATHER_CYCLES + tally.holes;
  /* Such a loop is kept from the vectorizer. */
  cycles.loses_by_vectors = tally.holes > 0 && cycles.unrolled_simd > cycles.scalar;
  if (cycles.loses_by_vectors) cycles.unrolled_simd = 0;
  cycles.simd = tally.lacks_shifts ? 0 : cycles.unrolled_simd;
  cycles.vector_bytes = (long)(vectors * (double)lanes * (widens ? WIDENING_BYTES : VECTOR_BYTES));
  return cycles;
}

Cycles multiplied_cycles(Nest *nest, Stmt *loop, const Map *given) {
  static const Method reciprocal = {
      .operations = RECIPROCAL_OPERATIONS, .reads_dividend = true, .has_vector_form = true};
  Map methods = given ? map_copy(given) : map_new(nest_arena(nest));
  EACH_OF (Division, division, loop_divisions(nest, loop))
    if (division_is_slow(division) && !map_get(&methods, division->let))
      map_put(&methods, division->let, &reciprocal);
  return iteration_cycles(nest, loop, &methods);
}

Cycles rewritten_cycles(Nest *nest, Stmt *loop) {
  Map methods = map_new(nest_arena(nest));
  map_put(&methods, loop, &METHOD_OF_GROUPS);
  return iteration_cycles(nest, loop, &methods);
}
