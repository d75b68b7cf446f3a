/* What the parts share that say how the source spells a nest. */
#ifndef LOOPSPLIT_SPELLINGS_H
#define LOOPSPLIT_SPELLINGS_H

#include "plugin/origin.h"

/* c_text.cc */
class CWriter {
public:
  /* `operands` are written as the places of an opaque statement's operands. */
  CWriter(Arena *arena, std::vector<tree> operands) : arena(arena), operands(std::move(operands)) {}
  Code value(tree operand);
  /* What it computes, with the place that it stores to. */
  Code statement(gimple *stmt);
  Code fusion(const Fusion &fusion);
  std::vector<tree> loaded;    /* The references that it has read from memory. */
  bool is_for_message = false; /* That does without casts and `this`. */
  bool is_complete = true;     /* It has met nothing that it cannot write. */
  bool is_name = true;         /* Nor anything but the source's variables and their members. */

private:
  Arena *arena;
  std::vector<tree> operands;
  int steps = 0;
  Code unknown();
  Code name(tree name);
  Code member(Code object, tree field);
  Code dereference(tree reference);
  Code call(const char *function, const std::vector<tree> &arguments);
  Code unwrapped_operation(tree_code code, tree type, const std::vector<tree> &arguments);
  Code operation(tree_code code, tree type, const std::vector<tree> &arguments);
};

/* c_words.cc */
Code constant_in_c(Arena *arena, tree constant);
/* Such a name is a library's. */
bool is_reserved(const char *name);
/* For a variable without a written name. */
const char *made_up_name(Arena *arena, tree declaration);
const char *type_in_c(Arena *arena, tree type);
/* Empty for what GCC has made up. */
const char *written_name(Arena *arena, tree declaration);
/* False for a base, and for a library's member that only holds others. */
bool is_shown_member(tree field);

/* GCC writes a member as an offset from the pointer to its object. This finds the way down to it again. */
bool find_members(tree dereference, std::vector<tree> *fields);

/* exits.cc */
/* Outside any inlined call. Zero if it has none. */
int line_in_function(const gimple *stmt);
void describe_exit(Arena *arena, const Origin &origin, const Site &site, Spelling *spelling);

#endif
