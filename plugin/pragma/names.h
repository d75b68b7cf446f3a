/* What the names and sizes in a factor mean where the parser stands. */
#ifndef LOOPSPLIT_NAMES_H
#define LOOPSPLIT_NAMES_H

#include "plugin/glue.h"

/* Keeps the first fault of a look-up, whose steps all pass `error_mark_node` on. */
struct Lookup {
  Meaning fault = {};
  bool failed() const { return fault.culprit; }
  tree fail(MeaningKind kind, const Phrase *culprit) {
    if (!failed()) fault = {kind, 0, culprit};
    return error_mark_node;
  }
};

inline const Phrase *subscript_of(const Phrase *phrase) {
  return static_cast<const Phrase *>(phrase->arguments.items[0]);
}

/* c_names.cc. Like the next one, it returns an expression, which is folded if it is constant. */
tree c_value_of(Lookup &lookup, const Phrase *phrase);

/* cxx_names.cc */
tree cxx_value_of(Lookup &lookup, const Phrase *phrase);
bool cxx_is_dependent(tree value);
/* A statement that never runs, in which each instance of a template gets its own `values`. */
tree cxx_make_carrier(const std::vector<tree> &values);
/* Empty if the statement is no carrier. */
std::vector<tree> cxx_carried_values(tree statement);

#endif
