/* Reads tables of GPU kernels, from NVIDIA's `nsys stats` and AMD's `rocprof --stats`. */
#include "io/tool_table.h"
#include "read/common/costs.h"
#include "read/readers.h"

static const struct cost_meaning kernel_time = {COSTS_SECONDS, "GPU kernel time"};

static const char duration_titles[] =
    "totaldurationns totaltime totaltimens totaltimeus totaltimems totaltimes totaltimensec "
    "totaltimeusec totaltimemsec totaltimesec totaltimeseconds";

/* Returns the seconds in the unit of a title such as "Total Time (ms)". The default is ns. */
static double unit_of(struct tool_table *table, size_t column)
{
    struct span rest = table->header.at[column];
    span_take(&rest, '(');
    double unit = rest.length ? seconds_in(span_take(&rest, ')')) : 1e-9;
    if (!is_known(unit))
        input_fail(table->input, "the unit of '%.*s' is not known",
                   SPAN_BRIEF(table->header.at[column]));
    return unit;
}

/* Calls to AMD's runtimes, calls to MPI and copies have names that no kernel has. */
static bool is_host_activity(struct span name)
{
    static const char *const prefixes[] = {"hsa_",       "__hip",      "MEMORY_COPY_",
                                           "async-copy", "CopyHostTo", "CopyDeviceTo",
                                           "SCRATCH_",   "MPI_"};
    for (size_t i = 0; i < COUNT_OF(prefixes); i++)
        if (span_starts(name, prefixes[i]))
            return !span_find_char(name, '(');
    return span_strip_prefix(&name, "hip") && is_upper(span_first(name)) && span_all(name, is_word);
}

static void read_kernels(struct reading *reading, struct tool_table *table)
{
    table_start(table);
    size_t name = table_column(table, "name"), duration = table_column(table, duration_titles);
    size_t share = table_column(table, "time percentage"), host_rows = 0;
    if (!table_has(table, name) || !table_has(table, duration))
        input_fail(table->input, "the header does not line up with the rule under it");
    double unit = unit_of(table, duration);
    struct costs *costs = costs_new(reading, table->input, kernel_time);
    bool has_truncated_names = false;
    double barrier_pct = 0, all_seconds = 0;
    while (table_row(table, duration, false)) {
        struct span kernel = table_text(table, name);
        double seconds = unit * table_number(table, duration, unit == 1e-9);
        double share_pct = number_parse(table_text(table, share));
        /* A spreadsheet may have added a sum. */
        if (span_is_like(kernel, "Total") && fabs(seconds - all_seconds) <= 1e-6 * seconds)
            continue;
        all_seconds += seconds;
        /* rocprof lists the time that a queue waited as if it were a kernel's. */
        if (span_is(kernel, "<barrier packet>")) {
            barrier_pct += share_pct;
            continue;
        }
        costs_add(costs, costs_symbol(costs, kernel, NO_SPAN, NO_SPAN), seconds);
        costs->listed_pct += share_pct;
        has_truncated_names |= span_ends(kernel, "\u2026");
        host_rows += is_host_activity(kernel);
    }
    costs->listed_pct = percent(costs->listed_pct, 100 - barrier_pct);
    if (2 * host_rows > costs->rows)
        pool_fail(table->input->pool, OVDIFF_ERROR_INPUT,
                  "%s: it lists API calls or copies, not kernels; give the kernel table, which is "
                  "rocprof's *_kernel_stats.csv or results.stats.csv",
                  table->input->path);
    struct profile *profile = costs_finish(costs);
    if (has_truncated_names)
        ADD_REMARK(profile, "nsys_truncated_names", NO_VALUES);
}

static void read_only_table(struct reading *reading, struct input *input,
                            bool (*is_header)(struct span line), const char *advice)
{
    struct tool_table table = {.input = input};
    while (table_line(&table)) {
        if (!is_header(table.line))
            continue;
        if (reading->runs.count)
            input_fail(input, SECOND_REPORT);
        read_kernels(reading, &table);
    }
    if (!reading->runs.count)
        pool_fail(input->pool, OVDIFF_ERROR_INPUT, "%s: it has no kernel table; make one with %s",
                  input->path, advice);
}

static bool is_nsys_header(struct span line)
{
    return line_has_title(line, "instances numcalls") && line_has_title(line, duration_titles);
}

/*
 * API tables count Num Calls, NVTX's table has a Range and MPI's a Source, and one table repeats
 * the kernels by grid.
 */
static bool is_nsys_kernel_header(struct span line)
{
    return line_has_title(line, "instances") && line_has_title(line, duration_titles) &&
           line_has_title(line, "name") && !line_has_title(line, "gridxyz range source");
}

static bool recognises_nsys(struct span head)
{
    return head_has_line(head, is_nsys_header);
}

static void read_nsys(struct reading *reading, struct input *input)
{
    read_only_table(reading, input, is_nsys_kernel_header,
                    "nsys stats --report cuda_gpu_kern_sum --format csv");
}

static bool is_rocprof_header(struct span line)
{
    return line_has_title(line, "totaldurationns") && line_has_title(line, "name");
}

static bool recognises_rocprof(struct span head)
{
    return head_has_line(head, is_rocprof_header);
}

/* All of rocprof's tables have one header, and the rows of these could pass for kernels. */
static void read_rocprof(struct reading *reading, struct input *input)
{
    static const char *const others[] = {"_api_stats.", "_domain_stats.", ".roctx_stats.",
                                         "memory_allocation_stats."};
    for (size_t i = 0; i < COUNT_OF(others); i++)
        if (span_find(span_base_name(span_of(input->path)), others[i]))
            input_fail(input, "by its name it lists API calls or ranges, not kernels; give the "
                              "kernel table, *_kernel_stats.csv or results.stats.csv");
    read_only_table(reading, input, is_rocprof_header,
                    "rocprofv3 --kernel-trace --stats --output-format csv");
}

const struct reader nsys_reader = {
    .name = "nsys", .recognises = recognises_nsys, .read = read_nsys};
const struct reader rocprof_reader = {
    .name = "rocprof", .recognises = recognises_rocprof, .read = read_rocprof};
