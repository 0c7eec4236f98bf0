#include "model/runs.h"

#include "base/limits.h"
#include "base/text.h"

bool run_has_trait(const struct run *run, enum trait trait)
{
    VEC_EACH (profile, run->repeats)
        if ((*profile)->traits[trait])
            return true;
    return false;
}

bool run_failed(const struct run *run)
{
    return run_has_trait(run, TRAIT_FAILED);
}

bool run_has_remark(const struct run *run, const char *kind)
{
    VEC_EACH (profile, run->repeats)
        if (findings_have(&(*profile)->remarks, kind, NO_INDEX))
            return true;
    return false;
}

const char *run_left_out(const struct run *run)
{
    VEC_EACH (profile, run->repeats)
        VEC_EACH (remark, (*profile)->remarks)
            if (finding_text(remark, LEFT_OUT_KEY))
                return finding_text(remark, LEFT_OUT_KEY);
    return NULL;
}

const char *run_fact(const struct run *run, enum fact fact)
{
    VEC_EACH (profile, run->repeats)
        if ((*profile)->facts[fact])
            return (*profile)->facts[fact];
    return NULL;
}

double run_figure(const struct run *run, enum figure figure)
{
    double values[LIMIT_REPEATS];
    size_t count = 0;
    VEC_EACH (profile, run->repeats)
        count += is_known(values[count] = (*profile)->figures[figure]);
    return median(values, count);
}

double run_median(const struct run *run, double (*value_of)(const struct profile *))
{
    double values[LIMIT_REPEATS];
    size_t count = 0;
    VEC_EACH (profile, run->repeats)
        count += is_known(values[count] = value_of(*profile));
    return median(values, count);
}

void parameters_set(struct pool *pool, parameter_list *parameters, struct span name,
                    struct span value)
{
    struct parameter added = {name.length ? text_keep(pool, name) : "",
                              value.length ? text_keep(pool, value) : ""};
    VEC_EACH (parameter, *parameters) {
        if (!strcmp(parameter->name, added.name)) {
            *parameter = added;
            return;
        }
    }
    if (parameters->count == LIMIT_PARAMETERS)
        pool_fail(pool, OVDIFF_ERROR_INPUT, "a run has more parameters than the limit of %d",
                  LIMIT_PARAMETERS);
    VEC_PUSH(pool, *parameters, added);
}

void parameters_copy(struct pool *pool, parameter_list *parameters, const parameter_list *more)
{
    VEC_EACH (parameter, *more)
        parameters_set(pool, parameters, span_of(parameter->name), span_of(parameter->value));
}

const char *parameters_get(const parameter_list *parameters, const char *name)
{
    VEC_EACH (parameter, *parameters)
        if (!strcmp(parameter->name, name))
            return parameter->value;
    return NULL;
}

const char *run_parameter(struct pool *pool, const struct run *run, const char *name)
{
    static const enum figure measured[] = {FIGURE_THREADS, FIGURE_PROCESSES};
    const char *value = parameters_get(&run->parameters, name);
    for (size_t i = 0; !value && i < COUNT_OF(measured); i++)
        if (!strcmp(name, figure_keys[measured[i]]) && is_known(run_figure(run, measured[i])))
            value = pool_printf(pool, "%.0f", run_figure(run, measured[i]));
    return value;
}

void ovdiff_profiles_free(ovdiff_profiles *profiles)
{
    if (profiles)
        pool_free(profiles->pool);
}

double run_active_time(const struct run *run)
{
    double measured = run_median(run, profile_active_time);
    return is_known(measured)
               ? measured
               : run_figure(run, FIGURE_THREADS) * run_figure(run, FIGURE_PROFILED_TIME);
}
