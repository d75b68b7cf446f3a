/* Joins pieces of C, with the brackets that they need. */
#include "transforms/show/show.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

/* An operand's number, and the binding that its place asks for, stand between two of these. */
enum { OPERAND_MARK = '\1' };

static bool is_operand(Code code) {
  return *code.text == OPERAND_MARK && strchr(code.text + 1, OPERAND_MARK)[1] == '\0';
}

Code code_operand(Arena *arena, int number) {
  return (Code){arena_format(arena, "%c%d %d%c", OPERAND_MARK, number, BINDS_CHOICE, OPERAND_MARK),
                BINDS_SUFFIX};
}

const char *code_within(Arena *arena, Code code, Binding least) {
  if (is_operand(code))
    return arena_format(arena, "%.*s %d%c", (int)strcspn(code.text, " "), code.text, least, OPERAND_MARK);
  return code.binding < least ? arena_format(arena, "(%s)", code.text) : code.text;
}

Code with_operands(Arena *arena, Code pattern, const Code *operands) {
  if (is_operand(pattern)) return operands[strtol(pattern.text + 1, NULL, 10)];
  const char *done = "";
  char *rest = (char *)pattern.text;
  for (const char *mark; (mark = strchr(rest, OPERAND_MARK)); rest++) {
    done = arena_format(arena, "%s%.*s", done, (int)(mark - rest), rest);
    Code operand = operands[strtol(mark + 1, &rest, 10)];
    done = arena_format(arena, "%s%s", done, code_within(arena, operand, (Binding)strtol(rest, &rest, 10)));
  }
  return (Code){arena_format(arena, "%s%s", done, rest), pattern.binding};
}

static Binding binding_of(const char *sign) {
  if (!strcmp(sign, "||") || !strcmp(sign, "&&")) return *sign == '|' ? BINDS_EITHER : BINDS_BOTH;
  if (strchr("&|^", *sign) || !strcmp(sign, "<<") || !strcmp(sign, ">>")) return BINDS_BITS;
  return strchr("+-", *sign) ? BINDS_SUM : strchr("*/%", *sign) ? BINDS_PRODUCT : BINDS_COMPARISON;
}

static const char *operand_of(Arena *arena, Code operand, Binding binding, bool is_left) {
  if (binding <= BINDS_BOTH)
    return code_within(arena, operand, operand.binding == binding ? binding : BINDS_COMPARISON);
  if (binding == BINDS_BITS) return code_within(arena, operand, BINDS_PREFIX);
  return code_within(arena, operand, binding + (!is_left || binding == BINDS_COMPARISON));
}

Code code_binary(Arena *arena, Code left, const char *sign, Code right) {
  Binding binding = binding_of(sign);
  return (Code){arena_format(arena, "%s %s %s", operand_of(arena, left, binding, true), sign,
                             operand_of(arena, right, binding, false)),
                binding};
}

Code code_prefix(Arena *arena, const char *prefix, Code operand) {
  Binding least = *prefix == '-' ? BINDS_SUFFIX : BINDS_PREFIX;
  return (Code){arena_format(arena, "%s%s", prefix, code_within(arena, operand, least)), BINDS_PREFIX};
}

Code code_choice(Arena *arena, Code test, Code yes, Code no) {
  return (Code){arena_format(arena, "%s ? %s : %s", code_within(arena, test, BINDS_EITHER),
                             code_within(arena, yes, BINDS_EITHER), no.text),
                BINDS_CHOICE};
}

const char *integer_type_text(Arena *arena, Type type, long pointer_bits) {
  bool is_signed = type.kind == TYPE_SIGNED;
  if (type.bits == 1 && !is_signed) return "bool";
  if (type.bits == 32) return is_signed ? "int" : "unsigned";
  if (type.bits == pointer_bits) return is_signed ? "long" : "size_t";
  return arena_format(arena, "%sint%d_t", is_signed ? "" : "u", type.bits);
}

const char *typed_name(Arena *arena, const char *type, const char *name) {
  return arena_format(arena, "%s%s%s", type, type[strlen(type) - 1] == '*' ? "" : " ", name);
}

size_t identifier_length(const char *text) {
  size_t length = 0;
  while (isalnum((unsigned char)text[length]) || text[length] == '_' || text[length] & 0x80) length++;
  return length;
}

bool is_identifier(const char *text) {
  return *text && !isdigit((unsigned char)*text) && !text[identifier_length(text)];
}
