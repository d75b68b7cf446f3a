/* Finds the loops over a few interleaved channels. Each would be entered, tested for overlap and left for
   every pixel or frame.

     for %i { for %c = 0 to %n { ... [%y + 4 * %n * %i + 4 * %c] } }
       =>    if %n == 2 { for %i { ... [%y + 8 * %i] ... [%y + 8 * %i + 4] } } else if %n == 1 ... */
#include "transforms/plan/planner.h"
#include "transforms/specialize/specialize.h"

#include <math.h>

/* The likeliest first, with a guess at their shares of the calls. */
static const struct {
  long channels;
  double share;
} counts[] = {{2, 0.2}, {3, 0.2}, {4, 0.15}, {1, 0.15}};

static bool interleaves(Nest *nest, const Stmt *outer, Stmt *inner) {
  EACH_OF (Stmt, access, accesses_in(nest, inner)) {
    const Expr *row = expr_times(loop_trips(inner), access_bytes(access));
    if (access_step(access, inner) == access_bytes(access) &&
        linear_in(access->operands[0], outer->result).slope == row)
      return true;
  }
  return false;
}

/* The only loop in it, if that runs over channels. The runs of a split have their short periods instead. */
static Stmt *channel_loop(Nest *nest, Stmt *outer) {
  Stmt *inner = NULL;
  EACH_NESTED (loop, loop_body(outer)) {
    if (loop->kind != STMT_FOR || stmt_is_frozen(loop)) continue;
    if (inner) return NULL;
    inner = loop;
  }
  return inner && loop_is(inner, TRAIT_WHOLE) && loop_is_plain(inner) && expr_is(loop_low(inner), 0) &&
                 expr_as_op(expr_bare(loop_high(inner)), OP_SYMBOL) && operands_are_invariant(inner, outer) &&
                 interleaves(nest, outer, inner)
             ? inner
             : NULL;
}

static bool count_pays(Subject *outer, Cycles inner, int choice, const char *name) {
  double channels = (double)counts[choice].channels;
  bool divides = loop_divides_slowly(outer->nest, outer->loop);
  double own = fmax(outer->as_is.scalar - 4 * inner.scalar, 0) / (divides ? 2 : 1);
  double before = own + VECTOR_RUN + channels * inner.scalar;
  bool has_vectors = inner.simd > 0 && !divides;
  double after = own + channels * (has_vectors ? 3 * inner.simd : inner.scalar - 0.5);
  long bytes =
      VERSION_BYTES + counts[choice].channels * (has_vectors ? loop_bytes(&inner) : inner.scalar_bytes);
  outer->forced = false;
  return version_pays(outer, name, counts[choice].share * log(before / after),
                      bytes + outer->as_is.scalar_bytes / 4, true);
}

/* Unrolled, its divisions become the outer loop's, which is then planned anew. */
static bool passes_divisions_on(Nest *nest, const Stmt *outer, const Stmt *inner) {
  EACH_OF (Division, division, all_divisions(nest, inner))
    if (division_is_slow(division) &&
        (!*plan_of(division->let) || !expr_is_invariant(division->divisor, outer)))
      return false;
  return loop_uses_divider(inner);
}

static bool version_loop(Nest *nest, Stmt *outer) {
  Stmt *inner = channel_loop(nest, outer);
  bool divides = inner && passes_divisions_on(nest, outer, inner);
  bool has_gained = inner && (divides || as_loop(outer)->is.rewritten || as_loop(outer)->plan ||
                              as_loop(inner)->is.rewritten);
  if (!has_gained || !loop_is(outer, TRAIT_MAIN) || as_loop(outer)->is.second || loop_is_scheduled(outer) ||
      (loop_uses_divider(inner) && !divides))
    return false;
  bool changed = false;
  for (size_t i = 0; i < sizeof counts / sizeof *counts; i++) {
    long channels = counts[i].channels;
    Case few = divisor_case(loop_high(inner), channels, PURPOSE_SPECIAL);
    few.name = arena_format(nest_arena(nest), "length %ld", channels);
    if (decide(facts_at(outer), expr_binary(OP_EQ, loop_high(inner), expr_long(&nest->pool, channels))) !=
            ANSWER_UNKNOWN ||
        stmt_size(outer) + channels * stmt_size(inner) > spare_budget(nest) ||
        !count_pays(describe_loop(nest, outer), multiplied_cycles(nest, inner, NULL), (int)i, few.name))
      continue;
    Branch branch = open_case(nest, outer, &few);
    if (!branch.path) continue;
    if (branch.known == branch.copy) branch.known = insert_before(branch.copy, make_block(nest));
    Stmt *copy = branch.copy;
    EACH_OF (Stmt, loop, stmt_subtree(nest, copy))
      if (loop->kind == STMT_FOR && loop != copy && loop_is_counted(loop) &&
          loop_trips(loop) == loop_trips(inner) && expr_is(loop_low(loop), 0))
        unroll_fully(nest, loop, 0, channels);
    if (!region_has_kind(loop_body(copy), STMT_GUARD)) drop_versions(nest, loop_body(copy));
    if (loop_is(copy, TRAIT_OUTER)) as_loop(copy)->role = ROLE_PERIODS, copy->operand_count = 2;
    as_loop(copy)->pending = false;
    if (divides) as_loop(copy)->is.planned = false;
    use_case(nest, branch.known, &few);
    nest_rewrote(nest, outer->site, "specialized for inner loops of up to 4 iterations");
    changed = true;
  }
  return changed;
}

const Pass channels_pass = {"channels",
                            "specialize a rewritten loop for an inner one over 1 to 4 channels",
                            .each_loop = version_loop,
                            WITH_COPIES,
                            .needs = PROPERTY_COUNTED,
                            .invalidates = PROPERTY_UNSPLIT,
                            .cost = COST_VERSIONS};
