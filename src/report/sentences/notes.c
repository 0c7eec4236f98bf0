/*
 * Holds the phrases for notes, for readers' remarks, and for causes that lie outside a loop's code.
 */
#include "report/sentences/phrases.h"

static const size_t most_sentences_of_a_kind = 4;

/* Load imbalance can be found as a cause or as a note, and has this phrase in both cases. */
static const char uneven_work[] =
    "[{?needs_run}In {run}, ]{function} {spread}. [{!waiting_in}The rest wait]"
    "[{?waiting_in=mpi}The time in MPI includes waiting]"
    "[{?waiting_in=openmp}The time in the OpenMP runtime includes waiting] for it"
    "[: an even split would save up to {waiting_s}].";

static const struct phrase cause_phrases[] = {
    {"imbalance", "{?is_gain}In {baseline}, {function} {spread}. {run} shares it out more evenly."},
    {"imbalance", uneven_work},
    {"inlining",
     "In <{run}>, time has moved from {from_function} to {function}. Inlining is the likely cause; "
     "[{?can_paste}--alias '^{function}$={from_function}'][{!can_paste}an --alias] counts them as "
     "one."},
    {0},
};

/*
 * Other phrases include these texts as {spread} and {caveat}. The first row whose requirements are
 * met is used.
 */
static const struct phrase part_phrases[] = {
    {"spread", "{!max_time_s}costs one {worker} {times_mean} times the mean"},
    {"spread", "{?is_alone}runs on one {worker} alone, for {max_time_s}"},
    {"spread", "{?workers=2}takes {max_time_s} on one {worker} and {others_time_s} on the other"},
    {"spread", "takes {max_time_s} on one {worker} and {others_time_s} on average on the others"},
    {"caveat",
     "{?measure=CPU time}CPU time adds up all threads and leaves out sleep: it is not wall time."},
    {"caveat", "{?measure=gprof time}gprof's time leaves out shared libraries and the kernel, and "
               "cannot be trusted for a program with threads."},
    {"caveat", "{?measure=GPU kernel time}GPU kernel time is not wall time: it leaves out the host "
               "and copies, and kernels that overlap each count in full."},
    {"caveat", "{?measure=TAU time}TAU time is a thread's time on the clock, with the cost of "
               "TAU's timers in it."},
    {"caveat",
     "{?measure=simulated instructions}Instructions are not time: the count ignores stalls and how "
     "much work a vector instruction does, and threads that spin inflate it."},
    {"caveat", "{?counts_events}The total is a count of {measure}, not wall time."},
    {"caveat", "{?timed_in}Profiled time is not wall time: for that, give {timed_in}."},
    {"caveat", "The total is {measure}, not wall time."},
    {0},
};

/*
 * Notes are printed in the order of these rows. A kind with no row is not printed as a note, though
 * JSON lists it and a headline may use it.
 */
static const struct phrase note_phrases[] = {
    /* Remarks from --record. */
    {"setup_failed", "The set-up of <{run}> {cause}. Mend it, and record again."},
    {"command_failed", "<{run}> {cause}[ in round {round}]."},
    {"left_running", "<{run}> {cause}, so the time would be wrong. End the command with \"wait\"."},
    {"check_failed", "The check of the output of <{run}> {cause}[ in round {round}]."},
    {"skipped_work",
     "<{run}> did under a tenth of the work of {other_run}, with other output, so {it|they} may "
     "have quit early. If the answer is right, prove that with --check."},
    {"output_differs",
     "<{run}> {prints|print} [{?difference_pct}numbers up to {difference_pct} off those of]"
     "[{!difference_pct}other text than] {other_run}. --keep saves the output, and --check can "
     "test it."},
    {"same_program",
     "The set-up made the very same program for <{run}> as for {other_run}. Unless the values "
     "make no difference, have it rebuild everything, as with make -B."},
    {"try_lockstep",
     "Time ran out after {rounds} rounds, before <{run}> reached a precision of {precision_pct}. "
     "Try --lockstep, which cancels most noise, or a larger --max-time."},
    {"out_of_time",
     "Time ran out after {rounds} rounds, before <{run}> reached a precision of {precision_pct}. "
     "Give a larger --max-time, or use a quieter machine."},
    {"interrupted",
     "The recording of <{run}> was cut off after {rounds} rounds. Let it finish for a more "
     "precise answer."},

    /* Remarks on a perf.data file. */
    {"setuid",
     "perf may not follow {program}, which is setuid or setgid, so its work is missing from "
     "<{run}>. Record a copy of it without that bit."},
    {"throttled",
     "The kernel throttled the sampling of <{run}>, so samples are missing. Record with a "
     "lower -F."},
    {"overwritten", "perf kept only the latest samples of <{run}>. Record without --overwrite."},
    {"stopped_early", "perf stopped before the command ended in <{run}>, so samples are missing."},
    {"read_through_perf",
     "perf script read <{run}>, since {reason}. So inlining is not undone, and there are no "
     "lines."},
    {"unnamed",
     "<{share_pct} of {run}> {has|have} no function names"
     "[{?reason=no_symbol}, as {file} has no symbol there]"
     "[{?reason=stripped}, as {file} is stripped. Record a build that is not]"
     "[{?reason=missing}, as {file} is missing, or cannot be read. Copy it beside the recording]"
     "[{?reason=changed}, as {file} has changed since it was recorded. Record it again]"
     "[{?reason=kernel}, as the recorded kernel's symbols cannot be read]"
     "[{?reason=unmapped}, as it lies in no file that the recording knows]."},
    {"no_debug_info",
     "<{run}> {has|have} no debug information. Compile with -g to undo inlining and to see lines."},
    {"compressed_debug_info",
     "The debug information of <{run}> cannot be unpacked, so inlining is not undone. zstd needs "
     "elfutils 0.189; objcopy --decompress-debug-sections unpacks it for any."},
    {"damaged_debug_info",
     "The debug information of <{run}> is damaged, so lines and inlined functions are missing. "
     "Build the program again."},
    {"missing_dwo",
     "The .dwo files of <{run}> are missing, so inlining is not undone. Keep them, or compile "
     "without -gsplit-dwarf."},
    {"line_tables_only",
     "<{run}> {was|were} compiled with -gline-tables-only, which drops the full names of inlined "
     "functions, so their time may stay in their callers. Compile with plain -g."},

    /* Remarks from decoding the loops in machine code. */
    {"other_instruction_set",
     "ovdiff decodes only x86-64 code, so it shows lines and no loops for <{run}>."},
    {"huge_function",
     "A hot function of <{run}> is too large to decode, so it has lines and no loops."},
    {"unknown_instructions",
     "Hot code of <{run}> has instructions that ovdiff cannot decode, so it has lines and no "
     "loops."},

    /* Remarks on the output of perf script. */
    {"absurd_periods",
     "In {run}, {share_pct} of the total is in samples with an absurd period. The largest is on "
     "line {line}, in {function}, with {period} where the others average {usual_period}. Record "
     "it again."},

    /* Remarks on MAQAO reports, and on inputs that have only timings. */
    {"timings_left_out",
     "The timings of {left_out} are left out, since nothing times every repeat of {untimed}. Time "
     "every build, or give the timings alone."},
    {"fastest_left_out", "QaaS's fastest build, {build} ({wall_time_s}), has no profile here."},
    {"builds_left_out",
     "Builds with no profile are left out: {left_out}. Give qaas_compilers.csv alone to rank them "
     "all."},
    {"multicore_left_out", "QaaS's multicore runs are left out. Give {left_out} for them."},

    /* Remarks on other profilers' output. */
    {"nsys_truncated_names",
     "nsys shortened long kernel names in <{run}>, so kernels that start alike are added up. Use "
     "nsys stats --format csv to keep them whole."},
    {"uprof_truncated_total",
     "uProf did not list every process or module of <{run}>, so the total is a lower bound. "
     "Report with a larger --cutoff."},
    {"gprof_start_up",
     "gprof charges <{share_pct} of {run}> to start-up code such as frame_dummy. That time "
     "belongs to functions whose symbols it skipped, such as clones."},

    /* Notes on parameters and scaling. */
    {"scaled_without_clock",
     "These speed-ups are of {measure}, which adds up all threads, so they show only how the work "
     "grows. Give wall times, or try --rank-by wall."},
    {"parameter_without_effect", "The choice of <{parameter}> makes no clear difference."},
    {"grows_with",
     "{?other_parameters}--by {parameter} ranks the builds at each value, and overall."},
    {"could_scale", "--scale {parameter} gives speed-up and efficiency, and what holds them back."},

    /* Notes on a history. */
    {"points_sorted", "The points are taken in the order of their numbers, not as given."},
    {"usual_speed",
     "The newest speed is a usual one for <{run} ({count} of {points} earlier points were as "
     "{speed})>."},
    {"noisy_series",
     "Earlier points vary too much to settle <{run} (by up to {error_pct})>. Measure on a quieter "
     "machine, or give each point more repeats."},
    {"short_series",
     "<{run}> {has|have} too few points to show {its|their} noise, so changes under "
     "{threshold_pct} are too close to call."},
    {"outlying_point",
     "{One point is an outlier, and does|Some points are outliers, and do} not count as noise: "
     "<{series} at {point} ({cost})>."},

    /* Notes on why a verdict is less sure than it seems. */
    {"remark", "{text}"},
    {"baseline_mended",
     "{baseline} works where {run} failed. There is nothing to compare it with, and that is no "
     "regression."},
    {"baseline_failed", "<{run}> failed, so the baseline is {baseline}."},
    {"lost_samples",
     "Samples were lost in <{run}[ ({share_pct})]>, so [{?ranks_by_wall_time}the functions' "
     "shares are less sure][{!ranks_by_wall_time}the total is too low]. Record again at a lower "
     "frequency, or with a larger buffer."},
    {"repeats_vary",
     "To settle <{run}>, measure {repeats_needed} or more repeats of each build, in turns and on "
     "a quiet machine.[{?rows_have_wall_time} On a busy one, --rank-by cpu is steadier.]"},
    {"may_be_chance",
     "Among so many builds the change in <{run}> could be chance, so it decides neither the "
     "winner nor a gate. More repeats would settle it."},
    {"medians_differ",
     "The change in <{run}> differs from that of the totals: it weighs every repeat, and they are "
     "only medians."},
    {"within_error",
     "Rounding or sampling alone could explain the change in <{run} (up to {error_cost})>. Give "
     "the program more work, or repeat it."},
    {"imprecise_tie",
     "Rounding or sampling could hide a change of up to <{error_pct} in {run}>. Give the program "
     "more work, or repeat it."},
    {"different_parts",
     "The sums have different numbers of parts: {before} for {baseline}, but <{after} for {run}>. "
     "Give every part of each."},
    {"spans_disagree",
     "For <{run}>, elapsed time and CPU work give different verdicts, as sleep or more threads "
     "would make them. Choose with --rank-by wall or --rank-by cpu."},
    {"outlier", "{One repeat is an outlier|Some repeats are outliers}: <repeat {repeat} of {run} ("
                "[{input}: ]{cost} against a median of {median_cost})>."},

    /* Notes on differences between runs that their totals do not show. */
    {"imbalance", uneven_work},
    {"flipped_order",
     "{run} has less profiled time than {other_run} ({cost} against {other_cost}) but is the "
     "slower one: {outside_cost} of its wall time is outside the profile, as when a program "
     "sleeps or waits for input and output."},
    {"change_off_cpu",
     "Most of the change in <{run}> is time that was not sampled: sleep, input and output, or "
     "other work on the machine. Repeat it on a quiet machine."},
    {"different_machine",
     "The builds ran on different machines: {before} for {baseline}, but <{after} for {run}>."},
    {"different_processor",
     "The builds ran on different processors: {before} for {baseline}, but <{after} for {run}>."},
    {"different_processes",
     "The builds also differ in the number of processes: {before} for {baseline}, but <{after} "
     "for {run}>."},
    {"different_threads",
     "The builds also differ in the number of threads: {before} for {baseline}, but <{after} for "
     "{run}>."},

    /* Notes on data that the inputs lack. */
    {"no_loops", "The input has no loops for <{run}>, so {its|their} rows are whole functions."},
    {"no_lines",
     "The input has no source lines for <{run}>, so {its|their} rows are whole functions."},
    {"other_events", "<{run}> also {has|have} {events}, which --event can choose."},
    {"missing_names",
     "<{share_pct} of {run}[ (mostly in {module})]> {has|have} no function names. Profile a "
     "program that has its symbols."},
    {"no_profile",
     "<{run}> {has|have} a total but no profile, so {its|their} functions show as ?."},
    {"truncated",
     "The list of functions is cut short, and covers only <{listed_pct} of {run}>. A function "
     "that it lacks shows as ?, not as gone."},
    {"hidden_function",
     "The largest such function is {function}: {other_cost} in {other_run}, and not listed for "
     "{run}."},
    {"partly_listed", "The listed functions cover only <{listed_pct} of {run}>."},
    {"broken_stacks",
     "Most stacks are broken in <{run} ({share_pct})>: they stop short of main, so callers are "
     "missing. Build with -fno-omit-frame-pointer, or record with perf record --call-graph dwarf."},
    {"pruned_paths",
     "The coldest call paths were not saved (<{share_pct} of {run}>), so costs by caller and "
     "callee, and the inclusive costs of rows with several symbols, are lower bounds."},
    {"stacks_dropped",
     "The inclusive share of a row with several symbols is a lower bound, as the stacks are too "
     "many to keep unasked; --inclusive keeps them."},
    {"no_whole_stacks",
     "The inclusive share of a row with several symbols is a lower bound, as the input has no "
     "whole stacks."},

    /* Notes on how the figures were measured. */
    {"parts", "<{run}> {is the sum|are sums} of {parts} parts."},
    {"measured_once",
     "Each build was measured once, so changes under {threshold_pct} are too close to call. Give "
     "{repeats_needed} repeats of each to be sure."},
    {"few_repeats",
     "With so few repeats, changes under {threshold_pct} are too close to call. Give "
     "{repeats_needed} repeats of each build to be sure."},
    {"exact_counts",
     "The counts are exact, but changes under {threshold_pct} count as ties. --threshold sets "
     "that limit."},
    {"ranked_by_span",
     "A span runs from the first sample to the last, and misses any sleep at either end."},
    {"wall_time_apportioned",
     "The functions' wall times in <{run}> are estimated from their shares, which understates "
     "serial code in a parallel program."},
    {"threads_slept",
     "Threads slept, so these times overstate parallel functions and understate serial ones."},
    {"kernel_not_counted",
     "perf sampled only user code in <{run}>, so time in the kernel was not counted. Wall time "
     "includes it."},
    {"no_wall_time", "<{run}> {has|have} no wall time, so the builds are not ranked by it."},
    {"not_wall_time", "{caveat}[{?estimated} Totals are estimated from the rows.]"},
    {0},
};

static bool is_plain_name(const char *name)
{
    return span_all(span_of(name), is_word) && strlen(name) < 40;
}

/*
 * Some MAQAO files lack the wall time. Returns which input would have it, or NULL if none is known.
 */
static const char *source_of_wall_time(const struct diff *d)
{
    size_t baseline = d->evidence->plan.baseline;
    if (findings_have(&d->notes, "wall_time_in_index", baseline))
        return "the report's index.html";
    return findings_have(&d->notes, "wall_time_in_experiment", baseline)
               ? "the experiment directory"
               : NULL;
}

/* Returns a finding's values, with the conditions that choose among its phrases. */
static struct subject describe(struct pool *pool, const struct diff *d, const finding *found)
{
    const struct evidence *e = d->evidence;
    struct subject s = subject_of_finding(pool, d, found);
    double delta = finding_number(found, "delta");
    subject_number(&s, "ranks_by_wall_time", e->basis.kind == BASIS_WALL_TIME);
    subject_number(&s, "rows_have_wall_time", e->basis.cost == METRIC_WALL_TIME);
    subject_number(&s, "counts_events", metric_is_count(e->basis.cost));
    subject_number(&s, "is_gain", delta < 0);
    subject_number(&s, "needs_run", !is_known(delta) && e->plan.count > 1);
    subject_number(&s, "is_alone",
                   finding_number(found, "others_time_s") <
                       finding_number(found, "max_time_s") / 100);
    /*
     * The phrase on inlining suggests a complete --alias option to paste, but only if both
     * functions' names are short and need no quoting or escaping.
     */
    subject_number(&s, "can_paste",
                   is_plain_name(finding_text(found, "function")) &&
                       is_plain_name(finding_text(found, "from_function")));
    if (finding_number(found, "runs_with_wall_time") == 0)
        subject_text(&s, "timed_in", source_of_wall_time(d));
    subject_text(&s, "spread", fill_from_table(part_phrases, "spread", &s, 1));
    subject_text(&s, "caveat", fill_from_table(part_phrases, "caveat", &s, 1));
    return s;
}

/*
 * Words the findings of one kind. Those whose sentences differ only in the <list> are merged, as in
 * "a and b have no debug information".
 */
static void word_kind(struct pool *pool, const struct diff *d, const struct phrase *rows,
                      const finding_list *findings, string_list *out)
{
    VEC(subject_list) groups = {0};
    struct map by_text = {0};
    VEC_EACH (found, *findings) {
        if (!finding_is(found, rows->kind))
            continue;
        struct subject subject = describe(pool, d, found);
        const char *without_list = fill_from_table(rows, rows->kind, &subject, 0);
        if (!without_list)
            continue;
        size_t at = *map_insert(pool, &by_text, key_string(without_list), groups.count);
        VEC_EXTEND(pool, groups, at + 1);
        VEC_PUSH(pool, groups.at[at], subject);
    }
    size_t shown = at_most(groups.count, most_sentences_of_a_kind);
    for (size_t i = 0; i < shown; i++) {
        const char *text = fill_from_table(rows, rows->kind, groups.at[i].at, groups.at[i].count);
        if (i + 1 == shown && shown < groups.count)
            text = pool_printf(pool, "%s (--json has %zu more like this.)", text,
                               groups.count - shown);
        VEC_PUSH(pool, *out, text);
    }
}

static void word_all(struct pool *pool, const struct diff *d, const struct phrase *table,
                     const finding_list *findings, string_list *out)
{
    for (const struct phrase *row = table; row->kind; row++)
        if (row == table || strcmp(row[-1].kind, row->kind) != 0)
            word_kind(pool, d, row, findings, out);
}

string_list word_findings(struct pool *pool, const struct diff *d, explanation_list *explanations)
{
    finding_list unexplained = d->causes;
    VEC_EACH (explanation, *explanations) {
        finding_list own = {0}, others = {0};
        VEC_EACH (cause, unexplained) {
            finding_list *list = cause->run == explanation->run ? &own : &others;
            VEC_PUSH(pool, *list, *cause);
        }
        word_all(pool, d, cause_phrases, &own, &explanation->reasons);
        unexplained = others;
    }
    string_list notes = {0};
    word_all(pool, d, note_phrases, &d->notes, &notes);
    word_all(pool, d, cause_phrases, &unexplained, &notes);
    return notes;
}
