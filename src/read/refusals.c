/* Recognises files that users mistake for profiles, and says what to give instead. */
#include "io/paths.h"
#include "read/readers.h"

#define UNPACK "unpack it, and give the report or profile inside"
#define DECOMPRESS "only gzip is read, so pipe it through its decompressor"
#define KERNEL_TABLE "give the output of nsys stats --report cuda_gpu_kern_sum --format csv"
#define ROCPROF_TABLE "give *_kernel_stats.csv, from rocprofv3 --kernel-trace --stats -f csv"
#define SAVED "give the inputs, or the JSON that --json writes"
#define PLAIN_STAT "give its usual output, without -x, -j or -I"
#define HOTSPOTS "give the output of vtune -report hotspots"
#define FOLDED "give folded stacks"

/* A file is of a kind if it begins with `start` and has all the `texts`. The first match wins. */
static const struct {
    const char *start, *texts[2];
    const char *what, *advice;
} kinds[] = {
    {"gmon", {0}, "gprof's raw data", "give the output of gprof PROGRAM gmon.out"},
    {"\177ELF", {0}, "a program", "give a profile of it, or let --record make one"},
    {"NVIDIA Tegra Profiler Report", {0}, "an Nsight Systems recording", KERNEL_TABLE},
    {"SQLite format 3", {"rocpd_"}, "rocprof's database", ROCPROF_TABLE},
    {"SQLite format 3", {0}, "an SQLite database", "if nsys wrote it, " KERNEL_TABLE},
    {"PK\3\4", {"xl/"}, "an Excel workbook", "save the sheet as CSV"},
    {"PK\3\4", {"opendocument"}, "an OpenDocument file", "save the sheet as CSV"},
    {"PK\3\4", {0}, "a zip archive", UNPACK},
    {"\x28\xb5\x2f\xfd", {0}, "compressed with zstd", DECOMPRESS},
    {"\3757zXZ", {0}, "compressed with xz", DECOMPRESS},
    {"BZh", {"1AY&SY"}, "compressed with bzip2", DECOMPRESS},
    {"%PDF", {0}, "a PDF", "give the report that it was printed from"},
    {"<", {"<title>ovdiff"}, "ovdiff's own page", SAVED},
    {"run,", {"delta_coverage_pct"}, "ovdiff's own CSV", SAVED},
    {"<", {"<svg", "flame"}, "a flame graph", "give the folded stacks that it was drawn from"},
    {"<", {"<profile_xml"}, "TAU's merged profile", "run with TAU_PROFILE_FORMAT=profile"},
    {"{", {"speedscope"}, "a speedscope profile", FOLDED},
    {"{", {"\"traceEvents\""}, "a trace of events", "give a profile: a table, or folded stacks"},
    {"{", {"\"callFrame\""}, "a V8 CPU profile", FOLDED},
    {"{", {"\"benchmarks\""}, "a benchmark library's JSON", "give profiles, or hyperfine's JSON"},
    {"command,mean,stddev", {0}, "hyperfine's CSV, which has no repeats", "use --export-json"},
    {"| Command | Mean", {0}, "hyperfine's Markdown", "use --export-json"},
    {"Benchmark ", {"Time ("}, "hyperfine's text", "use --export-json"},
    {"", {"\"counter-value\""}, "perf stat's JSON, which has no elapsed time", PLAIN_STAT},
    {"", {"msec,task-clock"}, "perf stat's CSV, which has no elapsed time", PLAIN_STAT},
    {"", {"msec;task-clock"}, "perf stat's CSV, which has no elapsed time", PLAIN_STAT},
    {"", {"counts unit events"}, "perf stat's intervals", PLAIN_STAT},
    {"", {"# Baseline ", "Symbol"}, "perf diff's output", "give the two profiles"},
    {"", {"Source code & Disassembly of"}, "perf annotate's output", "give perf.data"},
    {"",
     {"Events recorded:", "PROGRAM TOTALS"},
     "callgrind_annotate's or cg_annotate's output",
     "give the file that it read, such as callgrind.out.1234"},
    {"", {"granularity: each sample hit"}, "gprof's call graph", "give its flat profile"},
    {"",
     {"%Time    Exclusive    Inclusive"},
     "the output of TAU's pprof",
     "give the directory of profile.*.*.* files"},
    {"", {"flat  flat%"}, "the output of pprof", FOLDED},
    {"", {"Profiling result:"}, "nvprof's output", KERNEL_TABLE},
    {"", {"\"Section Name\",\"Metric Name\""}, "Nsight Compute's CSV", KERNEL_TABLE},
    {"", {"\"KernelName\"", "\"gpu-id\""}, "rocprof's list of launches", "give results.stats.csv"},
    {"", {"\"Kernel_Name\"", "\"Start_Timestamp\""}, "rocprof's list of launches", ROCPROF_TABLE},
    {"", {"CPU Time:Result 1"}, "VTune's comparison of two results", "give a report of each"},
    {"", {"Hardware Event Count:"}, "VTune's report of hardware events", HOTSPOTS},
    {"",
     {"Source Line", "CPU Time"},
     "VTune's view of source code",
     HOTSPOTS " -group-by function,source-line"},
    {"", {"Assembly", "CPU Time"}, "VTune's view of machine code", HOTSPOTS},
    {"", {"CPU Time:Effective Time"}, "a VTune report that does not list functions", HOTSPOTS},
};

void refuse_known_file(struct input *input)
{
    struct span head = span_head(input_peek(input, INPUT_HEAD), INPUT_HEAD);
    const size_t tar_magic_at = 257;
    if (span_starts(span_from(head, tar_magic_at), "ustar"))
        input_fail(input, "this is a tar archive; " UNPACK);
    span_strip_leading(&head, is_blank);
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        bool matches = span_starts(head, kinds[i].start);
        for (size_t j = 0; matches && j < COUNT_OF(kinds[i].texts) && kinds[i].texts[j]; j++)
            matches = span_find(head, kinds[i].texts[j]);
        if (matches)
            input_fail(input, "this is %s; %s", kinds[i].what, kinds[i].advice);
    }
}

void refuse_known_directory(struct pool *pool, const char *path)
{
    string_list names = path_list(pool, path);
    VEC_EACH (entry, names) {
        struct span name = span_of(*entry);
        if (span_ends(name, ".vtune") || span_ends(name, ".amplxe"))
            pool_fail(pool, OVDIFF_ERROR_INPUT,
                      "%s: this is a VTune result; " HOTSPOTS " -format csv -r DIRECTORY", path);
        if (span_is(name, "session.uprof"))
            pool_fail(pool, OVDIFF_ERROR_INPUT,
                      "%s: this uProf session has no report.csv; make it with AMDuProfCLI report "
                      "-i DIRECTORY",
                      path);
    }
}

void refuse_second_report(struct input *input, bool (*starts_report)(struct span line))
{
    for (struct span line; input_line(input, &line);)
        if (starts_report(line))
            input_fail(input, SECOND_REPORT);
}
