#include "model/places.h"

const struct loop_feature_info loop_features[LOOP_FEATURE_COUNT] = {
    [LOOP_VECTORIZATION] = {"vectorization_pct", "Vectorised (%)", false},
    [LOOP_VECTOR_LENGTH] = {"vector_length_pct", "Vector length use (%)", false},
    [LOOP_INSTRUCTIONS] = {"instructions", "Instructions", false},
    [LOOP_STACK_REFERENCES] = {"stack_references", "Stack references", true},
    [LOOP_OPERATIONS] = {"fp_operations", "Floating-point operations", true},
    [LOOP_DIVISIONS] = {"divisions", "Divisions", true},
    [LOOP_UNROLL_FACTOR] = {"unroll_factor", "Iterations a pass", false},
    [LOOP_SPEEDUP_IF_VECTORIZED] = {"speedup_if_vectorized", "Speed-up if vectorised", false},
    [LOOP_VECTOR_BITS] = {"vector_bits", "Vector width (bits)", false},
    [LOOP_PACKED] = {"packed_pct", "Arithmetic in vectors (%)", true},
    [LOOP_ELEMENTS] = {"elements", "Elements a pass", false},
    [LOOP_FMAS] = {"fmas", "FMA instructions", true},
    [LOOP_GATHERS] = {"gathers", "Gathers and scatters", true},
    [LOOP_LANE_ADDITIONS] = {"lane_additions", "Lanes added one by one", true},
    [LOOP_VECTOR_VERSION_BITS] = {"vector_version_bits", "Idle vector version (bits)", false},
    [LOOP_INNERMOST] = {"innermost", NULL, false},
    [LOOP_FINGERPRINT] = {"fingerprint", NULL, false},
};

bool loop_lies_in(const struct loop *loop, const struct loop *outer)
{
    while (loop && loop != outer)
        loop = loop->parent;
    return loop;
}

bool place_is_extent(const struct place *place)
{
    return !place->loop && !place->call_count && place->source && place->source->is_set;
}

bool place_has_line(const struct place *place)
{
    return place->call_count || (place->source && !place->source->is_set);
}

/*
 * Narrows a cluster of a loop's lines, such as 3-3,10-14,20-20, to 10-14. A lone line at either end
 * is usually a statement from outside the loop that the compiler moved into it.
 */
static struct source_range without_lone_ends(const struct source *lines,
                                             struct source_range cluster)
{
    struct source_range wide = {cluster.file, UINT32_MAX, 0};
    for (const struct source_range *at = lines->ranges; at < lines->ranges + lines->count; at++) {
        if (at->last > at->first && source_ranges_overlap(*at, cluster)) {
            wide.first = at->first < wide.first ? at->first : wide.first;
            wide.last = at->last > wide.last ? at->last : wide.last;
        }
    }
    return wide.last ? wide : cluster;
}

struct source_range loop_own_range(struct pool *pool, const struct loop *loop,
                                   struct source_range function_start)
{
    /*
     * Lines of a loop with more than this many lines between them are taken to be in different
     * functions.
     */
    const uint32_t widest_gap = 9;
    struct source_range best = NO_RANGE;
    source_range_list clusters = source_ranges_of(pool, loop->lines, widest_gap);
    VEC_EACH (cluster, clusters) {
        struct source_range range = without_lone_ends(loop->lines, *cluster);
        if (span_equal(range.file, function_start.file) && cluster->last >= function_start.first)
            return range;
        best = !best.first || source_range_is_likelier_own(range, best) ? range : best;
    }
    return best;
}
