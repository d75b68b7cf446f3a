// flags: -O2
// Replays a circular journal into the block map, from the tail until the sequence numbers break.
#include "../kernels/harness.h"

typedef uint32_t u32;
typedef uint64_t u64;
struct jrec {
  u64 seq;
  u32 lba;
  u32 pba;
};
struct journal {
  struct jrec *ring;
  u32 nr_slots;
  u64 tail_seq;
};
#define PBA_NOOP 0xffffffffu

KERNEL journal_replay(const struct journal *j, u32 *map, u32 *replayed) {
  u64 seq, end = j->tail_seq + j->nr_slots;
#ifndef BY_HAND
#pragma loopsplit
  for (seq = j->tail_seq; seq < end; seq++) {
    const struct jrec *rec = &j->ring[seq % j->nr_slots];

    if (rec->seq != seq) break;
    if (rec->pba == PBA_NOOP) continue;
    map[rec->lba] = rec->pba;
  }
#else
  const struct jrec *const ring = j->ring;
  const u64 slots = j->nr_slots;
  seq = j->tail_seq;
  for (u64 slot = seq % slots; seq < end; slot = 0) {
    u64 stop = end - seq < slots - slot ? end : seq + (slots - slot);
    for (const struct jrec *rec = ring + slot; seq < stop; seq++, rec++) {
      if (rec->seq != seq) goto out;
      if (rec->pba != PBA_NOOP) map[rec->lba] = rec->pba;
    }
  }
out:
#endif
  *replayed = seq - j->tail_seq;
}

int main(void) {
  u32 slots = opaque(12000), blocks = opaque(16384);
  struct journal j = {random_bytes(slots * sizeof(struct jrec)), slots, 5000000000ull + opaque(123)};
  u32 *map = random_bytes((blocks + 1) * 4);
  for (u32 i = 0; i < slots; i++) {
    u64 seq = j.tail_seq + i;
    j.ring[seq % slots] = (struct jrec){i < 10500 ? seq : seq - slots, next_random() % blocks,
                                        i % 64 == 63 ? PBA_NOOP : next_random()};
  }
  MEASURE(journal_replay(&j, map, map + blocks), map, (blocks + 1) * 4);
}

// limit: seq % j->nr_slots => seq & 8191
// limit: rec->seq != seq => rec->seq == 0
