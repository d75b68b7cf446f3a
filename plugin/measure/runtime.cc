/* Adds the code of runtime/ to the end of a file that has measured nests. */
#include "plugin/measure/measure.h"
#include "plugin/report/json.h"

extern "C" {
#include "runtime/texts.h"
}

namespace {

/* As GCC picks its libraries: the ABI with the most options, all of which were given. */
const RuntimeText *text_for_abi() {
  const RuntimeText *best = runtime_texts;
  for (const RuntimeText *each = runtime_texts; each->options; each++) {
    std::string left = each->options;
    for (unsigned i = 0; i < save_decoded_options_count; i++) {
      std::string given = save_decoded_options[i].orig_option_with_args_text;
      size_t at = left.find(" " + given + " ");
      if (at != std::string::npos) left.erase(at, given.size() + 1);
    }
    if (left == " " && strlen(each->options) > strlen(best->options)) best = each;
  }
  return best;
}

} // namespace

void add_runtime(void *, void *) {
  if (!has_measured_nests()) return;
  const char *assembly = text_for_abi()->assembly;
  if (!assembly || !*assembly)
    return error_at(UNKNOWN_LOCATION,
                    "loopsplit: %<measure%> needs a C library for Linux, and the headers of one "
                    "for this target were missing when the plugin was built");
  if (writes_intel_syntax()) fputs("\t.att_syntax\n", asm_out_file);
  fprintf(asm_out_file, "\t.pushsection .text\n%s", assembly);
  fputs("\t.section .rodata\n\t.weak __loopsplit_folder\n\t.hidden __loopsplit_folder\n__loopsplit_folder:\n",
        asm_out_file);
  for (char c : absolute(options.measure_folder))
    fprintf(asm_out_file, "\t.byte %d\n", static_cast<unsigned char>(c));
  fputs("\t.byte 0\n\t.popsection\n", asm_out_file);
  if (writes_intel_syntax()) fputs("\t.intel_syntax noprefix\n", asm_out_file);
}
