/* Writing pictures. The rules for errors, structs and threads are in superres.h.
 *
 * A file is written beside its target and renamed when it is whole and on disk, so a failure leaves
 * neither a part of it nor a change to an earlier file. A file-size limit is reported like a full
 * disk if the process ignores SIGXFSZ.
 */
#ifndef SUPERRES_SAVE_H
#define SUPERRES_SAVE_H

#include <superres/burst.h>

typedef struct superres_pending_file superres_pending_file;

enum { SUPERRES_REPLACE_ANY_RESULT = 0, SUPERRES_REPLACE_NOTHING = 1 };

/* All zero but `size` is the default. */
typedef struct superres_save_options {
    uint32_t size;
    int32_t depth;        /* bits: 8, 16, or 32 for float; 0 is 16 where the format has it */
    bool compress;        /* TIFF: deflate; DNG: lossless JPEG */
    int32_t jpeg_quality; /* 1 to 100; 0 is 95 */
    bool strip;           /* write no metadata but the Software tag and the colour profile */
    bool force;           /* replace a file that superres did not write last; never a camera's raw
                             file, nor one of the frames */
    /* Which untouched result of superres may be replaced without `force`. A program that chose the
     * name itself gives SUPERRES_REPLACE_NOTHING, or the digest of one that it can make again. */
    uint64_t replaces;
} superres_save_options;

/* Whether a merge of `frames` may be saved at `path`, whose ending gives the format: .tif, .tiff,
 * .png, .jpg, .jpeg or .dng. Costs no decoding. `frames` and `options` may be NULL. Fails with
 * ARGUMENT (ending, options) or OUTPUT. */
SUPERRES_API superres_status superres_save_check(const superres_frames *frames, const char *path,
                                                 const superres_save_options *options,
                                                 superres_error *error);

/* Checks as above, then renders and writes band by band. A DNG holds camera colour whatever the
 * settings say, with their white balance and exposure as tags. Fails as the check and
 * superres_burst_stream do, and with OUTPUT for a picture too large for the format or the disk. */
SUPERRES_API superres_status superres_burst_save(superres_burst *burst, const char *path,
                                                 const superres_save_options *options,
                                                 superres_error *error);

/* superres_burst_save without the wait for the disk, which a commit can then do while the next
 * burst merges. `*file` needs neither the burst nor its frames, and is NULL after a failure. */
SUPERRES_API superres_status superres_burst_write(superres_burst *burst, const char *path,
                                                  const superres_save_options *options,
                                                  superres_pending_file **file,
                                                  superres_error *error);

/* A number that tells the file from other results, for `replaces`. Fails with OUTPUT. */
SUPERRES_API superres_status superres_pending_file_digest(superres_pending_file *file,
                                                          uint64_t *digest, superres_error *error);

/* Waits for the disk and gives the file its name; on any thread. Frees `file` even when it fails,
 * with OUTPUT. */
SUPERRES_API superres_status superres_pending_file_commit(superres_pending_file *file,
                                                          superres_error *error);

/* Frees `file`, which may be NULL, and leaves nothing of it on disk. */
SUPERRES_API void superres_pending_file_discard(superres_pending_file *file);

/* Writes one frame's samples as an uncompressed DNG, where no file is yet or over a frame that this
 * call wrote and nobody has changed. Fails with ARGUMENT or OUTPUT. */
SUPERRES_API superres_status superres_save_frame(const superres_frame_info *info,
                                                 const uint16_t *samples, size_t stride,
                                                 const char *path, superres_error *error);

#endif
