#include "read/recording/stamp.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <unistd.h>

/* A stamp is a line of text that is padded to a fixed size, so byte order does not matter. */
#define STAMP_START "#ovdiff"
#define STAMP_SIZE 64

void stamp_append(struct pool *pool, const char *path, const struct stamp *stamp)
{
    const char *fields = pool_printf(pool, STAMP_START " %016" PRIx64 " %" PRIu64 " %.9f",
                                     stamp->recording, stamp->round, stamp->seconds);
    const char *line = pool_printf(pool, "%-*s\n", STAMP_SIZE - 1, fields);
    int file = open(path, O_WRONLY | O_APPEND | O_CLOEXEC);
    errno = file < 0 ? errno : ENOSPC;
    bool is_written = file >= 0 && write(file, line, STAMP_SIZE) == STAMP_SIZE;
    if ((file >= 0 && close(file)) || !is_written)
        pool_fail(pool, OVDIFF_ERROR_OUTPUT, "%s: %s", path, strerror(errno));
}

bool stamp_read(int file, uint64_t size, struct stamp *stamp)
{
    char line[STAMP_SIZE + 1] = "", *rest = line + strlen(STAMP_START);
    if (size < STAMP_SIZE || pread(file, line, STAMP_SIZE, (off_t)size - STAMP_SIZE) < STAMP_SIZE ||
        !span_starts(span_of(line), STAMP_START))
        return false;
    stamp->recording = strtoull(rest, &rest, 16);
    stamp->round = strtoull(rest, &rest, 10);
    stamp->seconds = number_parse(span_trim(span_of(rest)));
    return stamp->seconds > 0;
}

/*
 * Scales the rows' wall times down if they add up to more than the run's. That happens in a very
 * short run, since each sample counts for a whole sampling period.
 */
static void fit_rows(struct profile *profile, double seconds)
{
    double excess = profile_sum(profile, METRIC_WALL_TIME) / seconds;
    for (size_t row = 0; excess > 1 && row < profile->symbols.count; row++)
        profile_set_value(profile, row, METRIC_WALL_TIME,
                          profile_value(profile, row, METRIC_WALL_TIME) / excess);
}

void stamp_describe(const struct stamp *stamp, struct profile *profile, bool has_wall_time)
{
    profile->facts[FACT_ROUND] =
        pool_printf(profile->pool, "%016" PRIx64 "/%" PRIu64, stamp->recording, stamp->round);
    if (!has_wall_time)
        return;
    profile->figures[FIGURE_WALL_TIME] = stamp->seconds;
    fit_rows(profile, stamp->seconds);
}
