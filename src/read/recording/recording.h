/*
 * An open perf.data: what its header says, and a walk over its records. Linux describes the format
 * in perf_event_open(2) and tools/perf/Documentation/perf.data-file-format.txt.
 */
#pragma once

#include "base/fields.h"
#include "debuginfo/binary.h"
#include "read/reading.h"

#include <linux/perf_event.h>

/* perf adds these types of record, or old kernel headers lack them. */
enum {
    RECORD_LOST_SAMPLES = 13,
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

struct record {
    uint32_t type;
    uint16_t misc;
    struct span body;
};

/* One counter that perf opened. */
struct event {
    uint32_t index, type;
    uint64_t config, period, sample_type, read_format, branch_sample_type, user_registers;
    bool has_frequency; /* If so, `period` is in samples a second. */
    bool is_inherited, starts_at_exec, stamps_all_records, overwrites;
    bool excludes_user, excludes_kernel;
    const char *name;
    const char *family; /* A hybrid CPU has one event of a family for each type of core. */
    bool is_clock, counts_cycles;
};

struct recording {
    struct reading *reading;
    struct input *input;
    struct pool *pool;

    int descriptor; /* It is the input's, or that of a copy if the input cannot be read twice. */
    uint64_t size, data_offset, data_size;
    string_list thread_files; /* Under --threads, these files hold the other records. */
    const char *directory;    /* It is NULL unless the input is a file with a path. */
    bool is_pipe, is_split, is_byte_swapped;

    VEC(struct event *) events;
    struct map events_by_id;

    const char *host, *kernel_release, *architecture, *processor;
    string_list arguments;         /* These are perf's own, followed by the command's. */
    double started_at, written_at; /* These are Unix times, or NaN. */
    VEC(struct build_id) build_ids;
    struct map build_ids_by_path;
};

#define RECORDING_MAGIC "PERFILE2"
#define RECORDING_MAGIC_SWAPPED "2ELIFREP"

/* Reads the header, unless the file has the other byte order. */
struct recording *recording_open(struct reading *reading, struct input *input);
void recording_read_bytes(const struct recording *recording, int descriptor, uint64_t offset,
                          void *into, size_t size);
noreturn void recording_fail_truncated(const struct recording *recording);
/* Fails if more was taken from `fields` than they held. The message calls them `what`. */
void recording_check(const struct recording *recording, const struct fields *fields,
                     const char *what);

static inline bool recording_wants_stacks(const struct recording *recording)
{
    return recording->reading->options->inclusive || recording->reading->options->keeps_paths;
}

typedef void record_visitor(void *context, const struct record *record);
/* Visits the records in the order of the file, which is that of time only within one CPU. */
void recording_each_record(struct recording *recording, record_visitor *visit, void *context);

void recording_add_event(struct recording *recording, struct span attributes, struct span ids);
/* Returns whether an earlier event counts the same, as when two groups have the same leader. */
bool event_is_repeat(const struct recording *recording, const struct event *event);
/* Returns NULL if no event has the ID. */
struct event *recording_event(const struct recording *recording, uint64_t id);
/* A feature is an optional part of the header. One that ovdiff does not need is ignored. */
void recording_add_feature(struct recording *recording, uint64_t feature, struct span content);
/* A pipe has no header, and says the same in records. This takes those, and ignores any other. */
void recording_add_header_record(struct recording *recording, const struct record *record);

/* Has the user's perf script decode the recording, and returns the profile of the run it adds. */
struct profile *read_through_perf(struct recording *recording, const char *reason);
