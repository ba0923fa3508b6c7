/* Files of other kinds, which must not pass for sheets. */
#include "import/job.h"

/* A sheet's title may start with a bracket too: "[Draft] Items". */
bool foreign_looks_like_json(const char *start) {
    if (text_starts_with(start, "//") || text_starts_with(start, "/*"))
        return strchr(start, '{') != NULL;
    return *start == '{' ||
           (*start == '[' && strchr("{[]\"/", start[1 + strspn(start + 1, " \t\r\n")]));
}

bool foreign_refuse_text(struct import_job *job, const char *start) {
    if (text_starts_with(start, "```"))
        job_error(job, WHOLE_FILE,
                  "The file is inside a Markdown code fence. Remove the ``` lines.");
    else if (*start == '<' && strstr(start, "</"))
        job_error(job, WHOLE_FILE, "This is XML or a web page. Save the sheet as CSV UTF-8.");
    return job_failed(job);
}
