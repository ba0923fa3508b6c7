#include "model/cluster.h"

const char *const lease_kind_names[] = {"group", "room", "player", "store", "key", "job"};
const char *const shared_job_names[JOB_COUNT] = {"content", "access", "webhook", "webhook_start"};
