/*
 * solve_ may be Fortran's solve or a C function of its own, and set_mp_limit_ may be set::limit.
 * Such a name joins the other spelling unless one run has both.
 */
#pragma once

#include "match/functions/matcher.h"

void link_fortran_families(struct matcher *matcher);
