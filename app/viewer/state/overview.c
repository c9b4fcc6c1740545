#include "viewer/state/overview.h"

#include <stdlib.h>
#include <string.h>

/* A damaged file is a group of its own, and may be split off its burst as another. */
enum { GROUPS_A_SHOT = 2 };

bool sr_overview_start(sr_overview *overview, sr_shot *shots, int count)
{
    overview->card = (sr_card){.shots = shots, .shot_count = count};
    overview->notes = calloc((size_t)count, sizeof *overview->notes);
    overview->order = calloc((size_t)count * GROUPS_A_SHOT, sizeof *overview->order);
    if (sr_list_start(&overview->list, count * GROUPS_A_SHOT) && overview->notes && overview->order)
        return true;
    sr_overview_clear(overview);
    return false;
}

void sr_overview_clear(sr_overview *overview)
{
    for (int i = 0; overview->notes && i < overview->card.shot_count; i++) {
        free(overview->notes[i].message);
        json_decref(overview->notes[i].step);
    }
    for (int i = 0; i < overview->card.group_count; i++)
        free((void *)overview->card.groups[i].shots);
    free(overview->card.groups);
    free(overview->notes);
    free(overview->order);
    sr_list_clear(&overview->list);
    *overview = (sr_overview){0};
}

static bool is_burst(const sr_group *group)
{
    return group->count > 1 || sr_group_frames(group) > 1;
}

static void put_in_order(sr_overview *overview)
{
    const sr_card *card = &overview->card;
    int count = 0;
    for (int bursts = 1; bursts >= 0; bursts--) {
        overview->list.second_part = count;
        for (int i = 0; i < card->group_count; i++)
            if (is_burst(&card->groups[i]) == bursts)
                overview->order[count++] = i;
    }
    overview->list.count = count;
}

void sr_overview_add(sr_overview *overview, sr_group *group)
{
    sr_card *card = &overview->card;
    sr_list *list = &overview->list;
    sr_group *groups = realloc(card->groups, (card->group_count + 1U) * sizeof *groups);
    if (!groups)
        return;
    const int item = is_burst(group) ? list->second_part++ : list->count;
    memmove(overview->order + item + 1, overview->order + item,
            (size_t)(list->count - item) * sizeof(int));
    overview->order[item] = card->group_count;
    sr_list_insert(list, item);
    card->groups = groups;
    groups[card->group_count++] = *group;
    group->shots = NULL;
}

const sr_group *sr_overview_group(const sr_overview *overview, int item)
{
    return item >= 0 && item < overview->list.count ? &overview->card.groups[overview->order[item]]
                                                    : NULL;
}

sr_shot_note *sr_overview_note(const sr_overview *overview, const sr_shot *shot)
{
    return &overview->notes[shot - overview->card.shots];
}

int sr_overview_subject(const sr_overview *overview)
{
    const sr_list *list = &overview->list;
    for (int item = 0; item < list->count && list->cursor >= 0; item++)
        if (list->chosen[item] && !list->chosen[list->cursor])
            return item;
    return list->cursor;
}

int sr_overview_readable_count(const sr_overview *overview)
{
    int count = 0;
    for (int i = 0; i < overview->card.group_count; i++)
        count += sr_group_frames(&overview->card.groups[i]) > 0;
    return count;
}

bool sr_overview_may_merge(const sr_overview *overview, int item, bool only_chosen)
{
    if (item >= overview->list.second_part || (only_chosen && !overview->list.chosen[item]))
        return false;
    const sr_group *group = sr_overview_group(overview, item);
    for (int i = 0; i < group->count; i++)
        if (!sr_overview_note(overview, group->shots[i])->is_off)
            return true;
    return false;
}

int sr_overview_merge_count(const sr_overview *overview, bool only_chosen)
{
    int count = 0;
    for (int item = 0; item < overview->list.second_part; item++)
        count += sr_overview_may_merge(overview, item, only_chosen);
    return count;
}

/* After groups `first` to `last` have changed: they are what is chosen, and not yet merged. */
static void choose_anew(sr_overview *overview, int first, int last)
{
    put_in_order(overview);
    overview->frame = 0;
    sr_pick how = SR_PICK_ONE;
    for (int item = 0; item < overview->list.count; item++)
        if (overview->order[item] >= first && overview->order[item] <= last) {
            sr_overview_note(overview, sr_overview_group(overview, item)->shots[0])->fate =
                SR_FATE_NONE;
            sr_list_pick(&overview->list, item, how);
            how = SR_PICK_TOGGLE;
        }
}

void sr_overview_split(sr_overview *overview)
{
    const int group = overview->order[overview->list.cursor];
    if (sr_card_split(&overview->card, group, overview->frame))
        choose_anew(overview, group, group + 1);
}

static bool is_chosen(const sr_overview *overview, int group)
{
    int item = 0;
    while (overview->order[item] != group)
        item++;
    return overview->list.chosen[item];
}

/* From the back, so that the groups still to be looked at keep their places. */
void sr_overview_join(sr_overview *overview)
{
    int joined = -1;
    for (int group = overview->card.group_count - 1; group >= 0; group--)
        if (is_chosen(overview, group) &&
            (joined < 0 || sr_card_join(&overview->card, group, joined)))
            joined = group;
    choose_anew(overview, joined, joined);
}
