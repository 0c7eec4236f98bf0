/* The table of readers, and the choice of one for an input. */
#pragma once

#include "read/reading.h"

extern const struct reader callgrind_reader, compare_text_reader, folded_reader, gprof_reader,
    hyperfine_reader, lprof_reader, maqao_page_reader, nsys_reader, perf_data_reader,
    perf_report_reader, perf_script_reader, perf_stat_reader, qaas_reader, rocprof_reader,
    tau_reader, uprof_reader, vtune_reader;

/* Returns a row of the table, or NULL past its end. */
const struct reader *reader_at(size_t index);
/* Returns NULL if no reader has the name. */
const struct reader *reader_find(const char *name);

/* Reads reading->path: a file, a directory, or "-". */
void read_input(struct reading *reading);
