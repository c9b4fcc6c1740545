/* A video, or the film of a photo: what it is, and when each of its frames is shown. */
#ifndef SR_VIDEO_CLIP_H
#define SR_VIDEO_CLIP_H

#include "io/read/entry.h"
#include "io/read/video/ffmpeg.h"
#include "io/read/video/probe.h"

typedef struct {
    int64_t stamp; /* in ticks */
    bool is_key;   /* decoding can begin here */
} sr_clip_frame;

/* Shared by the entries of its frames, in one list. */
typedef struct sr_clip {
    int holders;
    sr_entry model; /* the file, and the header of a frame at its start */
    char *url;
    sr_input input;
    sr_planes planes;
    sr_color_claim color;
    char live_name[64]; /* what ties it to the still of a Live Photo; usually empty */
    bool is_interlaced, is_reordered;
    bool is_stretched;          /* to the size of `planes`, since its pixels are not square */
    double tick, rate, seconds; /* seconds a tick; frames a second; as its header states */
    int64_t start;              /* the stamp of its first frame, likewise */
    int stated_count;

    sr_clip_frame *frames; /* in the order in which they are shown, as far as they are known */
    int count;
    bool is_all_known;
    bool is_untimed; /* the stamps are those of decoding, so frames are found by counting */
    bool is_preview; /* its one frame is the first from that stamp on */
} sr_clip;

/* `offset` is where a Motion Photo's film begins, or 0. Release the clip whatever the result. As
 * with all calls on clips, the failure describes the cause alone. */
superres_status sr_clip_open(const char *path, uint64_t offset, const superres_listener *listener,
                             sr_clip **clip, superres_error *error);
void sr_clip_release(sr_clip *clip);

/* Learns of the frames up to `seconds` and `more` beyond. Reads the file that far, without
 * decoding. */
superres_status sr_clip_list_frames(sr_clip *clip, double seconds, int more,
                                    const superres_listener *listener, superres_error *error);

/* In place of that: learns of the one frame at `seconds`, without reading. */
superres_status sr_clip_make_preview(sr_clip *clip, double seconds, superres_error *error);

double sr_clip_seconds(const sr_clip *clip, int index);

/* The last key frame up to `index`. */
int sr_clip_key(const sr_clip *clip, int index);

/* Free the entry whatever the result. */
superres_status sr_clip_entry(sr_clip *clip, int index, sr_entry *entry, superres_error *error);

#endif
