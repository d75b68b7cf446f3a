/* Decides how much stack a function's rewrites may take, and when they hold it. */
#include "analysis/cost/cost.h"
#include "transforms/finish/finish.h"
#include "transforms/policy/policy.h"

enum { DEFAULT_STACK = 2048, SCARCE_STACK = 128, GUARD_PAGE = 4096 };
/* Beside its tables, a frame grows by what the fast path spills. For nine benchmarks in ten that is less than
   the first of these, and for four in five less than the second. */
enum { MOST_SPILLS = 512, USUAL_SPILLS = 256 };
/* Of 400 builds of the benchmarks, those with no more uses of values spilt 272 bytes at most. With up to 300
   uses, one spilt 1,024. */
enum { MOST_USES_IF_SCARCE = 200 };
/* A probe for each page of a larger frame would slow every call, and it passes a guard page without us. */
enum { LARGEST_PROBED_FRAME = 16 * GUARD_PAGE };
/* `lanes` keeps four vectors of totals, and as many again for its narrower tiles. */
enum { VECTORS_OF_LANES = 8 };

static long smaller(long a, long b) { return a < b ? a : b; }

StackPlan plan_stack(const Options *options, const StackSurvey *survey) {
  long spare = survey->watched - survey->locals;
  long bytes = smaller(survey->is_scarce ? SCARCE_STACK : DEFAULT_STACK, spare - MOST_SPILLS);
  if (options->stack >= 0) bytes = options->stack;
  /* A call at the end gives up the frame first, unless it might see a local. `alloca` would prevent that. */
  bool may_recurse = survey->has_inner_calls || (survey->has_final_calls && survey->has_addressed_locals);
  bool shuns_alloca = survey->has_final_calls || survey->warns_of_alloca;
  /* Even a table that is given back leaves some 60 bytes in each frame, for alignment and a frame pointer. */
  if (bytes < 0 || survey->arrays_need_library || survey->recurses || (may_recurse && shuns_alloca))
    bytes = 0;
  long frame = survey->locals + bytes + MOST_SPILLS;
  return (StackPlan){.bytes = bytes,
                     .is_taken_on_demand = may_recurse,
                     .has_cells = !may_recurse && !survey->is_scarce && spare >= MOST_SPILLS,
                     .limits_spills = survey->is_scarce && options->stack < 0,
                     .is_nearly_full = 0 <= spare && spare < USUAL_SPILLS,
                     .is_probed = GUARD_PAGE < frame && survey->locals <= LARGEST_PROBED_FRAME,
                     .passes_limit = spare < 0};
}

void share_stack(const StackPlan *plan, Settings *settings) {
  settings->lanes = smaller(VECTORS_OF_LANES * settings->vector_bits / 8, plan->bytes / 2);
  settings->stack = plan->bytes - settings->lanes;
}

/* A table and lanes may lie one in the other. The larger place has room for either. */
bool table_takes_small_place(const Nest *nest, const Stmt *table) {
  const Stmt *outer = enclosing_table(table);
  return as_table(table)->bytes <= nest->settings.lanes && !(outer && table_takes_small_place(nest, outer));
}

bool tables_have_places(const Nest *nest) {
  EACH_NESTED (table, &nest->body) {
    if (table->kind != STMT_TABLE) continue;
    if (as_table(table)->bytes > nest->settings.stack) return false;
    for (const Stmt *outer = table; (outer = enclosing_table(outer));)
      if (table_takes_small_place(nest, outer) == table_takes_small_place(nest, table)) return false;
  }
  return true;
}

/* A value that is wider than its loop's narrowest access takes several registers. */
static long registers_for(Nest *nest, Stmt *stmt) {
  Stmt *loop = enclosing_loop(stmt);
  if (!stmt->result || !nest->settings.vector_bits || !loop || !loop_is_offered(loop)) return 1;
  long vectors = loop_lanes(nest, loop) * stmt->result->type.bits / nest->settings.vector_bits;
  return vectors ? vectors : 1;
}

bool spills_fit(const StackPlan *plan, Nest *nest) {
  if (!plan->limits_spills || !nest->rewritten) return true;
  long uses = 0;
  EACH_NESTED (stmt, &nest->body) {
    if (stmt_is_annotation(stmt) || stmt->kind == STMT_GET || stmt->kind == STMT_SET ||
        stmt_is_original(stmt))
      continue;
    long own = stmt->result != NULL;
    for (int i = 0; i < stmt->operand_count; i++) own += stmt->operands[i]->symbols.count;
    uses += own * registers_for(nest, stmt);
  }
  return uses <= MOST_USES_IF_SCARCE;
}
