/* Reads DWARF, to find the line and the inlined calls at an address. */
#pragma once

#include "debuginfo/elf_file.h"

#include <dwarf.h>
#include <elfutils/libdw.h>

/* A compilation unit is read only when an address in it is asked for. */
struct debug_info *debug_info_open(struct pool *pool, const struct elf_file *file);
/* Adds what the debug information knows to a location that has only its symbol. */
void debug_info_locate(struct debug_info *info, uint64_t address, struct code_location *location);
/* Returns the rules of .debug_frame, or NULL. */
Dwarf_CFI *debug_info_frames(struct debug_info *info);

/* A linker keeps the debug information of code that it drops, and sets its address to 0, 1 or -1.
 */
static inline bool code_was_linked(uint64_t start, uint64_t end)
{
    return start > 1 && start < end;
}

/* Several lines may start at one address. The instructions there belong to the last. */
struct line_row {
    uint64_t address;
    uint32_t first_file, first_line, file, line; /* A file is an index for dwarf_filesrc. */
};

struct line_table {
    VEC(struct line_row) rows;
    range_list code; /* A range's value is an index of `rows`. */
};

/* Reads the line program at the start of `bytes`, and returns false if it is damaged. */
bool line_table_read(struct pool *pool, struct span bytes, struct line_table *table);
