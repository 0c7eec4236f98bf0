/* Finds names by address, and reads those that the kernel and just-in-time compilers list. */
#pragma once

#include "debuginfo/ranges.h"

struct symbol_list {
    range_list ranges; /* A range's value is an index of `names`. */
    string_list names;
};

void symbol_list_add(struct pool *pool, struct symbol_list *list, uint64_t start, uint64_t end,
                     const char *name);

struct code_symbol {
    const char *name; /* An address outside every symbol gives NULL. */
    uint64_t start, end;
};

struct code_symbol symbol_list_find(const struct symbol_list *list, uint64_t address);

struct kernel_symbols {
    struct symbol_list list; /* A name in a module is followed by a tab and "[module]". */
    uint64_t text, stext;    /* The addresses of _text and _stext are 0 if they are hidden. */
};

/* Reads /proc/kallsyms or a copy of it. An unreadable file gives an empty list. */
struct kernel_symbols *symbol_list_of_kernel(struct pool *pool, const char *kallsyms);
/* Reads what a just-in-time compiler writes for perf: lines of start, size and name. */
struct symbol_list *symbol_list_of_jit(struct pool *pool, const char *path);
