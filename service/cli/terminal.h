/* Talking to whoever ran the command. All of it goes to standard error. */
#pragma once

#include "base/buffer.h"

/* Says why the command fails. Returns false, for `return cli_error(...)`. */
PRINTF_LIKE(1) bool cli_error(const char *format, ...);
/* From now on errors are lines of the log, in its format. */
void cli_errors_to_log(void);

/* Until progress_end(), says now and then that `doing` is still going on. A quick job says nothing.
 */
NEVER_NULL struct progress *progress_begin(const char *doing);
void progress_end(struct progress *progress);

/* One line of standard input, without its end. A terminal gets `prompt`, and does not echo. */
bool terminal_read_hidden(const char *prompt, struct buffer *line);
