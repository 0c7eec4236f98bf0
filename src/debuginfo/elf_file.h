/* An open ELF file, with its sections and the functions that it names. */
#pragma once

#include "debuginfo/binary.h"
#include "debuginfo/symbol_list.h"

#include <gelf.h>

struct elf_file {
    struct pool *pool; /* Freeing this pool closes the file. */
    const char *path;
    int descriptor; /* It is -1 for the vDSO, and once it has been closed. */
    Elf *elf;
    GElf_Ehdr header;
    struct build_id id;
};

/* Fails if elfutils has run out of memory since the last check. It would look like absent data. */
void elfutils_check_memory(struct pool *pool);

/* Returns NULL if the path is NULL or no ELF file. VDSO_PATH opens the vDSO of this process. */
struct elf_file *elf_file_open(struct pool *parent, const char *path);
void elf_file_close(struct elf_file *file);
/* The content stays readable, so a recording may name more files than a process can hold open. */
void elf_file_close_descriptor(struct elf_file *file);
/* Returns the separate file that holds its debug information, or NULL. */
struct elf_file *elf_file_find_debug_file(struct pool *pool, const struct elf_file *file);

struct elf_section {
    GElf_Shdr header;
    Elf_Scn *handle; /* It is NULL if the section is missing, or has no content in this file. */
};

struct elf_section elf_section_at(const struct elf_file *file, size_t index);
struct elf_section elf_section_named(const struct elf_file *file, const char *name);
/* Finds ".debug_NAME", or ".zdebug_NAME" as older linkers call it when they compress it. */
struct elf_section elf_debug_section(const struct elf_file *file, const char *name);
Elf_Data *elf_section_data(struct elf_section section);
struct span elf_section_bytes(struct elf_section section);

/* Adds the functions of ".symtab" or ".dynsym", and returns whether the file has that table. */
bool elf_symbols_add(struct pool *pool, const struct elf_file *file, const char *table,
                     struct symbol_list *list);
/* Adds "name@plt" for each stub that calls another library. */
void elf_symbols_add_stubs(struct pool *pool, const struct elf_file *file,
                           struct symbol_list *list);
