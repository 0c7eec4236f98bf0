/* Reads the by-source part of Compare Functions: a small table for each location, with no names. */
#pragma once

#include "read/maqao/columns.h"
#include "read/reading.h"

struct source_tables;

struct source_tables *source_tables_new(const struct reading *reading, const struct input *input,
                                        struct number_style *style);
/* Takes any row of the page before the by-name table. */
void source_tables_row(struct source_tables *tables, struct cells row);
/*
 * Gives locations to the symbols of the runs that were read by name. If there are none, the
 * locations themselves become the symbols.
 */
void source_tables_finish(struct source_tables *tables, struct reading *reading);
