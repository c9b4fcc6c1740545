/* Who made a picture that is about to be replaced. */
#ifndef SR_WRITE_ORIGIN_H
#define SR_WRITE_ORIGIN_H

#include "os/replace.h"

/* For writing a merge, to which a frame of superres_save_frame is a raw file; and for such a frame.
 */
sr_examiner sr_examine_for_merge, sr_examine_for_frame;

#endif
