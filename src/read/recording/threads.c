/* Works out how many threads of a run were working, and the busiest one's cost in each function. */
#include "model/busiest.h"
#include "read/recording/recording.h"

/*
 * A thread counts as a worker if it has at least this many samples and this share of the busiest
 * thread's. The busiest thread always counts.
 */
#define FEWEST_SAMPLES_OF_WORK 8
#define LEAST_SHARE_OF_WORK 0.01
/*
 * A thread of a process that starts others, such as a shell or mpirun, counts as a worker only if
 * it has this larger share of the busiest thread's samples.
 */
#define LEAST_SHARE_OF_LAUNCHER 0.25

struct thread_cost {
    uint32_t thread, symbol;
    double weight;
};

/* A worker's first sample changes the number of working threads by 1, and its last by -1. */
struct thread_change {
    uint64_t time;
    struct process *process;
    int change;
};

struct process *process_get(struct recording *recording, uint32_t id)
{
    struct pool *pool = recording->pool;
    uint32_t at =
        *map_insert(pool, &recording->processes_by_id, key_number(id), recording->processes.count);
    if (at == recording->processes.count)
        VEC_PUSH(pool, recording->processes, POOL_NEW(pool, struct process));
    return recording->processes.at[at];
}

struct thread *thread_get(struct recording *recording, uint32_t process, uint32_t id)
{
    uint32_t at = *map_insert(recording->pool, &recording->threads_by_id, key_pair(process, id),
                              recording->threads.count);
    if (at == recording->threads.count)
        VEC_PUSH(recording->pool, recording->threads,
                 (struct thread){.id = id,
                                 .process_id = process,
                                 .process = process_get(recording, process),
                                 .sampled.start = UINT64_MAX});
    return &recording->threads.at[at];
}

void threads_add_cost(struct recording *recording, const struct sample *sample, uint32_t symbol,
                      double weight)
{
    struct family *family = sample->event->family;
    family->samples++;
    family->weight += weight;
    family->running_seconds += time_range_seconds(sample->ran);
    /* With one thread, the profile's rows already hold that thread's costs. */
    if (recording->threads.count == 1)
        return;
    uint32_t thread = (uint32_t)(sample->thread - recording->threads.at);
    uint32_t at = *map_insert(recording->pool, &family->thread_costs_by_key,
                              key_pair(thread, symbol), family->thread_costs.count);
    if (at == family->thread_costs.count)
        VEC_PUSH(recording->pool, family->thread_costs, (struct thread_cost){thread, symbol, 0});
    family->thread_costs.at[at].weight += weight;
}

static int by_time(const void *left, const void *right)
{
    const struct thread_change *a = left, *b = right;
    return a->time != b->time ? ORDER(a->time, b->time) : ORDER(b->change, a->change);
}

/* Counts the most workers at any one time, since programs that run in turn are not parallel. */
static void count_workers(struct recording *recording, double *figures)
{
    double most = 0, threads = 0, processes = 0;
    VEC_EACH (thread, recording->threads)
        most = larger(most, thread->samples);
    VEC(struct thread_change) changes = {0};
    VEC_EACH (thread, recording->threads) {
        double share = thread->process->has_forked ? LEAST_SHARE_OF_LAUNCHER : LEAST_SHARE_OF_WORK;
        double fewest = fmin(most, larger(FEWEST_SAMPLES_OF_WORK, share * most));
        thread->is_worker = thread->samples > 0 && thread->samples >= fewest;
        if (thread->is_worker) {
            VEC_PUSH(recording->pool, changes,
                     (struct thread_change){thread->sampled.start, thread->process, 1});
            VEC_PUSH(recording->pool, changes,
                     (struct thread_change){thread->sampled.end, thread->process, -1});
        }
    }
    VEC_SORT(changes, by_time);
    VEC_EACH (step, changes) {
        processes -= step->process->working_threads > 0;
        step->process->working_threads += step->change;
        processes += step->process->working_threads > 0;
        threads += step->change;
        figures[FIGURE_THREADS] = larger(figures[FIGURE_THREADS], threads);
        figures[FIGURE_PROCESSES] = larger(figures[FIGURE_PROCESSES], processes);
    }
}

static int by_thread(const void *left, const void *right)
{
    const struct thread_cost *a = left, *b = right;
    return a->thread != b->thread ? ORDER(a->thread, b->thread) : ORDER(a->symbol, b->symbol);
}

static void describe_rows(const struct recording *recording, struct family *family,
                          struct profile *profile)
{
    struct busiest *all = busiest_new(recording->pool, recording->reading->symbols);
    struct busiest *workers = busiest_new(recording->pool, recording->reading->symbols);
    VEC_SORT(family->thread_costs, by_thread);
    VEC_EACH (cost, family->thread_costs) {
        busiest_add(all, cost->symbol, cost->weight);
        if (recording->threads.at[cost->thread].is_worker)
            busiest_add(workers, cost->symbol, cost->weight);
        if (cost == &VEC_LAST(family->thread_costs) || cost[1].thread != cost->thread) {
            busiest_end_worker(all);
            busiest_end_worker(workers);
        }
    }
    enum metric metric = profile_has(profile, METRIC_EVENTS) ? METRIC_EVENTS : METRIC_SAMPLES;
    for (size_t row = 0; row < profile->symbols.count; row++) {
        uint32_t symbol = profile->symbols.at[row];
        double own = profile_value(profile, row, metric), busiest = own;
        if (family->thread_costs.count)
            busiest = or_zero(busiest_cost(all, symbol, family->weight / family->samples));
        profile_set_value(profile, row, METRIC_MAX_TIME,
                          round_places(family->running_seconds * busiest / family->weight, 9));
        if (own > 0)
            profile_set_value(profile, row, METRIC_THREADS,
                              larger(busiest_workers(workers, symbol), 1));
    }
}

void threads_describe(struct recording *recording, struct family *family, struct profile *profile)
{
    double *figures = profile->figures;
    count_workers(recording, figures);
    /*
     * Rows get no figures by thread if the family's samples are not the profile's, as when --event
     * chose one type of core, or if the samples measure no time.
     */
    if (family->samples != figures[FIGURE_SAMPLES] || family->running_seconds == 0)
        return;
    describe_rows(recording, family, profile);
    /*
     * A profile of cycles has no CPU time, so it gets an activity instead: the percentage of the
     * wall time for which the average working thread ran.
     */
    if (!is_known(figures[FIGURE_CPU_TIME]))
        figures[FIGURE_ACTIVITY] = round_ratio(100 * family->running_seconds /
                                               figures[FIGURE_THREADS] / figures[FIGURE_WALL_TIME]);
}
