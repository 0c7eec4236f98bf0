/* The Functions and Loops page of one experiment. */
#pragma once

#include "read/reading.h"
#include "read/sheet.h"

/* Adds its runs, unfinished, and tells how the page prints numbers. */
struct number_style single_page_read(struct reading *reading, struct input *input);
