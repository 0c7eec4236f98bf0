#include "report/page/axis.h"

enum {
    MOST_TICKS = 5
};

double axis_place(struct axis axis, double value)
{
    if (axis.high <= axis.low)
        return 50;
    value = fmax(axis.low, fmin(value, axis.high));
    if (axis.is_logarithmic)
        return 100 * log(value / axis.low) / log(axis.high / axis.low);
    return 100 * (value - axis.low) / (axis.high - axis.low);
}

/* Returns the least of 1, 2, 5, 10, 20 and so on that reaches the value. */
static double round_up(double value)
{
    double power = pow(10, floor(log10(value)));
    if (value > 5 * power)
        return 10 * power;
    if (value > 2 * power)
        return 5 * power;
    return value > power ? 2 * power : power;
}

tick_list axis_ticks(struct pool *pool, struct axis axis)
{
    tick_list ticks = {0};
    const double gaps = MOST_TICKS - 0.5;
    double step = round_up((axis.high - axis.low) / gaps);
    for (int i = 0; i < MOST_TICKS && axis.high > axis.low; i++) {
        double tick = axis.is_logarithmic
                          ? round_up(axis.low * pow(axis.high / axis.low, i / (gaps + 0.5)))
                          : (ceil(axis.low / step) + i) * step;
        /* Adding 0 turns a negative zero into a plain one. */
        if (tick <= axis.high && (!ticks.count || tick > VEC_LAST(ticks)))
            VEC_PUSH(pool, ticks, tick + 0);
    }
    return ticks;
}
