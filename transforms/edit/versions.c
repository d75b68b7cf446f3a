#include "transforms/edit/versions.h"

#include "transforms/edit/spans.h"

Stmt *make_version(Nest *nest, Stmt *first, Stmt *last) {
  Stmt *version = insert_before(first, stmt_new(nest, STMT_VERSION, 0, 2));
  while (last->region != version->regions) region_append(version->regions, version->next);
  Map values = map_new(nest_arena(nest));
  region_clone(nest, version->regions, &version->regions[1], NULL, &values);
  return version;
}

Stmt *fork_loop(Nest *nest, Stmt *loop, const Expr *condition, Role role) {
  Stmt *copy = region_append(&wrap_in_if(nest, loop, condition)->regions[1], stmt_copy(nest, loop));
  copy->role = role;
  if (role == ROLE_SHORT) copy->clauses = (Clauses){.require = loop->clauses.require};
  return copy;
}
