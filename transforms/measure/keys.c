/* Names a source loop in a way that a later build can find again. */
#include "transforms/measure/measure.h"

uint64_t key_of_loop(SourceFunction *function, SourceLoop *loop) {
  if (loop->key) return loop->key;
  uint64_t key = function->fingerprint(function, loop);
  EACH_OF (SourceLoop, each, source_subtree(function, loop)) {
    Clauses clauses = clauses_for(each);
    key = hash_text(hash_mix(key, is_requested(each)), clauses_text(function->arena, &clauses));
  }
  return loop->key = key;
}

bool holds_requirement(const SourceLoop *loop) {
  EACH_ITEM (SourceLoop, inner, loop->inner)
    if (holds_requirement(inner)) return true;
  return clauses_for(loop).require;
}
