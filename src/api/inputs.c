/*
 * Implements the public calls that build a profile from a caller's figures, and read inputs from
 * memory.
 */
#include "assemble/read.h"
#include "base/text.h"
#include "read/common/event.h"
#include "read/reading.h"

struct given_row {
    const char *name, *module, *source;
    struct values values;
};

struct ovdiff_profile {
    struct pool *pool;
    struct profile *totals; /* `totals` holds the figures, facts and traits, but no rows. */
    parameter_list parameters;
    VEC(struct given_row) rows;
};

/* A library user may set only these figures and facts. The rest describe one tool's output. */
static const char *const settable_figures[] = {"wall_time_s", "profiled_time_s", "cpu_time_s",
                                               "events",      "samples",         "lost_samples",
                                               "threads",     "processes"};
static const char *const settable_facts[] = {"event",     "compiler", "flags", "host",
                                             "processor", "command",  "date",  "remark"};

/* A call carries the arguments of a public function through pool_try. */
struct call {
    ovdiff_profile *profile;
    ovdiff_value figure;
    const char *key, *text, *module, *source;
    const ovdiff_value *values;
    size_t count;
};

static void create(struct pool *pool, void *context)
{
    ovdiff_profile *profile = POOL_NEW(pool, ovdiff_profile);
    *profile = (ovdiff_profile){.pool = pool, .totals = profile_new(pool)};
    *(ovdiff_profile **)context = profile;
}

ovdiff_profile *ovdiff_profile_new(ovdiff_error *error)
{
    ovdiff_profile *profile = NULL;
    return pool_build(create, &profile, error) ? profile : NULL;
}

void ovdiff_profile_free(ovdiff_profile *profile)
{
    if (profile)
        pool_free(profile->pool);
}

/* Returns the index of the key in a list, and fails if the list lacks it. */
static size_t find_key(struct pool *pool, const char *key, const char *const *keys, size_t count)
{
    for (size_t i = 0; key && i < count; i++)
        if (!strcmp(keys[i], key))
            return i;
    pool_fail(pool, OVDIFF_ERROR_OPTION, "'%s' is not one of %s", key ? key : "",
              text_list(pool, &(string_list){(const char **)keys, count, count}, count));
}

static double checked(struct pool *pool, ovdiff_value given)
{
    if (given.value < 0 || given.value > LARGEST_NUMBER)
        pool_fail(pool, OVDIFF_ERROR_OPTION, "%s: expected a number from 0 to %g, not %g",
                  given.key, LARGEST_NUMBER, given.value);
    return given.value < SMALLEST_NUMBER ? 0 : given.value;
}

static void set_figure(struct pool *pool, void *context)
{
    const struct call *call = context;
    find_key(pool, call->figure.key, settable_figures, COUNT_OF(settable_figures));
    size_t figure = find_key(pool, call->figure.key, figure_keys, FIGURE_COUNT);
    call->profile->totals->figures[figure] = checked(pool, call->figure);
}

bool ovdiff_profile_set_figure(ovdiff_profile *profile, const char *key, double value,
                               ovdiff_error *error)
{
    struct call call = {.profile = profile, .figure = {key, value}};
    return pool_try(profile->pool, set_figure, &call, error);
}

static void set_fact(struct pool *pool, void *context)
{
    const struct call *call = context;
    find_key(pool, call->key, settable_facts, COUNT_OF(settable_facts));
    size_t fact = find_key(pool, call->key, fact_keys, FACT_COUNT);
    call->profile->totals->facts[fact] = text_keep(pool, span_of(call->text));
}

bool ovdiff_profile_set_fact(ovdiff_profile *profile, const char *key, const char *text,
                             ovdiff_error *error)
{
    struct call call = {.profile = profile, .key = key, .text = text};
    return pool_try(profile->pool, set_fact, &call, error);
}

static void set_parameter(struct pool *pool, void *context)
{
    const struct call *call = context;
    if (!call->key || !*call->key || !call->text)
        pool_fail(pool, OVDIFF_ERROR_OPTION, "a parameter needs a name and a value");
    parameters_set(pool, &call->profile->parameters, span_of(call->key), span_of(call->text));
}

bool ovdiff_profile_set_parameter(ovdiff_profile *profile, const char *name, const char *value,
                                  ovdiff_error *error)
{
    struct call call = {.profile = profile, .key = name, .text = value};
    return pool_try(profile->pool, set_parameter, &call, error);
}

void ovdiff_profile_set_failed(ovdiff_profile *profile)
{
    profile->totals->traits[TRAIT_FAILED] = true;
}

static void add_function(struct pool *pool, void *context)
{
    const struct call *call = context;
    struct given_row row = {.name = text_keep(pool, span_of(call->text)),
                            .module = text_keep(pool, span_of(call->module)),
                            .source = text_keep(pool, span_of(call->source))};
    if (!row.name)
        pool_fail(pool, OVDIFF_ERROR_OPTION, "a function has no name");
    const char *keys[METRIC_COUNT];
    for (enum metric metric = 0; metric < METRIC_COUNT; metric++)
        keys[metric] = metrics[metric].key;
    values_clear(&row.values);
    for (size_t i = 0; i < call->count; i++) {
        size_t metric = find_key(pool, call->values[i].key, keys, METRIC_COUNT);
        row.values.of[metric] = checked(pool, call->values[i]);
    }
    VEC_PUSH(pool, call->profile->rows, row);
}

bool ovdiff_profile_add_function(ovdiff_profile *profile, const char *name, const char *module,
                                 const char *source, const ovdiff_value *values, size_t count,
                                 ovdiff_error *error)
{
    struct call call = {.profile = profile,
                        .text = name,
                        .module = module,
                        .source = source,
                        .values = values,
                        .count = count};
    return pool_try(profile->pool, add_function, &call, error);
}

/* Adds up a metric over the functions. Returns NaN if no function has the metric. */
static double sum_of(const ovdiff_profile *given, enum metric metric)
{
    double sum = ABSENT;
    VEC_EACH (row, given->rows)
        sum = add_known(sum, row->values.of[metric]);
    return round_noise(sum, sum);
}

/*
 * A profiled time, or a count of events or samples, that was not given is the sum over the
 * functions. A given CPU time stands in for the profiled time.
 */
static void complete_totals(const ovdiff_profile *given, struct profile *profile)
{
    double *figures = profile->figures;
    if (!is_known(figures[FIGURE_PROFILED_TIME]) && !is_known(figures[FIGURE_CPU_TIME]))
        figures[FIGURE_PROFILED_TIME] = sum_of(given, METRIC_TIME);
    if (!is_known(figures[FIGURE_EVENTS]))
        figures[FIGURE_EVENTS] = sum_of(given, METRIC_EVENTS);
    if (!is_known(figures[FIGURE_SAMPLES]))
        figures[FIGURE_SAMPLES] = sum_of(given, METRIC_SAMPLES);
    if (figures[FIGURE_SAMPLES] > 0)
        figures[FIGURE_SAMPLING_ERROR] = round_ratio(100 / sqrt(figures[FIGURE_SAMPLES]));
    if (given->totals->facts[FACT_EVENT])
        event_describe(profile, span_of(given->totals->facts[FACT_EVENT]));
}

static void add_rows(struct reading *reading, const struct input *input,
                     const ovdiff_profile *given, struct profile *profile)
{
    const double rounding_allowed = 1.01;
    struct measure measure = profile_measure(profile);
    const char *key = metrics[measure.cost].key;
    double total = measure.total == FIGURE_COUNT ? 100 : profile->figures[measure.total];
    if (measure.total == FIGURE_COUNT && !given->rows.count && !profile->traits[TRAIT_FAILED])
        input_fail(input, "the profile has neither a total nor a function");
    if (sum_of(given, measure.cost) > total * rounding_allowed)
        input_fail(input, "the functions' %s adds up to %g, of a total of %g; leave out callees",
                   key, sum_of(given, measure.cost), total);
    VEC_EACH (row, given->rows) {
        struct values values = row->values;
        if (!is_known(values.of[measure.cost]))
            input_fail(input, "%.80s has no %s", row->name, key);
        if (!is_known(values.of[METRIC_COVERAGE]))
            values.of[METRIC_COVERAGE] = percent(values.of[measure.cost], total);
        uint32_t symbol = reading_symbol(reading, input, span_of(row->name), span_of(row->module),
                                         span_of(row->source));
        profile_add_row(profile, symbol, &values);
    }
}

static void read_given_profile(struct reading *reading, const void *context)
{
    const ovdiff_profile *given = context;
    const struct input input = {.pool = reading->scratch, .path = reading->path};
    struct profile *profile = reading_add_run(reading, NO_SPAN);
    profile_copy_totals(profile, given->totals);
    parameters_copy(reading->kept, &VEC_LAST(reading->runs).parameters, &given->parameters);
    complete_totals(given, profile);
    add_rows(reading, &input, given, profile);
    profile->traits[TRAIT_TRUNCATED] =
        reading_check_shares(reading, profile_sum(profile, METRIC_COVERAGE), 0);
}

struct request {
    const ovdiff_input *inputs;
    size_t count;
    const ovdiff_options *options;
    ovdiff_profiles *profiles;
};

static struct argument argument_of(struct pool *pool, const ovdiff_input *input, size_t number)
{
    if (input->profile ? input->bytes != NULL : !input->bytes && !input->path)
        pool_fail(pool, OVDIFF_ERROR_OPTION, "input %zu: expected a path, bytes or a profile",
                  number);
    const char *name = text_keep(pool, span_of(input->name));
    const char *label = name ? name : pool_printf(pool, "input %zu", number);
    return (struct argument){.name = name,
                             .path = input->path ? input->path : label,
                             .bytes = {input->bytes, input->size},
                             .read = input->profile ? read_given_profile : NULL,
                             .context = input->profile};
}

static void read_all(struct pool *pool, void *context)
{
    struct request *request = context;
    struct argument *arguments = POOL_ARRAY(pool, struct argument, request->count);
    for (size_t i = 0; i < request->count; i++)
        arguments[i] = argument_of(pool, &request->inputs[i], i + 1);
    ovdiff_error error;
    request->profiles = read_arguments(arguments, request->count, request->options, &error);
    if (!request->profiles)
        pool_raise(pool, &error);
}

ovdiff_profiles *ovdiff_read_inputs(const ovdiff_input *inputs, size_t count,
                                    const ovdiff_options *options, ovdiff_error *error)
{
    struct request request = {inputs, count, options, NULL};
    pool_run(read_all, &request, error);
    return request.profiles;
}
