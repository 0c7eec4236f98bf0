#include "read/recording/threads.h"

#include "model/busiest.h"

/* A thread works if it has this many samples, and this share of the busiest thread's. */
#define FEWEST_SAMPLES_OF_WORK 8
#define LEAST_SHARE_OF_WORK 0.01
/* A process that starts others, such as a shell or mpirun, must do much more to be a worker. */
#define LEAST_SHARE_OF_LAUNCHER 0.25

/* Consecutive samples mostly come from one thread, so that one is tried first. */
static uint32_t thread_index(struct threads *threads, uint32_t process, uint32_t id)
{
    const struct thread *latest = threads->list.count ? &threads->list.at[threads->latest] : NULL;
    if (latest && latest->id == id && latest->process == process)
        return threads->latest;
    uint32_t at =
        *map_insert(threads->pool, &threads->by_id, key_pair(process, id), threads->list.count);
    if (at == threads->list.count)
        VEC_PUSH(threads->pool, threads->list,
                 (struct thread){process, id, 0, {UINT64_MAX, 0}, false});
    return threads->latest = at;
}

void threads_add_sample(struct threads *threads, uint32_t process, uint32_t id, uint64_t time)
{
    uint32_t at = thread_index(threads, process, id);
    threads->list.at[at].samples++;
    time_range_include(&threads->list.at[at].sampled, time);
}

void threads_find_workers(struct threads *threads, const struct processes *processes)
{
    struct map launchers = {0};
    VEC_EACH (change, processes->changes)
        if (change->kind == CHANGE_FORK)
            map_add(threads->pool, &launchers, key_number(change->parent));
    double most = 0;
    VEC_EACH (thread, threads->list)
        most = larger(most, thread->samples);
    VEC_EACH (thread, threads->list) {
        bool launches = map_get(&launchers, key_number(thread->process)) != NO_INDEX;
        double share = launches ? LEAST_SHARE_OF_LAUNCHER : LEAST_SHARE_OF_WORK;
        thread->is_worker =
            thread->samples >= fmin(most, larger(FEWEST_SAMPLES_OF_WORK, share * most));
    }
}

/* A worker starts or ends. */
struct thread_event {
    uint64_t time;
    uint32_t process;
    int change;
};

static int by_time(const void *left, const void *right)
{
    const struct thread_event *a = left, *b = right;
    return a->time != b->time ? ORDER(a->time, b->time) : ORDER(b->change, a->change);
}

/* Programs that a script runs in turn are not parallel, so this counts the most at any one time. */
void threads_describe(const struct threads *threads, struct profile *profile)
{
    VEC(struct thread_event) events = {0};
    VEC_EACH (thread, threads->list) {
        if (thread->is_worker) {
            VEC_PUSH(threads->pool, events,
                     (struct thread_event){thread->sampled.start, thread->process, 1});
            VEC_PUSH(threads->pool, events,
                     (struct thread_event){thread->sampled.end, thread->process, -1});
        }
    }
    VEC_SORT(events, by_time);
    struct map threads_by_process = {0};
    double working = 0, processes = 0, *figures = profile->figures;
    VEC_EACH (event, events) {
        uint32_t *own =
            map_insert(threads->pool, &threads_by_process, key_number(event->process), 0);
        processes -= *own > 0;
        *own += (uint32_t)event->change;
        processes += *own > 0;
        working += event->change;
        figures[FIGURE_THREADS] = larger(figures[FIGURE_THREADS], working);
        figures[FIGURE_PROCESSES] = larger(figures[FIGURE_PROCESSES], processes);
    }
}

struct thread_cost {
    uint32_t thread, symbol;
    double weight;
};

void thread_costs_add(struct thread_costs *costs, struct threads *threads,
                      const struct perf_sample *sample, uint32_t symbol, double weight)
{
    costs->samples++;
    costs->weight += weight;
    costs->seconds += (double)sample->running / 1e9;
    /* With one thread, the rows themselves are that thread's. */
    if (threads->list.count == 1)
        return;
    uint32_t thread = thread_index(threads, sample->process, sample->thread);
    uint32_t at =
        *map_insert(threads->pool, &costs->by_key, key_pair(thread, symbol), costs->list.count);
    if (at == costs->list.count)
        VEC_PUSH(threads->pool, costs->list, (struct thread_cost){thread, symbol, 0});
    costs->list.at[at].weight += weight;
}

static int by_thread(const void *left, const void *right)
{
    const struct thread_cost *a = left, *b = right;
    return a->thread != b->thread ? ORDER(a->thread, b->thread) : ORDER(a->symbol, b->symbol);
}

void thread_costs_describe(struct thread_costs *costs, const struct threads *threads,
                           const struct symbols *symbols, struct profile *profile)
{
    struct busiest *all = busiest_new(threads->pool, symbols);
    struct busiest *workers = busiest_new(threads->pool, symbols);
    VEC_SORT(costs->list, by_thread);
    VEC_EACH (cost, costs->list) {
        busiest_add(all, cost->symbol, cost->weight);
        if (threads->list.at[cost->thread].is_worker)
            busiest_add(workers, cost->symbol, cost->weight);
        if (cost == &VEC_LAST(costs->list) || cost[1].thread != cost->thread) {
            busiest_end_worker(all);
            busiest_end_worker(workers);
        }
    }
    for (size_t row = 0; row < profile->symbols.count; row++) {
        uint32_t symbol = profile->symbols.at[row];
        double own = profile_value(
            profile, row,
            profile_measure(profile).total == FIGURE_SAMPLES ? METRIC_SAMPLES : METRIC_EVENTS);
        double weight = own;
        if (costs->list.count)
            weight = or_zero(busiest_cost(all, symbol, costs->weight / costs->samples));
        profile_set_value(profile, row, METRIC_MAX_TIME,
                          round_places(costs->seconds * weight / costs->weight, 9));
        if (own > 0)
            profile_set_value(profile, row, METRIC_THREADS,
                              larger(busiest_workers(workers, symbol), 1));
    }
}
