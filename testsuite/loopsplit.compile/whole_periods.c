// The accesses of an unrolled period are seen as one group, so no byte is stored on its own.
// vector-loops: 1
// needs-avx2: yes
// final-lacks: BIT_FIELD_REF <vect[^,]*, 8, 248>
struct connection {
  unsigned char mask[4], position;
};

void unmask(struct connection *c, unsigned char *payload, int length) {
#pragma loopsplit require
  // optimized: split on 'c->position\+\+ & 3'
  for (int i = 0; i < length; i++) payload[i] ^= c->mask[c->position++ & 3];
}
