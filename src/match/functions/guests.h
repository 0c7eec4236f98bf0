/* Tells from source ranges alone that one function, the guest, was inlined in another, its host. */
#pragma once

#include "match/loops/editions.h"

struct guest {
    uint32_t function, host;
    const line_set *lines;
    uint64_t size; /* in lines */
};

typedef VEC(struct guest) guest_list;

/* In order of their hosts, and the smallest guest of a host first. */
guest_list guests_find(struct pool *pool, const struct edition *edition,
                       const struct functions *functions);
