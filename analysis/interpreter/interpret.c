/* Runs a nest. An opaque statement yields a hash of its site and operands. Every promise is checked:
   `exact`, the types of results, `assume`, `apart` and `safelen`. */
#include "analysis/interpreter/interpret.h"
#include "analysis/loops/loops.h"

typedef enum { FLOW_ON, FLOW_BREAK, FLOW_GUARD, FLOW_STOP } Flow;

typedef struct {
  const Nest *nest;
  Outcome *outcome;
  Memory *memory;
  const Number *inputs;
  long step_limit;
  Map values, defined;
  List numbers, spare; /* All that need clearing, and the temporaries not in use. */
  const Stmt *stmt;
  const Symbol *label;
  size_t environment; /* Of floating point. */
  size_t table_bytes;
} Machine;

/* Of an object whose elements a load picks from, more is not taken as read. */
enum { LONGEST_READABLE = 1024 };

static Flow run_region(Machine *machine, const Region *region);

static void trap(Machine *machine, const char *why) {
  if (machine->outcome->trap) return;
  machine->outcome->trap = why;
  machine->outcome->trapped_at = machine->stmt;
}

static mpz_ptr take(Machine *machine) {
  if (machine->spare.count) return machine->spare.items[--machine->spare.count];
  mpz_ptr number = arena_take(&machine->memory->arena, sizeof(mpz_t));
  mpz_init(number);
  list_add(&machine->memory->arena, &machine->numbers, number);
  return number;
}

static void give(Machine *machine, mpz_ptr number) {
  list_add(&machine->memory->arena, &machine->spare, number);
}

static mpz_ptr slot(Machine *machine, const Symbol *symbol) {
  if (!map_get(&machine->values, symbol)) map_put(&machine->values, symbol, take(machine));
  return map_get(&machine->values, symbol);
}

static void evaluate(Machine *machine, const Expr *e, mpz_ptr result);

static void multiply_by_atom(Machine *machine, const Atom *atom, mpz_ptr product) {
  if (atom->symbol) {
    mpz_mul(product, product, slot(machine, atom->symbol));
    return;
  }
  mpz_ptr args[3] = {0};
  mpz_ptr value = take(machine);
  for (int i = 0; i < operator_arity(atom->op); i++)
    evaluate(machine, atom->args[i], args[i] = take(machine));
  if (!operator_evaluate(value, atom->op, atom->type, (const mpz_srcptr *)args))
    trap(machine, atom->op == OP_EXACT ? "an overflow" : "a division by zero");
  mpz_mul(product, product, value);
  for (int i = 0; i < operator_arity(atom->op); i++) give(machine, args[i]);
  give(machine, value);
}

static void evaluate(Machine *machine, const Expr *e, mpz_ptr result) {
  mpz_ptr product = take(machine);
  mpz_set_ui(result, 0);
  EACH_TERM (term, e) {
    mpz_set(product, term->coefficient);
    for (int i = 0; i < term->degree; i++) multiply_by_atom(machine, term->factors[i], product);
    mpz_add(result, result, product);
  }
  give(machine, product);
}

static void evaluate_as(Machine *machine, const Expr *e, Type type, mpz_ptr result) {
  mpz_ptr exact = take(machine);
  evaluate(machine, e, exact);
  type_wrap(result, exact, type);
  if (mpz_cmp(result, exact) != 0) trap(machine, "a value that does not fit its type");
  give(machine, exact);
}

/* The low 64 bits of the value; for a condition, 0 or 1. */
static size_t evaluate_word(Machine *machine, const Expr *e, long bits) {
  mpz_ptr value = take(machine);
  evaluate(machine, e, value);
  mpz_fdiv_r_2exp(value, value, (mp_bitcnt_t)bits);
  size_t word = mpz_get_ui(value);
  give(machine, value);
  return word;
}

static bool holds(Machine *machine, const Stmt *stmt) { return evaluate_word(machine, stmt->operands[0], 1); }

static size_t digest_operands(Machine *machine, const Stmt *stmt) {
  long operation = stmt->kind == STMT_OPAQUE ? as_opaque(stmt)->operation : 0;
  bool commutes = stmt->kind == STMT_OPAQUE && as_opaque(stmt)->commutes;
  size_t digest = hash_mix(machine->memory->seed, (size_t)(operation ? -operation - 1 : stmt->site));
  size_t start = digest;
  mpz_ptr value = take(machine);
  for (int i = 0; i < stmt->operand_count - !!(stmt_effects(stmt) & OPAQUE_PREDICATED); i++) {
    evaluate(machine, stmt->operands[i], value);
    size_t word = mpz_fdiv_ui(value, 0xffffffffffffffc5U);
    digest = commutes && i == 1 ? digest + hash_mix(start, word) : hash_mix(digest, word);
  }
  give(machine, value);
  return digest;
}

static void check_bounds(Machine *machine, const Stmt *access, size_t address) {
  const Expr *e = access->operands[0];
  EACH_ITEM (Symbol, symbol, e->symbols) {
    long size = symbol->definition->kind == STMT_TABLE ? as_table(symbol->definition)->bytes
                                                       : stmt_array(symbol->definition).bytes;
    if (size && (access_bytes(access) > size ||
                 address - mpz_get_ui(slot(machine, symbol)) > (size_t)(size - access_bytes(access))))
      trap(machine, "an access outside its array");
  }
}

static void run_access(Machine *machine, const Stmt *access) {
  size_t address = evaluate_word(machine, access->operands[0], machine->nest->settings.pointer_bits);
  check_bounds(machine, access, address);
  mpz_ptr value = take(machine);
  if (!access->result) evaluate(machine, access->operands[1], value);
  memory_move(machine->memory, (Touch){address, access_bytes(access), access}, value);
  const Symbol *base = access_base(access);
  if (base && base->definition->kind == STMT_TABLE && memory_cell(machine->memory, address)->read_unwritten)
    trap(machine, "a read of an entry that was never stored");
  if (access->result) type_wrap(slot(machine, access->result), value, access->result->type);
  give(machine, value);
}

/* Data is merged as an integer of its size. */
static void run_merge(Machine *machine, const Stmt *merge) {
  static const Operator operators[] = {[MERGE_MIN] = OP_MIN,
                                       [MERGE_MAX] = OP_MAX,
                                       [MERGE_AND] = OP_AND,
                                       [MERGE_OR] = OP_OR,
                                       [MERGE_XOR] = OP_XOR};
  mpz_ptr args[] = {take(machine), take(machine)};
  mpz_ptr result = slot(machine, merge->result);
  for (int i = 0; i < 2; i++)
    evaluate(machine, merge->operand_count ? merge->operands[i] : expr_long(merge->result->expr->pool, 0),
             args[i]);
  if (stmt_merge(merge) > MERGE_SUBTRACT)
    operator_evaluate(result, operators[stmt_merge(merge)], merge->result->type, (const mpz_srcptr *)args);
  else
    (stmt_merge(merge) == MERGE_ADD ? mpz_add : mpz_sub)(result, args[0], args[1]);
  type_wrap(result, result, merge->result->type);
  for (int i = 0; i < 2; i++) give(machine, args[i]);
}

/* The status follows from the inputs, and is quiet for three in four. */
static void run_floats(Machine *machine, const Stmt *stmt) {
  size_t status = memory_digest(machine->memory) >> 8;
  if (stmt_floats(stmt) == FLOATS_STATUS)
    mpz_set_ui(slot(machine, stmt->result), (status % 4 ? STATUS_QUIET : 0) | (status / 4 & STATUS_INEXACT));
  if (stmt_floats(stmt) >= FLOATS_STATUS) return;
  mpz_ptr result = slot(machine, stmt->result);
  if (stmt_effects(stmt) & OPAQUE_PREDICATED && !evaluate_word(machine, stmt->operands[2], 1))
    return mpz_set_ui(result, 0);
  mpz_ptr args[] = {take(machine), take(machine)};
  for (int i = 0; i < 2; i++) evaluate_as(machine, stmt->operands[i], stmt->result->type, args[i]);
  if (!operator_evaluate(result, OP_DIV, stmt->result->type, (const mpz_srcptr *)args))
    trap(machine, "a floating-point division by zero");
  for (int i = 0; i < 2; i++) give(machine, args[i]);
}

/* What a private array holds at the end does not count. */
static void note_private_array(Machine *machine, const Stmt *stmt, long bytes) {
  Touch array = {.address = mpz_get_ui(slot(machine, stmt->result)), .bytes = bytes};
  if (stmt_array(stmt).is_private) LIST_ADD_COPY(&machine->memory->arena, &machine->memory->scratch, array);
}

static Flow run_opaque(Machine *machine, const Stmt *opaque) {
  Outcome *outcome = machine->outcome;
  size_t digest = digest_operands(machine, opaque);
  if (stmt_effects(opaque) & OPAQUE_PREDICATED &&
      !evaluate_word(machine, opaque->operands[opaque->operand_count - 1], 1)) {
    if (opaque->result) mpz_set_ui(slot(machine, opaque->result), 0);
    return FLOW_ON;
  }
  if (stmt_effects(opaque) & OPAQUE_FENV) {
    digest = hash_mix(digest, machine->environment);
    list_add(&machine->memory->arena, &outcome->raised, as_key(digest));
  }
  if (stmt_effects(opaque) & (OPAQUE_READS | OPAQUE_WRITES | OPAQUE_LEAVES))
    digest = hash_mix(hash_mix(digest, memory_digest(machine->memory)), outcome->errno_value);
  if (stmt_effects(opaque) & OPAQUE_ERRNO && digest % 4 == 0)
    outcome->errno_value = stmt_effects(opaque) & OPAQUE_EDOM ? 1 : digest;
  if (stmt_effects(opaque) & OPAQUE_TRAPS && digest % 4096 == 1)
    trap(machine, "a trap in an opaque statement");
  if (stmt_effects(opaque) & (OPAQUE_WRITES | OPAQUE_LEAVES))
    outcome->events = hash_mix(outcome->events, digest);
  if (stmt_effects(opaque) & OPAQUE_LEAVES) machine->environment = digest;
  if (stmt_effects(opaque) & OPAQUE_WRITES) machine->memory->epoch = digest;
  if (opaque->result) {
    mpz_set_ui(slot(machine, opaque->result), digest >> 8);
    type_wrap(slot(machine, opaque->result), slot(machine, opaque->result), opaque_fit(opaque));
    if (stmt_array(opaque).name && opaque->operand_count)
      note_private_array(machine, opaque, (long)evaluate_word(machine, opaque->operands[0], 31));
  }
  if (stmt_effects(opaque) & OPAQUE_LEAVES && digest % 61 == 2) return FLOW_STOP;
  size_t arm = digest / 7 % (size_t)(opaque->region_count == 1 ? 8 : opaque->region_count + 1);
  return arm < (size_t)opaque->region_count ? run_region(machine, &opaque->regions[arm]) : FLOW_ON;
}

static Flow run_loop(Machine *machine, const Stmt *loop) {
  mpz_ptr index = slot(machine, loop->result);
  mpz_ptr high = take(machine);
  evaluate_as(machine, loop_low(loop), loop_counter_type(loop), index);
  if (loop_is_counted(loop)) evaluate_as(machine, loop_high(loop), loop_counter_type(loop), high);
  if (as_loop(loop)->is.entered && mpz_cmp(index, high) >= 0)
    trap(machine, "an empty loop that was to be entered");
  List starts = {0};
  Flow flow = FLOW_ON;
  for (; flow == FLOW_ON && (!loop_is_counted(loop) || mpz_cmp(index, high) < 0);
       mpz_add_ui(index, index, 1)) {
    if (as_loop(loop)->safelen)
      list_add(&machine->memory->arena, &starts, as_key((size_t)machine->memory->touches.count + 1));
    flow = run_region(machine, loop_body(loop));
  }
  machine->stmt = loop;
  if (iterations_meet(machine->memory, &starts, as_loop(loop)->safelen))
    trap(machine, "iterations that depend on each other within 'safelen'");
  give(machine, high);
  return flow;
}

static void run_param(Machine *machine, const Stmt *param) {
  mpz_set(slot(machine, param->result), *machine->inputs++);
  note_private_array(machine, param, as_param(param)->bytes);
}

/* Each run has a place of its own, far from where inputs point. */
static Flow run_table(Machine *machine, const Stmt *table) {
  Memory *memory = machine->memory;
  mpz_set_ui(slot(machine, table->result), 0x5a5a5a5a5a5a0000U + machine->table_bytes);
  type_wrap(slot(machine, table->result), slot(machine, table->result), table->result->type);
  machine->table_bytes += (size_t)as_table(table)->bytes;
  Touch place = {mpz_get_ui(slot(machine, table->result)), as_table(table)->bytes, table};
  LIST_ADD_COPY(&memory->arena, &memory->scratch, place);
  return run_region(machine, table->regions);
}

static Flow run_guard(Machine *machine, const Stmt *guard) {
  Outcome *outcome = machine->outcome;
  /* Most trials pass an optional guard anyway, so that small inputs reach what is behind it. */
  bool passes = holds(machine, guard) || (stmt_is_gate(guard) && machine->memory->seed % 4);
  list_add_once(&machine->memory->arena, passes ? &outcome->passed_guards : &outcome->failed_guards, guard);
  return passes ? FLOW_ON : FLOW_GUARD;
}

static Flow run_stmt(Machine *machine, const Stmt *stmt) {
  Flow flow = FLOW_ON;
  switch (stmt->kind) {
  case STMT_PARAM: run_param(machine, stmt); break;
  case STMT_LET:
    evaluate_as(machine, stmt->operands[0], stmt->result->type, slot(machine, stmt->result));
    break;
  case STMT_VAR: map_put(&machine->defined, stmt->result, NULL); break;
  case STMT_GET:
    if (!map_get(&machine->defined, stmt->target)) trap(machine, "a read of an unset variable");
    mpz_set(slot(machine, stmt->result), slot(machine, stmt->target));
    break;
  case STMT_SET:
    evaluate_as(machine, stmt->operands[0], stmt->target->type, slot(machine, stmt->target));
    map_put(&machine->defined, stmt->target, stmt);
    break;
  case STMT_LOAD:
  case STMT_STORE: run_access(machine, stmt); break;
  case STMT_OPAQUE:
    if (!stmt_merge(stmt) && !stmt_floats(stmt)) return run_opaque(machine, stmt);
    (stmt_merge(stmt) ? run_merge : run_floats)(machine, stmt);
    break;
  case STMT_TABLE: return run_table(machine, stmt);
  case STMT_FOR: return run_loop(machine, stmt);
  case STMT_IF: return run_region(machine, &stmt->regions[!holds(machine, stmt)]);
  case STMT_BLOCK:
    flow = run_region(machine, stmt->regions);
    return flow == FLOW_BREAK && machine->label == stmt->result ? FLOW_ON : flow;
  case STMT_BREAK: machine->label = stmt->target; return FLOW_BREAK;
  case STMT_VERSION:
    flow = run_region(machine, stmt->regions);
    return flow == FLOW_GUARD ? run_region(machine, &stmt->regions[1]) : flow;
  case STMT_GUARD: return run_guard(machine, stmt);
  case STMT_ASSUME:
    if (!holds(machine, stmt)) trap(machine, "a false assumption");
    break;
  case STMT_EXIT: machine->outcome->result = digest_operands(machine, stmt); return FLOW_STOP;
  default: break;
  }
  return flow;
}

/* A load may run anywhere within what is readable, so the nest counts as reading that both first and last. */
static void run_safe_loads(Machine *machine) {
  mpz_ptr value = take(machine);
  EACH_NESTED (load, &machine->nest->body) {
    const Expr *offset = readable_offset(load);
    if (!offset) continue;
    size_t base = evaluate_word(machine, access_base(load)->expr, machine->nest->settings.pointer_bits);
    long bytes = access_bytes(load);
    long at = 0;
    long end = as_access(load)->readable < LONGEST_READABLE ? as_access(load)->readable : LONGEST_READABLE;
    if (expr_as_long(offset, &at) && at >= 0 && at + bytes <= as_access(load)->readable) end = at + bytes;
    for (; at >= 0 && at + bytes <= end; at += bytes)
      memory_move(machine->memory, (Touch){base + (size_t)at, bytes, load}, value);
  }
  give(machine, value);
}

static Flow run_from(Machine *machine, const Stmt *stmt) {
  bool is_top = stmt && !stmt_parent(stmt);
  bool has_begun = false;
  List claims = {0}; /* Each `apart`, then one more than the number of touches before it. */
  Flow flow = FLOW_ON;
  for (; stmt && flow == FLOW_ON && !machine->outcome->trap; stmt = stmt->next) {
    if (is_top && !has_begun && (has_begun = !stmt_is_annotation(stmt))) run_safe_loads(machine);
    machine->stmt = stmt;
    flow = run_stmt(machine, stmt);
    if (stmt->kind != STMT_APART || !holds(machine, stmt)) continue;
    list_add(&machine->memory->arena, &claims, stmt);
    list_add(&machine->memory->arena, &claims, as_key((size_t)machine->memory->touches.count + 1));
  }
  if (has_begun) run_safe_loads(machine);
  for (int i = 0; i < claims.count; i += 2) {
    machine->stmt = claims.items[i];
    if (classes_meet(machine->memory, (int)(size_t)claims.items[i + 1] - 1, machine->stmt))
      trap(machine, "classes that are not apart");
  }
  return machine->outcome->trap ? FLOW_STOP : flow;
}

static Flow run_region(Machine *machine, const Region *region) {
  if (++machine->outcome->steps > machine->step_limit) trap(machine, "too many steps");
  return run_from(machine, region->first);
}

void interpret(const Nest *nest, const Number *inputs, size_t seed, long step_limit, Outcome *outcome) {
  *outcome = (Outcome){.memory = {.seed = seed}};
  Map empty = outcome->memory.cells = map_new(&outcome->memory.arena);
  Machine machine = {nest, outcome, &outcome->memory, inputs, step_limit, empty, empty, {0}, {0}, NULL, NULL,
                     0,    0};
  run_region(&machine, &nest->body);
  EACH_ITEM (__mpz_struct, number, machine.numbers) mpz_clear(number);
}
