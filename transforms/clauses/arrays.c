#include "transforms/clauses/clauses.h"

#include <string.h>

List requested_arrays(Nest *nest, bool to_inline) {
  List requests = {0};
  List loops = active_loops(nest);
  EACH_ITEM (Stmt, loop, loops)
    EACH_ITEM (const char, name,
               (to_inline ? as_loop(loop)->clauses.inlined : as_loop(loop)->clauses.registers))
      EACH_NESTED (param, &nest->body) {
        if (!param->result || param->result->type.kind != TYPE_POINTER || stmt_is_frozen(param) ||
            !stmt_array(param).name || strcmp(stmt_array(param).name, name) != 0)
          continue;
        ArrayRequest request = {param, loop->site, NULL};
        LIST_ADD_COPY(nest_arena(nest), &requests, request);
      }
  EACH_ITEM (Stmt, loop, loops)
    *(to_inline ? &as_loop(loop)->clauses.inlined : &as_loop(loop)->clauses.registers) = (List){0};
  return requests;
}
