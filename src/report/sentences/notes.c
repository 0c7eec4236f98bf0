/* The sentences for the notes that compare/findings/ finds. */
#include "report/sentences/phrases.h"
#include "report/wording.h"

static const char *choose_lost_samples(struct pool *pool, const struct diff *d,
                                       const finding *found)
{
    (void)found;
    return pool_printf(pool,
                       "Samples were lost in {list}, so %s. Record again at a lower frequency, or "
                       "with a larger buffer.",
                       d->evidence->basis.kind == BASIS_WALL_TIME
                           ? "the functions' shares are less sure"
                           : "the total is too low");
}

static const char *choose_repeats_vary(struct pool *pool, const struct diff *d,
                                       const finding *found)
{
    (void)found;
    return pool_printf(pool,
                       "To settle {list}, measure {repeats_needed} or more repeats of each build, "
                       "in turns and on a quiet machine.%s",
                       d->evidence->basis.cost == METRIC_WALL_TIME
                           ? " On a busy one, --rank-by cpu is steadier."
                           : "");
}

/* Says how a total differs from wall time, or where a reader knows that wall time can be found. */
static const char *total_caveat(const struct diff *d, const finding *found)
{
    static const char *const by_measure[][2] = {
        {"CPU time", "CPU time adds up all threads and leaves out sleep: it is not wall time."},
        {"gprof time", "gprof's time leaves out shared libraries and the kernel, and cannot be "
                       "trusted for a program with threads."},
        {"GPU kernel time", "GPU kernel time is not wall time: it leaves out the host and copies, "
                            "and kernels that overlap each count in full."},
        {"TAU time",
         "TAU time is a thread's time on the clock, with the cost of TAU's timers in it."},
        {"simulated instructions",
         "Instructions are not time: the count ignores stalls and how much work a vector "
         "instruction does, and threads that spin inflate it."},
    };
    const struct evidence *e = d->evidence;
    for (size_t i = 0; i < COUNT_OF(by_measure); i++)
        if (!strcmp(e->basis.measure, by_measure[i][0]))
            return by_measure[i][1];
    if (metric_is_count(e->basis.cost))
        return "The total is a count of {measure}, not wall time.";
    bool lacks_wall_time = finding_number(found, "runs_with_wall_time") == 0;
    if (lacks_wall_time && findings_have(&d->notes, "wall_time_in_index", e->plan.baseline))
        return "Profiled time is not wall time: for that, give the report's index.html.";
    if (lacks_wall_time && findings_have(&d->notes, "wall_time_in_experiment", e->plan.baseline))
        return "Profiled time is not wall time: for that, give the experiment directory.";
    return "The total is {measure}, not wall time.";
}

static const char *choose_not_wall_time(struct pool *pool, const struct diff *d,
                                        const finding *found)
{
    return pool_printf(
        pool, "%s%s", total_caveat(d, found),
        finding_number(found, "estimated") > 0 ? " Totals are estimated from the rows." : "");
}

/* Groups help only if the runs differ in something besides their size. */
static const char *choose_grows_with(struct pool *pool, const struct diff *d, const finding *found)
{
    (void)pool;
    (void)d;
    return finding_number(found, "other_parameters") > 0
               ? "--by {parameter} ranks the builds at each value, and overall."
               : NULL;
}

const struct phrase note_phrases[] = {
    /* Scaling. */
    {.kind = "scaled_without_clock",
     .sentence = "These speed-ups are of {measure}, which adds up all threads, so they show only "
                 "how the work grows. Give wall times, or try --rank-by wall."},
    {.kind = "parameter_without_effect",
     .sentence = "The choice of {list} makes no clear difference.",
     .item = "{parameter}"},
    {.kind = "grows_with", .choose = choose_grows_with},
    {.kind = "could_scale",
     .sentence = "--scale {parameter} gives speed-up and efficiency, and what holds them back."},

    /* Histories. */
    {.kind = "points_sorted",
     .sentence = "The points are taken in the order of their numbers, not as given."},
    {.kind = "usual_speed",
     .sentence = "The newest speed is a usual one for {list}.",
     .item = "{run} ({count} of {points} earlier points were as {speed})"},
    {.kind = "noisy_series",
     .sentence = "Earlier points vary too much to settle {list}. Measure on a quieter machine, or "
                 "give each point more repeats.",
     .item = "{run} (by up to {error_pct})"},
    {.kind = "short_series",
     .sentence = "{list} {has|have} too few points to show {its|their} noise, so changes under "
                 "{threshold_pct} are too close to call."},
    {.kind = "outlying_point",
     .sentence = "{One point is an outlier, and does|Some points are outliers, and do} not count "
                 "as noise: {list}.",
     .item = "{series} at {point} ({cost})"},

    /* What weakens a verdict. */
    {.kind = "remark", .sentence = "{text}"},
    {.kind = "baseline_mended",
     .sentence = "{baseline} works where {run} failed. There is nothing to compare it with, and "
                 "that is no regression."},
    {.kind = "baseline_failed", .sentence = "{list} failed, so the baseline is {baseline}."},
    {.kind = "lost_samples", .choose = choose_lost_samples, .item = "{run}[ ({share_pct})]"},
    {.kind = "repeats_vary", .choose = choose_repeats_vary},
    {.kind = "may_be_chance",
     .sentence = "Among so many builds the change in {list} could be chance, so it decides neither "
                 "the winner nor a gate. More repeats would settle it."},
    {.kind = "medians_differ",
     .sentence = "The change in {list} differs from that of the totals: it weighs every repeat, "
                 "and they are only medians."},
    {.kind = "within_error",
     .sentence = "Rounding or sampling alone could explain the change in {list}. Give the program "
                 "more work, or repeat it.",
     .item = "{run} (up to {error_cost})"},
    {.kind = "imprecise_tie",
     .sentence = "Rounding or sampling could hide a change of up to {list}. Give the program more "
                 "work, or repeat it.",
     .item = "{error_pct} in {run}"},
    {.kind = "different_parts",
     .sentence = "The sums have different numbers of parts: {before} for {baseline}, but {list}. "
                 "Give every part of each.",
     .item = "{after} for {run}"},
    {.kind = "spans_disagree",
     .sentence = "For {list}, elapsed time and CPU work give different verdicts, as sleep or more "
                 "threads would make them. Choose with --rank-by wall or --rank-by cpu."},
    {.kind = "outlier",
     .sentence = "{One repeat is an outlier|Some repeats are outliers}: {list}.",
     .item = "repeat {repeat} of {run} ([{input}: ]{cost} against a median of {median_cost})"},

    /* What the totals hide. */
    {.kind = "imbalance", .choose = choose_imbalance},
    {.kind = "flipped_order",
     .sentence = "{run} has less profiled time than {other_run} ({cost} against {other_cost}) but "
                 "is the slower one: {outside_cost} of its wall time is outside the profile, as "
                 "when a program sleeps or waits for input and output."},
    {.kind = "change_off_cpu",
     .sentence = "Most of the change in {list} is time that was not sampled: sleep, input and "
                 "output, or other work on the machine. Repeat it on a quiet machine."},
    {.kind = "different_machine",
     .sentence = "The builds ran on different machines: {before} for {baseline}, but {list}.",
     .item = "{after} for {run}"},
    {.kind = "different_processor",
     .sentence = "The builds ran on different processors: {before} for {baseline}, but {list}.",
     .item = "{after} for {run}"},
    {.kind = "different_processes",
     .sentence =
         "The builds also differ in the number of processes: {before} for {baseline}, but {list}.",
     .item = "{after} for {run}"},
    {.kind = "different_threads",
     .sentence =
         "The builds also differ in the number of threads: {before} for {baseline}, but {list}.",
     .item = "{after} for {run}"},

    /* What the inputs lack. */
    {.kind = "no_loops",
     .sentence = "The input has no loops for {list}, so {its|their} rows are whole functions."},
    {.kind = "no_lines",
     .sentence =
         "The input has no source lines for {list}, so {its|their} rows are whole functions."},
    {.kind = "other_events",
     .sentence = "{list} also {has|have} {events}, which --event can choose."},
    {.kind = "missing_names",
     .sentence = "{list} {has|have} no function names. Profile a program that has its symbols.",
     .item = "{share_pct} of {run}[ (mostly in {module})]"},
    {.kind = "no_profile",
     .sentence = "{list} {has|have} a total but no profile, so {its|their} functions show as ?."},
    {.kind = "truncated",
     .sentence = "The list of functions is cut short, and covers only {list}. A function that it "
                 "lacks shows as ?, not as gone.",
     .item = "{listed_pct} of {run}"},
    {.kind = "hidden_function",
     .sentence = "The largest such function is {function}: {other_cost} in {other_run}, and not "
                 "listed for {run}."},
    {.kind = "partly_listed",
     .sentence = "The listed functions cover only {list}.",
     .item = "{listed_pct} of {run}"},
    {.kind = "broken_stacks",
     .sentence = "Most stacks are broken in {list}: they stop short of main, so callers are "
                 "missing. Build with -fno-omit-frame-pointer, or record with perf record "
                 "--call-graph dwarf.",
     .item = "{run} ({share_pct})"},
    {.kind = "pruned_paths",
     .sentence = "The coldest call paths were not saved ({list}), so costs by caller and callee, "
                 "and the inclusive costs of rows with several symbols, are lower bounds.",
     .item = "{share_pct} of {run}"},
    {.kind = "stacks_dropped",
     .sentence = "The inclusive share of a row with several symbols is a lower bound, as the "
                 "stacks are too many to keep unasked; --inclusive keeps them."},
    {.kind = "no_whole_stacks",
     .sentence = "The inclusive share of a row with several symbols is a lower bound, as the "
                 "input has no whole stacks."},

    /* What the figures are. */
    {.kind = "parts", .sentence = "{list} {is the sum|are sums} of {parts} parts."},
    {.kind = "measured_once",
     .sentence = "Each build was measured once, so changes under {threshold_pct} are too close to "
                 "call. Give {repeats_needed} repeats of each to be sure."},
    {.kind = "few_repeats",
     .sentence = "With so few repeats, changes under {threshold_pct} are too close to call. Give "
                 "{repeats_needed} repeats of each build to be sure."},
    {.kind = "exact_counts",
     .sentence = "The counts are exact, but changes under {threshold_pct} count as ties. "
                 "--threshold sets that limit."},
    {.kind = "ranked_by_span",
     .sentence =
         "A span runs from the first sample to the last, and misses any sleep at either end."},
    {.kind = "wall_time_apportioned",
     .sentence = "The functions' wall times in {list} are estimated from their shares, which "
                 "understates serial code in a parallel program."},
    {.kind = "threads_slept",
     .sentence =
         "Threads slept, so these times overstate parallel functions and understate serial ones."},
    {.kind = "kernel_not_counted",
     .sentence =
         "perf sampled only user code in {list}, so time in the kernel was not counted. Wall "
         "time includes it."},
    {.kind = "no_wall_time",
     .sentence = "{list} {has|have} no wall time, so the builds are not ranked by it."},
    /* These two are told as a part of the next. */
    {.kind = "wall_time_in_index"},
    {.kind = "wall_time_in_experiment"},
    {.kind = "not_wall_time", .choose = choose_not_wall_time},
    {0},
};
