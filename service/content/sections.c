/* Questions about a list of sections. */
#include "base/hash.h"
#include "base/text.h"
#include "content/catalogue.h"

const struct section *sections_find(section_list sections, const char *id) {
    EACH(const struct section, section, sections)
        if (text_equal(section->id, id)) return section;
    return NULL;
}

int sections_slot_count(section_list sections) {
    int count = 0;
    EACH(const struct section, section, sections) count += section->slots;
    return count;
}

bool section_accepts(const struct section *section, const struct item *item) {
    return !section->accepts.count || text_listed(section->accepts, item->type);
}

void write_section(struct writer *writer, const void *element) {
    const struct section *section = element;
    write_object(writer, NULL);
    write_text(writer, "id", section->id);
    write_integer(writer, "slots", section->slots);
    if (section->accepts.count) write_texts(writer, "accepts", section->accepts);
    if (section->has_max_weight)
        write_rounded(writer, "max_weight_kg", (double)section->max_weight_g / 1000);
    if (!section->fill) write_bool(writer, "fill", false);
    if (section->show) write_bool(writer, "show", true);
    write_object_end(writer);
}

void write_sections(struct writer *writer, section_list sections) {
    if (!sections_are_named(sections)) return;
    write_array(writer, "sections");
    EACH(const struct section, section, sections) write_section(writer, section);
    write_array_end(writer);
}

uint64_t section_hash(uint64_t hash, const struct section *section) {
    EACH(const char *const, type, section->accepts) hash = hash_text(hash, *type);
    hash = hash_integer(hash_text(hash, section->id), (uint64_t)section->max_weight_g);
    return hash_integer(hash, (uint64_t)section->slots << 3 | section->has_max_weight << 2 |
                                  section->fill << 1 | section->show);
}
