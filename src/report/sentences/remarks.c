/* The sentences for what readers notice about an input. */
#include "report/sentences/phrases.h"

static const char *choose_unnamed_samples(struct pool *pool, const struct diff *d,
                                          const finding *found)
{
    static const char *const endings[][2] = {
        {"no_symbol", "{file} has no symbol there"},
        {"stripped", "{file} is stripped. Record a build that is not"},
        {"missing", "{file} is missing, or cannot be read. Copy it beside the recording"},
        {"changed", "{file} has changed since it was recorded. Record it again"},
        {"kernel", "the recorded kernel's symbols cannot be read"},
        {"unmapped", "it lies in no file that the recording knows"}};
    size_t at = 0;
    (void)d;
    while (at + 1 < COUNT_OF(endings) &&
           !span_is(span_of(finding_text(found, "reason")), endings[at][0]))
        at++;
    return pool_printf(pool, "{list} {has|have} no function names, as %s.", endings[at][1]);
}

static const char *choose_output_differs(struct pool *pool, const struct diff *d,
                                         const finding *found)
{
    (void)d;
    return pool_printf(
        pool, "%s --keep saves the output, and --check can test it.",
        is_known(finding_number(found, "difference_pct"))
            ? "{list} {prints|print} numbers up to {difference_pct} off those of {other_run}."
            : "{list} {prints|print} other text than {other_run}.");
}

const struct phrase remark_phrases[] = {
    /* Recording a command. */
    {.kind = "setup_failed",
     .sentence = "The set-up of {list} {cause}. Mend it, and record again."},
    {.kind = "command_failed", .sentence = "{list} {cause}[ in round {round}]."},
    {.kind = "left_running",
     .sentence = "{list} {cause}, so the time would be wrong. End the command with \"wait\"."},
    {.kind = "check_failed",
     .sentence = "The check of the output of {list} {cause}[ in round {round}]."},
    {.kind = "skipped_work",
     .sentence =
         "{list} did under a tenth of the work of {other_run}, with other output, so {it|they} "
         "may have quit early. If the answer is right, prove that with --check."},
    {.kind = "output_differs", .choose = choose_output_differs},
    {.kind = "same_program",
     .sentence = "The set-up made the very same program for {list} as for {other_run}. Unless the "
                 "values make no difference, have it rebuild everything, as with make -B."},
    {.kind = "try_lockstep",
     .sentence =
         "Time ran out after {rounds} rounds, before {list} reached a precision of "
         "{precision_pct}. Try --lockstep, which cancels most noise, or a larger --max-time."},
    {.kind = "out_of_time",
     .sentence = "Time ran out after {rounds} rounds, before {list} reached a precision of "
                 "{precision_pct}. Give a larger --max-time, or use a quieter machine."},
    {.kind = "interrupted",
     .sentence = "The recording of {list} was cut off after {rounds} rounds. Let it finish for a "
                 "more precise answer."},

    /* perf.data. */
    {.kind = "setuid",
     .sentence = "perf may not follow {program}, which is setuid or setgid, so its work is missing "
                 "from {list}. Record a copy of it without that bit."},
    {.kind = "throttled",
     .sentence = "The kernel throttled the sampling of {list}, so samples are missing. Record with "
                 "a lower -F."},
    {.kind = "overwritten",
     .sentence = "perf kept only the latest samples of {list}. Record without --overwrite."},
    {.kind = "stopped_early",
     .sentence = "perf stopped before the command ended in {list}, so samples are missing."},
    {.kind = "read_through_perf",
     .sentence = "perf script read {list}, since {reason}. So inlining is not undone, and there "
                 "are no lines."},
    {.kind = "unnamed", .item = "{share_pct} of {run}", .choose = choose_unnamed_samples},
    {.kind = "no_debug_info",
     .sentence = "{list} {has|have} no debug information. Compile with -g to undo inlining and to "
                 "see lines."},
    {.kind = "compressed_debug_info",
     .sentence =
         "The debug information of {list} cannot be unpacked, so inlining is not undone. zstd "
         "needs elfutils 0.189; objcopy --decompress-debug-sections unpacks it for any."},
    {.kind = "damaged_debug_info",
     .sentence = "The debug information of {list} is damaged, so lines and inlined functions are "
                 "missing. Build the program again."},
    {.kind = "missing_dwo",
     .sentence = "The .dwo files of {list} are missing, so inlining is not undone. Keep them, or "
                 "compile without -gsplit-dwarf."},
    {.kind = "line_tables_only",
     .sentence =
         "{list} {was|were} compiled with -gline-tables-only, which drops the full names of "
         "inlined functions, so their time may stay in their callers. Compile with plain -g."},

    /* Loops in machine code. */
    {.kind = "other_instruction_set",
     .sentence = "ovdiff decodes only x86-64 code, so it shows lines and no loops for {list}."},
    {.kind = "huge_function",
     .sentence = "A hot function of {list} is too large to decode, so it has lines and no loops."},
    {.kind = "unknown_instructions",
     .sentence = "Hot code of {list} has instructions that ovdiff cannot decode, so it has lines "
                 "and no loops."},

    /* perf's text. */
    {.kind = "absurd_periods",
     .sentence = "In {run}, {share_pct} of the total is in samples with an absurd period. The "
                 "largest is on line {line}, in {function}, with {period} where the others average "
                 "{usual_period}. Record it again."},

    /* MAQAO, and timings. */
    {.kind = "timings_left_out",
     .sentence = "The timings of {left_out} are left out, since nothing times every repeat of "
                 "{untimed}. Time every build, or give the timings alone."},
    {.kind = "fastest_left_out",
     .sentence = "QaaS's fastest build, {build} ({wall_time_s}), has no profile here."},
    {.kind = "builds_left_out",
     .sentence = "Builds with no profile are left out: {left_out}. Give "
                 "qaas_compilers.csv alone to rank them all."},
    {.kind = "multicore_left_out",
     .sentence = "QaaS's multicore runs are left out. Give {left_out} for them."},

    /* Other profilers. */
    {.kind = "nsys_truncated_names",
     .sentence =
         "nsys shortened long kernel names in {list}, so kernels that start alike are added "
         "up. Use nsys stats --format csv to keep them whole."},
    {.kind = "uprof_truncated_total",
     .sentence = "uProf did not list every process or module of {list}, so the total is a lower "
                 "bound. Report with a larger --cutoff."},
    {.kind = "gprof_start_up",
     .sentence = "gprof charges {list} to start-up code such as frame_dummy. That time belongs to "
                 "functions whose symbols it skipped, such as clones.",
     .item = "{share_pct} of {run}"},
    {0},
};
