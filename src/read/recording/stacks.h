/* Finds a sample's callers, in the chain that the kernel gave or in a copy of the user's stack. */
#pragma once

#include "read/recording/naming.h"
#include "read/recording/samples.h"

/* On some processors a call leaves its return address in a link register, and not on the stack. */
enum link_register {
    LINK_REGISTER_NONE,
    LINK_REGISTER_SAMPLED, /* On AArch64, perf record -g samples it. */
    LINK_REGISTER_IN_CHAIN /* On POWER, the kernel puts it second in the chain. */
};

struct sample_stack {
    const struct processes *processes;
    struct naming *naming;
    enum link_register link_register;
    id_list frames; /* These are symbols or places, with the leaf first. */
    const struct perf_sample *sample;
    const struct address_space *user, *kernel;
};

struct sample_stack stack_new(const struct processes *processes, struct naming *naming);
/* Moves on to a sample, and returns the index of its hit. */
uint32_t stack_start(struct sample_stack *stack, const struct perf_sample *sample);
/* Fills in that sample's frames. */
void stack_read(struct sample_stack *stack, uint32_t hit);

bool event_has_stacks(const struct event *event);

bool stacks_can_be_read(const struct recording *recording, const struct event *event);
