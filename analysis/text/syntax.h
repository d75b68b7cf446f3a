/* The words that the printer and the parser share, in the order of their enumerations. */
#ifndef LOOPSPLIT_SYNTAX_H
#define LOOPSPLIT_SYNTAX_H

#include "analysis/ir/ir.h"

extern const char *const stmt_names[];
extern const char *const operator_names[];
extern const char *const property_names[];
extern const char *const type_prefixes[];
extern const char *const setting_names[];

long *setting_at(Settings *settings, int index);
char symbol_sigil(StmtKind definition);

#endif
