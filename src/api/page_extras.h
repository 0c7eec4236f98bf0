/* Works out what only a page shows, so that no other report pays for it. */
#pragma once

#include "report/page/extras.h"

const struct page_extras *page_extras_make(struct pool *pool, const comparison *c);
