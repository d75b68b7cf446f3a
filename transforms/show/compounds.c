/* Writes loops and branches. It names each version, and folds the minor ones. */
#include "transforms/show/show.h"

#include <string.h>

void write_scope(Shower *shower, const Region *region, Detail detail) {
  int names = shower->taken_names.count;
  shower->depth++;
  write_region(shower, region, detail == SHOW_NOTHING ? SHOW_ALL : detail);
  shower->depth--;
  shower->taken_names.count = names;
}

/* Follows a line that ends in a brace. A body of one line then does without. */
static void write_body(Shower *shower, ShownLine *head, const Region *region, Detail detail,
                       bool needs_braces) {
  int start = shower->lines.count;
  write_scope(shower, region, detail);
  const ShownLine *last = shower->lines.items[shower->lines.count - 1];
  bool is_one_line = shower->lines.count == start + 1 && last->depth == head->depth + 1;
  if (is_one_line && !needs_braces && detail != SHOW_NOTHING) {
    head->code = arena_format(shower->arena, "%.*s", (int)strlen(head->code) - 2, head->code);
    return;
  }
  add_line(shower, "", "}");
  if (detail == SHOW_NOTHING) head->hides = shower->lines.count - start;
}

static const Part *part_at(const Shower *shower, const Stmt *busiest) {
  return busiest && busiest->kind == STMT_FOR ? facts_of(shower, busiest)->part : NULL;
}

/* An obscure guard gets its claim as a note. */
static ShownLine *write_test(Shower *shower, const char *keyword, const Test *test) {
  Arena *arena = shower->arena;
  const char *line = arena_format(arena, "%s (", keyword);
  if (test->kind != TEST_ALL)
    return add_line(shower, "", "%s%s) {", line, spell_condition(shower, test).text);
  const char *claim = NULL;
  EACH_ITEM (const Test, part, test->parts) {
    shower->speller.is_obscure = false;
    const char *text = code_within(arena, spell_condition(shower, part), BINDS_BITS);
    const char *next_claim =
        shower->speller.is_obscure && part->claim && !part->fails ? reason_claim(part->claim) : "";
    if (claim && (strcmp(claim, next_claim) != 0 ||
                  strlen(line) + strlen(text) > (size_t)room_in_line(shower) * 2 / 3)) {
      add_line(shower, claim, "%s", line);
      line = "";
    }
    line = arena_format(arena, "%s%s%s", line, !claim ? "" : *line ? " && " : "&& ", text);
    claim = next_claim;
  }
  return add_line(shower, claim, "%s) {", line);
}

static bool is_named_already(const Shower *shower, const Stmt *busiest) {
  return shower->named && shower->named->site == busiest->site &&
         !strcmp(version_at(shower, shower->named), version_at(shower, busiest));
}

static void name_line(Shower *shower, ShownLine *line, const Stmt *busiest) {
  line->version = version_at(shower, busiest);
  if (busiest->kind == STMT_FOR) line->loop_line = line_of_loop(shower, busiest->site);
}

static void write_version(Shower *shower, ShownLine *head, const Region *arm, Detail detail) {
  const Stmt *busiest = busiest_in(shower, arm);
  const Stmt *named_around = shower->named;
  if (detail == SHOW_NOTHING || !has_named_versions(shower, arm)) {
    name_line(shower, head, shower->named = busiest);
    if (detail != SHOW_ALL) detail = SHOW_NOTHING, head->part = part_at(shower, busiest);
  }
  write_body(shower, head, arm, detail, true);
  shower->named = named_around;
}

/* True if the arm is only another choice, which can follow as `else if`. */
static bool goes_on_choosing(const Shower *shower, const Region *arm) {
  const Branch *branch =
      arm->first == arm->last && arm->first->kind == STMT_IF ? branch_of(shower, arm->first) : NULL;
  return branch && (branch->is_link ||
                    (branch->picks_version && !branch->named_tests.count && has_named_versions(shower, arm)));
}

static void write_choice(Shower *shower, const Stmt *choice, Detail detail) {
  EACH_ITEM (const Test, named, branch_of(shower, choice)->named_tests) {
    *named->name = take_name(shower, *named->name);
    add_line(shower, "", "bool %s = %s;", *named->name, spell_condition(shower, named->parts.items[0]).text);
  }
  write_version(shower, write_test(shower, "if", branch_of(shower, choice)->test), choice->regions, detail);
  if (detail == SHOW_ALL) detail = SHOW_VERSIONS;
  while (goes_on_choosing(shower, &choice->regions[1])) {
    shower->at = choice = choice->regions[1].first;
    write_version(shower, write_test(shower, "else if", branch_of(shower, choice)->test), choice->regions,
                  detail);
  }
  write_version(shower, add_line(shower, "", "else {"), &choice->regions[1], detail);
}

/* Returns its first line. */
static ShownLine *write_branch(Shower *shower, const char *keyword, const Stmt *branch, Detail detail) {
  const Region *other = &branch->regions[1];
  ShownLine *head = write_test(shower, keyword, branch_of(shower, branch)->test);
  write_body(shower, head, branch->regions, detail, other->first || *keyword != 'i');
  if (!other->first) return head;
  const char *start = detail == SHOW_NOTHING ? "" : "} ";
  shower->lines.count -= detail != SHOW_NOTHING;
  shower->at = other->first;
  if (other->first == other->last && other->first->kind == STMT_IF &&
      !branch_of(shower, other->first)->picks_version)
    write_branch(shower, arena_format(shower->arena, "%selse if", start), other->first, detail);
  else
    write_body(shower, add_line(shower, "", "%selse {", start), other, detail, true);
  return head;
}

static ShownLine *write_loop(Shower *shower, const Stmt *loop, Detail detail) {
  Arena *arena = shower->arena;
  int names = shower->taken_names.count;
  const char *low = spell_value(shower, loop_low(loop)).text;
  Code index = value_of(shower, loop)->code =
      (Code){take_name(shower, stem_of_index(shower, loop)), BINDS_SUFFIX};
  const char *test =
      loop_is_counted(loop) ? code_binary(arena, index, "<", spell_value(shower, loop_high(loop))).text : "";
  ShownLine *head = *test || value_of(shower, loop)->uses
                        ? add_line(shower, "", "for (%s = %s;%s%s; %s++) {",
                                   typed_name(arena, type_text(shower, loop_counter_type(loop)), index.text),
                                   low, *test ? " " : "", test, index.text)
                        : add_line(shower, "", "for (;;) {");
  head->part = part_at(shower, loop);
  write_body(shower, head, loop_body(loop), detail, false);
  shower->taken_names.count = names;
  return head;
}

/* Null unless the statement's loops do little beside another in its region. It may be empty. */
static const char *minor_work_of(Shower *shower, const Stmt *stmt) {
  const Stmt *own = busiest_of(shower, stmt);
  const Stmt *main_loop = own ? busiest_in(shower, stmt->region) : NULL;
  if (own == main_loop || own->kind != STMT_FOR || main_loop->kind != STMT_FOR) return NULL;
  const char *columns = columns_filled_by(shower, stmt);
  if (as_loop(own)->is.serves) return *columns ? arena_format(shower->arena, "fills %s", columns) : "set-up";
  if (as_loop(own)->is.warm_up) return "the first iterations";
  if (as_loop(own)->role == ROLE_EDGE && loop_is(main_loop, TRAIT_MAIN)) return "an edge";
  bool is_other_version =
      own->site == main_loop->site && strcmp(version_at(shower, own), version_at(shower, main_loop)) != 0;
  return is_other_version && (stmt->kind == STMT_FOR || !stmt->regions[1].first) &&
                 !has_named_versions(shower, stmt->regions)
             ? ""
             : NULL;
}

void write_compound(Shower *shower, const Stmt *stmt, Detail detail) {
  const char *minor = minor_work_of(shower, stmt);
  const Stmt *busiest = busiest_of(shower, stmt);
  const Stmt *named_around = shower->named;
  bool has_versions = false;
  for (int i = 0; minor && i < stmt->region_count; i++)
    has_versions |= has_named_versions(shower, &stmt->regions[i]);
  if (minor) detail = has_versions ? SHOW_VERSIONS : SHOW_NOTHING;
  if (stmt->kind == STMT_IF && branch_of(shower, stmt)->picks_version)
    return write_choice(shower, stmt, detail);
  bool needs_name = ((minor && !has_versions) || busiest == stmt) && does_work(shower, busiest) &&
                    !is_named_already(shower, busiest) &&
                    !(named_around && as_loop(busiest)->role == ROLE_EDGE);
  if (needs_name) shower->named = busiest;
  ShownLine *head =
      stmt->kind == STMT_IF ? write_branch(shower, "if", stmt, detail) : write_loop(shower, stmt, detail);
  if (minor) head->note = minor;
  if (minor && !has_versions) head->part = part_at(shower, busiest);
  if (needs_name) name_line(shower, head, busiest);
  shower->named = named_around;
}
