/* A program or library: finding the one that was recorded, and what lies at an offset in it. */
#pragma once

#include "base/pool.h"
#include "base/span.h"
#include "debuginfo/files.h"

/* Returns false in a build without elfutils, where no binary can be found or opened. */
bool binaries_can_be_read(void);

/* In hexadecimal, and at most the 20 bytes that perf keeps. Empty if there is none. */
struct build_id {
    char digits[41];
};

struct build_id build_id_of(struct span bytes);
/* Older perf pads a short one with zeroes. */
bool build_id_equal(const struct build_id *a, const struct build_id *b);
/* Finds it among ELF notes, such as those of /sys/kernel/notes. */
struct build_id build_id_in_notes(struct span notes);
/* A file that perf keeps for a build in its cache, such as "elf". NULL if there is no cache. */
const char *build_id_cached(struct pool *pool, const struct build_id *id, const char *name);

#define VDSO_PATH "[vdso]"

/* What a recording knows of a file that it mapped. */
struct binary_evidence {
    const char *path;
    struct build_id id;
    uint64_t inode, generation; /* 0 if not known */
    double recorded_at;         /* in seconds since 1970; the file cannot be newer */
    double duration;            /* of the recording, in seconds */
    const char *beside;         /* a directory that it may have been copied to, or NULL */
    bool is_same_kernel;        /* as the one that is running, so their vDSOs are equal */
};

struct binary_search {
    const char *path;     /* of the same binary, or NULL */
    const char *identity; /* equal for two paths only if they are one unchanged file */
    bool has_changed;     /* there is another file at the recorded path */
};

struct binary_search binary_find(struct pool *pool, const struct binary_evidence *evidence);

/* It lives as long as the pool, and is for one thread at a time. NULL if it is no ELF file. */
struct binary *binary_open(struct pool *pool, const char *path, bool reads_debug_info);
bool binary_is_stripped(const struct binary *binary);

/* A file's path, or NULL, and a line in it. */
struct source_line {
    const char *file;
    unsigned number;
};

struct source_frame {
    const char *name;
    struct source_line declared, at;
};

#define MOST_SOURCE_FRAMES 128

/* Its texts live as long as the binary. */
struct code_location {
    /* The symbol, then the calls that were inlined into it. None if it has no symbol. */
    struct source_frame frames[MOST_SOURCE_FRAMES];
    size_t frame_count;
    const char *producer;        /* the compiler and its flags, or NULL */
    const char *build_directory; /* what relative paths start from, or NULL */
    bool has_debug_info;
};

/* For code that has at most a name. */
static inline void code_location_start(struct code_location *location, const char *name)
{
    location->frames[0] = (struct source_frame){.name = name};
    location->frame_count = name ? 1 : 0;
    location->producer = location->build_directory = NULL;
    location->has_debug_info = false;
}

void binary_locate(struct binary *binary, uint64_t offset, struct code_location *location);

/* The registers of x86-64, as DWARF numbers them. */
enum {
    REGISTER_STACK_POINTER = 7,
    REGISTER_RETURN_ADDRESS = 16,
    REGISTER_COUNT,
    REGISTER_FRAME = REGISTER_COUNT /* stands for the caller's stack pointer */
};

/* A register plus an offset, or what memory holds there. */
struct register_rule {
    int32_t offset;
    uint8_t base;
    bool is_in_memory;
};

/* How to get the caller's registers. */
struct unwind_rule {
    struct register_rule frame, registers[REGISTER_COUNT];
};

/* False for the outermost frame, and where the rule is not known. */
bool binary_unwind_rule(struct binary *binary, uint64_t offset, struct unwind_rule *rule);
