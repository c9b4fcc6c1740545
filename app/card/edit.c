/* Changing the groups by hand. */
#include "card/card.h"

#include <stdlib.h>
#include <string.h>

enum { SHOT = sizeof(const sr_shot *) };

int32_t sr_group_frames(const sr_group *group)
{
    int32_t frames = 0;
    for (int32_t i = 0; i < group->count; i++)
        frames += group->shots[i]->problem ? 0 : group->shots[i]->frame_count;
    return frames;
}

bool sr_card_split(sr_card *card, int32_t group, int32_t at)
{
    if (group < 0 || group >= card->group_count || at < 1 || at >= card->groups[group].count)
        return false;
    sr_group *groups = realloc(card->groups, ((size_t)card->group_count + 1) * sizeof *groups);
    if (!groups)
        return false;
    card->groups = groups;
    sr_group *head = &groups[group];
    const int32_t rest = head->count - at;
    const sr_shot **shots = malloc((size_t)rest * SHOT);
    if (!shots)
        return false;
    memcpy((void *)shots, (const void *)(head->shots + at), (size_t)rest * SHOT);
    memmove(head + 1, head, (size_t)(card->group_count++ - group) * sizeof *groups);
    head[0] = (sr_group){head->shots, at, "split by hand"};
    head[1] = (sr_group){shots, rest, "split by hand"};
    return true;
}

static int compare_places(const void *first, const void *second)
{
    const sr_shot *a = *(const sr_shot *const *)first, *b = *(const sr_shot *const *)second;
    return (a > b) - (a < b);
}

bool sr_card_join(sr_card *card, int32_t group, int32_t other)
{
    const int32_t earlier = group < other ? group : other, later = group < other ? other : group;
    if (earlier < 0 || earlier == later || later >= card->group_count)
        return false;
    sr_group *kept = &card->groups[earlier], *gone = &card->groups[later];
    if (kept->shots[0]->is_clip || gone->shots[0]->is_clip)
        return false;
    const int32_t total = kept->count + gone->count;
    const sr_shot **shots = realloc((void *)kept->shots, (size_t)total * SHOT);
    if (!shots)
        return false;
    memcpy((void *)(shots + kept->count), (const void *)gone->shots, (size_t)gone->count * SHOT);
    qsort((void *)shots, (size_t)total, SHOT, compare_places);
    *kept = (sr_group){shots, 1, "joined by hand"};
    for (int32_t i = 1; i < total; i++) /* a damaged file may have been in both */
        if (shots[i] != shots[i - 1])
            shots[kept->count++] = shots[i];
    free((void *)gone->shots);
    memmove(gone, gone + 1, (size_t)(--card->group_count - later) * sizeof *gone);
    return true;
}
