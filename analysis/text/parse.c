/* Reads statements and the nest around them. */
#include "analysis/text/parser.h"
#include "analysis/text/syntax.h"

#include <ctype.h>
#include <limits.h>
#include <string.h>

static void parse_region(Parser *parser, Region *region);

static void skip_lines(Parser *parser) {
  while (parse_accept(parser, "\n")) continue;
}

static bool accept_key(Parser *parser, const char *key) {
  if (!parse_accept(parser, key)) return false;
  parse_expect(parser, "=");
  return true;
}

static long parse_class(Parser *parser) {
  parse_expect(parser, "@");
  return parse_count(parser, MAX_STATEMENTS);
}

static void parse_operand_list(Parser *parser, Stmt *stmt) {
  List operands = {0};
  parse_expect(parser, "(");
  while (!parse_accept(parser, ")")) {
    if (operands.count) parse_expect(parser, ",");
    list_add(nest_arena(parser->nest), &operands, parse_expr(parser));
  }
  stmt->operands = stmt_new(parser->nest, stmt->kind, operands.count, 0)->operands;
  EACH_ITEM (const Expr, operand, operands) stmt->operands[stmt->operand_count++] = operand;
}

static void parse_operand(Parser *parser, Stmt *stmt, const char *prefix) {
  if (prefix) parse_expect(parser, prefix);
  stmt->operands[stmt->operand_count++] = parse_expr(parser);
}

static void parse_operands(Parser *parser, Stmt *stmt) {
  switch (stmt->kind) {
  case STMT_LOAD:
  case STMT_STORE:
    as_access(stmt)->alias_class = parse_class(parser);
    parse_operand(parser, stmt, "[");
    parse_expect(parser, "]");
    if (stmt->kind == STMT_LOAD) break;
    parse_expect(parser, ":");
    as_access(stmt)->type = parse_type(parser);
    parse_operand(parser, stmt, "=");
    break;
  case STMT_OPAQUE:
  case STMT_EXIT: parse_operand_list(parser, stmt); break;
  case STMT_FOR:
    parse_operand(parser, stmt, "=");
    if (!parse_accept(parser, "to")) break;
    parse_operand(parser, stmt, NULL);
    if (parse_accept(parser, "period")) parse_operand(parser, stmt, NULL);
    break;
  case STMT_APART:
    as_apart(stmt)->classes[0] = parse_class(parser);
    parse_expect(parser, ",");
    as_apart(stmt)->classes[1] = parse_class(parser);
    stmt->operands[stmt->operand_count++] =
        parse_accept(parser, "when") ? parse_expr(parser) : expr_long(&parser->nest->pool, 1);
    break;
  case STMT_GET:
  case STMT_SET:
    stmt->target = parse_use(parser, '$');
    if (stmt->kind == STMT_SET) parse_operand(parser, stmt, "=");
    break;
  case STMT_BREAK: stmt->target = parse_use(parser, '^'); break;
  case STMT_LET:
  case STMT_IF:
  case STMT_GUARD:
  case STMT_ASSUME:
  case STMT_NOTE: parse_operand(parser, stmt, NULL); break;
  default: break;
  }
}

static void parse_plan(Parser *parser, const Step **plan) {
  if (*plan) parse_error(parser, "a statement has one plan at most");
  parse_expect(parser, "(");
  for (int steps = 0; !parse_accept(parser, ")"); steps++) {
    const char *name = parse_peek_word(parser);
    if (!*name || steps == MOST_STEPS)
      parse_error(parser, "expected ')', or one of at most %d steps", MOST_STEPS);
    accept_key(parser, name);
    *plan = plan_with(nest_arena(parser->nest), *plan, migrated_word(parser->version, STMT_FOR, name),
                      parse_count(parser, INT_MAX));
  }
}

static void parse_value(Parser *parser, const Attribute *attribute, void *place) {
  const char *error = NULL;
  if (attribute->holds > HOLDS_BIT && attribute->holds != HOLDS_PLAN) parse_expect(parser, "=");
  switch (attribute->holds) {
  case HOLDS_FLAG: *(bool *)place = true; break;
  case HOLDS_BIT: *(unsigned *)place |= attribute->bit; break;
  case HOLDS_COUNT: *(long *)place = parse_count(parser, INT_MAX); break;
  case HOLDS_TEXT: *(const char **)place = parse_string(parser); break;
  case HOLDS_PLAN: parse_plan(parser, place); break;
  case HOLDS_CLAUSES: error = clauses_parse(nest_arena(parser->nest), parse_string(parser), place); break;
  case HOLDS_CHOICE:
    if ((*(int *)place = parse_choice(parser, attribute->choices)) < 0)
      parse_error(parser, "unknown %s", attribute->name);
    break;
  case HOLDS_REASON:
    error = (*(Reason *)place = reason_of(parse_string(parser))) ? NULL : "unknown reason";
    break;
  }
  if (error) parse_error(parser, "%s", error);
}

static bool parse_attribute(Parser *parser, Stmt *stmt) {
  if (parse_accept(parser, "#")) return (stmt->site = (int)parse_count(parser, INT_MAX)) >= 0;
  if (parse_peek(parser) == '"') return (stmt->source_text = parse_string(parser)) != NULL;
  const char *written = parse_peek_word(parser);
  if (!isalpha((unsigned char)*written)) return false;
  const char *word = migrated_word(parser->version, stmt->kind, written);
  const Attribute *attribute = attributes;
  while (attribute->name && (!attribute_suits(attribute, stmt) || strcmp(attribute->name, word) != 0))
    attribute++;
  if (!attribute->name) parse_error(parser, "'%s' has no attribute '%s'", stmt_names[stmt->kind], word);
  parse_expect(parser, written);
  parse_value(parser, attribute, attribute_in(attribute, stmt));
  return true;
}

static void parse_regions(Parser *parser, Stmt *stmt) {
  List regions = {0};
  if (parse_peek(parser) == '{') do {
      list_add(nest_arena(parser->nest), &regions, arena_take(nest_arena(parser->nest), sizeof(Region)));
      parse_region(parser, regions.items[regions.count - 1]);
    } while (parse_accept(parser, "else"));
  stmt->region_count = regions.count + (stmt->kind == STMT_IF && regions.count == 1);
  stmt->regions = arena_take(nest_arena(parser->nest), (size_t)stmt->region_count * sizeof(Region));
  for (int i = 0; i < stmt->region_count; i++) {
    stmt->regions[i].owner = stmt;
    if (i < regions.count) region_splice(&stmt->regions[i], NULL, ((Region *)regions.items[i])->first);
  }
}

static Stmt *parse_stmt(Parser *parser) {
  const char *start = parser->at;
  const char *name = NULL;
  Type type = nest_index_type();
  if (++parser->statements > MAX_STATEMENTS)
    parse_error(parser, "a nest may have at most %d statements", MAX_STATEMENTS);
  if (parse_peek(parser) == '%') {
    name = parse_name(parser, '%');
    parse_expect(parser, ":");
    type = parse_type(parser);
    parse_expect(parser, "=");
  }
  int kind = parse_choice(parser, stmt_names);
  if (kind < 0) parse_error(parser, "expected a statement");
  Stmt *stmt = stmt_new(parser->nest, (StmtKind)kind, 0, 0);
  map_put(&parser->positions, stmt, start);
  if (kind == STMT_FOR || kind == STMT_VAR || kind == STMT_BLOCK) {
    if (name) parse_error(parser, "'%s' has no result", stmt_names[kind]);
    name = parse_name(parser, symbol_sigil(stmt->kind));
  }
  if (kind == STMT_VAR) {
    parse_expect(parser, ":");
    type = parse_type(parser);
  }
  parse_operands(parser, stmt);
  while (parse_attribute(parser, stmt)) continue;
  if (name) parse_define(parser, stmt, name, type);
  if (parser->version == 1) migrate_from_version_1(stmt);
  parse_regions(parser, stmt);
  if (parse_peek(parser) != '\n' && parse_peek(parser) != '}')
    parse_error(parser, "expected the end of the line");
  return stmt;
}

static void parse_region(Parser *parser, Region *region) {
  parse_expect(parser, "{");
  parse_descend(parser);
  for (skip_lines(parser); !parse_accept(parser, "}"); skip_lines(parser)) {
    if (!parse_peek(parser)) parse_error(parser, "expected '}'");
    region_append(region, parse_stmt(parser));
  }
  parser->depth--;
}

static void parse_header(Parser *parser) {
  Nest *nest = parser->nest;
  parse_accept(parser, "\xef\xbb\xbf");
  if (strchr(parser->text, '\r') && !strchr(parser->text, '\n'))
    parse_error(parser, "lines end in CR alone; save the file with LF or CRLF");
  skip_lines(parser);
  parse_expect(parser, "loopsplit-ir");
  long version = parser->version = parse_count(parser, INT_MAX);
  if (version < 1 || version > IR_FORMAT_VERSION)
    parse_error(parser, "format version %ld is unknown; this release reads versions 1 to %d", version,
                IR_FORMAT_VERSION);
  skip_lines(parser);
  parse_expect(parser, "nest");
  for (int choice;;) {
    if ((choice = parse_choice(parser, setting_names)) >= 0) {
      parse_expect(parser, "=");
      long *setting = setting_at(&nest->settings, choice);
      *setting = parse_count(parser, setting == &nest->settings.room ? INT_MAX : MAX_STATEMENTS);
    } else if ((choice = parse_choice(parser, property_names)) >= 0) {
      nest->properties |= 1U << choice;
    } else if (parse_accept(parser, "planned")) {
      nest->planned = true;
    } else if (parse_accept(parser, "rewritten")) {
      nest->rewritten = true;
    } else if (accept_key(parser, "size")) {
      nest->source_size = parse_count(parser, MAX_STATEMENTS);
    } else {
      break;
    }
  }
  const Settings *settings = &nest->settings;
  if (settings->pointer_bits < 8 || settings->pointer_bits > 64 || settings->widest_bits < 8 ||
      settings->widest_bits > 128)
    parse_error(parser, "'pointer' must be 8 to 64 bits, and 'widest' 8 to 128");
}

static void parse_nest(Parser *parser) {
  jmp_buf too_big;
  parser->nest->pool.too_big = &too_big;
  if (setjmp(too_big))
    parse_error(parser, "the expression is too large; the limits are %d terms of degree %d and %d operators",
                MAX_TERMS, MAX_DEGREE, MAX_WEIGHT);
  if (strlen(parser->text) > MAX_TEXT_BYTES)
    parse_error(parser, "the text is larger than %d bytes", MAX_TEXT_BYTES);
  parse_header(parser);
  parse_region(parser, &parser->nest->body);
  skip_lines(parser);
  if (parse_peek(parser)) parse_error(parser, "expected the end of the text");
  const Stmt *culprit;
  const char *error = nest_verify(parser->nest, &culprit);
  if (!error && parser->version <= 2) migrate_from_version_2(parser->nest);
  if (!error) return;
  parser->at = map_get(&parser->positions, culprit);
  parse_error(parser, "%s", error);
}

const char *nest_parse(Nest *nest, const char *text) {
  Arena *arena = nest_arena(nest);
  Parser *parser = arena_take(arena, sizeof *parser);
  *parser = (Parser){
      .nest = nest, .text = text, .at = text, .symbols = map_new(arena), .positions = map_new(arena)};
  if (!setjmp(parser->failed)) parse_nest(parser);
  nest->pool.too_big = NULL;
  return parser->error;
}
