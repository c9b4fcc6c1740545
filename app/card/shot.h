/* What the parts of this folder share. */
#ifndef SR_CARD_SHOT_H
#define SR_CARD_SHOT_H

#include "card/card.h"
#include "common/console.h"

/* From the last dot of the shot's name on; empty without one. */
const char *sr_shot_ending(const sr_shot *shot);

/* Bytes of `relative` before that ending. */
size_t sr_shot_stem_length(const sr_shot *shot);

/* Orders shots by their folders. */
int sr_compare_folders(const sr_shot *a, const sr_shot *b);

/* Reports progress, and gives whether to go on. */
bool sr_go_on(const superres_listener *listener, const char *activity, double fraction);

void sr_tell_listener(const superres_listener *listener, superres_severity severity,
                      const char *format, ...) SR_FORMAT(3);

/* Gives a shot its thumbnail and fingerprint, or a problem. */
void sr_decode_shot(sr_shot *shot);

/* Says in `reason` why the group begins where it does, and what holds it together. */
void sr_explain_group(sr_group *group);

/* FNV-1a, which records and names keep, so it never changes. */
#define SR_HASH_START UINT64_C(0xcbf29ce484222325)
static inline uint64_t sr_hash_step(uint64_t hash, uint16_t value)
{
    return (hash ^ value) * UINT64_C(0x100000001b3);
}

#endif
