/* The words that the printer and the parser share. */
#ifndef LOOPSPLIT_SYNTAX_H
#define LOOPSPLIT_SYNTAX_H

#include "analysis/ir/ir.h"

/* syntax.c: the words that the printer and the parser share, in the order of their enumerations. */
extern const char *const stmt_names[];
extern const char *const operator_names[];
extern const char *const property_names[];
extern const char *const type_prefixes[];
extern const char *const setting_names[];

long *setting_at(Settings *settings, int index);
char symbol_sigil(StmtKind definition);

/* attributes.c: the words after a statement's operands. */
typedef enum {
  HOLDS_FLAG,
  HOLDS_BIT,
  HOLDS_COUNT,
  HOLDS_CHOICE,
  HOLDS_TEXT,
  HOLDS_REASON,
  HOLDS_CLAUSES,
  HOLDS_PLAN
} Holding;

typedef struct {
  const char *name;
  StmtKind kind; /* STMT_LOAD stands for any access. */
  Holding holds;
  size_t offset; /* In the payload. */
  unsigned bit;
  const char *const *choices;
  bool is_hint; /* Statements that differ only in it do the same. */
} Attribute;

/* In the order of the text, up to one without a name. */
extern const Attribute attributes[];

static inline bool attribute_suits(const Attribute *attribute, const Stmt *stmt) {
  return attribute->kind == (stmt_is_access(stmt) ? STMT_LOAD : stmt->kind);
}
static inline void *attribute_in(const Attribute *attribute, const Stmt *stmt) {
  return (char *)&stmt->payload + attribute->offset;
}
/* Of one that holds a flag, bit, count, choice or reason. Zero for the others. */
long attribute_number(const Attribute *attribute, const Stmt *stmt);

#endif
