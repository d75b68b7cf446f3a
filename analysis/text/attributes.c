#include "analysis/text/syntax.h"

#include <stddef.h>

static const char *const role_names[] = {"source", "short", "groups", "run",   "edge", "periods",
                                         "tiles",  "tile",  "strips", "strip", NULL};
static const char *const merge_names[] = {"none", "add", "subtract", "min", "max", "and", "or", "xor", NULL};
static const char *const floats_names[] = {"none", "single", "double", "status", "await", "restore", NULL};
static const char *const purpose_names[] = {"work", "check", "usual", "mode", "special", NULL};

#define AT(member) .offset = offsetof(Payload, member)
#define EFFECT(name, flag)                                                                                   \
  { name, STMT_OPAQUE, HOLDS_BIT, AT(opaque.flags), .bit = (flag) }
#define LOOP_FLAG(name)                                                                                      \
  { #name, STMT_FOR, HOLDS_FLAG, AT(loop.is.name) }

const Attribute attributes[] = {
    {"array", STMT_PARAM, HOLDS_TEXT, AT(param.name)},
    {"local", STMT_PARAM, HOLDS_FLAG, AT(param.local)},
    {"private", STMT_PARAM, HOLDS_FLAG, AT(param.is_private)},
    {"bytes", STMT_PARAM, HOLDS_COUNT, AT(param.bytes)},
    {"stays", STMT_LET, HOLDS_REASON, AT(let.stays_for), .is_hint = true},
    {"small", STMT_LET, HOLDS_FLAG, AT(let.is_small), .is_hint = true},
    {"usual", STMT_LET, HOLDS_COUNT, AT(let.usual), .is_hint = true},
    {"dominant", STMT_LET, HOLDS_COUNT, AT(let.dominant), .is_hint = true},
    {"kept", STMT_LET, HOLDS_FLAG, AT(let.kept)},
    {"division", STMT_LET, HOLDS_FLAG, AT(let.division)},
    {"plan", STMT_LET, HOLDS_PLAN, AT(let.plan)},
    {"maybe_errno", STMT_LOAD, HOLDS_FLAG, AT(access.maybe_errno)},
    {"own_field", STMT_LOAD, HOLDS_FLAG, AT(access.own_field)},
    {"readable", STMT_LOAD, HOLDS_COUNT, AT(access.readable)},
    {"alias", STMT_LOAD, HOLDS_COUNT, AT(access.alias_type)},
    {"align", STMT_LOAD, HOLDS_COUNT, AT(access.alignment)},
    {"array", STMT_OPAQUE, HOLDS_TEXT, AT(opaque.array.name)},
    EFFECT("reads", OPAQUE_READS),
    EFFECT("writes", OPAQUE_WRITES),
    EFFECT("leaves", OPAQUE_LEAVES),
    EFFECT("traps", OPAQUE_TRAPS),
    EFFECT("errno", OPAQUE_ERRNO),
    EFFECT("scalar", OPAQUE_SCALAR),
    {"local", STMT_OPAQUE, HOLDS_FLAG, AT(opaque.array.local)},
    {"private", STMT_OPAQUE, HOLDS_FLAG, AT(opaque.array.is_private)},
    EFFECT("fenv", OPAQUE_FENV),
    EFFECT("speculable", OPAQUE_SPECULABLE),
    EFFECT("pinned", OPAQUE_PINNED),
    EFFECT("sinks", OPAQUE_SINKS),
    EFFECT("converted", OPAQUE_CONVERTED),
    EFFECT("excess", OPAQUE_EXCESS),
    EFFECT("inexact", OPAQUE_INEXACT),
    EFFECT("fenced", OPAQUE_FENCED),
    EFFECT("predicated", OPAQUE_PREDICATED),
    EFFECT("divides", OPAQUE_DIVIDES),
    EFFECT("shifts", OPAQUE_SHIFTS),
    EFFECT("fresh", OPAQUE_FRESH),
    EFFECT("rounds", OPAQUE_ROUNDS),
    EFFECT("edom", OPAQUE_EDOM),
    {"commutes", STMT_OPAQUE, HOLDS_FLAG, AT(opaque.commutes)},
    {"op", STMT_OPAQUE, HOLDS_COUNT, AT(opaque.operation)},
    {"merge", STMT_OPAQUE, HOLDS_CHOICE, AT(opaque.merge), .choices = merge_names},
    {"floats", STMT_OPAQUE, HOLDS_CHOICE, AT(opaque.floats), .choices = floats_names},
    {"align", STMT_OPAQUE, HOLDS_COUNT, AT(opaque.alignment)},
    {"fits", STMT_OPAQUE, HOLDS_COUNT, AT(opaque.fits)},
    {"signed", STMT_OPAQUE, HOLDS_FLAG, AT(opaque.is_signed)},
    {"weight", STMT_OPAQUE, HOLDS_COUNT, AT(opaque.weight), .is_hint = true},
    {"runs_for", STMT_FOR, HOLDS_REASON, AT(loop.runs_for), .is_hint = true},
    LOOP_FLAG(scalar),
    LOOP_FLAG(off),
    LOOP_FLAG(host),
    LOOP_FLAG(vectorize),
    LOOP_FLAG(rewritten),
    LOOP_FLAG(narrow),
    LOOP_FLAG(entered),
    LOOP_FLAG(quiet),
    LOOP_FLAG(planned),
    LOOP_FLAG(second),
    LOOP_FLAG(walked),
    LOOP_FLAG(frame),
    LOOP_FLAG(warm_up),
    LOOP_FLAG(observed),
    LOOP_FLAG(idle),
    {"counter", STMT_FOR, HOLDS_COUNT, AT(loop.counter)},
    {"role", STMT_FOR, HOLDS_CHOICE, AT(loop.role), .choices = role_names},
    {"safelen", STMT_FOR, HOLDS_COUNT, AT(loop.safelen)},
    {"margin", STMT_FOR, HOLDS_COUNT, AT(loop.margin)},
    {"trips", STMT_FOR, HOLDS_COUNT, AT(loop.trips), .is_hint = true},
    {"baseline", STMT_FOR, HOLDS_COUNT, AT(loop.baseline), .is_hint = true},
    {"plan", STMT_FOR, HOLDS_PLAN, AT(loop.plan)},
    {"clauses", STMT_FOR, HOLDS_CLAUSES, AT(loop.clauses)},
    {"chance", STMT_IF, HOLDS_COUNT, AT(branch.chance), .is_hint = true},
    {"purpose", STMT_IF, HOLDS_CHOICE, AT(branch.purpose), .choices = purpose_names, .is_hint = true},
    {"original", STMT_VERSION, HOLDS_FLAG, AT(version.original)},
    {"graceful", STMT_VERSION, HOLDS_FLAG, AT(version.graceful)},
    {"sealed", STMT_VERSION, HOLDS_FLAG, AT(version.sealed)},
    {"reason", STMT_GUARD, HOLDS_REASON, AT(guard.claim), .is_hint = true},
    {"optional", STMT_GUARD, HOLDS_FLAG, AT(guard.optional)},
    {"typed", STMT_APART, HOLDS_FLAG, AT(apart.typed)},
    {"bytes", STMT_TABLE, HOLDS_COUNT, AT(table.bytes)},
    {0}};

long attribute_number(const Attribute *attribute, const Stmt *stmt) {
  const void *place = attribute_in(attribute, stmt);
  switch (attribute->holds) {
  case HOLDS_FLAG: return *(const bool *)place;
  case HOLDS_BIT: return *(const unsigned *)place & attribute->bit;
  case HOLDS_COUNT: return *(const long *)place;
  case HOLDS_CHOICE:
  case HOLDS_REASON: return *(const unsigned *)place;
  default: return 0;
  }
}
