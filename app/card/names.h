/* The names of results and of their records. The caller frees them; NULL when memory runs out. */
#ifndef SR_CARD_NAMES_H
#define SR_CARD_NAMES_H

#include "card/card.h"

/* In the folder of -o, and there in the same subfolders as the shot. A `number` from 2 on tells
 * apart the bursts of cards whose file names repeat. */
char *sr_result_path(const sr_options *options, const sr_shot *first, int number);

char *sr_record_path(const char *result);

#endif
