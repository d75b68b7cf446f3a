/* The glue of `measure` and `use`. lower/probes.cc has the code that goes into a nest. */
#ifndef LOOPSPLIT_PLUGIN_MEASURE_H
#define LOOPSPLIT_PLUGIN_MEASURE_H

#include "plugin/outline.h"

/* fingerprint.cc */
uint64_t fingerprint_of_loop(SourceFunction *function, const SourceLoop *loop);

/* nests.cc: the function's measured nests wait for the record. */
void hold_measured(const SourceFunction &function);
bool has_measured_nests();
void add_measured_nests(json::object &record);

/* runtime.cc */
void add_runtime(void *, void *);

#endif
