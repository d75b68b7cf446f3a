/* The interpreter's memory. */
#include "analysis/interpret.h"

/* Most seeds fill memory with small words, so that loaded divisors and bounds make sense. */
static unsigned char initial_byte(const Memory *memory, size_t address) {
  size_t noise = hash_mix(hash_mix(memory->seed, memory->epoch), address);
  if (memory->seed % 3 == 0) return (unsigned char)noise;
  return address % (memory->seed % 3 * 4) ? 0
                                          : (unsigned char)(noise % 3 ? 1 + noise / 3 % 9 : noise / 3 % 48);
}

bool memory_is_scratch(const Memory *memory, size_t address) {
  EACH_ITEM (Touch, array, memory->scratch)
    if (address - array->address < (size_t)array->bytes) return true;
  return false;
}

Cell *memory_cell(Memory *memory, size_t address) {
  Cell *cell = map_get(&memory->cells, as_key(address));
  bool fresh = !cell;
  if (fresh) {
    cell = arena_copy(&memory->arena, &(Cell){.address = address}, sizeof *cell);
    map_put(&memory->cells, as_key(address), cell);
    list_add(&memory->arena, &memory->all_cells, cell);
  }
  if (fresh || (cell->epoch != memory->epoch && !memory_is_scratch(memory, address))) {
    cell->epoch = memory->epoch;
    cell->value = initial_byte(memory, address);
  }
  return cell;
}

void memory_move(Memory *memory, Touch touch, mpz_ptr value) {
  unsigned char bytes[MAX_TYPE_BITS / 8] = {0};
  list_add(&memory->arena, &memory->touches, arena_copy(&memory->arena, &touch, sizeof touch));
  if (touch.stores) {
    mpz_fdiv_r_2exp(value, value, 8 * (mp_bitcnt_t)touch.bytes);
    mpz_export(bytes, NULL, -1, 1, 0, 0, value);
  }
  for (long i = 0; i < touch.bytes; i++) {
    Cell *cell = memory_cell(memory, touch.address + (size_t)i);
    *(touch.stores ? &cell->written : &cell->read) = true;
    if (touch.stores) cell->value = bytes[i];
    bytes[i] = cell->value;
  }
  mpz_import(value, (size_t)touch.bytes, -1, 1, 0, 0, bytes);
}

size_t memory_digest(Memory *memory) {
  size_t digest = memory->epoch;
  EACH_ITEM (Cell, cell, memory->all_cells)
    if (cell->epoch == memory->epoch && cell->value != initial_byte(memory, cell->address) &&
        !memory_is_scratch(memory, cell->address))
      digest ^= hash_mix(hash_mix(0, cell->address), cell->value);
  return digest;
}

/* Tags each byte of the touch, and says whether a conflicting touch left a tag in [least, tag). */
static bool conflicts(Map *tags, const Touch *touch, size_t tag, size_t least) {
  for (size_t at = touch->address; at != touch->address + (size_t)touch->bytes; at++) {
    for (size_t stored = !touch->stores; stored < 2; stored++) {
      size_t earlier = (size_t)map_get2(tags, as_key(at), as_key(stored));
      if (earlier && earlier >= least && earlier != tag) return true;
    }
    map_put2(tags, as_key(at), as_key(touch->stores), as_key(tag));
  }
  return false;
}

bool classes_meet(Memory *memory, int first, const long *classes) {
  Map tags = map_new(&memory->arena);
  for (size_t side = 0; side < 2; side++)
    for (int i = first; i < memory->touches.count; i++) {
      const Touch *touch = memory->touches.items[i];
      if (touch->class_id == classes[side] && conflicts(&tags, touch, side + 1, 0)) return true;
    }
  return false;
}

bool iterations_meet(Memory *memory, const List *starts, long distance) {
  Map tags = map_new(&memory->arena);
  for (int n = 0; n < starts->count; n++) {
    size_t end = n + 1 < starts->count ? (size_t)starts->items[n + 1] - 1 : (size_t)memory->touches.count;
    size_t least = n + 2 > distance ? (size_t)(n + 2 - distance) : 0;
    for (size_t i = (size_t)starts->items[n] - 1; i < end; i++)
      if (conflicts(&tags, memory->touches.items[i], (size_t)n + 1, least)) return true;
  }
  return false;
}
