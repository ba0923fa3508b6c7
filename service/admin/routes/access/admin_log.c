/* The admin's log, in sentences. A search looks in the sentence that a person would read, which
 * only exists here, so it takes the log from the store a page at a time until it has enough. */
#include "admin/routes/routes.h"
#include "base/text.h"
#include "protocol/info.h"
#include "protocol/log_sentences.h"

enum { LINES_SEARCHED_MAX = 50000 };

struct reading {
    VEC(const char *) words; /* Of the search, folded. Each must be found. */
    int64_t wanted, searched;
    const char *next; /* The cursor after the last line that was looked at, or NULL at the end. */
};

/* Ids are searched too, since a ticket or another log may give only those. */
static bool is_found(const struct reading *reading, const sentence *parts, const char *action) {
    if (!reading->words.count) return true;
    struct buffer text = {0};
    sentence_add_text(parts, &text);
    buffer_format(&text, " %s", action);
    EACH(const struct sentence_part, part, *parts)
        if (part->link[1]) buffer_format(&text, " %s", part->link[1]);
    char *folded = text_fold(buffer_text(&text));
    bool found = true;
    EACH(const char *, word, reading->words) found = found && strstr(folded, *word);
    free(folded);
    buffer_free(&text);
    return found;
}

static void write_line(struct writer *writer, const struct answer_row *row, const sentence *parts) {
    struct buffer text = {0};
    sentence_add_text(parts, &text);
    write_object(writer, NULL);
    write_answer_row_fields(writer, QUERY_ADMIN_LOG, row);
    write_text(writer, "text", buffer_text(&text));
    write_array(writer, "parts");
    EACH(const struct sentence_part, part, *parts) {
        text_list link = {part->link, 0};
        while (link.count < SENTENCE_LINK_PARTS_MAX && part->link[link.count]) link.count++;
        write_object(writer, NULL);
        write_text(writer, "text", part->text);
        if (link.count) write_texts(writer, "link", link);
        write_object_end(writer);
    }
    write_array_end(writer);
    write_object_end(writer);
    buffer_free(&text);
}

static void write_found_lines(struct request *request, const struct catalogue *catalogue) {
    struct reading *reading = request->state;
    const struct answer *answer = &request->query_task.answer;
    const char *next = answer->next;
    struct arena scratch = {0};
    sentence parts = {0};
    EACH(const struct answer_row, row, answer->rows) {
        if (!reading->wanted) {
            next = row[-1].cursor;
            break;
        }
        reading->searched++;
        arena_reset(&scratch);
        sentence_of_log_line(&parts, &row->log_line, catalogue, &scratch);
        if (!is_found(reading, &parts, row->log_line.saved.action)) continue;
        write_line(&request->writer, row, &parts);
        reading->wanted--;
    }
    reading->next = arena_text(&request->arena, next);
    VEC_FREE(parts);
    arena_free(&scratch);
}

static void word_lines(struct request *request);

static void finish_or_read_on(struct request *request) {
    const struct reading *reading = request->state;
    if (!reading->next || !reading->wanted || reading->searched >= LINES_SEARCHED_MAX) {
        reply_page_end(request, reading->next);
        return;
    }
    content_end_turn(request);
    request->query_task.query.after = reading->next;
    query_ask(request, word_lines);
}

static void word_lines(struct request *request) {
    content_read(request, write_found_lines, finish_or_read_on);
}

static void free_reading(void *reading) {
    VEC_FREE(((struct reading *)reading)->words);
}

void handle_get_admin_log(struct request *request) {
    if (!query_from_request(request, QUERY_ADMIN_LOG)) return;
    struct query *query = &request->query_task.query;
    struct reading *reading = request_state(request, sizeof *reading, free_reading);
    reading->wanted = query->limit ? query->limit : QUERY_LIMIT_DEFAULT;
    query->with_access = request->caller.role == ROLE_ADMIN;
    if (query->search) {
        char *folded = text_fold(query->search), *rest = arena_text(&request->arena, folded);
        free(folded);
        for (const char *word; (word = strsep(&rest, " "));)
            if (*word) VEC_PUSH(reading->words, word);
        query->limit = QUERY_LIMIT_MAX;
    }
    reply_page_begin(request);
    query_ask(request, word_lines);
}
