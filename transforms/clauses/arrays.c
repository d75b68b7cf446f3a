#include "transforms/clauses/arrays.h"

#include "analysis/loops/loops.h"

#include <string.h>

List requested_arrays(Nest *nest, bool to_inline) {
  List requests = {0};
  List loops = active_loops(nest);
  EACH_ITEM (Stmt, loop, loops)
    EACH_ITEM (const char, name, (to_inline ? loop->clauses.inlined : loop->clauses.registers))
      EACH_NESTED (param, &nest->body) {
        if (!param->result || param->result->type.kind != TYPE_POINTER || stmt_is_frozen(param) ||
            !param->array_name || strcmp(param->array_name, name) != 0)
          continue;
        ArrayRequest request = {param, loop->site, NULL};
        list_add(nest_arena(nest), &requests, arena_copy(nest_arena(nest), &request, sizeof request));
      }
  EACH_ITEM (Stmt, loop, loops) *(to_inline ? &loop->clauses.inlined : &loop->clauses.registers) = (List){0};
  return requests;
}
