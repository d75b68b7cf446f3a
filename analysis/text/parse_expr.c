/* Reads expressions. From loose to tight: `||`, `&&`, comparisons, sums, products and divisions. */
#include "analysis/text/parser.h"
#include "analysis/text/syntax.h"

#include <ctype.h>

static const Expr *parse_call(Parser *parser, Operator op) {
  Type type = {0};
  if (op >= OP_POW2) {
    parse_expect(parser, ":");
    type = parse_type(parser);
    if (type.kind > TYPE_UNSIGNED) parse_error(parser, "expected an integer type");
  }
  const Expr *args[3] = {0};
  for (int i = 0; i < operator_arity(op); i++) {
    parse_expect(parser, i ? "," : "(");
    args[i] = parse_expr(parser);
  }
  parse_expect(parser, ")");
  return expr_apply(op, type, args);
}

static const Expr *parse_operand(Parser *parser) {
  if (parse_peek(parser) == '%') return parse_use(parser, '%')->expr;
  if (isdigit((unsigned char)parse_peek(parser)))
    return expr_number(&parser->nest->pool, parse_number(parser));
  const Expr *e;
  parse_descend(parser);
  if (parse_accept(parser, "-")) {
    e = expr_times(parse_operand(parser), -1);
  } else if (parse_accept(parser, "(")) {
    e = parse_expr(parser);
    parse_expect(parser, ")");
  } else {
    int op = parse_choice(parser, operator_names);
    if (op < OP_MIN || operator_compares((Operator)op)) parse_error(parser, "expected an expression");
    e = parse_call(parser, (Operator)op);
  }
  parser->depth--;
  return e;
}

static const Expr *parse_product(Parser *parser) {
  for (const Expr *e = parse_operand(parser);;) {
    if (parse_accept(parser, "*")) {
      e = expr_mul(e, parse_operand(parser));
      continue;
    }
    int op = OP_DIV;
    while (op <= OP_FLOORMOD && !parse_accept(parser, operator_names[op])) op++;
    if (op > OP_FLOORMOD) return e;
    e = expr_binary((Operator)op, e, parse_operand(parser));
  }
}

static const Expr *parse_sum(Parser *parser) {
  const Expr *e = parse_product(parser);
  for (bool plus; (plus = parse_accept(parser, "+")) || parse_accept(parser, "-");)
    e = (plus ? expr_add : expr_sub)(e, parse_product(parser));
  return e;
}

static const Expr *parse_comparison(Parser *parser) {
  static const char *const tokens[] = {"<=", "<", "==", "!=", ">=", ">", NULL};
  static const Operator ops[] = {OP_LE, OP_LT, OP_EQ, OP_NE, OP_LE, OP_LT};
  const Expr *left = parse_sum(parser);
  int choice = parse_choice(parser, tokens);
  if (choice < 0) return left;
  const Expr *right = parse_sum(parser);
  return *tokens[choice] == '>' ? expr_binary(ops[choice], right, left)
                                : expr_binary(ops[choice], left, right);
}

static const Expr *parse_conjunction(Parser *parser) {
  const Expr *e = parse_comparison(parser);
  while (parse_accept(parser, "&&")) e = expr_binary(OP_AND, e, parse_comparison(parser));
  return e;
}

const Expr *parse_expr(Parser *parser) {
  const Expr *e = parse_conjunction(parser);
  while (parse_accept(parser, "||")) e = expr_binary(OP_OR, e, parse_conjunction(parser));
  return e;
}
