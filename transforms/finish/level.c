/* Lets all accesses of one place claim only what each of them does.

   Once an address is invariant, GCC keeps its location in a register, and loads and stores it in the
   manner of any one of its accesses. It merges the loads of two arms in that way too. */
#include "transforms/passes.h"

/* A load that may throw is opaque, so any other of its size may be of the same place. */
static void level_opaque_loads(Nest *nest) {
  Map alignments = map_new(nest_arena(nest));
  for (int applying = 0; applying < 2; applying++)
    EACH_NESTED (load, &nest->body) {
      if (load->kind != STMT_OPAQUE || !as_opaque(load)->alignment || !load->result || stmt_is_original(load))
        continue;
      const void *size = as_key((size_t)load->result->type.bits);
      long least = (long)map_get(&alignments, size);
      if (least && least < as_opaque(load)->alignment) as_opaque(load)->alignment = least;
      map_put(&alignments, size, as_key((size_t)as_opaque(load)->alignment));
    }
}

static bool run(Nest *nest) {
  level_opaque_loads(nest);
  Map alignments = map_new(nest_arena(nest)); /* The least, plus one, by pointer and size. */
  Map models = alignments;                    /* The first access of each address. */
  Map mixed = alignments;                     /* The addresses that have several types. */
  for (int applying = 0; applying < 2; applying++)
    EACH_NESTED (access, &nest->body) {
      if (!stmt_is_access(access) || stmt_is_original(access)) continue;
      const void *base = access_base(access) ? (const void *)access_base(access) : nest;
      const void *size = as_key((size_t)access_bytes(access));
      const Expr *address = access->operands[0];
      long least = (long)map_get2(&alignments, base, size) - 1;
      if (least >= 0 && least < as_access(access)->alignment) as_access(access)->alignment = least;
      map_put2(&alignments, base, size, as_key((size_t)as_access(access)->alignment + 1));
      if (!map_get(&models, address)) map_put(&models, address, access);
      if (as_access(map_get(&models, address))->alias_type != as_access(access)->alias_type)
        map_put(&mixed, address, access);
      if (applying && map_get(&mixed, address)) as_access(access)->alias_type = 0;
    }
  return false;
}

const Pass level_pass = {"level", "give the accesses of one place one alignment and one type", .run = run};
