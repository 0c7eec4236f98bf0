/*
 * Declares what the files that read perf.data share. The records are read twice: survey.c finds the
 * mappings, threads and times, and count.c then charges each sample to its code. Linux describes
 * the format in perf_event_open(2) and in perf's perf.data-file-format.txt.
 */
#pragma once

#include "base/fields.h"
#include "code/binary_loops.h"
#include "debuginfo/symbol_list.h"
#include "read/common/tally.h"

#include <linux/perf_event.h>

#define RECORDING_MAGIC "PERFILE2"
#define RECORDING_MAGIC_SWAPPED "2ELIFREP"
#define KERNEL_PROCESS UINT32_MAX
#define RECENT_BITS 14

/* These types of record are perf's own, or newer than the kernel headers that ovdiff supports. */
enum {
    RECORD_DEFERRED_CALLCHAIN = 22,
    RECORD_ATTRIBUTES = 64,
    RECORD_TRACING_DATA = 66,
    RECORD_BUILD_ID = 67,
    RECORD_HARDWARE_TRACE = 71,
    RECORD_EVENT_UPDATE = 78,
    RECORD_FEATURE = 80,
    RECORD_COMPRESSED = 81,
    RECORD_COMPRESSED_PADDED = 83
};

/* Times are in nanoseconds. In a recording without times, a record's ordinal is its time. */
struct time_range {
    uint64_t start, end;
};

/* A timeline splits time into slices, and holds the time that all threads ran in each slice. */
struct timeline {
    /*
     * Slice n is at index n modulo the array's size, since samples are not sorted by time and the
     * earliest slice is not known in advance.
     */
    double *running;
    struct time_range covered;
    unsigned shift; /* A slice is 2^shift nanoseconds wide. */
};

/* A family is the events that count one thing: a hybrid CPU has an event for each type of core. */
struct family {
    bool measures_time, is_hardware;
    struct timeline timeline;
    VEC(struct thread_cost) thread_costs;
    struct map thread_costs_by_key;
    double samples, weight, running_seconds;
};

struct event {
    struct perf_event_attr attr;
    const char *name;
    bool is_clock, counts_cycles;
    bool measures_time; /* The event ticks all the while a thread runs, as a clock or cycles do. */
    bool has_period;
    double cycles_per_nanosecond;
    struct family *family;
    /* An identical event is listed earlier, so this one's samples are not counted. */
    bool is_duplicate;
    struct tally *tally;
};

struct record {
    uint32_t type;
    uint16_t misc;
    struct span body;
};

struct sample {
    struct event *event;
    struct thread *thread;
    uint16_t mode; /* The mode is PERF_RECORD_MISC_KERNEL, PERF_RECORD_MISC_USER or the like. */
    uint64_t address, period;
    /* A sample stands for the running time that led up to it, and was taken at `ran.end`. */
    struct time_range ran;
    struct span callchain, user_registers, user_stack;
};

enum image_kind {
    IMAGE_FILE,
    IMAGE_KERNEL,
    IMAGE_KERNEL_MODULE,
    IMAGE_JIT,
    /*
     * A recording's one IMAGE_NONE stands for all code whose mapping is unknown, except the
     * kernel's.
     */
    IMAGE_NONE
};

enum image_state {
    IMAGE_UNOPENED,
    IMAGE_NAMED,
    IMAGE_STRIPPED,
    IMAGE_MISSING,
    IMAGE_CHANGED
};

/* An image is code that was mapped: a file, the kernel, a kernel module, or what a JIT wrote. */
struct image {
    enum image_kind kind;
    enum image_state state;
    const char *module;
    struct binary_evidence file;
    const char *found_path;
    bool shares_path; /* Two files had one path, as when a program is rebuilt while perf runs. */
    /* Inputs that are read in parallel share a binary, so use it only through cache_work_on. */
    struct cache_entry *shared;
    struct binary *binary;
    /*
     * The kernel, its modules and JIT code have no binary, so an address in them is named by
     * looking up the address plus `shift` in `symbols`.
     */
    const struct symbol_list *symbols;
    uint64_t shift;
    struct map sites_by_offset;
    double unnamed_samples;
};

/* A site is an instruction that was sampled or that made a call, with what is known about it. */
struct site {
    struct image *image;
    uint64_t offset;
    /* The site's places as a leaf and as a caller are NO_INDEX until they are first needed. */
    uint32_t as_leaf, as_caller;
    double samples;
    struct unwind_rule *rule;
    bool has_rule;
    /* site_leaf fills in the remaining fields. */
    bool is_named;
    struct code_facts facts;
    enum decoding decoding;
    uint32_t loop; /* The loop is an index of the recording's `loops`, or NO_INDEX. */
    /*
     * The source files of the instruction's function and of its innermost inlined call are NULL if
     * unknown.
     */
    const char *source_files[2];
};

enum change_kind {
    CHANGE_MAP,
    CHANGE_FORK,
    CHANGE_EXEC
};

/* A mapping, a fork and an exec all change what a process has in its memory. */
struct memory_change {
    enum change_kind kind;
    uint32_t process, parent;
    uint64_t time, order;
    uint64_t start, end, offset;
    struct image *image;
    const char *program; /* An exec gives the kernel's short name for the program. */
};

/* An address space is the memory of a process, from one fork or exec to the next. */
struct address_space {
    struct address_space *earlier, *forked_from;
    uint64_t since;
    /* The value of each range of addresses is its mapping's index in the recording's `changes`. */
    range_list mappings;
};

struct process {
    struct address_space *newest_space;
    bool has_forked, has_exited;
    int working_threads;
};

struct thread {
    uint32_t id, process_id;
    struct process *process;
    double samples;
    struct time_range sampled;
    bool is_worker;
};

struct recording {
    struct reading *reading;
    struct input *input;
    struct pool *pool;
    bool wants_stacks;

    int descriptor; /* A piped or gzipped input is read from a temporary copy. */
    uint64_t size, data_offset, data_size;
    string_list thread_files; /* perf record --threads puts most records in these files. */
    const char *directory;    /* An input without a path has NULL here. */
    bool is_pipe, is_split, is_byte_swapped;

    /* The header gives these fields. */
    VEC(struct event *) events;
    VEC(struct build_id) build_ids;
    struct map events_by_id, build_ids_by_path;
    const char *host, *kernel_release, *architecture, *processor;
    /* `arguments` is perf's command line, which ends in the command that perf ran, if any. */
    string_list arguments;
    /*
     * `started_at` comes from the header, and `written_at` is the file's modification time. Both
     * are Unix times, or NaN if unknown.
     */
    double started_at, written_at;

    /* survey.c fills in these fields. */
    VEC(struct family *) families;
    VEC(struct image *) images;
    VEC(struct memory_change) changes;
    VEC(struct process *) processes;
    VEC(struct thread) threads;
    struct map families_by_name, images_by_identity, images_by_path, processes_by_id, threads_by_id;
    struct process *kernel_process;
    struct image *kernel, *unmapped;
    /* The kernel starts at the address of its symbol _text or _stext. A hidden address is 0. */
    uint64_t kernel_start;
    bool starts_at_stext;
    struct time_range sampled;
    struct time_range life; /* The command's life runs from its exec to the last exit. */
    double samples, lost_samples;
    /*
     * The kernel's short name for the command is NULL if the samples do not begin at the command's
     * exec, as when perf attached to a running process.
     */
    const char *command;
    const char *setuid_program;
    bool has_times, has_wall_time, has_hardware_trace, has_deferred_stacks;
    bool is_throttled, is_overwritten, stopped_early;

    /* count.c and sites.c fill in these fields. */
    VEC(struct site *) sites;
    /* A cache of 2^RECENT_BITS recently used sites saves a quarter of the time to read stacks. */
    struct site **recent_sites;
    VEC(struct sampled_loop) loops;
    struct map loops_by_address;
};

static inline double time_range_seconds(struct time_range range)
{
    return (double)(range.end - range.start) / 1e9;
}

static inline void time_range_include(struct time_range *range, uint64_t time)
{
    range->start = at_most(range->start, time);
    range->end = at_least(range->end, time);
}

/*
 * Opens a recording, and reads its header except in two cases, which both still open. A file of the
 * other byte order only gets `is_byte_swapped`, since perf must decode it. A recording in perf's
 * pipe format has its header among its records, which recording_survey reads.
 */
struct recording *recording_open(struct reading *reading, struct input *input);
void recording_read_bytes(const struct recording *recording, int descriptor, uint64_t offset,
                          void *into, size_t size);
noreturn void recording_fail_truncated(const struct recording *recording);
/* Fails if more was read from `fields` than they held. The message calls the fields `what`. */
void recording_check(const struct recording *recording, const struct fields *fields,
                     const char *what);
/* Returns the event that has an ID, or NULL. A recording's only event matches every ID. */
struct event *recording_event(const struct recording *recording, uint64_t id);
/*
 * Reads a record that gives a part of the header, as those of perf's pipe format do. Any other
 * record is ignored.
 */
void recording_add_header_record(struct recording *recording, const struct record *record);

/* A visitor that wants only samples has NULL for `other`. */
struct record_visitor {
    void (*sample)(void *context, const struct sample *sample);
    void (*other)(void *context, const struct record *record, uint64_t time);
    void *context;
};

/*
 * Visits the records in the order of the file, which is the order of time only within one CPU.
 * Returns the number of samples that were skipped because they name no known event.
 */
double recording_walk(struct recording *recording, struct record_visitor visitor);

void recording_survey(struct recording *recording);
struct family *recording_family(struct recording *recording, const char *event);
/* Adds a run to the reading, and returns the run's profile. */
struct profile *recording_count(struct recording *recording);
/* Adds a run as recording_count does, but has the user's perf script decode the samples. */
struct profile *read_through_perf(struct recording *recording, const char *reason);

struct process *process_get(struct recording *recording, uint32_t id);
/* Finds or adds a thread. The pointer is valid until another thread is added. */
struct thread *thread_get(struct recording *recording, uint32_t process, uint32_t id);
void threads_add_cost(struct recording *recording, const struct sample *sample, uint32_t symbol,
                      double weight);
/*
 * Gives the profile its numbers of working threads and processes. If the samples measure time, each
 * row also gets its number of threads and its busiest thread's time.
 */
void threads_describe(struct recording *recording, struct family *family, struct profile *profile);

void timeline_add(struct pool *pool, struct timeline *timeline, struct time_range ran);
/*
 * Returns the seconds of wall time to charge to a range that timeline_add was given. Threads that
 * ran at once divide the time among them, and time outside `whole` is not counted.
 */
double timeline_share(const struct timeline *timeline, struct time_range ran,
                      struct time_range whole);

/* Adds the images for the kernel and for unmapped addresses, which every recording has. */
void images_start(struct recording *recording);
/*
 * Finds or adds the image of a mapping. Kernel and JIT code has no file offsets, so its mapping's
 * offset is set to its start, which makes offsets equal to addresses.
 */
void images_map(struct recording *recording, struct span path, struct binary_evidence file,
                struct memory_change *mapping);
/* Looks for an image's binary or list of symbols, unless that has been done. */
void image_open(struct recording *recording, struct image *image);

struct site *site_at(struct recording *recording, struct image *image, uint64_t offset);
/* Returns the place of a sampled instruction, with its line, inlined calls and loop. */
uint32_t site_leaf(struct recording *recording, struct site *site);
/* Returns the place of a calling instruction, with its inlined calls but no lines. */
uint32_t site_caller(struct recording *recording, struct site *site);
/* Returns the rule that recovers the caller's registers at a site, or NULL if there is none. */
const struct unwind_rule *site_unwind_rule(struct recording *recording, struct site *site);
/* Gives the hottest loops their instructions, once the samples have been counted. */
void list_hottest_loops(struct recording *recording, double all_samples);

/* Tells the profile how the hottest code was built, and why some has no name, lines or loops. */
void describe_code(const struct recording *recording, double all_samples, struct profile *profile);
