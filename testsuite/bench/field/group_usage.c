// flags: -O2
// Tallies the free and the shared clusters of each allocation group, skipping the metadata at a group's
// start.
#include "../kernels/harness.h"

struct super {
  uint32_t first_cluster, cluster_count, clusters_per_group, meta_clusters;
};
struct group_stat {
  uint32_t nfree, nshared;
};

KERNEL tally_groups(const struct super *sb, const uint16_t *refcount, struct group_stat *stats) {
#ifndef BY_HAND
#pragma loopsplit
  for (uint32_t cl = sb->first_cluster; cl < sb->cluster_count; cl++) {
    uint32_t group = (cl - sb->first_cluster) / sb->clusters_per_group;
    uint32_t index = (cl - sb->first_cluster) % sb->clusters_per_group;

    if (index < sb->meta_clusters) continue;
    if (refcount[cl] == 0)
      stats[group].nfree++;
    else if (refcount[cl] > 1)
      stats[group].nshared++;
  }
#else
  const size_t count = sb->cluster_count, per = sb->clusters_per_group, meta = sb->meta_clusters;
  for (size_t base = sb->first_cluster; base < count; base += per, stats++) {
    size_t cl = base + meta, end = base + per < count ? base + per : count;
    uint32_t nfree = 0, nshared = 0;
    for (; cl + 128 <= end; cl += 128) {
      uint16_t f = 0, s = 0;
      for (int k = 0; k < 128; k++) f += refcount[cl + k] == 0, s += refcount[cl + k] > 1;
      nfree += f, nshared += s;
    }
    for (; cl < end; cl++) nfree += refcount[cl] == 0, nshared += refcount[cl] > 1;
    if (nfree) stats->nfree += nfree;
    if (nshared) stats->nshared += nshared;
  }
#endif
}

int main(void) {
  struct super sb = {opaque(1), opaque(40000), opaque(4096), opaque(34)};
  uint16_t *refcount = random_bytes(sb.cluster_count * 2);
  for (uint32_t cl = 0; cl < sb.cluster_count;) {
    uint32_t run = 1 + next_random() % 120, kind = next_random() % 10;
    for (; run-- && cl < sb.cluster_count; cl++) refcount[cl] = kind < 3 ? 0 : kind < 8 ? 1 : kind - 6;
  }
  static struct group_stat stats[10];
  MEASURE(tally_groups(&sb, refcount, stats), stats, sizeof stats);
}

// limit: (cl - sb->first_cluster) / sb->clusters_per_group => 0
// limit: (cl - sb->first_cluster) % sb->clusters_per_group => cl
