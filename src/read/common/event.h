/* Understands perf's event names, such as cycles:u, cpu_core/cycles/P and sched:sched_switch. */
#pragma once

#include "model/profile.h"

/* Returns one spelling for all names that count the same thing, on whichever type of core. */
const char *event_family(struct pool *pool, struct span name);
/* Returns the "cpu_core" of cpu_core/cycles/, or an empty text if the name has no core type. */
struct span event_core_type(struct span name);
/* Tells whether `--event wanted` asks for the event. If `wanted` is NULL, any event matches. */
bool event_matches(struct span name, const char *wanted);
/* Tells whether the event's periods are nanoseconds of CPU time. */
bool event_is_clock(struct span name);
/* Returns a higher number for an event that is closer to time, and 0 for an unrelated event. */
int event_preference(struct span name);

/* Records which event a profile counts. */
void event_describe(struct profile *profile, struct span name);
