/* Lets a job clean up before Ctrl-C or kill ends the process, with no handler and no globals. */
#pragma once

#include "base/pool.h"

#include <signal.h>

/*
 * Blocks SIGINT, SIGTERM and their like on this thread until the pool is freed, so that clean-ups
 * deferred after this call run before such a signal ends the process. Signals that the caller
 * already handles, ignores or blocks are left alone. Returns the signals that were blocked.
 */
const sigset_t *signals_hold(struct pool *pool);
bool signals_arrived(const sigset_t *held);
