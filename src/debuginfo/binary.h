/* Finds the program or library that was recorded, and tells what lies at an address in it. */
#pragma once

#include "base/pool.h"
#include "base/span.h"
#include "debuginfo/files.h"

/* Returns false in a build without elfutils, where no binary can be found or opened. */
bool binaries_can_be_read(void);

/* The digits are hexadecimal, for at most the 20 bytes that perf keeps. An absent ID is empty. */
struct build_id {
    char digits[41];
};

struct build_id build_id_of(struct span bytes);
/* Ignores trailing zeroes, with which older versions of perf pad a short ID. */
bool build_id_equal(const struct build_id *a, const struct build_id *b);
/* Finds the ID among ELF notes, such as those of /sys/kernel/notes. */
struct build_id build_id_in_notes(struct span notes);
/* Returns the path under which perf would cache a build's file, such as "elf", or NULL. */
const char *build_id_cached(struct pool *pool, const struct build_id *id, const char *name);

#define VDSO_PATH "[vdso]"

/* What a recording knows of a file that it mapped. */
struct binary_evidence {
    const char *path;
    struct build_id id;
    uint64_t inode, generation;      /* These numbers are 0 if the recording lacks them. */
    double recorded_at;              /* The file cannot be newer than this Unix time. */
    double duration;                 /* The recording took this many seconds. */
    const char *recording_directory; /* The user may have copied the file here. It may be NULL. */
    bool is_same_kernel;             /* The recorded kernel is the one that is running. */
};

struct binary_search {
    const char *path;     /* It is NULL if the recorded binary is nowhere to be found. */
    const char *identity; /* Two paths have the same one only if they are one unchanged file. */
    bool has_changed;     /* A different file is now at the recorded path. */
};

struct binary_search binary_find(struct pool *pool, const struct binary_evidence *evidence);

/* Returns NULL for a file that is not ELF. Only one thread may use a binary at a time. */
struct binary *binary_open(struct pool *pool, const char *path, bool reads_debug_info);
bool binary_is_stripped(const struct binary *binary);
/* Turns an offset in the file into the address that the linker chose, or 0 if it is not loaded. */
uint64_t binary_address(const struct binary *binary, uint64_t offset);

bool binary_is_x86_64(const struct binary *binary);
/* Returns what is loaded from the address to the end of its segment, which may be nothing. */
struct span binary_bytes_at(const struct binary *binary, uint64_t address);

struct binary_symbol {
    const char *name; /* It is NULL, and the extent is empty, if no symbol holds the address. */
    uint64_t start, end;
};

struct binary_symbol binary_symbol_at(const struct binary *binary, uint64_t address);

/* The file is NULL where the line is not known. */
struct source_line {
    const char *file;
    unsigned number;
};

struct source_frame {
    const char *name;
    struct source_line declared, at;
};

#define MOST_SOURCE_FRAMES 128

/* How much the debug information says about an address. */
enum debug_state {
    DEBUG_INFO_ABSENT,
    DEBUG_INFO_COMPRESSED, /* libdw cannot unpack it, as it cannot zstd before elfutils 0.189. */
    DEBUG_INFO_DAMAGED,
    DEBUG_INFO_LACKS_DWO,   /* The file that -gsplit-dwarf wrote is gone. */
    DEBUG_INFO_SHORT_NAMES, /* Inlined C++ functions lack their scopes and parameters. */
    DEBUG_INFO_WHOLE,
    DEBUG_STATE_COUNT
};

/* Its texts live as long as the binary. */
struct code_location {
    /* The symbol comes first, then the calls inlined into it. Code with no symbol has no frames. */
    struct source_frame frames[MOST_SOURCE_FRAMES];
    size_t frame_count;
    const char *producer;        /* This is the compiler with its flags, or NULL. */
    const char *build_directory; /* Relative paths start here. It may be NULL. */
    enum debug_state debug_state;
    /* On POWER, the function has a stack frame here, but has not saved its return address. */
    bool has_unlinked_frame;
};

/* Describes code that has at most a name. */
static inline void code_location_start(struct code_location *location, const char *name)
{
    location->frames[0] = (struct source_frame){.name = name};
    location->frame_count = name ? 1 : 0;
    location->producer = location->build_directory = NULL;
    location->debug_state = DEBUG_INFO_ABSENT;
    location->has_unlinked_frame = false;
}

void binary_locate(struct binary *binary, uint64_t address, struct code_location *location);

/* The registers of x86-64, as DWARF numbers them. */
enum {
    REGISTER_STACK_POINTER = 7,
    REGISTER_RETURN_ADDRESS = 16,
    REGISTER_COUNT,
    REGISTER_FRAME = REGISTER_COUNT /* This is no register, but the caller's stack pointer. */
};

/* A value is a register plus an offset, or what memory holds at that address. */
struct register_rule {
    int32_t offset;
    uint8_t base;
    bool is_in_memory;
};

/* Says how to get the caller's registers. */
struct unwind_rule {
    struct register_rule frame, registers[REGISTER_COUNT];
};

/* Returns false in the outermost frame, and where the binary has no rule. */
bool binary_unwind_rule(struct binary *binary, uint64_t address, struct unwind_rule *rule);
