/* Ends a message with its lists, and splits it into pages where they would outgrow a frame. */
#include "protocol/info.h"

#include "protocol/encode.h"

/* For closing brackets, the later lists when empty, and `more`; and for the fields of a parent. */
enum { PAGE_END_BYTES = 64, PARENT_BYTES = 1024 };

size_t write_message(struct writer *writer, const char *type) {
    size_t start = writer->out->size;
    write_object(writer, NULL);
    write_text(writer, "type", type);
    return start;
}

void write_message_end(struct writer *writer) {
    write_object_end(writer);
    buffer_add_byte(writer->out, '\n');
    writer->needs_comma = false;
}

/* How many at the start of the list the hearer has, one after another. */
static size_t run_length(const struct paged_list *list) {
    const struct repeat *repeats = list->repeats;
    size_t count = 0;
    while (repeats && repeats->place && count < list->count &&
           repeats[count].place == repeats->place + count &&
           !(list->secrets && repeats[count].secret_changed))
        count++;
    return count;
}

/* Writes the list's first element, or the run that it begins. Returns how many that was. */
static size_t write_first(struct writer *writer, const struct paged_list *list) {
    size_t count = run_length(list);
    if (!count) {
        list->write(writer, list->elements);
        return 1;
    }
    write_array(writer, NULL);
    write_integer(writer, NULL, list->repeats->place - 1);
    write_integer(writer, NULL, (int64_t)count);
    write_array_end(writer);
    return count;
}

/* Takes from the lists what fits below `size_max` in the buffer, and at least one element.
 * Returns whether any is left. */
static bool fill_page(struct writer *writer, struct paged_lists *lists, size_t size_max) {
    bool empty = true, full = false;
    for (struct paged_list *list = lists->at; list < lists->at + PAGED_LISTS_MAX; list++) {
        if (!list->key) break;
        if (list->open_parent) {
            list->open_parent(writer, list->parent);
            size_max -= PARENT_BYTES;
        }
        (list->keyed ? write_object : write_array)(writer, list->key);
        while (list->count && !full) {
            size_t size_before = writer->out->size, count = write_first(writer, list);
            full = !empty && writer->out->size > size_max;
            if (full) {
                writer->out->size = size_before;
                break;
            }
            list->elements = (const char *)list->elements + count * list->element_size;
            list->count -= count;
            if (list->repeats) list->repeats += count;
            empty = false;
        }
        (list->keyed ? write_object_end : write_array_end)(writer);
        if (list->open_parent) write_object_end(writer);
    }
    return full;
}

void write_lists(struct writer *writer, struct paged_lists lists) {
    fill_page(writer, &lists, SIZE_MAX);
}

void write_pages(struct writer *writer, size_t start, struct paged_lists lists) {
    struct buffer *out = writer->out;
    size_t head_size = out->size - start;
    while (fill_page(writer, &lists, out->size - head_size + LINE_BYTES_MAX - PAGE_END_BYTES)) {
        write_bool(writer, "more", true);
        write_message_end(writer);
        buffer_reserve(out, head_size); /* So that the head does not move as it is copied. */
        buffer_add(out, out->bytes + start, head_size);
        writer->needs_comma = true;
    }
    if (lists.more) write_bool(writer, "more", true);
    write_message_end(writer);
}
