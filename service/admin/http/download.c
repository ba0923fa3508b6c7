/* Sends a file of any size, a piece at a time. A worker reads each piece, so that a slow disk never
 * holds up the game's loop, as libmicrohttpd's own reading of a file would. */
#include "admin/http/server.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

enum { PIECE_BYTES = 256 * 1024 };

struct download {
    struct task task;
    struct request *request;
    int file;
    uint64_t size;
    /* The worker's while request->querying. `piece_size` is negative once a read has failed. */
    uint64_t piece_offset;
    ssize_t piece_size;
    char piece[PIECE_BYTES];
};

static void read_piece(struct task *task) {
    struct download *download = CONTAINER_OF(task, struct download, task);
    ssize_t size =
        pread(download->file, download->piece, PIECE_BYTES, (off_t)download->piece_offset);
    download->piece_size = size > 0 ? size : -1; /* It is never asked to read at the end. */
}

static void finish_piece(struct task *task) {
    struct request *request = CONTAINER_OF(task, struct download, task)->request;
    request->querying = false;
    request_resume(request);
}

static ssize_t send_piece(void *context, uint64_t offset, char *to, size_t capacity) {
    struct download *download = context;
    struct request *request = download->request;
    if (!request->querying) {
        if (download->piece_size < 0 || request->admin->stop.begun)
            return MHD_CONTENT_READER_END_WITH_ERROR;
        uint64_t sent = offset - download->piece_offset;
        if (sent < (uint64_t)download->piece_size) {
            size_t size = MIN(capacity, (size_t)download->piece_size - sent);
            memcpy(to, download->piece + sent, size);
            return (ssize_t)size;
        }
        download->piece_offset = offset;
        request->querying = true;
        app_offload(request->admin->app, &download->task);
    }
    request_suspend(request);
    return 0;
}

struct MHD_Response *download_response(struct download *download) {
    return MHD_create_response_from_callback(download->size, PIECE_BYTES, send_piece, download,
                                             NULL);
}

static void close_file(void *download) {
    close(((struct download *)download)->file);
}

void reply_download(struct request *request, const char *path, const char *media_type) {
    const char *name = strrchr(path, '/') + 1;
    int file = open(path, O_RDONLY | O_CLOEXEC);
    struct stat status;
    if (file < 0 || fstat(file, &status) != 0) {
        reply_error(request, errno == ENOENT ? REASON_NOT_FOUND : REASON_INTERNAL,
                    "Cannot read %s: %s.", name, strerror(errno));
        if (file >= 0) close(file);
        return;
    }
    struct download *download = request_state(request, sizeof *download, close_file);
    download->task = (struct task){.work = read_piece, .done = finish_piece};
    download->request = request;
    download->file = file;
    download->size = (uint64_t)status.st_size;
    request->reply.download = download;
    request->reply.media_type = media_type;
    reply_header(request, "Content-Disposition",
                 arena_format(&request->arena, "attachment; filename=\"%s\"", name));
    reply_header(request, "X-Accel-Buffering", "no"); /* Or nginx would keep a copy on its disk. */
    reply_ok(request);
}
