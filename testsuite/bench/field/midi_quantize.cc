/* A sequencer quantizes the selected notes of a clip to a grid, with swing and strength. */
#include "../kernels/harness.h"
#include <vector>

struct MidiEvent {
  int32_t tick, length;
  uint8_t status, note, velocity;
  bool selected;
  bool isNoteOn() const { return (status & 0xf0) == 0x90 && velocity != 0; }
};

struct QuantizeSettings {
  int grid;     /* ticks */
  int swing;    /* ticks by which every second line is late */
  int strength; /* percent */
};

KERNEL quantize(const std::vector<MidiEvent> &events, std::vector<MidiEvent> &result, QuantizeSettings q) {
#ifdef BY_HAND
  const uint64_t magic = q.grid > 1 ? UINT64_MAX / q.grid + 1 : 0;
  auto lines = [&](int t) {
    return magic && t >= 0 ? int((unsigned __int128)magic * uint32_t(t) >> 64) : t / q.grid;
  };
#else
  auto lines = [&](int t) { return t / q.grid; };
#endif
#pragma loopsplit
  for (size_t i = 0; i < events.size(); ++i) {
    MidiEvent e = events[i];
    if (e.selected && e.isNoteOn()) {
      int line = lines(e.tick + q.grid / 2);
      int target = line * q.grid + ((line & 1) ? q.swing : 0);
      e.tick += (target - e.tick) * q.strength / 100;
      int steps = lines(e.length + q.grid / 2);
      e.length = (steps > 0 ? steps : 1) * q.grid;
    }
    result[i] = e;
  }
}

int main() {
  std::vector<MidiEvent> events(opaque(3000)), result(events.size());
  int tick = 0;
  for (auto &e : events) {
    e.tick = tick += next_random() % 200;
    e.length = 20 + next_random() % 900;
    e.status = next_random() % 10 ? 0x90 : 0xb0;
    e.note = 36 + next_random() % 60, e.velocity = 1 + next_random() % 127, e.selected = true;
  }
  QuantizeSettings q{opaque(120), opaque(18), opaque(80)};
  MEASURE(quantize(events, result, q), result.data(), result.size() * sizeof(MidiEvent));
}
