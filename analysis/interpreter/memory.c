#include "analysis/interpreter/memory.h"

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

static bool stores(const Touch *touch) { return touch->access->kind == STMT_STORE; }

void memory_move(Memory *memory, Touch touch, mpz_ptr value) {
  unsigned char bytes[MAX_TYPE_BITS / 8] = {0};
  LIST_ADD_COPY(&memory->arena, &memory->touches, touch);
  if (stores(&touch)) {
    mpz_fdiv_r_2exp(value, value, 8 * (mp_bitcnt_t)touch.bytes);
    mpz_export(bytes, NULL, -1, 1, 0, 0, value);
  }
  for (long i = 0; i < touch.bytes; i++) {
    Cell *cell = memory_cell(memory, touch.address + (size_t)i);
    if (stores(&touch)) {
      cell->written = true;
      cell->value = bytes[i];
      cell->alias_type = as_access(touch.access)->alias_type;
    }
    cell->read_unwritten |= !cell->written;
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

/* The latest load and the latest store of each byte, as numbers of touches plus one. */
static int latest(const Map *marks, size_t address, bool store) {
  return (int)(size_t)map_get2(marks, as_key(address), as_key(store));
}

static void mark(Map *marks, const Memory *memory, int number) {
  const Touch *touch = memory->touches.items[number];
  for (long i = 0; i < touch->bytes; i++)
    map_put2(marks, as_key(touch->address + (size_t)i), as_key(stores(touch)), as_key((size_t)number + 1));
}

static const Stmt *access_of(const Memory *memory, int number) {
  return ((const Touch *)memory->touches.items[number])->access;
}

/* Types say only that neither class reads what the other stored last. */
static bool types_meet(Memory *memory, int first, const long *classes) {
  Map marks = map_new(&memory->arena);
  for (int i = first; i < memory->touches.count; i++) {
    const Touch *touch = memory->touches.items[i];
    for (long k = 0; k < touch->bytes && !stores(touch); k++) {
      int store = latest(&marks, touch->address + (size_t)k, true);
      for (int side = 0; side < 2 && store; side++)
        if (as_access(touch->access)->alias_class == classes[side] &&
            as_access(access_of(memory, store - 1))->alias_class == classes[!side])
          return true;
    }
    mark(&marks, memory, i);
  }
  return false;
}

bool classes_meet(Memory *memory, int first, const Stmt *apart) {
  if (as_apart(apart)->typed) return types_meet(memory, first, as_apart(apart)->classes);
  Map marks = map_new(&memory->arena);
  for (int i = first; i < memory->touches.count; i++)
    if (as_access(access_of(memory, i))->alias_class == as_apart(apart)->classes[0]) mark(&marks, memory, i);
  for (int i = first; i < memory->touches.count; i++) {
    const Touch *touch = memory->touches.items[i];
    for (long k = 0; k < touch->bytes && as_access(touch->access)->alias_class == as_apart(apart)->classes[1];
         k++)
      if (latest(&marks, touch->address + (size_t)k, true) ||
          (stores(touch) && latest(&marks, touch->address + (size_t)k, false)))
        return true;
  }
  return false;
}

/* True if it clashes with a touch whose number plus one is at least `least`. A load may be overwritten by a
   store that stands after it. */
static bool clashes(const Memory *memory, const Map *marks, const Touch *touch, int least) {
  for (long k = 0; k < touch->bytes; k++) {
    int load = latest(marks, touch->address + (size_t)k, false);
    if (latest(marks, touch->address + (size_t)k, true) >= least ||
        (stores(touch) && load >= least && !stmt_precedes(access_of(memory, load - 1), touch->access)))
      return true;
  }
  return false;
}

bool iterations_meet(Memory *memory, const List *starts, long distance) {
  Map marks = map_new(&memory->arena);
  for (int n = 0; n < starts->count; n++) {
    int start = (int)(size_t)starts->items[n] - 1;
    int end = n + 1 < starts->count ? (int)(size_t)starts->items[n + 1] - 1 : memory->touches.count;
    int least = (int)(size_t)starts->items[n + 1 > distance ? n + 1 - distance : 0];
    for (int i = start; i < end; i++)
      if (clashes(memory, &marks, memory->touches.items[i], least)) return true;
    for (int i = start; i < end; i++) mark(&marks, memory, i);
  }
  return false;
}
