/* Counts what the instructions of a loop do. */
#pragma once

#include "code/control_flow.h"
#include "model/places.h"

/* Fills in the features that the loop's own instructions show, and makes the others NaN. */
void features_count(struct pool *pool, const struct control_flow *flow, const struct cycle *cycle,
                    double features[LOOP_FEATURE_COUNT]);
