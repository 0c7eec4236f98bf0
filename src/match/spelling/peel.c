#include "match/spelling/layers.h"
#include "model/frames.h"

/* VTune writes an unresolved address as "func@0xf922e0", and uProf as "libgomp.so.1!0x258a6". */
static bool ends_in_address(struct span name)
{
    return span_strip_trailing(&name, is_hex) &&
           (span_is(name, "func@0x") || span_ends(name, "!0x"));
}

static bool is_unresolved(struct span name)
{
    /* Folding tools write an unresolved frame as [module]. VTune uses brackets for runtimes. */
    if (span_first(name) == '[')
        return span_last(name) == ']' && !span_starts(name, "[OpenMP ") &&
               !span_starts(name, "[TBB ");
    if (span_is(name, "unknown_function") || span_is(name, "unknown_kernel_region") ||
        span_is_like(name, "Unknown function") || span_is(name, ".text@start") ||
        span_is(name, "???") || ends_in_address(name) || is_gprof_stand_in(name))
        return true;
    if (span_strip_prefix(&name, "0x"))
        return span_all(name, is_hex);
    return (name.length == 16 && span_all(name, is_hex)) || span_is(name, "0");
}

/* VTune names a loop of f "[Loop at line 12 in f]" or "[Loop@0x401000 in f]". */
static void peel_loop(struct spelling *spelling)
{
    struct span name = spelling->stem;
    const char *in = span_starts(name, "[Loop") && span_strip_suffix(&name, "]")
                         ? span_find(name, " in ")
                         : NULL;
    if (in)
        spelling->stem = span_between(in + strlen(" in "), span_end(name));
}

/* This handles f@plt, memcpy@@GLIBC_2.14, and MAQAO's names for a whole table of stubs. */
static void peel_linker_suffix(struct spelling *spelling)
{
    const char *at = span_find_char(spelling->stem, '@');
    if (!at)
        return;
    struct span suffix = span_between(at + 1, span_end(spelling->stem));
    if (span_starts(spelling->stem, ".plt") || span_starts(spelling->stem, "@plt"))
        spelling->stem = span_of("[plt]");
    else if (at > spelling->stem.at && !span_find_char(suffix, ' ') &&
             (span_starts(suffix, "plt") || span_starts(suffix, "@") ||
              is_upper(span_first(suffix))))
        spelling->stem = span_between(spelling->stem.at, at);
}

struct spelling peel_name(struct pool *pool, struct span raw, bool in_libc)
{
    struct spelling spelling = {.stem = raw, .parameters = NO_SPAN, .tag = NO_SPAN};
    spelling.is_spinning = span_strip_suffix(&spelling.stem, SPINNING_SUFFIX);
    peel_loop(&spelling);
    if (is_unresolved(spelling.stem)) {
        spelling.stem = span_of(UNRESOLVED_NAME);
        spelling.is_unresolved = true;
        return spelling;
    }
    span_strip_suffix(&spelling.stem, " (inlined)");
    if (peel_runtime_marks(pool, &spelling)) {
        peel_signature(pool, &spelling);
        return spelling;
    }
    peel_linker_suffix(&spelling);
    peel_wrappers(&spelling);
    peel_clone_suffixes(&spelling);
    peel_mangling(pool, &spelling);
    peel_signature(pool, &spelling);
    if (!spelling.parameters.length) {
        peel_fortran(pool, &spelling);
        peel_libc_variant(&spelling, in_libc);
    }
    if (!spelling.stem.length)
        spelling.stem = raw;
    return spelling;
}
