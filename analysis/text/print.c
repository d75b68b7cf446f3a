/* Writes a nest as text. */
#include "analysis/text/syntax.h"
#include "analysis/text/text.h"

#include <stdlib.h>

enum { ALWAYS_PRINTED = 6 }; /* The later settings are left out at their defaults. */

static void print_expr(FILE *out, const Expr *e);

static void print_type(FILE *out, Type type) {
  fprintf(out, "%s%d", type_prefixes[type.kind], type.bits);
  if (type.tag) fprintf(out, ".%d", type.tag);
}

static bool is_infix(const Atom *atom) { return operator_divides(atom->op) || operator_compares(atom->op); }

static void print_infix_operand(FILE *out, const Atom *outer, const Expr *e) {
  const Atom *atom = expr_as_atom(e);
  bool plain = atom ? !is_infix(atom) : expr_as_number(e) || operator_compares(outer->op);
  fputs(plain ? "" : "(", out);
  print_expr(out, e);
  fputs(plain ? "" : ")", out);
}

static void print_list(FILE *out, const Expr *const *items, int count) {
  fputc('(', out);
  for (int i = 0; i < count; i++) {
    fputs(i ? ", " : "", out);
    print_expr(out, items[i]);
  }
  fputc(')', out);
}

static void print_atom(FILE *out, const Atom *atom, bool bracketed) {
  if (atom->symbol) {
    fprintf(out, "%%%s", atom->symbol->name);
  } else if (is_infix(atom)) {
    fputs(bracketed ? "(" : "", out);
    print_infix_operand(out, atom, atom->args[0]);
    fprintf(out, " %s ", operator_names[atom->op]);
    print_infix_operand(out, atom, atom->args[1]);
    fputs(bracketed ? ")" : "", out);
  } else {
    fputs(operator_names[atom->op], out);
    if (atom->op >= OP_POW2) {
      fputc(':', out);
      print_type(out, atom->type);
    }
    print_list(out, atom->args, operator_arity(atom->op));
  }
}

static void print_expr(FILE *out, const Expr *e) {
  if (!e->count) fputc('0', out);
  EACH_TERM (term, e) {
    bool negative = mpz_sgn(term->coefficient) < 0;
    fputs(term == e->terms ? (negative ? "-" : "") : negative ? " - " : " + ", out);
    bool shown = !term->degree || mpz_cmpabs_ui(term->coefficient, 1) != 0;
    mpz_abs(e->pool->scratch, term->coefficient);
    if (shown) mpz_out_str(out, 10, e->pool->scratch);
    for (int i = 0; i < term->degree; i++) {
      fputs(i || shown ? " * " : "", out);
      print_atom(out, term->factors[i], !expr_as_atom(e));
    }
  }
}

static void print_text(FILE *out, const char *prefix, const char *text) {
  if (!text) return;
  fprintf(out, "%s\"", prefix);
  for (; *text; text++) {
    bool plain = *text != '"' && *text != '\\' && (unsigned char)*text >= ' ';
    fprintf(out, plain ? "%c" : "\\%02x", (unsigned char)*text);
  }
  fputc('"', out);
}

static void print_after(FILE *out, const char *prefix, const Expr *e) {
  fputs(prefix, out);
  print_expr(out, e);
}

static void print_operands(FILE *out, const Stmt *stmt) {
  switch (stmt->kind) {
  case STMT_LOAD:
  case STMT_STORE:
    fprintf(out, " @%ld", as_access(stmt)->alias_class);
    print_after(out, "[", stmt->operands[0]);
    fputc(']', out);
    if (stmt->kind == STMT_LOAD) break;
    fputs(": ", out);
    print_type(out, as_access(stmt)->type);
    print_after(out, " = ", stmt->operands[1]);
    break;
  case STMT_OPAQUE:
  case STMT_EXIT: print_list(out, stmt->operands, stmt->operand_count); break;
  case STMT_FOR:
    for (int i = 0; i < stmt->operand_count; i++)
      print_after(out, (const char *[]){" = ", " to ", " period "}[i], stmt->operands[i]);
    break;
  case STMT_APART:
    fprintf(out, " @%ld, @%ld", as_apart(stmt)->classes[0], as_apart(stmt)->classes[1]);
    if (!expr_is(stmt->operands[0], 1)) print_after(out, " when ", stmt->operands[0]);
    break;
  default:
    if (stmt->operand_count) print_after(out, stmt->kind == STMT_SET ? " = " : " ", stmt->operands[0]);
  }
}

static void print_plan(FILE *out, const Step *plan) {
  for (const Step *step = plan; step; step = step->next)
    fprintf(out, "%s%s=%ld%s", step == plan ? " plan(" : " ", step->name, step->value, step->next ? "" : ")");
}

static void print_attribute(Nest *nest, FILE *out, const Attribute *attribute, const Stmt *stmt) {
  const void *place = attribute_in(attribute, stmt);
  long number = attribute_number(attribute, stmt);
  const char *text = attribute->holds == HOLDS_TEXT ? *(const char *const *)place : NULL;
  if (attribute->holds == HOLDS_PLAN) print_plan(out, *(const Step *const *)place);
  if (attribute->holds == HOLDS_CLAUSES && !*(text = clauses_text(nest_arena(nest), place))) return;
  if (number || text) fprintf(out, " %s%s", attribute->name, attribute->holds > HOLDS_BIT ? "=" : "");
  if (number && attribute->holds == HOLDS_COUNT) fprintf(out, "%ld", number);
  if (number && attribute->holds == HOLDS_CHOICE) fputs(attribute->choices[number], out);
  print_text(out, "", number && attribute->holds == HOLDS_REASON ? reason_claim((Reason)number) : text);
}

static void print_attributes(Nest *nest, FILE *out, const Stmt *stmt) {
  if (stmt->site != NO_SITE) fprintf(out, " #%d", stmt->site);
  print_text(out, " ", stmt->source_text);
  for (const Attribute *attribute = attributes; attribute->name; attribute++)
    if (attribute_suits(attribute, stmt)) print_attribute(nest, out, attribute, stmt);
}

static void print_region(Nest *nest, FILE *out, const Region *region, int indent);

static void print_stmt(Nest *nest, FILE *out, const Stmt *stmt, int indent) {
  const Symbol *result = stmt->result;
  bool declares = stmt->kind == STMT_FOR || stmt->kind == STMT_VAR || stmt->kind == STMT_BLOCK;
  fprintf(out, "%*s", indent, "");
  if (declares) fprintf(out, "%s ", stmt_names[stmt->kind]);
  if (result) fprintf(out, "%c%s", symbol_sigil(stmt->kind), result->name);
  if (result && stmt->kind != STMT_BLOCK && stmt->kind != STMT_FOR) {
    fputs(": ", out);
    print_type(out, result->type);
  }
  if (!declares) fprintf(out, "%s%s", result ? " = " : "", stmt_names[stmt->kind]);
  if (stmt->target) fprintf(out, " %c%s", symbol_sigil(stmt->target->definition->kind), stmt->target->name);
  print_operands(out, stmt);
  print_attributes(nest, out, stmt);
  for (int i = 0; i < stmt->region_count; i++) {
    if (i && stmt->kind == STMT_IF && !stmt->regions[i].first) break;
    fputs(i ? " else" : "", out);
    print_region(nest, out, &stmt->regions[i], indent);
  }
  fputc('\n', out);
}

static void print_region(Nest *nest, FILE *out, const Region *region, int indent) {
  fputs(" {\n", out);
  EACH_STMT (stmt, region) print_stmt(nest, out, stmt, indent + 2);
  fprintf(out, "%*s}", indent, "");
}

void nest_print(Nest *nest, FILE *out) {
  fprintf(out, "loopsplit-ir %d\nnest", IR_FORMAT_VERSION);
  Settings defaults = default_settings;
  for (int i = 0; setting_names[i]; i++)
    if (i < ALWAYS_PRINTED || *setting_at(&nest->settings, i) != *setting_at(&defaults, i))
      fprintf(out, " %s=%ld", setting_names[i], *setting_at(&nest->settings, i));
  if (nest->source_size) fprintf(out, " size=%ld", nest->source_size);
  if (nest->planned) fputs(" planned", out);
  if (nest->rewritten) fputs(" rewritten", out);
  for (int i = 0; i < PROPERTY_COUNT; i++)
    if (nest->properties >> i & 1) fprintf(out, " %s", property_names[i]);
  print_region(nest, out, &nest->body, 0);
  fputc('\n', out);
}

static const char *capture(Arena *arena, Nest *nest, const Expr *e, const Step *plan) {
  char *text;
  size_t size;
  FILE *out = open_memstream(&text, &size);
  if (!out) abort();
  if (nest)
    nest_print(nest, out);
  else if (e)
    print_expr(out, e);
  else
    print_plan(out, plan);
  fclose(out);
  const char *copy = arena_copy(arena, text, size + 1);
  free(text);
  return copy;
}

const char *nest_text(Nest *nest) { return capture(nest_arena(nest), nest, NULL, NULL); }
const char *plan_text(Nest *nest, const Step *plan) { return capture(nest_arena(nest), NULL, NULL, plan); }
const char *expr_text(const Expr *e) { return capture(&e->pool->arena, NULL, e, NULL); }
