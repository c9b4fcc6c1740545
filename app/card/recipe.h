/* A recipe is all that decides a result: `settings`, and the lists `frames`, `calibration` and
 * `sidecars`. Files are known by their content, so a card may be copied or mounted elsewhere, and
 * its times may shift. */
#ifndef SR_CARD_RECIPE_H
#define SR_CARD_RECIPE_H

#include "card/card.h"
#include "common/json.h"

/* How a recipe stands to an earlier one. */
typedef struct sr_kinship {
    bool shares_a_frame;
    bool has_all_frames; /* of the earlier one, calibration frames too */
    bool asks_no_more;   /* the same settings and calibration, and no other frame */
    bool has_same_tags;  /* in the frames and their sidecars */
} sr_kinship;

/* Of the merge that `options` describe. NULL when memory runs out. */
json_t *sr_recipe_of(const sr_options *options, const sr_group *group);

sr_kinship sr_compare_recipes(const json_t *recipe, const json_t *earlier);

/* A file's `name`, `bytes` and time when it last `changed`; NULL if it is missing. */
json_t *sr_stamp_of(const char *path);

/* Of two objects that begin as stamps. */
bool sr_is_same_stamp(const json_t *a, const json_t *b);

/* 64 bits as text, since JSON's numbers have fewer. 0 is NULL. */
json_t *sr_hex_of(uint64_t number);
uint64_t sr_hex_in(const json_t *object, const char *key);

#endif
