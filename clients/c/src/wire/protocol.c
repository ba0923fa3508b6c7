// Generated from schema/protocol.schema.json by `make client-types`. Do not edit.
// clang-format off
#include "records.h"

static const struct latch_field join_request_fields[] = {
    {"room", FIELD_TEXT, FIELD_REQUIRED, offsetof(struct latch_join_request, room), 0, NULL},
    {"layout", FIELD_TEXT, FIELD_OPTIONAL, offsetof(struct latch_join_request, layout), 0, NULL},
    {"poses", FIELD_NEGATED, FIELD_OPTIONAL, offsetof(struct latch_join_request, no_poses), 0, NULL},
    {"resume", FIELD_BOOL, FIELD_OPTIONAL, offsetof(struct latch_join_request, resume), 0, NULL},
    {"name", FIELD_TEXT, FIELD_OPTIONAL, offsetof(struct latch_join_request, name), 0, NULL},
    {"group", FIELD_TEXT, FIELD_OPTIONAL, offsetof(struct latch_join_request, group), 0, NULL},
};
const struct latch_layout latch_join_request_layout = {
    sizeof(struct latch_join_request), join_request_fields, COUNT_OF(join_request_fields)};

static const struct latch_field interact_request_fields[] = {
    {"object", FIELD_TEXT, FIELD_OPTIONAL, offsetof(struct latch_interact_request, object), 0, NULL},
    {"option", FIELD_TEXT, FIELD_REQUIRED, offsetof(struct latch_interact_request, option), 0, NULL},
    {"input", FIELD_TEXT, FIELD_OPTIONAL, offsetof(struct latch_interact_request, input), 0, NULL},
    {"params", FIELD_PARAM, FIELD_MAP, offsetof(struct latch_interact_request, params), offsetof(struct latch_interact_request, params_count), NULL},
    {"validation", FIELD_TEXT, FIELD_OPTIONAL, offsetof(struct latch_interact_request, validation), 0, NULL},
    {"idempotency_key", FIELD_TEXT, FIELD_OPTIONAL, offsetof(struct latch_interact_request, idempotency_key), 0, NULL},
};
const struct latch_layout latch_interact_request_layout = {
    sizeof(struct latch_interact_request), interact_request_fields, COUNT_OF(interact_request_fields)};

static const struct latch_field choose_request_fields[] = {
    {"choice", FIELD_TEXT, FIELD_REQUIRED, offsetof(struct latch_choose_request, choice), 0, NULL},
    {"params", FIELD_PARAM, FIELD_MAP, offsetof(struct latch_choose_request, params), offsetof(struct latch_choose_request, params_count), NULL},
    {"idempotency_key", FIELD_TEXT, FIELD_OPTIONAL, offsetof(struct latch_choose_request, idempotency_key), 0, NULL},
};
const struct latch_layout latch_choose_request_layout = {
    sizeof(struct latch_choose_request), choose_request_fields, COUNT_OF(choose_request_fields)};

static const struct latch_field target_fields[] = {
    {"player", FIELD_TEXT, FIELD_OPTIONAL, offsetof(struct latch_target, player), 0, NULL},
    {"object", FIELD_TEXT, FIELD_OPTIONAL, offsetof(struct latch_target, object), 0, NULL},
};
const struct latch_layout latch_target_layout = {
    sizeof(struct latch_target), target_fields, COUNT_OF(target_fields)};

static const struct latch_field use_item_request_fields[] = {
    {"instance", FIELD_TEXT, FIELD_REQUIRED, offsetof(struct latch_use_item_request, instance), 0, NULL},
    {"target", FIELD_RECORD, FIELD_OPTIONAL, offsetof(struct latch_use_item_request, target), 0, &latch_target_layout},
    {"params", FIELD_PARAM, FIELD_MAP, offsetof(struct latch_use_item_request, params), offsetof(struct latch_use_item_request, params_count), NULL},
    {"idempotency_key", FIELD_TEXT, FIELD_OPTIONAL, offsetof(struct latch_use_item_request, idempotency_key), 0, NULL},
};
const struct latch_layout latch_use_item_request_layout = {
    sizeof(struct latch_use_item_request), use_item_request_fields, COUNT_OF(use_item_request_fields)};

static const struct latch_field drop_request_fields[] = {
    {"instance", FIELD_TEXT, FIELD_REQUIRED, offsetof(struct latch_drop_request, instance), 0, NULL},
    {"count", FIELD_INTEGER, FIELD_OPTIONAL, offsetof(struct latch_drop_request, count), offsetof(struct latch_drop_request, has_count), NULL},
    {"pos", FIELD_VEC3, FIELD_OPTIONAL, offsetof(struct latch_drop_request, pos), 0, NULL},
    {"idempotency_key", FIELD_TEXT, FIELD_OPTIONAL, offsetof(struct latch_drop_request, idempotency_key), 0, NULL},
};
const struct latch_layout latch_drop_request_layout = {
    sizeof(struct latch_drop_request), drop_request_fields, COUNT_OF(drop_request_fields)};

static const struct latch_field destination_fields[] = {
    {"type", FIELD_TEXT, FIELD_REQUIRED, offsetof(struct latch_destination, type), 0, NULL},
    {"section", FIELD_TEXT, FIELD_OPTIONAL, offsetof(struct latch_destination, section), 0, NULL},
    {"object", FIELD_TEXT, FIELD_OPTIONAL, offsetof(struct latch_destination, object), 0, NULL},
    {"instance", FIELD_TEXT, FIELD_OPTIONAL, offsetof(struct latch_destination, instance), 0, NULL},
    {"slot", FIELD_INTEGER, FIELD_OPTIONAL, offsetof(struct latch_destination, slot), offsetof(struct latch_destination, has_slot), NULL},
};
const struct latch_layout latch_destination_layout = {
    sizeof(struct latch_destination), destination_fields, COUNT_OF(destination_fields)};

static const struct latch_field transfer_request_fields[] = {
    {"instance", FIELD_TEXT, FIELD_REQUIRED, offsetof(struct latch_transfer_request, instance), 0, NULL},
    {"to", FIELD_RECORD, FIELD_REQUIRED, offsetof(struct latch_transfer_request, to), 0, &latch_destination_layout},
    {"count", FIELD_INTEGER, FIELD_OPTIONAL, offsetof(struct latch_transfer_request, count), offsetof(struct latch_transfer_request, has_count), NULL},
    {"idempotency_key", FIELD_TEXT, FIELD_OPTIONAL, offsetof(struct latch_transfer_request, idempotency_key), 0, NULL},
};
const struct latch_layout latch_transfer_request_layout = {
    sizeof(struct latch_transfer_request), transfer_request_fields, COUNT_OF(transfer_request_fields)};

static const struct latch_field configure_request_fields[] = {
    {"detection", FIELD_TEXT, FIELD_OPTIONAL, offsetof(struct latch_configure_request, detection), 0, NULL},
    {"tracking", FIELD_TEXT, FIELD_OPTIONAL, offsetof(struct latch_configure_request, tracking), 0, NULL},
};
const struct latch_layout latch_configure_request_layout = {
    sizeof(struct latch_configure_request), configure_request_fields, COUNT_OF(configure_request_fields)};

static const struct latch_field act_request_fields[] = {
    {"actions", FIELD_JSON_TEXT, FIELD_REQUIRED, offsetof(struct latch_act_request, actions), 0, NULL},
    {"room", FIELD_TEXT, FIELD_OPTIONAL, offsetof(struct latch_act_request, room), 0, NULL},
    {"object", FIELD_TEXT, FIELD_OPTIONAL, offsetof(struct latch_act_request, object), 0, NULL},
    {"target", FIELD_RECORD, FIELD_OPTIONAL, offsetof(struct latch_act_request, target), 0, &latch_target_layout},
    {"ref", FIELD_TEXT, FIELD_OPTIONAL, offsetof(struct latch_act_request, ref), 0, NULL},
    {"idempotency_key", FIELD_TEXT, FIELD_OPTIONAL, offsetof(struct latch_act_request, idempotency_key), 0, NULL},
};
const struct latch_layout latch_act_request_layout = {
    sizeof(struct latch_act_request), act_request_fields, COUNT_OF(act_request_fields)};

static const struct latch_field offered_fields[] = {
    {"instance", FIELD_TEXT, FIELD_REQUIRED, offsetof(struct latch_offered, instance), 0, NULL},
    {"count", FIELD_INTEGER, FIELD_OPTIONAL, offsetof(struct latch_offered, count), offsetof(struct latch_offered, has_count), NULL},
};
const struct latch_layout latch_offered_layout = {
    sizeof(struct latch_offered), offered_fields, COUNT_OF(offered_fields)};

static const struct latch_field offer_request_fields[] = {
    {"items", FIELD_RECORD, FIELD_LIST, offsetof(struct latch_offer_request, items), offsetof(struct latch_offer_request, items_count), &latch_offered_layout},
    {"amounts", FIELD_VALUE, FIELD_MAP, offsetof(struct latch_offer_request, amounts), offsetof(struct latch_offer_request, amounts_count), NULL},
    {"idempotency_key", FIELD_TEXT, FIELD_OPTIONAL, offsetof(struct latch_offer_request, idempotency_key), 0, NULL},
};
const struct latch_layout latch_offer_request_layout = {
    sizeof(struct latch_offer_request), offer_request_fields, COUNT_OF(offer_request_fields)};

static const struct latch_field accept_request_fields[] = {
    {"version", FIELD_INTEGER, FIELD_REQUIRED, offsetof(struct latch_accept_request, version), 0, NULL},
    {"idempotency_key", FIELD_TEXT, FIELD_OPTIONAL, offsetof(struct latch_accept_request, idempotency_key), 0, NULL},
};
const struct latch_layout latch_accept_request_layout = {
    sizeof(struct latch_accept_request), accept_request_fields, COUNT_OF(accept_request_fields)};

static const struct latch_field reply_error_fields[] = {
    {"path", FIELD_TEXT, FIELD_REQUIRED, offsetof(struct latch_reply_error, path), 0, NULL},
    {"message", FIELD_TEXT, FIELD_REQUIRED, offsetof(struct latch_reply_error, message), 0, NULL},
};
const struct latch_layout latch_reply_error_layout = {
    sizeof(struct latch_reply_error), reply_error_fields, COUNT_OF(reply_error_fields)};

static const struct latch_field question_fields[] = {
    {"type", FIELD_TEXT, FIELD_REQUIRED, offsetof(struct latch_question, type), 0, NULL},
    {"label", FIELD_TEXT, FIELD_OPTIONAL, offsetof(struct latch_question, label), 0, NULL},
    {"min", FIELD_INTEGER, FIELD_OPTIONAL, offsetof(struct latch_question, min), offsetof(struct latch_question, has_min), NULL},
    {"max", FIELD_INTEGER, FIELD_OPTIONAL, offsetof(struct latch_question, max), offsetof(struct latch_question, has_max), NULL},
    {"max_m", FIELD_NUMBER, FIELD_OPTIONAL, offsetof(struct latch_question, max_m), offsetof(struct latch_question, has_max_m), NULL},
};
const struct latch_layout latch_question_layout = {
    sizeof(struct latch_question), question_fields, COUNT_OF(question_fields)};

static const struct latch_field row_fields[] = {
    {"option", FIELD_TEXT, FIELD_REQUIRED, offsetof(struct latch_row, option), 0, NULL},
    {"object", FIELD_TEXT, FIELD_OPTIONAL, offsetof(struct latch_row, object), 0, NULL},
    {"input", FIELD_TEXT, FIELD_REQUIRED, offsetof(struct latch_row, input), 0, NULL},
    {"verb", FIELD_TEXT, FIELD_REQUIRED, offsetof(struct latch_row, verb), 0, NULL},
    {"name", FIELD_TEXT, FIELD_REQUIRED, offsetof(struct latch_row, name), 0, NULL},
    {"icon", FIELD_TEXT, FIELD_OPTIONAL, offsetof(struct latch_row, icon), 0, NULL},
    {"duration_ms", FIELD_INTEGER, FIELD_REQUIRED, offsetof(struct latch_row, duration_ms), 0, NULL},
    {"hold", FIELD_BOOL, FIELD_REQUIRED, offsetof(struct latch_row, hold), 0, NULL},
    {"usable", FIELD_BOOL, FIELD_REQUIRED, offsetof(struct latch_row, usable), 0, NULL},
    {"reason", FIELD_TEXT, FIELD_OPTIONAL, offsetof(struct latch_row, reason), 0, NULL},
    {"reason_tag", FIELD_TEXT, FIELD_OPTIONAL, offsetof(struct latch_row, reason_tag), 0, NULL},
    {"client", FIELD_TEXT, FIELD_LIST, offsetof(struct latch_row, client), offsetof(struct latch_row, client_count), NULL},
    {"client_usable", FIELD_TEXT, FIELD_LIST, offsetof(struct latch_row, client_usable), offsetof(struct latch_row, client_usable_count), NULL},
    {"ask", FIELD_RECORD, FIELD_MAP, offsetof(struct latch_row, ask), offsetof(struct latch_row, ask_count), &latch_question_layout},
};
const struct latch_layout latch_row_layout = {
    sizeof(struct latch_row), row_fields, COUNT_OF(row_fields)};

static const struct latch_field near_object_fields[] = {
    {"object", FIELD_TEXT, FIELD_REQUIRED, offsetof(struct latch_near_object, object), 0, NULL},
    {"side", FIELD_TEXT, FIELD_OPTIONAL, offsetof(struct latch_near_object, side), 0, NULL},
    {"anchor", FIELD_VEC3, FIELD_REQUIRED, offsetof(struct latch_near_object, anchor), 0, NULL},
    {"visible", FIELD_BOOL, FIELD_REQUIRED, offsetof(struct latch_near_object, visible), 0, NULL},
    {"usable", FIELD_BOOL, FIELD_REQUIRED, offsetof(struct latch_near_object, usable), 0, NULL},
    {"reason", FIELD_TEXT, FIELD_OPTIONAL, offsetof(struct latch_near_object, reason), 0, NULL},
    {"rows", FIELD_RECORD, FIELD_LIST, offsetof(struct latch_near_object, rows), offsetof(struct latch_near_object, rows_count), &latch_row_layout},
    {"menu", FIELD_BOOL, FIELD_OPTIONAL, offsetof(struct latch_near_object, menu), 0, NULL},
};
const struct latch_layout latch_near_object_layout = {
    sizeof(struct latch_near_object), near_object_fields, COUNT_OF(near_object_fields)};

static const struct latch_field view_fields[] = {
    {"focus", FIELD_TEXT, FIELD_OPTIONAL, offsetof(struct latch_view, focus), 0, NULL},
    {"near", FIELD_RECORD, FIELD_LIST, offsetof(struct latch_view, nearby), offsetof(struct latch_view, nearby_count), &latch_near_object_layout},
};
const struct latch_layout latch_view_layout = {
    sizeof(struct latch_view), view_fields, COUNT_OF(view_fields)};

static const struct latch_field reply_message_fields[] = {
    {"for_player", FIELD_TEXT, FIELD_OPTIONAL, offsetof(struct latch_reply_message, for_player), 0, NULL},
    {"id", FIELD_JSON, FIELD_OPTIONAL, offsetof(struct latch_reply_message, id), 0, NULL},
    {"ok", FIELD_BOOL, FIELD_REQUIRED, offsetof(struct latch_reply_message, ok), 0, NULL},
    {"request", FIELD_TEXT, FIELD_OPTIONAL, offsetof(struct latch_reply_message, request), 0, NULL},
    {"reason", FIELD_TEXT, FIELD_OPTIONAL, offsetof(struct latch_reply_message, reason), 0, NULL},
    {"reason_tag", FIELD_TEXT, FIELD_OPTIONAL, offsetof(struct latch_reply_message, reason_tag), 0, NULL},
    {"message", FIELD_TEXT, FIELD_OPTIONAL, offsetof(struct latch_reply_message, message), 0, NULL},
    {"detail", FIELD_VALUE, FIELD_MAP, offsetof(struct latch_reply_message, detail), offsetof(struct latch_reply_message, detail_count), NULL},
    {"errors", FIELD_RECORD, FIELD_LIST, offsetof(struct latch_reply_message, errors), offsetof(struct latch_reply_message, errors_count), &latch_reply_error_layout},
    {"replayed", FIELD_BOOL, FIELD_OPTIONAL, offsetof(struct latch_reply_message, replayed), 0, NULL},
    {"player", FIELD_TEXT, FIELD_OPTIONAL, offsetof(struct latch_reply_message, player), 0, NULL},
    {"role", FIELD_TEXT, FIELD_OPTIONAL, offsetof(struct latch_reply_message, role), 0, NULL},
    {"revision", FIELD_INTEGER, FIELD_OPTIONAL, offsetof(struct latch_reply_message, revision), offsetof(struct latch_reply_message, has_revision), NULL},
    {"wire", FIELD_TEXT, FIELD_OPTIONAL, offsetof(struct latch_reply_message, wire), 0, NULL},
    {"token", FIELD_TEXT, FIELD_OPTIONAL, offsetof(struct latch_reply_message, token), 0, NULL},
    {"now_ms", FIELD_INTEGER, FIELD_OPTIONAL, offsetof(struct latch_reply_message, now_ms), offsetof(struct latch_reply_message, has_now_ms), NULL},
    {"room", FIELD_TEXT, FIELD_OPTIONAL, offsetof(struct latch_reply_message, room), 0, NULL},
    {"pos", FIELD_VEC3, FIELD_OPTIONAL, offsetof(struct latch_reply_message, pos), 0, NULL},
    {"epoch", FIELD_INTEGER, FIELD_OPTIONAL, offsetof(struct latch_reply_message, epoch), offsetof(struct latch_reply_message, has_epoch), NULL},
    {"use", FIELD_TEXT, FIELD_OPTIONAL, offsetof(struct latch_reply_message, use), 0, NULL},
    {"phase", FIELD_TEXT, FIELD_OPTIONAL, offsetof(struct latch_reply_message, phase), 0, NULL},
    {"outcome", FIELD_TEXT, FIELD_OPTIONAL, offsetof(struct latch_reply_message, outcome), 0, NULL},
    {"cause", FIELD_TEXT, FIELD_OPTIONAL, offsetof(struct latch_reply_message, cause), 0, NULL},
    {"object", FIELD_TEXT, FIELD_OPTIONAL, offsetof(struct latch_reply_message, object), 0, NULL},
    {"view", FIELD_RECORD, FIELD_OPTIONAL, offsetof(struct latch_reply_message, view), 0, &latch_view_layout},
};
const struct latch_layout latch_reply_message_layout = {
    sizeof(struct latch_reply_message), reply_message_fields, COUNT_OF(reply_message_fields)};

static const struct latch_field section_fields[] = {
    {"id", FIELD_TEXT, FIELD_REQUIRED, offsetof(struct latch_section, id), 0, NULL},
    {"slots", FIELD_INTEGER, FIELD_REQUIRED, offsetof(struct latch_section, slots), 0, NULL},
    {"accepts", FIELD_TEXT, FIELD_LIST, offsetof(struct latch_section, accepts), offsetof(struct latch_section, accepts_count), NULL},
    {"max_weight_kg", FIELD_NUMBER, FIELD_OPTIONAL, offsetof(struct latch_section, max_weight_kg), offsetof(struct latch_section, has_max_weight_kg), NULL},
    {"fill", FIELD_USUALLY_TRUE, FIELD_OPTIONAL, offsetof(struct latch_section, fill), 0, NULL},
    {"show", FIELD_BOOL, FIELD_OPTIONAL, offsetof(struct latch_section, show), 0, NULL},
};
const struct latch_layout latch_section_layout = {
    sizeof(struct latch_section), section_fields, COUNT_OF(section_fields)};

static const struct latch_field item_spoil_fields[] = {
    {"after_ms", FIELD_INTEGER, FIELD_REQUIRED, offsetof(struct latch_item_spoil, after_ms), 0, NULL},
    {"into", FIELD_TEXT, FIELD_OPTIONAL, offsetof(struct latch_item_spoil, into), 0, NULL},
};
const struct latch_layout latch_item_spoil_layout = {
    sizeof(struct latch_item_spoil), item_spoil_fields, COUNT_OF(item_spoil_fields)};

static const struct latch_field item_use_target_fields[] = {
    {"kind", FIELD_TEXT, FIELD_REQUIRED, offsetof(struct latch_item_use_target, kind), 0, NULL},
    {"required", FIELD_BOOL, FIELD_REQUIRED, offsetof(struct latch_item_use_target, required), 0, NULL},
    {"reach_m", FIELD_NUMBER, FIELD_OPTIONAL, offsetof(struct latch_item_use_target, reach_m), offsetof(struct latch_item_use_target, has_reach_m), NULL},
};
const struct latch_layout latch_item_use_target_layout = {
    sizeof(struct latch_item_use_target), item_use_target_fields, COUNT_OF(item_use_target_fields)};

static const struct latch_field item_use_fields[] = {
    {"cooldown_ms", FIELD_INTEGER, FIELD_REQUIRED, offsetof(struct latch_item_use, cooldown_ms), 0, NULL},
    {"toggle", FIELD_BOOL, FIELD_REQUIRED, offsetof(struct latch_item_use, toggle), 0, NULL},
    {"consumed", FIELD_BOOL, FIELD_REQUIRED, offsetof(struct latch_item_use, consumed), 0, NULL},
    {"duration_ms", FIELD_INTEGER, FIELD_OPTIONAL, offsetof(struct latch_item_use, duration_ms), offsetof(struct latch_item_use, has_duration_ms), NULL},
    {"ask", FIELD_RECORD, FIELD_MAP, offsetof(struct latch_item_use, ask), offsetof(struct latch_item_use, ask_count), &latch_question_layout},
    {"target", FIELD_RECORD, FIELD_OPTIONAL, offsetof(struct latch_item_use, target), 0, &latch_item_use_target_layout},
};
const struct latch_layout latch_item_use_layout = {
    sizeof(struct latch_item_use), item_use_fields, COUNT_OF(item_use_fields)};

static const struct latch_field item_fields[] = {
    {"id", FIELD_TEXT, FIELD_REQUIRED, offsetof(struct latch_item, id), 0, NULL},
    {"name", FIELD_TEXT, FIELD_REQUIRED, offsetof(struct latch_item, name), 0, NULL},
    {"type", FIELD_TEXT, FIELD_REQUIRED, offsetof(struct latch_item, type), 0, NULL},
    {"weight_kg", FIELD_NUMBER, FIELD_REQUIRED, offsetof(struct latch_item, weight_kg), 0, NULL},
    {"value", FIELD_NUMBER, FIELD_REQUIRED, offsetof(struct latch_item, value), 0, NULL},
    {"stack", FIELD_INTEGER, FIELD_REQUIRED, offsetof(struct latch_item, stack), 0, NULL},
    {"charges", FIELD_INTEGER, FIELD_REQUIRED, offsetof(struct latch_item, charges), 0, NULL},
    {"tags", FIELD_TEXT, FIELD_LIST, offsetof(struct latch_item, tags), offsetof(struct latch_item, tags_count), NULL},
    {"props", FIELD_JSON, FIELD_REQUIRED, offsetof(struct latch_item, props), 0, NULL},
    {"icon", FIELD_TEXT, FIELD_OPTIONAL, offsetof(struct latch_item, icon), 0, NULL},
    {"description", FIELD_TEXT, FIELD_OPTIONAL, offsetof(struct latch_item, description), 0, NULL},
    {"slots", FIELD_INTEGER, FIELD_OPTIONAL, offsetof(struct latch_item, slots), offsetof(struct latch_item, has_slots), NULL},
    {"sections", FIELD_RECORD, FIELD_LIST, offsetof(struct latch_item, sections), offsetof(struct latch_item, sections_count), &latch_section_layout},
    {"spoil", FIELD_RECORD, FIELD_OPTIONAL, offsetof(struct latch_item, spoil), 0, &latch_item_spoil_layout},
    {"use", FIELD_RECORD, FIELD_OPTIONAL, offsetof(struct latch_item, use), 0, &latch_item_use_layout},
    {"archived", FIELD_BOOL, FIELD_OPTIONAL, offsetof(struct latch_item, archived), 0, NULL},
};
const struct latch_layout latch_item_layout = {
    sizeof(struct latch_item), item_fields, COUNT_OF(item_fields)};

static const struct latch_field shape_fields[] = {
    {"box", FIELD_VEC3, FIELD_OPTIONAL, offsetof(struct latch_shape, box), 0, NULL},
    {"sphere", FIELD_NUMBER, FIELD_OPTIONAL, offsetof(struct latch_shape, sphere), offsetof(struct latch_shape, has_sphere), NULL},
};
const struct latch_layout latch_shape_layout = {
    sizeof(struct latch_shape), shape_fields, COUNT_OF(shape_fields)};

static const struct latch_field interactable_fields[] = {
    {"id", FIELD_TEXT, FIELD_REQUIRED, offsetof(struct latch_interactable, id), 0, NULL},
    {"name", FIELD_TEXT, FIELD_REQUIRED, offsetof(struct latch_interactable, name), 0, NULL},
    {"shape", FIELD_RECORD, FIELD_OPTIONAL, offsetof(struct latch_interactable, shape), 0, &latch_shape_layout},
    {"states", FIELD_TEXT, FIELD_LIST, offsetof(struct latch_interactable, states), offsetof(struct latch_interactable, states_count), NULL},
    {"blocks", FIELD_TEXT, FIELD_LIST, offsetof(struct latch_interactable, blocks), offsetof(struct latch_interactable, blocks_count), NULL},
    {"props", FIELD_JSON, FIELD_REQUIRED, offsetof(struct latch_interactable, props), 0, NULL},
    {"icon", FIELD_TEXT, FIELD_OPTIONAL, offsetof(struct latch_interactable, icon), 0, NULL},
    {"archived", FIELD_BOOL, FIELD_OPTIONAL, offsetof(struct latch_interactable, archived), 0, NULL},
};
const struct latch_layout latch_interactable_layout = {
    sizeof(struct latch_interactable), interactable_fields, COUNT_OF(interactable_fields)};

static const struct latch_field content_message_fields[] = {
    {"revision", FIELD_INTEGER, FIELD_REQUIRED, offsetof(struct latch_content_message, revision), 0, NULL},
    {"digest", FIELD_TEXT, FIELD_OPTIONAL, offsetof(struct latch_content_message, digest), 0, NULL},
    {"full", FIELD_BOOL, FIELD_REQUIRED, offsetof(struct latch_content_message, full), 0, NULL},
    {"items", FIELD_RECORD, FIELD_LIST, offsetof(struct latch_content_message, items), offsetof(struct latch_content_message, items_count), &latch_item_layout},
    {"interactables", FIELD_RECORD, FIELD_LIST, offsetof(struct latch_content_message, interactables), offsetof(struct latch_content_message, interactables_count), &latch_interactable_layout},
};
const struct latch_layout latch_content_message_layout = {
    sizeof(struct latch_content_message), content_message_fields, COUNT_OF(content_message_fields)};

static const struct latch_field rules_interactor_fields[] = {
    {"detection", FIELD_TEXT, FIELD_REQUIRED, offsetof(struct latch_rules_interactor, detection), 0, NULL},
    {"tracking", FIELD_TEXT, FIELD_REQUIRED, offsetof(struct latch_rules_interactor, tracking), 0, NULL},
    {"near_m", FIELD_NUMBER, FIELD_REQUIRED, offsetof(struct latch_rules_interactor, near_m), 0, NULL},
    {"eye_height_m", FIELD_NUMBER, FIELD_REQUIRED, offsetof(struct latch_rules_interactor, eye_height_m), 0, NULL},
    {"reach_m", FIELD_NUMBER, FIELD_REQUIRED, offsetof(struct latch_rules_interactor, reach_m), 0, NULL},
    {"reach_tolerance_m", FIELD_NUMBER, FIELD_REQUIRED, offsetof(struct latch_rules_interactor, reach_tolerance_m), 0, NULL},
    {"facing_deg", FIELD_NUMBER, FIELD_REQUIRED, offsetof(struct latch_rules_interactor, facing_deg), 0, NULL},
    {"approach_radius_m", FIELD_NUMBER, FIELD_REQUIRED, offsetof(struct latch_rules_interactor, approach_radius_m), 0, NULL},
    {"approach_angle_deg", FIELD_NUMBER, FIELD_REQUIRED, offsetof(struct latch_rules_interactor, approach_angle_deg), 0, NULL},
};
const struct latch_layout latch_rules_interactor_layout = {
    sizeof(struct latch_rules_interactor), rules_interactor_fields, COUNT_OF(rules_interactor_fields)};

static const struct latch_field rules_attribute_fields[] = {
    {"start", FIELD_NUMBER, FIELD_OPTIONAL, offsetof(struct latch_rules_attribute, start), offsetof(struct latch_rules_attribute, has_start), NULL},
    {"min", FIELD_NUMBER, FIELD_OPTIONAL, offsetof(struct latch_rules_attribute, min), offsetof(struct latch_rules_attribute, has_min), NULL},
    {"max", FIELD_NUMBER, FIELD_OPTIONAL, offsetof(struct latch_rules_attribute, max), offsetof(struct latch_rules_attribute, has_max), NULL},
    {"ledger", FIELD_BOOL, FIELD_OPTIONAL, offsetof(struct latch_rules_attribute, ledger), 0, NULL},
};
const struct latch_layout latch_rules_attribute_layout = {
    sizeof(struct latch_rules_attribute), rules_attribute_fields, COUNT_OF(rules_attribute_fields)};

static const struct latch_field rules_section_fields[] = {
    {"id", FIELD_TEXT, FIELD_REQUIRED, offsetof(struct latch_rules_section, id), 0, NULL},
    {"slots", FIELD_INTEGER, FIELD_REQUIRED, offsetof(struct latch_rules_section, slots), 0, NULL},
    {"accepts", FIELD_TEXT, FIELD_LIST, offsetof(struct latch_rules_section, accepts), offsetof(struct latch_rules_section, accepts_count), NULL},
    {"max_weight_kg", FIELD_NUMBER, FIELD_OPTIONAL, offsetof(struct latch_rules_section, max_weight_kg), offsetof(struct latch_rules_section, has_max_weight_kg), NULL},
    {"fill", FIELD_USUALLY_TRUE, FIELD_OPTIONAL, offsetof(struct latch_rules_section, fill), 0, NULL},
    {"show", FIELD_BOOL, FIELD_OPTIONAL, offsetof(struct latch_rules_section, show), 0, NULL},
};
const struct latch_layout latch_rules_section_layout = {
    sizeof(struct latch_rules_section), rules_section_fields, COUNT_OF(rules_section_fields)};

static const struct latch_field rules_fields[] = {
    {"validation", FIELD_TEXT, FIELD_REQUIRED, offsetof(struct latch_rules, validation), 0, NULL},
    {"movement", FIELD_TEXT, FIELD_REQUIRED, offsetof(struct latch_rules, movement), 0, NULL},
    {"move_burst_ms", FIELD_INTEGER, FIELD_REQUIRED, offsetof(struct latch_rules, move_burst_ms), 0, NULL},
    {"hold_drift_m", FIELD_NUMBER, FIELD_REQUIRED, offsetof(struct latch_rules, hold_drift_m), 0, NULL},
    {"drop_flight_ms", FIELD_INTEGER, FIELD_REQUIRED, offsetof(struct latch_rules, drop_flight_ms), 0, NULL},
    {"open_idle_ms", FIELD_INTEGER, FIELD_REQUIRED, offsetof(struct latch_rules, open_idle_ms), 0, NULL},
    {"rejoin_ms", FIELD_INTEGER, FIELD_REQUIRED, offsetof(struct latch_rules, rejoin_ms), 0, NULL},
    {"object_range_m", FIELD_NUMBER, FIELD_OPTIONAL, offsetof(struct latch_rules, object_range_m), offsetof(struct latch_rules, has_object_range_m), NULL},
    {"interactor", FIELD_RECORD, FIELD_REQUIRED, offsetof(struct latch_rules, interactor), 0, &latch_rules_interactor_layout},
    {"attributes", FIELD_RECORD, FIELD_MAP, offsetof(struct latch_rules, attributes), offsetof(struct latch_rules, attributes_count), &latch_rules_attribute_layout},
    {"sections", FIELD_RECORD, FIELD_LIST, offsetof(struct latch_rules, sections), offsetof(struct latch_rules, sections_count), &latch_rules_section_layout},
    {"stash_slots", FIELD_INTEGER, FIELD_REQUIRED, offsetof(struct latch_rules, stash_slots), 0, NULL},
    {"has_options", FIELD_BOOL, FIELD_OPTIONAL, offsetof(struct latch_rules, has_options), 0, NULL},
};
const struct latch_layout latch_rules_layout = {
    sizeof(struct latch_rules), rules_fields, COUNT_OF(rules_fields)};

static const struct latch_field room_message_fields[] = {
    {"room", FIELD_TEXT, FIELD_REQUIRED, offsetof(struct latch_room_message, room), 0, NULL},
    {"for_player", FIELD_TEXT, FIELD_OPTIONAL, offsetof(struct latch_room_message, for_player), 0, NULL},
    {"layout", FIELD_TEXT, FIELD_REQUIRED, offsetof(struct latch_room_message, layout), 0, NULL},
    {"rules", FIELD_RECORD, FIELD_REQUIRED, offsetof(struct latch_room_message, rules), 0, &latch_rules_layout},
};
const struct latch_layout latch_room_message_layout = {
    sizeof(struct latch_room_message), room_message_fields, COUNT_OF(room_message_fields)};

static const struct latch_field rules_message_fields[] = {
    {"room", FIELD_TEXT, FIELD_REQUIRED, offsetof(struct latch_rules_message, room), 0, NULL},
    {"for_player", FIELD_TEXT, FIELD_OPTIONAL, offsetof(struct latch_rules_message, for_player), 0, NULL},
    {"layout", FIELD_TEXT, FIELD_REQUIRED, offsetof(struct latch_rules_message, layout), 0, NULL},
    {"rules", FIELD_RECORD, FIELD_REQUIRED, offsetof(struct latch_rules_message, rules), 0, &latch_rules_layout},
};
const struct latch_layout latch_rules_message_layout = {
    sizeof(struct latch_rules_message), rules_message_fields, COUNT_OF(rules_message_fields)};

static const struct latch_field solid_fields[] = {
    {"pos", FIELD_VEC3, FIELD_REQUIRED, offsetof(struct latch_solid, pos), 0, NULL},
    {"yaw_deg", FIELD_NUMBER, FIELD_REQUIRED, offsetof(struct latch_solid, yaw_deg), 0, NULL},
    {"shape", FIELD_RECORD, FIELD_REQUIRED, offsetof(struct latch_solid, shape), 0, &latch_shape_layout},
    {"blocks", FIELD_TEXT, FIELD_LIST, offsetof(struct latch_solid, blocks), offsetof(struct latch_solid, blocks_count), NULL},
};
const struct latch_layout latch_solid_layout = {
    sizeof(struct latch_solid), solid_fields, COUNT_OF(solid_fields)};

static const struct latch_field solids_message_fields[] = {
    {"room", FIELD_TEXT, FIELD_REQUIRED, offsetof(struct latch_solids_message, room), 0, NULL},
    {"for_player", FIELD_TEXT, FIELD_OPTIONAL, offsetof(struct latch_solids_message, for_player), 0, NULL},
    {"solids", FIELD_RECORD, FIELD_LIST, offsetof(struct latch_solids_message, solids), offsetof(struct latch_solids_message, solids_count), &latch_solid_layout},
};
const struct latch_layout latch_solids_message_layout = {
    sizeof(struct latch_solids_message), solids_message_fields, COUNT_OF(solids_message_fields)};

static const struct latch_field place_fields[] = {
    {"type", FIELD_TEXT, FIELD_REQUIRED, offsetof(struct latch_place, type), 0, NULL},
    {"section", FIELD_TEXT, FIELD_OPTIONAL, offsetof(struct latch_place, section), 0, NULL},
    {"object", FIELD_TEXT, FIELD_OPTIONAL, offsetof(struct latch_place, object), 0, NULL},
    {"instance", FIELD_TEXT, FIELD_OPTIONAL, offsetof(struct latch_place, instance), 0, NULL},
    {"slot", FIELD_INTEGER, FIELD_OPTIONAL, offsetof(struct latch_place, slot), offsetof(struct latch_place, has_slot), NULL},
};
const struct latch_layout latch_place_layout = {
    sizeof(struct latch_place), place_fields, COUNT_OF(place_fields)};

static const struct latch_field instance_fields[] = {
    {"id", FIELD_TEXT, FIELD_REQUIRED, offsetof(struct latch_instance, id), 0, NULL},
    {"item", FIELD_TEXT, FIELD_REQUIRED, offsetof(struct latch_instance, item), 0, NULL},
    {"count", FIELD_INTEGER, FIELD_REQUIRED, offsetof(struct latch_instance, count), 0, NULL},
    {"charges", FIELD_INTEGER, FIELD_REQUIRED, offsetof(struct latch_instance, charges), 0, NULL},
    {"activated", FIELD_BOOL, FIELD_REQUIRED, offsetof(struct latch_instance, activated), 0, NULL},
    {"vars", FIELD_VALUE, FIELD_MAP, offsetof(struct latch_instance, vars), offsetof(struct latch_instance, vars_count), NULL},
    {"spoils_ms", FIELD_INTEGER, FIELD_OPTIONAL, offsetof(struct latch_instance, spoils_ms), offsetof(struct latch_instance, has_spoils_ms), NULL},
    {"place", FIELD_RECORD, FIELD_REQUIRED, offsetof(struct latch_instance, place), 0, &latch_place_layout},
};
const struct latch_layout latch_instance_layout = {
    sizeof(struct latch_instance), instance_fields, COUNT_OF(instance_fields)};

static const struct latch_field object_fields[] = {
    {"id", FIELD_TEXT, FIELD_REQUIRED, offsetof(struct latch_object, id), 0, NULL},
    {"interactable", FIELD_TEXT, FIELD_REQUIRED, offsetof(struct latch_object, interactable), 0, NULL},
    {"name", FIELD_TEXT, FIELD_REQUIRED, offsetof(struct latch_object, name), 0, NULL},
    {"player", FIELD_TEXT, FIELD_OPTIONAL, offsetof(struct latch_object, player), 0, NULL},
    {"pos", FIELD_VEC3, FIELD_REQUIRED, offsetof(struct latch_object, pos), 0, NULL},
    {"yaw_deg", FIELD_NUMBER, FIELD_REQUIRED, offsetof(struct latch_object, yaw_deg), 0, NULL},
    {"shape", FIELD_RECORD, FIELD_OPTIONAL, offsetof(struct latch_object, shape), 0, &latch_shape_layout},
    {"state", FIELD_TEXT, FIELD_OPTIONAL, offsetof(struct latch_object, state), 0, NULL},
    {"enabled", FIELD_BOOL, FIELD_REQUIRED, offsetof(struct latch_object, enabled), 0, NULL},
    {"users", FIELD_TEXT, FIELD_LIST, offsetof(struct latch_object, users), offsetof(struct latch_object, users_count), NULL},
    {"user_count", FIELD_INTEGER, FIELD_OPTIONAL, offsetof(struct latch_object, user_count), offsetof(struct latch_object, has_user_count), NULL},
    {"props", FIELD_JSON, FIELD_REQUIRED, offsetof(struct latch_object, props), 0, NULL},
    {"instance", FIELD_RECORD, FIELD_OPTIONAL, offsetof(struct latch_object, instance), 0, &latch_instance_layout},
    {"vars", FIELD_VALUE, FIELD_MAP, offsetof(struct latch_object, vars), offsetof(struct latch_object, vars_count), NULL},
    {"contents", FIELD_RECORD, FIELD_LIST, offsetof(struct latch_object, contents), offsetof(struct latch_object, contents_count), &latch_instance_layout},
};
const struct latch_layout latch_object_layout = {
    sizeof(struct latch_object), object_fields, COUNT_OF(object_fields)};

static const struct latch_field objects_message_fields[] = {
    {"room", FIELD_TEXT, FIELD_REQUIRED, offsetof(struct latch_objects_message, room), 0, NULL},
    {"for_player", FIELD_TEXT, FIELD_OPTIONAL, offsetof(struct latch_objects_message, for_player), 0, NULL},
    {"set", FIELD_RECORD, FIELD_LIST, offsetof(struct latch_objects_message, set), offsetof(struct latch_objects_message, set_count), &latch_object_layout},
    {"removed", FIELD_TEXT, FIELD_LIST, offsetof(struct latch_objects_message, removed), offsetof(struct latch_objects_message, removed_count), NULL},
    {"causes", FIELD_VALUE, FIELD_MAP, offsetof(struct latch_objects_message, causes), offsetof(struct latch_objects_message, causes_count), NULL},
    {"by_range", FIELD_BOOL, FIELD_OPTIONAL, offsetof(struct latch_objects_message, by_range), 0, NULL},
};
const struct latch_layout latch_objects_message_layout = {
    sizeof(struct latch_objects_message), objects_message_fields, COUNT_OF(objects_message_fields)};

static const struct latch_field players_joined_fields[] = {
    {"player", FIELD_TEXT, FIELD_REQUIRED, offsetof(struct latch_players_joined, player), 0, NULL},
    {"name", FIELD_TEXT, FIELD_REQUIRED, offsetof(struct latch_players_joined, name), 0, NULL},
    {"pos", FIELD_VEC3, FIELD_REQUIRED, offsetof(struct latch_players_joined, pos), 0, NULL},
    {"look", FIELD_VEC3, FIELD_REQUIRED, offsetof(struct latch_players_joined, look), 0, NULL},
};
const struct latch_layout latch_players_joined_layout = {
    sizeof(struct latch_players_joined), players_joined_fields, COUNT_OF(players_joined_fields)};

static const struct latch_field players_message_fields[] = {
    {"room", FIELD_TEXT, FIELD_REQUIRED, offsetof(struct latch_players_message, room), 0, NULL},
    {"for_player", FIELD_TEXT, FIELD_OPTIONAL, offsetof(struct latch_players_message, for_player), 0, NULL},
    {"joined", FIELD_RECORD, FIELD_LIST, offsetof(struct latch_players_message, joined), offsetof(struct latch_players_message, joined_count), &latch_players_joined_layout},
    {"left", FIELD_TEXT, FIELD_LIST, offsetof(struct latch_players_message, left), offsetof(struct latch_players_message, left_count), NULL},
    {"by_range", FIELD_BOOL, FIELD_OPTIONAL, offsetof(struct latch_players_message, by_range), 0, NULL},
};
const struct latch_layout latch_players_message_layout = {
    sizeof(struct latch_players_message), players_message_fields, COUNT_OF(players_message_fields)};

static const struct latch_field pose_fields[] = {
    {"player", FIELD_TEXT, FIELD_REQUIRED, offsetof(struct latch_pose, player), 0, NULL},
    {"pos", FIELD_VEC3, FIELD_REQUIRED, offsetof(struct latch_pose, pos), 0, NULL},
    {"look", FIELD_VEC3, FIELD_REQUIRED, offsetof(struct latch_pose, look), 0, NULL},
};
const struct latch_layout latch_pose_layout = {
    sizeof(struct latch_pose), pose_fields, COUNT_OF(pose_fields)};

static const struct latch_field poses_message_fields[] = {
    {"room", FIELD_TEXT, FIELD_REQUIRED, offsetof(struct latch_poses_message, room), 0, NULL},
    {"for_player", FIELD_TEXT, FIELD_OPTIONAL, offsetof(struct latch_poses_message, for_player), 0, NULL},
    {"poses", FIELD_RECORD, FIELD_LIST, offsetof(struct latch_poses_message, poses), offsetof(struct latch_poses_message, poses_count), &latch_pose_layout},
};
const struct latch_layout latch_poses_message_layout = {
    sizeof(struct latch_poses_message), poses_message_fields, COUNT_OF(poses_message_fields)};

static const struct latch_field left_message_fields[] = {
    {"room", FIELD_TEXT, FIELD_REQUIRED, offsetof(struct latch_left_message, room), 0, NULL},
    {"for_player", FIELD_TEXT, FIELD_OPTIONAL, offsetof(struct latch_left_message, for_player), 0, NULL},
    {"cause", FIELD_TEXT, FIELD_REQUIRED, offsetof(struct latch_left_message, cause), 0, NULL},
};
const struct latch_layout latch_left_message_layout = {
    sizeof(struct latch_left_message), left_message_fields, COUNT_OF(left_message_fields)};

static const struct latch_field inventory_message_fields[] = {
    {"room", FIELD_TEXT, FIELD_OPTIONAL, offsetof(struct latch_inventory_message, room), 0, NULL},
    {"for_player", FIELD_TEXT, FIELD_OPTIONAL, offsetof(struct latch_inventory_message, for_player), 0, NULL},
    {"selected", FIELD_INTEGER, FIELD_OPTIONAL, offsetof(struct latch_inventory_message, selected), offsetof(struct latch_inventory_message, has_selected), NULL},
    {"weight_kg", FIELD_NUMBER, FIELD_REQUIRED, offsetof(struct latch_inventory_message, weight_kg), 0, NULL},
    {"instances", FIELD_RECORD, FIELD_LIST, offsetof(struct latch_inventory_message, instances), offsetof(struct latch_inventory_message, instances_count), &latch_instance_layout},
};
const struct latch_layout latch_inventory_message_layout = {
    sizeof(struct latch_inventory_message), inventory_message_fields, COUNT_OF(inventory_message_fields)};

static const struct latch_field container_message_fields[] = {
    {"room", FIELD_TEXT, FIELD_OPTIONAL, offsetof(struct latch_container_message, room), 0, NULL},
    {"for_player", FIELD_TEXT, FIELD_OPTIONAL, offsetof(struct latch_container_message, for_player), 0, NULL},
    {"object", FIELD_TEXT, FIELD_OPTIONAL, offsetof(struct latch_container_message, object), 0, NULL},
    {"place", FIELD_TEXT, FIELD_REQUIRED, offsetof(struct latch_container_message, place), 0, NULL},
    {"player", FIELD_TEXT, FIELD_OPTIONAL, offsetof(struct latch_container_message, player), 0, NULL},
    {"store", FIELD_TEXT, FIELD_OPTIONAL, offsetof(struct latch_container_message, store), 0, NULL},
    {"key", FIELD_TEXT, FIELD_OPTIONAL, offsetof(struct latch_container_message, key), 0, NULL},
    {"vars", FIELD_VALUE, FIELD_MAP, offsetof(struct latch_container_message, vars), offsetof(struct latch_container_message, vars_count), NULL},
    {"senders", FIELD_VALUE, FIELD_MAP, offsetof(struct latch_container_message, senders), offsetof(struct latch_container_message, senders_count), NULL},
    {"slots", FIELD_INTEGER, FIELD_REQUIRED, offsetof(struct latch_container_message, slots), 0, NULL},
    {"sections", FIELD_RECORD, FIELD_LIST, offsetof(struct latch_container_message, sections), offsetof(struct latch_container_message, sections_count), &latch_section_layout},
    {"instances", FIELD_RECORD, FIELD_LIST, offsetof(struct latch_container_message, instances), offsetof(struct latch_container_message, instances_count), &latch_instance_layout},
};
const struct latch_layout latch_container_message_layout = {
    sizeof(struct latch_container_message), container_message_fields, COUNT_OF(container_message_fields)};

static const struct latch_field character_message_fields[] = {
    {"room", FIELD_TEXT, FIELD_OPTIONAL, offsetof(struct latch_character_message, room), 0, NULL},
    {"for_player", FIELD_TEXT, FIELD_OPTIONAL, offsetof(struct latch_character_message, for_player), 0, NULL},
    {"tags", FIELD_TEXT, FIELD_LIST, offsetof(struct latch_character_message, tags), offsetof(struct latch_character_message, tags_count), NULL},
    {"attributes", FIELD_VALUE, FIELD_MAP, offsetof(struct latch_character_message, attributes), offsetof(struct latch_character_message, attributes_count), NULL},
    {"max", FIELD_VALUE, FIELD_MAP, offsetof(struct latch_character_message, max), offsetof(struct latch_character_message, max_count), NULL},
    {"effects", FIELD_VALUE, FIELD_MAP, offsetof(struct latch_character_message, effects), offsetof(struct latch_character_message, effects_count), NULL},
    {"vars", FIELD_VALUE, FIELD_MAP, offsetof(struct latch_character_message, vars), offsetof(struct latch_character_message, vars_count), NULL},
};
const struct latch_layout latch_character_message_layout = {
    sizeof(struct latch_character_message), character_message_fields, COUNT_OF(character_message_fields)};

static const struct latch_field appearance_message_fields[] = {
    {"room", FIELD_TEXT, FIELD_REQUIRED, offsetof(struct latch_appearance_message, room), 0, NULL},
    {"for_player", FIELD_TEXT, FIELD_OPTIONAL, offsetof(struct latch_appearance_message, for_player), 0, NULL},
    {"player", FIELD_TEXT, FIELD_REQUIRED, offsetof(struct latch_appearance_message, player), 0, NULL},
    {"selected", FIELD_INTEGER, FIELD_OPTIONAL, offsetof(struct latch_appearance_message, selected), offsetof(struct latch_appearance_message, has_selected), NULL},
    {"instances", FIELD_RECORD, FIELD_LIST, offsetof(struct latch_appearance_message, instances), offsetof(struct latch_appearance_message, instances_count), &latch_instance_layout},
    {"effects", FIELD_VALUE, FIELD_MAP, offsetof(struct latch_appearance_message, effects), offsetof(struct latch_appearance_message, effects_count), NULL},
};
const struct latch_layout latch_appearance_message_layout = {
    sizeof(struct latch_appearance_message), appearance_message_fields, COUNT_OF(appearance_message_fields)};

static const struct latch_field vars_message_fields[] = {
    {"room", FIELD_TEXT, FIELD_REQUIRED, offsetof(struct latch_vars_message, room), 0, NULL},
    {"for_player", FIELD_TEXT, FIELD_OPTIONAL, offsetof(struct latch_vars_message, for_player), 0, NULL},
    {"vars", FIELD_VALUE, FIELD_MAP, offsetof(struct latch_vars_message, vars), offsetof(struct latch_vars_message, vars_count), NULL},
};
const struct latch_layout latch_vars_message_layout = {
    sizeof(struct latch_vars_message), vars_message_fields, COUNT_OF(vars_message_fields)};

static const struct latch_field view_message_fields[] = {
    {"room", FIELD_TEXT, FIELD_OPTIONAL, offsetof(struct latch_view_message, room), 0, NULL},
    {"for_player", FIELD_TEXT, FIELD_OPTIONAL, offsetof(struct latch_view_message, for_player), 0, NULL},
    {"focus", FIELD_TEXT, FIELD_OPTIONAL, offsetof(struct latch_view_message, focus), 0, NULL},
    {"near", FIELD_RECORD, FIELD_LIST, offsetof(struct latch_view_message, nearby), offsetof(struct latch_view_message, nearby_count), &latch_near_object_layout},
};
const struct latch_layout latch_view_message_layout = {
    sizeof(struct latch_view_message), view_message_fields, COUNT_OF(view_message_fields)};

static const struct latch_field use_message_fields[] = {
    {"room", FIELD_TEXT, FIELD_REQUIRED, offsetof(struct latch_use_message, room), 0, NULL},
    {"for_player", FIELD_TEXT, FIELD_OPTIONAL, offsetof(struct latch_use_message, for_player), 0, NULL},
    {"use", FIELD_TEXT, FIELD_REQUIRED, offsetof(struct latch_use_message, use), 0, NULL},
    {"player", FIELD_TEXT, FIELD_REQUIRED, offsetof(struct latch_use_message, player), 0, NULL},
    {"object", FIELD_TEXT, FIELD_OPTIONAL, offsetof(struct latch_use_message, object), 0, NULL},
    {"option", FIELD_TEXT, FIELD_REQUIRED, offsetof(struct latch_use_message, option), 0, NULL},
    {"item", FIELD_TEXT, FIELD_OPTIONAL, offsetof(struct latch_use_message, item), 0, NULL},
    {"phase", FIELD_TEXT, FIELD_REQUIRED, offsetof(struct latch_use_message, phase), 0, NULL},
    {"side", FIELD_TEXT, FIELD_OPTIONAL, offsetof(struct latch_use_message, side), 0, NULL},
    {"spot", FIELD_VEC3, FIELD_OPTIONAL, offsetof(struct latch_use_message, spot), 0, NULL},
    {"spot_look", FIELD_VEC3, FIELD_OPTIONAL, offsetof(struct latch_use_message, spot_look), 0, NULL},
    {"duration_ms", FIELD_INTEGER, FIELD_OPTIONAL, offsetof(struct latch_use_message, duration_ms), offsetof(struct latch_use_message, has_duration_ms), NULL},
    {"commit_ms", FIELD_INTEGER, FIELD_OPTIONAL, offsetof(struct latch_use_message, commit_ms), offsetof(struct latch_use_message, has_commit_ms), NULL},
    {"channel", FIELD_BOOL, FIELD_OPTIONAL, offsetof(struct latch_use_message, channel), 0, NULL},
    {"acting_since_ms", FIELD_INTEGER, FIELD_OPTIONAL, offsetof(struct latch_use_message, acting_since_ms), offsetof(struct latch_use_message, has_acting_since_ms), NULL},
    {"payload", FIELD_JSON, FIELD_OPTIONAL, offsetof(struct latch_use_message, payload), 0, NULL},
    {"outcome", FIELD_TEXT, FIELD_OPTIONAL, offsetof(struct latch_use_message, outcome), 0, NULL},
    {"cause", FIELD_TEXT, FIELD_OPTIONAL, offsetof(struct latch_use_message, cause), 0, NULL},
};
const struct latch_layout latch_use_message_layout = {
    sizeof(struct latch_use_message), use_message_fields, COUNT_OF(use_message_fields)};

static const struct latch_field dialogue_choice_fields[] = {
    {"id", FIELD_TEXT, FIELD_REQUIRED, offsetof(struct latch_dialogue_choice, id), 0, NULL},
    {"text", FIELD_TEXT, FIELD_REQUIRED, offsetof(struct latch_dialogue_choice, text), 0, NULL},
    {"ask", FIELD_RECORD, FIELD_MAP, offsetof(struct latch_dialogue_choice, ask), offsetof(struct latch_dialogue_choice, ask_count), &latch_question_layout},
};
const struct latch_layout latch_dialogue_choice_layout = {
    sizeof(struct latch_dialogue_choice), dialogue_choice_fields, COUNT_OF(dialogue_choice_fields)};

static const struct latch_field dialogue_message_fields[] = {
    {"room", FIELD_TEXT, FIELD_OPTIONAL, offsetof(struct latch_dialogue_message, room), 0, NULL},
    {"for_player", FIELD_TEXT, FIELD_OPTIONAL, offsetof(struct latch_dialogue_message, for_player), 0, NULL},
    {"object", FIELD_TEXT, FIELD_OPTIONAL, offsetof(struct latch_dialogue_message, object), 0, NULL},
    {"node", FIELD_TEXT, FIELD_REQUIRED, offsetof(struct latch_dialogue_message, node), 0, NULL},
    {"text", FIELD_TEXT, FIELD_REQUIRED, offsetof(struct latch_dialogue_message, text), 0, NULL},
    {"choices", FIELD_RECORD, FIELD_LIST, offsetof(struct latch_dialogue_message, choices), offsetof(struct latch_dialogue_message, choices_count), &latch_dialogue_choice_layout},
};
const struct latch_layout latch_dialogue_message_layout = {
    sizeof(struct latch_dialogue_message), dialogue_message_fields, COUNT_OF(dialogue_message_fields)};

static const struct latch_field portion_fields[] = {
    {"item", FIELD_TEXT, FIELD_OPTIONAL, offsetof(struct latch_portion, item), 0, NULL},
    {"tag", FIELD_TEXT, FIELD_OPTIONAL, offsetof(struct latch_portion, tag), 0, NULL},
    {"attribute", FIELD_TEXT, FIELD_OPTIONAL, offsetof(struct latch_portion, attribute), 0, NULL},
    {"count", FIELD_NUMBER, FIELD_REQUIRED, offsetof(struct latch_portion, count), 0, NULL},
};
const struct latch_layout latch_portion_layout = {
    sizeof(struct latch_portion), portion_fields, COUNT_OF(portion_fields)};

static const struct latch_field menu_row_fields[] = {
    {"option", FIELD_TEXT, FIELD_REQUIRED, offsetof(struct latch_menu_row, option), 0, NULL},
    {"input", FIELD_TEXT, FIELD_REQUIRED, offsetof(struct latch_menu_row, input), 0, NULL},
    {"verb", FIELD_TEXT, FIELD_REQUIRED, offsetof(struct latch_menu_row, verb), 0, NULL},
    {"name", FIELD_TEXT, FIELD_REQUIRED, offsetof(struct latch_menu_row, name), 0, NULL},
    {"icon", FIELD_TEXT, FIELD_OPTIONAL, offsetof(struct latch_menu_row, icon), 0, NULL},
    {"duration_ms", FIELD_INTEGER, FIELD_REQUIRED, offsetof(struct latch_menu_row, duration_ms), 0, NULL},
    {"hold", FIELD_BOOL, FIELD_REQUIRED, offsetof(struct latch_menu_row, hold), 0, NULL},
    {"usable", FIELD_BOOL, FIELD_REQUIRED, offsetof(struct latch_menu_row, usable), 0, NULL},
    {"reason", FIELD_TEXT, FIELD_OPTIONAL, offsetof(struct latch_menu_row, reason), 0, NULL},
    {"reason_tag", FIELD_TEXT, FIELD_OPTIONAL, offsetof(struct latch_menu_row, reason_tag), 0, NULL},
    {"client", FIELD_TEXT, FIELD_LIST, offsetof(struct latch_menu_row, client), offsetof(struct latch_menu_row, client_count), NULL},
    {"client_usable", FIELD_TEXT, FIELD_LIST, offsetof(struct latch_menu_row, client_usable), offsetof(struct latch_menu_row, client_usable_count), NULL},
    {"ask", FIELD_RECORD, FIELD_MAP, offsetof(struct latch_menu_row, ask), offsetof(struct latch_menu_row, ask_count), &latch_question_layout},
    {"message", FIELD_TEXT, FIELD_OPTIONAL, offsetof(struct latch_menu_row, message), 0, NULL},
    {"detail", FIELD_VALUE, FIELD_MAP, offsetof(struct latch_menu_row, detail), offsetof(struct latch_menu_row, detail_count), NULL},
    {"takes", FIELD_RECORD, FIELD_LIST, offsetof(struct latch_menu_row, takes), offsetof(struct latch_menu_row, takes_count), &latch_portion_layout},
    {"gives", FIELD_RECORD, FIELD_LIST, offsetof(struct latch_menu_row, gives), offsetof(struct latch_menu_row, gives_count), &latch_portion_layout},
};
const struct latch_layout latch_menu_row_layout = {
    sizeof(struct latch_menu_row), menu_row_fields, COUNT_OF(menu_row_fields)};

static const struct latch_field menu_message_fields[] = {
    {"room", FIELD_TEXT, FIELD_OPTIONAL, offsetof(struct latch_menu_message, room), 0, NULL},
    {"for_player", FIELD_TEXT, FIELD_OPTIONAL, offsetof(struct latch_menu_message, for_player), 0, NULL},
    {"object", FIELD_TEXT, FIELD_OPTIONAL, offsetof(struct latch_menu_message, object), 0, NULL},
    {"rows", FIELD_RECORD, FIELD_LIST, offsetof(struct latch_menu_message, rows), offsetof(struct latch_menu_message, rows_count), &latch_menu_row_layout},
};
const struct latch_layout latch_menu_message_layout = {
    sizeof(struct latch_menu_message), menu_message_fields, COUNT_OF(menu_message_fields)};

static const struct latch_field menu_closed_message_fields[] = {
    {"room", FIELD_TEXT, FIELD_OPTIONAL, offsetof(struct latch_menu_closed_message, room), 0, NULL},
    {"for_player", FIELD_TEXT, FIELD_OPTIONAL, offsetof(struct latch_menu_closed_message, for_player), 0, NULL},
    {"object", FIELD_TEXT, FIELD_OPTIONAL, offsetof(struct latch_menu_closed_message, object), 0, NULL},
    {"cause", FIELD_TEXT, FIELD_REQUIRED, offsetof(struct latch_menu_closed_message, cause), 0, NULL},
};
const struct latch_layout latch_menu_closed_message_layout = {
    sizeof(struct latch_menu_closed_message), menu_closed_message_fields, COUNT_OF(menu_closed_message_fields)};

static const struct latch_field trade_side_fields[] = {
    {"items", FIELD_RECORD, FIELD_LIST, offsetof(struct latch_trade_side, items), offsetof(struct latch_trade_side, items_count), &latch_instance_layout},
    {"amounts", FIELD_VALUE, FIELD_MAP, offsetof(struct latch_trade_side, amounts), offsetof(struct latch_trade_side, amounts_count), NULL},
    {"accepted", FIELD_BOOL, FIELD_REQUIRED, offsetof(struct latch_trade_side, accepted), 0, NULL},
};
const struct latch_layout latch_trade_side_layout = {
    sizeof(struct latch_trade_side), trade_side_fields, COUNT_OF(trade_side_fields)};

static const struct latch_field trade_message_fields[] = {
    {"room", FIELD_TEXT, FIELD_OPTIONAL, offsetof(struct latch_trade_message, room), 0, NULL},
    {"for_player", FIELD_TEXT, FIELD_OPTIONAL, offsetof(struct latch_trade_message, for_player), 0, NULL},
    {"with", FIELD_TEXT, FIELD_REQUIRED, offsetof(struct latch_trade_message, with), 0, NULL},
    {"version", FIELD_INTEGER, FIELD_REQUIRED, offsetof(struct latch_trade_message, version), 0, NULL},
    {"mine", FIELD_RECORD, FIELD_REQUIRED, offsetof(struct latch_trade_message, mine), 0, &latch_trade_side_layout},
    {"theirs", FIELD_RECORD, FIELD_REQUIRED, offsetof(struct latch_trade_message, theirs), 0, &latch_trade_side_layout},
    {"outcome", FIELD_TEXT, FIELD_OPTIONAL, offsetof(struct latch_trade_message, outcome), 0, NULL},
    {"cause", FIELD_TEXT, FIELD_OPTIONAL, offsetof(struct latch_trade_message, cause), 0, NULL},
};
const struct latch_layout latch_trade_message_layout = {
    sizeof(struct latch_trade_message), trade_message_fields, COUNT_OF(trade_message_fields)};

static const struct latch_field cue_message_fields[] = {
    {"room", FIELD_TEXT, FIELD_OPTIONAL, offsetof(struct latch_cue_message, room), 0, NULL},
    {"for_player", FIELD_TEXT, FIELD_OPTIONAL, offsetof(struct latch_cue_message, for_player), 0, NULL},
    {"name", FIELD_TEXT, FIELD_REQUIRED, offsetof(struct latch_cue_message, name), 0, NULL},
    {"object", FIELD_TEXT, FIELD_OPTIONAL, offsetof(struct latch_cue_message, object), 0, NULL},
    {"data", FIELD_JSON, FIELD_OPTIONAL, offsetof(struct latch_cue_message, data), 0, NULL},
};
const struct latch_layout latch_cue_message_layout = {
    sizeof(struct latch_cue_message), cue_message_fields, COUNT_OF(cue_message_fields)};

static const struct latch_field correction_message_fields[] = {
    {"room", FIELD_TEXT, FIELD_OPTIONAL, offsetof(struct latch_correction_message, room), 0, NULL},
    {"for_player", FIELD_TEXT, FIELD_OPTIONAL, offsetof(struct latch_correction_message, for_player), 0, NULL},
    {"pos", FIELD_VEC3, FIELD_REQUIRED, offsetof(struct latch_correction_message, pos), 0, NULL},
    {"epoch", FIELD_INTEGER, FIELD_REQUIRED, offsetof(struct latch_correction_message, epoch), 0, NULL},
};
const struct latch_layout latch_correction_message_layout = {
    sizeof(struct latch_correction_message), correction_message_fields, COUNT_OF(correction_message_fields)};

static const struct latch_field closing_message_fields[] = {
    {"reason", FIELD_TEXT, FIELD_REQUIRED, offsetof(struct latch_closing_message, reason), 0, NULL},
    {"message", FIELD_TEXT, FIELD_REQUIRED, offsetof(struct latch_closing_message, message), 0, NULL},
    {"url", FIELD_TEXT, FIELD_OPTIONAL, offsetof(struct latch_closing_message, url), 0, NULL},
};
const struct latch_layout latch_closing_message_layout = {
    sizeof(struct latch_closing_message), closing_message_fields, COUNT_OF(closing_message_fields)};

const struct latch_message_layout latch_message_layouts[] = {
    {"reply", LATCH_MESSAGE_REPLY, &latch_reply_message_layout},
    {"content", LATCH_MESSAGE_CONTENT, &latch_content_message_layout},
    {"room", LATCH_MESSAGE_ROOM, &latch_room_message_layout},
    {"rules", LATCH_MESSAGE_RULES, &latch_rules_message_layout},
    {"solids", LATCH_MESSAGE_SOLIDS, &latch_solids_message_layout},
    {"objects", LATCH_MESSAGE_OBJECTS, &latch_objects_message_layout},
    {"players", LATCH_MESSAGE_PLAYERS, &latch_players_message_layout},
    {"poses", LATCH_MESSAGE_POSES, &latch_poses_message_layout},
    {"left", LATCH_MESSAGE_LEFT, &latch_left_message_layout},
    {"inventory", LATCH_MESSAGE_INVENTORY, &latch_inventory_message_layout},
    {"container", LATCH_MESSAGE_CONTAINER, &latch_container_message_layout},
    {"character", LATCH_MESSAGE_CHARACTER, &latch_character_message_layout},
    {"appearance", LATCH_MESSAGE_APPEARANCE, &latch_appearance_message_layout},
    {"vars", LATCH_MESSAGE_VARS, &latch_vars_message_layout},
    {"view", LATCH_MESSAGE_VIEW, &latch_view_message_layout},
    {"use", LATCH_MESSAGE_USE, &latch_use_message_layout},
    {"dialogue", LATCH_MESSAGE_DIALOGUE, &latch_dialogue_message_layout},
    {"menu", LATCH_MESSAGE_MENU, &latch_menu_message_layout},
    {"menu_closed", LATCH_MESSAGE_MENU_CLOSED, &latch_menu_closed_message_layout},
    {"trade", LATCH_MESSAGE_TRADE, &latch_trade_message_layout},
    {"cue", LATCH_MESSAGE_CUE, &latch_cue_message_layout},
    {"correction", LATCH_MESSAGE_CORRECTION, &latch_correction_message_layout},
    {"closing", LATCH_MESSAGE_CLOSING, &latch_closing_message_layout},
    {NULL, LATCH_MESSAGE_UNKNOWN, NULL},
};
