/*  Released spellings never change. */
#include "analysis/text/syntax.h"

const char *const stmt_names[] = {"param",  "let",   "var",  "get",   "set",   "load",    "store",
                                  "opaque", "for",   "if",   "block", "break", "version", "guard",
                                  "assume", "apart", "note", "cut",   "exit",  "table",   NULL};
const char *const operator_names[] = {
    "",   "div", "mod", "floordiv", "floormod",  "min",     "max",  "select", "<",     "<=", "==",
    "!=", "and", "or",  "xor",      "bitlength", "address", "pow2", "wrap",   "exact", NULL};
const char *const property_names[] = {"versioned",  "counted", "unsplit", "unscheduled",
                                      "truncating", "machine", NULL};
const char *const type_prefixes[] = {"i", "u", "ptr", "data", NULL};
const char *const setting_names[] = {
    "vector",         "pointer",  "widest",   "masked",   "growth",   "cautious",    "eager",
    "nested",         "profiled", "divide32", "divide64", "multiply", "vector_cost", "tuned",
    "vectorizes",     "reorders", "stack",    "lanes",    "maskable", "big_endian",  "gathers",
    "uniform_shifts", "floats",   "room",     "measured", NULL};

long *setting_at(Settings *settings, int index) {
  long *fields[] = {
      &settings->vector_bits, &settings->pointer_bits,   &settings->widest_bits, &settings->masked,
      &settings->growth,      &settings->cautious,       &settings->eager,       &settings->nested,
      &settings->profiled,    &settings->divide32,       &settings->divide64,    &settings->multiply,
      &settings->vector_cost, &settings->tuned,          &settings->vectorizes,  &settings->reorders,
      &settings->stack,       &settings->lanes,          &settings->maskable,    &settings->big_endian,
      &settings->gathers,     &settings->uniform_shifts, &settings->floats,      &settings->room,
      &settings->measured};
  return fields[index];
}

char symbol_sigil(StmtKind definition) {
  return definition == STMT_VAR ? '$' : definition == STMT_BLOCK ? '^' : '%';
}
