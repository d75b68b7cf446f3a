/* The passes that give a nest the loops that its writer meant: none over a fixed rank, and one over lanes. */
#ifndef LOOPSPLIT_NESTING_H
#define LOOPSPLIT_NESTING_H

#include "transforms/passes.h"

/* small_loops.c */
/* False if a clause, or a pragma further in, has a say in how the loop is nested. */
bool may_renest(const Stmt *loop);
/* The report then speaks of the inner loop's divisions as the outer one's. */
void adopt_divisions(Nest *nest, const Stmt *outer, const Stmt *inner);
/* How far the dividend moves in an iteration, whatever wraps it, or zero if that is no constant. */
long dividend_step(const Stmt *let, const Stmt *loop);

/* dissolve.c: true for an array that only the nest's own loads and stores reach. */
bool is_scratch_array(const Nest *nest, const Symbol *array);

/* roll.c: puts one loop over all lanes in the place of the loop. */
bool roll_lanes(Guards *guards, Stmt *loop);

/* packets.c: a packet is several lanes that are gathered in an array, and then stored as one. */
enum { LASTING_EFFECTS = OPAQUE_READS | OPAQUE_WRITES | OPAQUE_LEAVES | OPAQUE_ERRNO };

typedef struct {
  const Expr *test;    /* Under which the source loads the packet at once, or null. */
  const Expr *address; /* From where. Both are in terms of the index. */
  long bytes;
  bool is_forwarded;
} Packet;

/* Has the lanes go straight to where the packet goes. That is right only if the loop's loads never see those
   stores, and under `need_shortcut_idle`. False if the body has a packet that is not of this kind. */
bool forward_packet(Nest *nest, Stmt *loop, Packet *packet);
/* The packet that `source` loads at once is the one that `lanes` would gather, in so many iterations. */
bool need_shortcut_idle(Guards *guards, const Packet *packet, const Stmt *source, Stmt *lanes, long count);

#endif
