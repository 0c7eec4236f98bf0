/*
 * Understands perf's event names: cycles:u, cpu/cycles/Pu, cpu_core/cycles/P, sched:sched_switch.
 */
#pragma once

#include "model/profile.h"

/* Returns one spelling for all names that count the same thing, but keeps a core type. */
const char *event_canonical(struct pool *pool, struct span name);
/* Returns that spelling without the core type. */
const char *event_family(struct pool *pool, struct span name);
/* Tells whether --event `wanted` asks for this event. */
bool event_matches(struct pool *pool, struct span name, struct span wanted);
/* Tells whether its periods are nanoseconds of CPU time. */
bool event_is_clock(struct span name);
/* Returns a higher number for an event that is closer to time. */
int event_preference(struct span name);

/* Records which event a profile counts. */
void event_describe(struct profile *profile, struct span name);
