/* Tells a sheet of items from one of loot tables. Both have "Item" and "Weight", and loot that was
 * read as items would overwrite what those weigh: so where the headers leave doubt, it asks. */
#include "import/sheet/sheet.h"

/* What the headers show. A position is from 1, or 0 for none. */
struct signs {
    size_t table, outcome;
    size_t naming; /* An id, a name or a description, which either might have. */
    bool nested, amounts, weight;
    const char *item_only; /* A header that loot has no use for. */
    bool unknown;
};

static void note_header(struct import_job *job, struct signs *signs, const char *header,
                        size_t position) {
    /* "Count (each)" is a count, but "Weight (kg)" is an item's. */
    if (!sheet_field_headed(item_fields, header) && strpbrk(header, "(["))
        header = spelling_trim(job->arena, header, strcspn(header, "(["));
    const struct sheet_field *loot = sheet_field_headed(table_fields, header),
                             *item = sheet_field_headed(item_fields, header);
    const char *member = loot ? loot->member : NULL;
    bool nested = text_equal(member, "table");
    if (!signs->table && (text_equal(member, "id") || text_equal(member, "name")))
        signs->table = position;
    if (!signs->outcome && (nested || text_equal(member, "item"))) signs->outcome = position;
    signs->nested |= nested;
    signs->amounts |= text_equal(member, "count") || spelling_among(header, CHANCE_HEADERS);
    signs->weight |= text_equal(member, "weight");
    if (loot) return;

    if (text_equal(header, "---") || (item && spelling_among(item->name, "id name description")))
        signs->naming = signs->naming ? signs->naming : position;
    else if (item || text_starts_with(header, PROP_PREFIX))
        signs->item_only = header;
    else
        signs->unknown |= *header != '\0';
}

/* The options may say it outright, or map a column to a field that only one kind has. */
static const char *stated_kind(const cJSON *options) {
    if (json_get(options, "sheet")) return json_text(options, "sheet", NULL);
    if (json_get(options, "table")) return "tables";
    JSON_EACH(choice, json_get(options, "columns")) {
        if (spelling_among(choice->valuestring, "table item nestedtable")) return "tables";
        if (text_equal(choice->valuestring, "id")) return "items";
    }
    return NULL;
}

/* NULL after an error. */
static const char *guess_kind(struct import_job *job, const struct sheet *sheet) {
    struct signs signs = {0};
    for (size_t i = 0; i < sheet->columns.count; i++)
        note_header(job, &signs, sheet->columns.at[i].header, i + 1);
    struct import_note at = AT(.row = sheet->header_row, .option = "sheet");
    /* In "Table, Name, Weight" the name may well be that of what a row gives. */
    bool doubtful =
        !signs.outcome && signs.table && !signs.item_only &&
        (signs.amounts || (signs.weight && (!signs.naming || signs.table < signs.naming)));
    if (doubtful) {
        job_error(job, at,
                  "This looks like loot, but no column is called \"Item\". Rename one, or set "
                  "sheet to \"tables\" or \"items\".");
        return NULL;
    }
    if (!signs.outcome) return "items";

    bool like_loot = signs.nested || signs.amounts || (signs.table && signs.table < signs.outcome);
    bool like_items = signs.item_only || (signs.naming && !(signs.table && like_loot));
    if (!signs.table && !signs.nested) {
        if (like_items) return "items";
        /* Programs that were written before there were loot sheets import these as items. */
        if (like_loot || (signs.weight && !signs.unknown))
            job_warn(job, at,
                     "This is read as items and what they weigh. If it is loot, add a \"Table\" "
                     "column, or set table to an id.");
        return "items";
    }
    if (!like_items) return "tables";
    if (!like_loot) {
        job_warn(job, at, "This is read as items. If it is loot, set sheet to \"tables\".");
        return "items";
    }
    job_error(job, at,
              "Some headers are those of loot tables, and some those of items%s%s. Set sheet to "
              "\"tables\" or \"items\".",
              signs.item_only ? ", such as " : "",
              signs.item_only ? job_quote(job, signs.item_only) : "");
    return NULL;
}

bool sheet_choose_kind(struct import_job *job, struct sheet *sheet) {
    const char *kind = stated_kind(job->options);
    if (!kind) kind = guess_kind(job, sheet);
    if (!kind) return false;
    sheet->loot = text_equal(kind, "tables");
    cJSON_AddStringToObject(job->report, "sheet", kind);
    return true;
}
