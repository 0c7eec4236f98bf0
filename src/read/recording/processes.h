/* Tells which file a process had at an address, at a given time. */
#pragma once

#include "debuginfo/ranges.h"

#define KERNEL_PROCESS UINT32_MAX

struct mapping {
    uint64_t start, end, offset;
    struct image *image;
};

enum change_kind {
    CHANGE_MAP,
    CHANGE_FORK,
    CHANGE_EXEC
};

struct memory_change {
    enum change_kind kind;
    uint32_t process, parent;
    uint64_t time;
    struct mapping mapping;
    const char *program; /* For an exec, this is the kernel's short name for the program. */
    size_t order;        /* processes_add sets this, to keep changes with equal times in order. */
};

/* The memory of a process from a fork or exec to the next. */
struct address_space {
    uint32_t process;
    uint32_t earlier; /* This is the same process's previous space, or NO_INDEX. */
    uint32_t parent;  /* This is the space that it was forked from, or NO_INDEX. */
    uint64_t since, until;
    range_list mappings; /* A range's value is an index of the changes, so a higher one is later. */
};

static inline bool space_is_current(const struct address_space *space, uint32_t process,
                                    uint64_t time)
{
    return space && space->process == process && space->since <= time && time < space->until;
}

/* The caller sets `pool` and zeroes the rest. */
struct processes {
    struct pool *pool;
    VEC(struct memory_change) changes;
    VEC(struct address_space) spaces;
    struct map newest_space_by_process;
};

/* Changes may come in any order. */
void processes_add(struct processes *processes, struct memory_change change);
/* Builds the address spaces. It must be called after the last change, and before any search. */
void processes_replay(struct processes *processes);

/* Returns NULL if the process is not known. */
const struct address_space *processes_space(const struct processes *processes, uint32_t process,
                                            uint64_t time);
/* Returns NULL if nothing was mapped there. */
const struct mapping *processes_mapping(const struct processes *processes,
                                        const struct address_space *space, uint64_t time,
                                        uint64_t address);
