/* Clips: videos, and the films of Motion Photos and Live Photos. They are decoded by the programs
 * ffmpeg and ffprobe, which are sought on the PATH and have ended when a call returns. The rules
 * for errors, structs and threads are in superres.h. */
#ifndef SUPERRES_CLIPS_H
#define SUPERRES_CLIPS_H

#include <superres/frames.h>

/* Which frames of a clip are its burst. All zero: the 20 sharpest and steadiest in a row. A frame
 * that repeats the one before is left out, and a cut ends the stretch. */
typedef struct superres_clip_options {
    uint32_t size;
    int32_t frames; /* at most; 0 for 20, or with `whole` for as many as a burst can have */
    bool whole;
    bool films;         /* a photo stands for its film, and is refused if it has none */
    bool use_moment;    /* take the frames around `moment` */
    double moment;      /* seconds from the start */
    const char *around; /* FILE#N or NULL: of that file, and with no moment, those around N */
} superres_clip_options;

typedef struct superres_clip_info {
    uint32_t size;
    int32_t frame_count; /* as its header states or implies; 0 if unknown */
    double seconds;      /* likewise */
} superres_clip_info;

/* superres_frames_add_path, with a say in what it takes of a clip. `options` may be NULL. Choosing
 * decodes, and so reports progress. Also fails with ARGUMENT or CANCELLED. */
SUPERRES_API superres_status superres_frames_add_stretch(superres_frames *frames, const char *path,
                                                         const superres_clip_options *options,
                                                         bool skip_bad, superres_error *error);

/* Adds the one frame at that moment of a video or of a photo's film, as a cover or a preview. It
 * has no number, which spares reading all that lies before it. Fails as superres_clip_describe. */
SUPERRES_API superres_status superres_frames_add_preview(superres_frames *frames, const char *path,
                                                         double moment, superres_error *error);

/* Seconds from the start of the frame's clip; negative if it is of none. */
SUPERRES_API double superres_frames_moment(const superres_frames *frames, int32_t index);

/* The index of the frame at the moment that was asked for; -1 if there is none. */
SUPERRES_API int32_t superres_frames_find_moment(const superres_frames *frames);

/* Of a video, or of a photo's film. `first`, which may be NULL, gets its first frame. Reads headers
 * only. Fails with ARGUMENT if the file is neither, and with INPUT, UNSUPPORTED or MEMORY. */
SUPERRES_API superres_status superres_clip_describe(const char *path, superres_clip_info *info,
                                                    superres_frame_info *first,
                                                    superres_error *error);

/* As superres_list_pictures, for the videos of a folder. The film of a Live Photo is not one. */
SUPERRES_API superres_status superres_list_clips(const char *path,
                                                 void (*visit)(void *user, const char *clip),
                                                 void *user, superres_error *error);

/* The version of FFmpeg, which HEIF and AVIF pictures need too. Fails with UNSUPPORTED, saying how
 * to get it. */
SUPERRES_API superres_status superres_ffmpeg_version(char *version, size_t size,
                                                     superres_error *error);

#endif
