/* Lets only listed shapes reach GCC's vectorizer. A loop whose vectors might read too far stops early, so
   that what they read is still the source's to read. Any other loop that is not listed stays scalar.

     for %q = 0 to %n { load [%p + 12 * %q]; four stores }
       =>    for %q = 0 to %n - 8 margin=8 { ... }
             for %q = %n - 8 to %n scalar { ... } */
#include "transforms/finish/finish.h"
#include "transforms/passes.h"

static bool may_gain_by_vectors(const Stmt *loop) {
  return !loop_uses_divider(loop) && loop_looks_vectorizable(loop) && !loop_is(loop, TRAIT_BRIEF);
}

/* A vector holds elements of at most as many iterations as it has lanes. */
static bool leave_margin(Nest *nest, Stmt *loop) {
  const Expr *margin = expr_long(&nest->pool, loop_lanes(nest, loop));
  if (!may_gain_by_vectors(loop) || prove_le(facts_at(loop), loop_trips(loop), margin) ||
      !budget_allows(nest, stmt_size(loop)))
    return false;
  ensure_entered(nest, loop);
  const Expr *trips = expr_unary(OP_EXACT, nest_index_type(), loop_trips(loop));
  const Expr *rest = keep_before(nest, loop, "rest", nest_index_type(), expr_binary(OP_MIN, trips, margin));
  const Expr *end = expr_sub(loop_high(loop), rest);
  Stmt *last = append_span(nest, loop, insert_after(loop, make_block(nest))->regions, end, rest, ROLE_EDGE);
  as_loop(last)->is.scalar = true;
  stmt_set_operand(loop, 1, end);
  as_loop(loop)->is.entered = false;
  as_loop(loop)->margin = loop_lanes(nest, loop);
  return true;
}

/* Returns true if it adds a loop. */
static bool keep_to_listings(Nest *nest, Stmt *loop) {
  List shape = loop_shape(nest, loop);
  const Listing *listing = find_listing(&shape);
  if (listing_admits(listing, loop)) return false;
  if (listing && leave_margin(nest, loop)) return true;
  as_loop(loop)->untested = listing ? listing->name : unlisted_features(nest_arena(nest), &shape);
  as_loop(loop)->is.scalar = true;
  return false;
}

static bool run(Nest *nest) {
  bool changed = false;
  EACH_OF (Stmt, loop, stmts_where(nest, loop_is_offered)) changed |= keep_to_listings(nest, loop);
  return changed;
}

const Pass shapes_pass = {"shapes", "let only tested shapes of loop reach the vectorizer", .run = run,
                          .needs = PROPERTY_COUNTED, .invalidates = PROPERTY_UNSPLIT};
