/* What MAQAO records about a run as a whole, under the many names that its versions use. */
#pragma once

#include "io/sheet.h"
#include "model/profile.h"

/* Records one labelled value, unless the label is of no interest or the value is known already. */
void summary_record(struct profile *profile, const struct input *input, struct span label,
                    struct span value);
bool summary_knows(struct span label);
