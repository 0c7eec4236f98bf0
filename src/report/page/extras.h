/* What a page shows beyond other reports. api/page_extras.c makes it when a page is written. */
#pragma once

#include "compare/breakdown.h"
#include "compare/paths/flame.h"
#include "compare/paths/links.h"
#include "report/comparison.h"

struct page_extras {
    /* Each is the comparison against another baseline. It has no gate, and no chosen rows. */
    VEC(const comparison *) other_baselines;
    size_t baselines_left_out;
    struct flame flame;
    link_list links[2]; /* These are the links of the hot rows, by enum direction. */
    struct breakdown categories;
};
