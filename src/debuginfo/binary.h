/* Finds the program or library that was recorded, and tells what lies at an address in it. */
#pragma once

#include "debuginfo/symbol_list.h"

#include <fcntl.h>
#include <sys/stat.h>

/* Returns -1 for a device or a pipe, whose opening could block or have effects. */
static inline int open_regular_file(const char *path)
{
    struct stat status;
    return !stat(path, &status) && S_ISREG(status.st_mode)
               ? open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK)
               : -1;
}

/* Returns the time of the last change, in seconds since 1970. */
static inline double file_modified_at(const struct stat *status)
{
    return (double)status->st_mtim.tv_sec + (double)status->st_mtim.tv_nsec / 1e9;
}

/* Returns false in a build without elfutils, where no binary can be found or opened. */
bool binaries_can_be_read(void);

/*
 * A build ID is held as the hex digits of its first 20 bytes, which is all that perf keeps. An
 * absent ID is the empty string.
 */
struct build_id {
    char digits[41];
};

struct build_id build_id_of(struct span bytes);
/*
 * Compares two IDs, ignoring the zeroes with which older versions of perf pad them. Returns false
 * if either ID is absent.
 */
bool build_id_equal(const struct build_id *a, const struct build_id *b);
/* Finds the ID among ELF notes, such as those of /sys/kernel/notes. */
struct build_id build_id_in_notes(struct span notes);
/*
 * Returns the path of the file `name`, such as "elf" or "debug", in perf's cache for a build ID.
 * Returns NULL if the ID is absent or the cache's directory is not known.
 */
const char *build_id_cached(struct pool *pool, const struct build_id *id, const char *name);

#define VDSO_PATH "[vdso]"

/* Holds what a recording says about a mapped file, by which that file is found and verified. */
struct binary_evidence {
    const char *path;
    struct build_id id;
    uint64_t inode, generation; /* The inode and its generation are 0 if not recorded. */
    /* Without a build ID, a file newer than this Unix time is not the recorded one. */
    double recorded_at;
    double duration; /* The recording took this many seconds. */
    /* A file with a build ID is also sought in the recording's directory, unless this is NULL. */
    const char *recording_directory;
    bool is_same_kernel; /* The recorded kernel is the one that is running. */
};

struct binary_search {
    const char *path; /* The path is NULL if the recorded binary is nowhere to be found. */
    /* Inputs share one open binary under this key, which is made of its device, inode and date. */
    const char *identity;
    bool has_changed; /* A different file is now at the recorded path. */
};

struct binary_search binary_find(struct pool *pool, const struct binary_evidence *evidence);

/* A segment is a part of the file that is loaded into memory. */
struct segment {
    uint64_t offset, address;
    struct span bytes;
};

struct binary {
    VEC(struct segment) segments;
    struct symbol_list symbols;
    bool is_stripped, is_x86_64;
    struct debug_info *debug_info;
};

/* Returns NULL if the file is unreadable or not ELF. Only one thread may use a binary at a time. */
struct binary *binary_open(struct pool *pool, const char *path, bool reads_debug_info);
/* Turns an offset in the file into the address that the linker chose, or 0 if it is not loaded. */
uint64_t binary_address(const struct binary *binary, uint64_t offset);
/* Returns what is loaded from the address to the end of its segment, which may be nothing. */
struct span binary_bytes_at(const struct binary *binary, uint64_t address);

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

/* Says how complete the debug information for an address is. */
enum debug_state {
    DEBUG_INFO_ABSENT,
    DEBUG_INFO_COMPRESSED, /* The sections are in zstd, which needs elfutils 0.189. */
    DEBUG_INFO_DAMAGED,
    DEBUG_INFO_LACKS_DWO, /* The file that -gsplit-dwarf wrote is gone. */
    /* Inlined C++ functions are named without their namespaces, classes and parameters. */
    DEBUG_INFO_SHORT_NAMES,
    DEBUG_INFO_WHOLE,
    DEBUG_STATE_COUNT
};

/* Holds what a binary tells about the code at an address, apart from its place in the source. */
struct code_facts {
    const char *producer;        /* The producer is the compiler with its flags, or NULL. */
    const char *build_directory; /* Relative paths start in this directory, which may be NULL. */
    enum debug_state debug_state;
    /* On POWER, the function has a stack frame here, but has not saved its return address. */
    bool return_is_unsaved;
};

/* An inline stack has a frame for the symbol at an address, then one for each inlined call. */
struct inline_stack {
    const struct source_frame *frames;
    size_t count;
};

/* The texts of a location live as long as the binary. */
struct code_location {
    /* The frames form an inline stack. Code with no symbol has one frame, whose name is NULL. */
    struct source_frame frames[MOST_SOURCE_FRAMES];
    size_t frame_count;
    struct code_facts facts;
};

/* Starts a location with nothing but its symbol, whose name may be NULL. */
static inline void code_location_start(struct code_location *location, const char *name)
{
    location->frames[0] = (struct source_frame){.name = name};
    location->frame_count = 1;
    location->facts = (struct code_facts){0};
}

void binary_locate(struct binary *binary, uint64_t address, struct code_location *location);

/* The registers of x86-64 have DWARF's numbers here. */
enum {
    REGISTER_STACK_POINTER = 7,
    REGISTER_RETURN_ADDRESS = 16,
    REGISTER_COUNT,
    /*
     * REGISTER_FRAME is no real register. A rule with this base starts from the caller's stack
     * pointer, which DWARF calls the canonical frame address.
     */
    REGISTER_FRAME = REGISTER_COUNT
};

/* A saved value is a register plus an offset, or what memory holds at that address. */
struct register_rule {
    int32_t offset;
    uint8_t base;
    bool is_in_memory;
};

/* An unwind rule says how to compute the caller's registers from the callee's. */
struct unwind_rule {
    struct register_rule frame, registers[REGISTER_COUNT];
};

/*
 * Finds the unwind rule for an address. Returns false if the binary has no usable rule there, or if
 * no return address is saved, as in a thread's outermost function.
 */
bool binary_unwind_rule(struct binary *binary, uint64_t address, struct unwind_rule *rule);
