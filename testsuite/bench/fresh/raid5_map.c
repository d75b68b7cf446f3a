/* Storage: maps a batch of logical sectors to data disk, parity disk and disk sector in left-symmetric
 * RAID 5. */
#include "../kernels/harness.h"

typedef struct {
  uint32_t chunk_sectors, raid_disks;
} Conf;
typedef struct {
  uint64_t sector;
  uint32_t data_disk, parity_disk;
} Target;

#ifndef BY_HAND
KERNEL map_sectors(Target *out, const uint64_t *logical, int n, Conf conf) {
  uint32_t data_disks = conf.raid_disks - 1;
#pragma loopsplit
  for (int i = 0; i < n; i++) {
    uint64_t chunk = logical[i] / conf.chunk_sectors;
    uint32_t offset = logical[i] % conf.chunk_sectors;
    uint64_t stripe = chunk / data_disks;
    uint32_t dd = chunk % data_disks;
    uint32_t pd = data_disks - stripe % conf.raid_disks;
    out[i].sector = stripe * conf.chunk_sectors + offset;
    out[i].data_disk = (pd + 1 + dd) % conf.raid_disks;
    out[i].parity_disk = pd;
  }
}
#else
typedef struct {
  uint64_t magic;
  int shift;
} Divider; /* Exact for d >= 2 and a < 2^63. */

static inline Divider divider(uint64_t d) {
  int shift = 63 - __builtin_clzll(d - 1);
  return (Divider){(uint64_t)(((unsigned __int128)1 << (64 + shift)) / d) + 1, shift};
}
static inline uint64_t quot(uint64_t a, Divider d) {
  return (uint64_t)((unsigned __int128)a * d.magic >> 64) >> d.shift;
}

KERNEL map_sectors(Target *out, const uint64_t *logical, int n, Conf conf) {
  uint32_t data_disks = conf.raid_disks - 1;
  int i = 0;
  if (conf.chunk_sectors >= 2 && conf.raid_disks >= 3 && conf.raid_disks <= INT32_MAX) {
    Divider by_chunk = divider(conf.chunk_sectors), by_data = divider(data_disks),
            by_raid = divider(conf.raid_disks);
    for (; i < n && logical[i] >> 63 == 0; i++) {
      uint64_t a = logical[i], chunk = quot(a, by_chunk), stripe = quot(chunk, by_data);
      uint32_t dd = chunk - stripe * data_disks;
      uint32_t pd = data_disks - (stripe - quot(stripe, by_raid) * conf.raid_disks);
      uint32_t disk = pd + 1 + dd, wrapped = disk - conf.raid_disks;
      out[i].sector = a + (stripe - chunk) * conf.chunk_sectors;
      out[i].data_disk = wrapped < disk ? wrapped : disk;
      out[i].parity_disk = pd;
    }
  }
  for (; i < n; i++) {
    uint64_t chunk = logical[i] / conf.chunk_sectors, stripe = chunk / data_disks;
    uint32_t offset = logical[i] % conf.chunk_sectors, dd = chunk % data_disks;
    uint32_t pd = data_disks - stripe % conf.raid_disks;
    out[i].sector = stripe * conf.chunk_sectors + offset;
    out[i].data_disk = (pd + 1 + dd) % conf.raid_disks;
    out[i].parity_disk = pd;
  }
}
#endif

int main(void) {
  int n = opaque(4096);
  Conf conf = {opaque(1024), opaque(7)};
  uint64_t *logical = random_bytes(n * sizeof *logical);
  for (int i = 0; i < n; i++) logical[i] = (logical[i] >> 31) * 8;
  Target *out = random_bytes(n * sizeof *out);
  MEASURE(map_sectors(out, logical, n, conf), out, n * sizeof *out);
}
