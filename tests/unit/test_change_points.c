/* How often steps are found, over seeded series with 2% noise and one stray night in 30. */
#include "stats/statistics.h"
#include "support.h"

#include <math.h>
#include <stdlib.h>

enum {
    TRIALS = 1000
};

struct trials {
    size_t length;
    double step;
    size_t with_steps, placed;
};

static double gaussian(unsigned short state[3])
{
    return sqrt(-2 * log(1 - erand48(state))) * cos(2 * M_PI * erand48(state));
}

static void run_trials(struct pool *pool, void *context)
{
    struct trials *trials = context;
    unsigned short state[3] = {1, 2, 3};
    double *values = POOL_ARRAY(pool, double, trials->length);
    for (size_t trial = 0; trial < TRIALS; trial++) {
        size_t at = 4 + (size_t)nrand48(state) % (trials->length - 7);
        for (size_t i = 0; i < trials->length; i++)
            values[i] = log((i >= at ? 1 + trials->step : 1) * (1 + 0.02 * gaussian(state)));
        for (size_t i = 0; i < trials->length; i += 30)
            values[(i + (size_t)nrand48(state) % 30) % trials->length] += log(1.1 + erand48(state));
        id_list starts = find_change_points(pool, (struct sample){values, trials->length});
        trials->with_steps += starts.count > 0;
        trials->placed += starts.count == 1 && starts.at[0] + 1 >= at && starts.at[0] <= at + 1;
    }
}

static const size_t lengths[] = {15, 30, 60, 365};

static struct trials try_series(size_t length, double step)
{
    struct trials trials = {.length = length, .step = step};
    pool_free(pool_build(run_trials, &trials, NULL));
    return trials;
}

START_TEST(a_flat_series_rarely_has_a_step)
{
    ck_assert_uint_le(try_series(lengths[_i], 0).with_steps, TRIALS / 20);
}
END_TEST

START_TEST(a_step_of_8_percent_is_placed_within_one_night)
{
    ck_assert_uint_ge(try_series(lengths[_i], 0.08).placed, TRIALS * 9 / 10);
}
END_TEST

void add_change_point_tests(TCase *tests)
{
    tcase_add_loop_test(tests, a_flat_series_rarely_has_a_step, 0, COUNT_OF(lengths));
    tcase_add_loop_test(tests, a_step_of_8_percent_is_placed_within_one_night, 1,
                        COUNT_OF(lengths));
}
