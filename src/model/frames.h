/* Recognises, by name, the system's functions that start a program or a thread. */
#pragma once

#include "base/span.h"

static inline bool frame_starts_thread(struct span name)
{
    return span_in(name, "_start __libc_start_main __libc_start_main_impl __libc_start_call_main "
                         "start_thread thread_start clone clone3 __clone __clone3 __GI___clone "
                         "__GI___clone3 gomp_thread_start runtime.goexit runtime.goexit.abi0 "
                         "secondary_startup_64 secondary_startup_64_no_verify common_startup_64 "
                         "ret_from_fork ret_from_fork_asm");
}

static inline bool frame_starts_program(struct span name)
{
    return frame_starts_thread(name) || span_in(name, "main MAIN__");
}

/*
 * gprof ignores symbols such as f.constprop.0, and charges their time to the symbol before them in
 * the binary. Time in the start-up helpers listed here therefore belongs to some unknown function.
 */
static inline bool is_gprof_stand_in(struct span name)
{
    return span_in(name, "frame_dummy _init _fini __do_global_dtors_aux register_tm_clones "
                         "deregister_tm_clones");
}
