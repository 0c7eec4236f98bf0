/* Declares what is shared by the files of this folder that use elfutils. */
#pragma once

#include "base/text.h"
#include "debuginfo/binary.h"

#include <dwarf.h>
#include <elfutils/libdw.h>
#include <gelf.h>

struct elf_file {
    struct pool *pool; /* Freeing this pool closes the file. */
    const char *path;
    int *descriptor; /* The descriptor is -1 for the vDSO, and after it has been closed. */
    Elf *elf;
    GElf_Half machine;
    struct build_id id;
};

/* Holds a binary's DWARF, as far as it has been read. */
struct debug_info {
    struct pool *pool;
    const char *compiler;
    /* `dwarf` is NULL if debug information is absent, unreadable or not asked for. */
    Dwarf *dwarf;
    Dwarf_CFI *eh_frame; /* `eh_frame` is NULL if the binary has no unwind tables. */
    bool is_power;
    /*
     * `is_in_query` stays set after a query has run out of memory, so that later queries fail too.
     */
    bool is_in_query;
    struct span line_programs;
    enum debug_state state_outside_units;
    VEC(struct unit *) units;
    struct map units_by_handle;
    range_list code; /* A range's value is an index of `units`. */
};

/* Fails if elfutils has run out of memory, which would otherwise pass for absent data. */
void elfutils_check_memory(struct pool *pool);

/* Returns NULL if the path is NULL or no ELF file. VDSO_PATH opens the vDSO of this process. */
struct elf_file *elf_file_open(struct pool *parent, const char *path);
/* Returns the separate file that holds a program's debug information, or NULL. */
struct elf_file *elf_file_find_debug_file(struct pool *pool, const struct elf_file *file);

/* Returns NULL if the section is missing, or has no content in this file. */
Elf_Scn *section_named(const struct elf_file *file, const char *name);
/* Finds ".debug_NAME", or ".zdebug_NAME" as older linkers call it when they compress it. */
Elf_Scn *debug_section_named(const struct elf_file *file, const char *name);
/* A NULL section has a header of zeroes, and no bytes. */
GElf_Shdr section_header(Elf_Scn *section);
struct span section_bytes(Elf_Scn *section);

/* `debug` is the file with the DWARF, which may be `file` itself, or NULL if there is none. */
struct debug_info *debug_info_open(const struct elf_file *file, const struct elf_file *debug);
/* Every use of libdw after debug_info_open must lie between these two calls. */
void debug_info_start_query(struct debug_info *info);
void debug_info_end_query(struct debug_info *info);

/* On POWER, tells whether the function has made a stack frame but not saved its return address. */
bool return_is_unsaved(const struct debug_info *info, uint64_t address);

/* A linker keeps the debug information of code that it drops, with the address 0, 1 or -1. */
static inline bool code_was_linked(uint64_t start, uint64_t end)
{
    return start > 1 && start < end;
}

/* Several lines may start at one address, and the instructions there belong to the last of them. */
struct line_row {
    uint64_t address;
    /* A file is an index of the unit's table of files, which dwarf_filesrc turns into a path. */
    uint32_t first_file, first_line, file, line;
};

struct line_table {
    VEC(struct line_row) rows;
    range_list code; /* A range's value is an index of `rows`. */
};

/* Reads the line program at the start of `bytes`, and returns false if it is damaged. */
bool line_table_read(struct pool *pool, struct span bytes, struct line_table *table);
