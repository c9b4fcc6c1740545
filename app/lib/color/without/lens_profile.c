/* In place of ../lens_profile.c, for a build without Lensfun. */
#include "color/lens_profile.h"

const char *sr_find_lens_profile(const sr_frame *frame, sr_lens_profile *profile)
{
    (void)frame;
    (void)profile;
    return "this build of superres has no lens database";
}
