/* Lists the readers, and chooses the one for an input. */
#pragma once

#include "read/reading.h"

extern const struct reader callgrind_reader, compare_text_reader, folded_reader, gprof_reader,
    hyperfine_reader, lprof_reader, maqao_page_reader, nsys_reader, perf_data_reader,
    perf_report_reader, perf_script_reader, perf_stat_reader, qaas_reader, rocprof_reader,
    tau_reader, uprof_reader, vtune_reader;

/* The list of all readers ends in NULL. */
extern const struct reader *const readers[];
/* Returns NULL if no reader has the name. */
const struct reader *reader_find(const char *name);

/* Reads reading->bytes if they are set, or else reading->path: a file, a directory, or "-". */
void read_input(struct reading *reading);
/* Reads the one MAQAO report, or all the experiments, in or below a directory. */
void maqao_read_directory(struct reading *reading, const char *directory);

/* Fails with advice on what to give instead, if the input is a known kind that has no reader. */
void refuse_known_file(struct input *input);
void refuse_known_directory(struct pool *pool, const char *path);

#define SECOND_REPORT "a second report starts here; give each a file of its own"
/* Reads the rest of an input, and fails if another report starts in it. */
void refuse_second_report(struct input *input, bool (*starts_report)(struct span line));
