/* One compilation unit of DWARF. A DIE is one entry of its tree. */
#pragma once

#include "debuginfo/elf_file.h"
#include "debuginfo/ranges.h"

/* A function's code, or a call that was inlined into such code. */
struct scope {
    Dwarf_Die die;
    uint32_t caller; /* the scope that it was inlined into, or NO_INDEX */
    uint64_t entry;
    bool is_described; /* the rest is filled in when a sample needs it */
    const char *name, *producer;
    struct source_line declared, called_at;
    struct source_frame region_parent; /* has a name only for old Clang's OpenMP regions */
};

/* A function, or a namespace, module or type that may hold one. */
struct declaration {
    Dwarf_Die die;
    uint32_t owner; /* the declaration that holds it, or NO_INDEX */
};

struct unit {
    Dwarf_Die die;
    Dwarf_Die skeleton; /* has the addresses and lines; differs from `die` under -gsplit-dwarf */
    bool is_walked;
    VEC(struct scope) scopes;
    range_list code;                      /* a value is an index of `scopes` */
    VEC(struct declaration) declarations; /* in the order of the file */
};

/* Collects its scopes and declarations, once. */
void unit_walk(struct pool *pool, struct unit *unit);
/* "space::type::name", for a function declared in it. An outer function is named on request. */
const char *unit_qualified_name(struct pool *pool, const struct unit *unit, Dwarf_Die *function,
                                bool names_functions);
/* The line of the code at an address. */
struct source_line unit_line(struct unit *unit, uint64_t address);
/* The line that code starts with, where several lines have its first address. */
struct source_line unit_first_line(struct unit *unit, uint64_t address);

/* Adds the code that a DIE covers, and returns its first address, or 0 if it has none. */
uint64_t die_add_ranges(struct pool *pool, Dwarf_Die *die, range_list *ranges, size_t value);
/* These two also look in the declaration that a DIE refers to. */
const char *die_text(Dwarf_Die *die, unsigned attribute);
struct source_line die_line(Dwarf_Die *die, unsigned file_attribute, unsigned line_attribute);
