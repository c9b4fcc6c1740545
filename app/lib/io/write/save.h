/* The steps of saving: choose the format, guard what is there, write, commit. */
#ifndef SR_WRITE_SAVE_H
#define SR_WRITE_SAVE_H

#include "io/write/origin.h"
#include "io/write/picture.h"

typedef struct {
    const char *name;
    const char *endings[2];
    int least_depth, most_depth;
    int longest_side;
    bool is_raw; /* camera colour in sensor orientation; never BigTIFF */
    superres_status (*write)(const sr_picture *picture, sr_output *output, superres_error *error);
} sr_file_format;

/* Chooses the format by the ending of `path`, and sets the picture's `options` and `format`.
 * `options` may be NULL. Fails with ARGUMENT. */
superres_status sr_choose_format(const char *path, const superres_save_options *options,
                                 const sr_file_format **format, sr_picture *picture,
                                 superres_error *error);

/* Starts a file, if the rule for replacing allows that. `*file` is NULL after a failure. */
superres_status sr_pending_file_open(const char *path, const sr_permit *permit,
                                     superres_pending_file **file, superres_error *error);

/* The same for a merge, which may not be written over one of `frames` either. They may be NULL. */
superres_status sr_pending_merge_open(const superres_frames *frames, const char *path,
                                      const superres_save_options *options,
                                      superres_pending_file **file, superres_error *error);

sr_output *sr_pending_file_output(superres_pending_file *file);

/* Fails with OUTPUT if a picture of this size is too large for the format or for the disk. */
superres_status sr_check_room(const sr_file_format *format, const sr_picture *picture,
                              const sr_output *output, superres_error *error);

/* Warns of a picture that the format holds but a common editor does not open. */
void sr_tell_if_huge(const sr_file_format *format, const sr_picture *picture,
                     const superres_listener *listener);

/* Writes the picture, with the reference's notes as its `xmp`. */
superres_status sr_write_picture(const sr_file_format *format, sr_picture picture,
                                 sr_output *output, superres_error *error);

/* Warns of each option or setting that this format has no use for. */
void sr_tell_unused(const sr_file_format *format, const superres_save_options *given,
                    const superres_settings *settings, const superres_listener *listener);

#endif
