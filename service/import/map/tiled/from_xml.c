#include "import/map/tiled/tiled.h"

bool tiled_recognise_xml(const char *start) {
    return *start == '<' && strstr(start, "<map ");
}

cJSON *tiled_from_xml(struct import_job *job, const char *path, struct buffer *text) {
    (void)text;
    job_error(job, AT(.path = path),
              "This is a Tiled map in XML. In Tiled, use File > Export As and choose JSON (.tmj).");
    return NULL;
}
