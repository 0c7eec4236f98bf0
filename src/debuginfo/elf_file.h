/* An open ELF file and its sections. */
#pragma once

#include "debuginfo/binary.h"

#include <dwarf.h>
#include <elfutils/libdw.h>
#include <gelf.h>

struct elf_file {
    struct pool *pool; /* its own; freeing that closes it */
    const char *path;
    int descriptor; /* -1 once it is let go, and for the vDSO */
    Elf *elf;
    GElf_Ehdr header;
    struct build_id id;
};

/* NULL if there is no ELF file at the path, or no path. VDSO_PATH opens that of this process. */
struct elf_file *elf_file_open(struct pool *parent, const char *path);
void elf_file_close(struct elf_file *file);
/* Closes the descriptor and keeps the content, so that any number of files can be in use. */
void elf_file_let_go(struct elf_file *file);

struct elf_section {
    GElf_Shdr header;
    Elf_Scn *handle; /* NULL if the section is missing, or has no content in this file */
};

struct elf_section elf_section_at(const struct elf_file *file, size_t index);
struct elf_section elf_section_named(const struct elf_file *file, const char *name);
Elf_Data *elf_section_data(struct elf_section section);
struct span elf_section_bytes(struct elf_section section);

bool elf_file_has_debug_info(const struct elf_file *file);
/* The separate file that holds its debug information, or NULL. */
struct elf_file *elf_file_find_debug_file(struct pool *pool, const struct elf_file *file);
