/* Faults in the pack that an import made, told in the terms of the file that it came from. */
#pragma once

#include "import/job.h"

/* Adds an error for each way in which the result breaks the content schema. */
void import_check_schema(struct import_job *job);
