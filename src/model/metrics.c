#include "model/metrics.h"

#include "base/number.h"

const struct metric_info metrics[METRIC_COUNT] = {
    [METRIC_TIME] =
        {"time_s", "time", "Time (s)", MERGE_ADD, PARTS_TIME, false, 1,
         "time times inctimes timewrtwalltimes inctimewrtwalltimes inclusivetimewrtwalltimes"},
    [METRIC_COVERAGE] = {"coverage_pct", "coverage", "Coverage (%)", MERGE_ADD, PARTS_SHARE, false,
                         1, "coverage cov timep inctimep"},
    [METRIC_MAX_TIME] = {"max_time_s", "max_time", "Slowest thread (s)", MERGE_ADD, PARTS_LARGEST,
                         false, 1,
                         "timesmax inctimesmax maxtimeoverthreadss maxinctimeoverthreadss "
                         "maxinclusivetimeoverthreadss"},
    [METRIC_THREADS] = {"threads", "threads", "Threads", MERGE_LARGEST, PARTS_ADD, true, 0,
                        "nbthreads"},
    [METRIC_GFLOPS] = {"gflops", "gflops", "GFLOP/s", MERGE_WEIGHTED, PARTS_RATE, false, -1,
                       "gflops gflopss"},
    [METRIC_DEVIATION_COVERAGE] = {"deviation_coverage_pct", "deviation_coverage",
                                   "Deviation of coverage (%)", MERGE_HEAVIEST, PARTS_DROP, false,
                                   1,
                                   "deviationcoverage deviationcov covdeviation inccovdeviation"},
    [METRIC_DEVIATION_TIME] =
        {"deviation_time_s", "deviation", "Deviation of time (s)", MERGE_HEAVIEST, PARTS_DROP,
         false, 1, "deviationtime deviationtps deviationwalltime timedeviation inctimedeviation"},
    [METRIC_EVENTS] = {"events", "events", "Events", MERGE_ADD, PARTS_ADD, true, 1, ""},
    [METRIC_SAMPLES] = {"samples", "samples", "Samples", MERGE_ADD, PARTS_ADD, true, 1, ""},
    [METRIC_INCLUSIVE] = {"inclusive_pct", "inclusive", "Inclusive (%)", MERGE_LARGEST, PARTS_SHARE,
                          false, 1, ""},
    [METRIC_MAX_PART_EVENTS] = {"max_part_events", "max_part", "Events in largest part", MERGE_ADD,
                                PARTS_LARGEST, true, 1, ""},
};

enum metric metric_find(const char *name)
{
    enum metric metric = 0;
    while (metric < METRIC_COUNT && strcmp(name, metrics[metric].key) != 0 &&
           strcmp(name, metrics[metric].option) != 0)
        metric++;
    return metric;
}

void values_clear(struct values *values)
{
    for (enum metric metric = 0; metric < METRIC_COUNT; metric++)
        values->of[metric] = ABSENT;
}
