/* Reads tables of GPU kernels, from NVIDIA's `nsys stats` and AMD's `rocprof --stats`. */
#include "io/sheet.h"
#include "read/common/costs.h"
#include "read/readers.h"

static const char duration_titles[] =
    "totaldurationns totaltime totaltimens totaltimeus totaltimems totaltimes totaltimensec "
    "totaltimeusec totaltimemsec totaltimesec totaltimeseconds";

/* Returns the unit of a title in seconds: 0.001 for "Total Time (ms)". No unit means ns. */
static double unit_of(const struct input *input, struct span title)
{
    struct span rest = span_after(title, "(");
    double unit = rest.length ? seconds_in(span_take(&rest, ')')) : 1e-9;
    if (!is_known(unit))
        input_fail(input, "the unit of '%.*s' is not known", SPAN_BRIEF(title));
    return unit;
}

/* Tells whether a row is a call to AMD's runtime, a call to MPI or a copy, and so not a kernel. */
static bool is_host_activity(struct span name)
{
    if (span_starts_in(name,
                       "hsa_ __hip MEMORY_COPY_ async-copy CopyHostTo CopyDeviceTo SCRATCH_ MPI_"))
        return !span_find_char(name, '(');
    return span_strip_prefix(&name, "hip") && is_upper(span_first(name)) && span_all(name, is_word);
}

static void read_kernels(struct reading *reading, struct sheet *sheet)
{
    sheet_start_table(sheet);
    if (!sheet_has(sheet, "name") || !sheet_has(sheet, duration_titles))
        input_fail(sheet->input, "the header does not line up with the rule under it");
    size_t duration = sheet_column(sheet, duration_titles), host_rows = 0;
    double unit = unit_of(sheet->input, sheet->header.at[duration]);
    struct costs *costs = costs_new(reading, sheet->input, COSTS_SECONDS, "GPU kernel time");
    bool has_truncated_names = false;
    double barrier_pct = 0, all_seconds = 0;
    while (sheet_next_table_row(sheet, duration, false)) {
        struct span kernel = sheet_text(sheet, "name");
        double seconds = unit * sheet_number(sheet, sheet->row.at[duration], unit == 1e-9);
        double share_pct = number_parse(sheet_text(sheet, "time percentage"));
        /* A user may have added a row with the sum in a spreadsheet. */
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
        INPUT_FAIL_FILE(sheet->input, "it lists API calls or copies, not kernels; give the kernel "
                                      "table, which is rocprof's *_kernel_stats.csv or "
                                      "results.stats.csv");
    struct profile *profile = costs_finish(costs);
    if (has_truncated_names)
        ADD_REMARK(profile, "nsys_truncated_names", NO_VALUES);
}

/* Reads the table of kernels in a tool's output. If it has none, the error suggests `command`. */
static void read_report(struct reading *reading, struct input *input,
                        bool (*is_kernel_header)(struct span line), const char *command)
{
    for (struct sheet sheet = {.input = input}; sheet_next_line(&sheet);) {
        if (!is_kernel_header(sheet.line))
            continue;
        if (reading->runs.count)
            input_fail(input, SECOND_REPORT);
        read_kernels(reading, &sheet);
    }
    if (!reading->runs.count)
        INPUT_FAIL_FILE(input, "it has no kernel table; make one with %s", command);
}

static bool is_nsys_header(struct span line)
{
    return line_has_title(line, "instances numcalls") && line_has_title(line, duration_titles);
}

/*
 * nsys has other tables with the titles of its kernel table. NVTX's table adds Range, MPI's adds
 * Source, and a table that lists the kernels again by grid size adds GridXYZ.
 */
static bool is_nsys_kernel_header(struct span line)
{
    return line_has_title(line, "instances") && line_has_title(line, duration_titles) &&
           line_has_title(line, "name") && !line_has_title(line, "gridxyz range source");
}

static void read_nsys(struct reading *reading, struct input *input)
{
    read_report(reading, input, is_nsys_kernel_header,
                "nsys stats --report cuda_gpu_kern_sum --format csv");
}

static bool is_rocprof_header(struct span line)
{
    return line_has_title(line, "totaldurationns") && line_has_title(line, "name");
}

/* All of rocprof's tables have the same header, so only the file's name tells some apart. */
static void read_rocprof(struct reading *reading, struct input *input)
{
    static const char *const others[] = {"_api_stats.", "_domain_stats.", ".roctx_stats.",
                                         "memory_allocation_stats."};
    for (size_t i = 0; i < COUNT_OF(others); i++)
        if (span_find(span_base_name(span_of(input->path)), others[i]))
            input_fail(input, "by its name it lists API calls or ranges, not kernels; give the "
                              "kernel table, *_kernel_stats.csv or results.stats.csv");
    read_report(reading, input, is_rocprof_header,
                "rocprofv3 --kernel-trace --stats --output-format csv");
}

static bool recognises_nsys(struct span head)
{
    return head_has_line(head, is_nsys_header);
}

static bool recognises_rocprof(struct span head)
{
    return head_has_line(head, is_rocprof_header);
}

const struct reader nsys_reader = {
    .name = "nsys", .recognises = recognises_nsys, .read = read_nsys};
const struct reader rocprof_reader = {
    .name = "rocprof", .recognises = recognises_rocprof, .read = read_rocprof};
