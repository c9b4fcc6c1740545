/* Whether two thumbnails show the same scene, by their local contrast, which exposure, vignetting
 * and gradients leave alone. A card's bursts and a burst's stray frames are both told by this. */
#ifndef SR_LIKENESS_CONTRAST_H
#define SR_LIKENESS_CONTRAST_H

#include <stdint.h>

/* At most. */
enum { SR_THUMBNAIL_SIDE = 64, SR_THUMBNAIL_CELLS = SR_THUMBNAIL_SIDE * SR_THUMBNAIL_SIDE };

/* Replaces brightness by local contrast, squashed so that a few strong edges do not decide alone.
 * Gives the mean contrast before squashing. */
float sr_keep_contrast(float *cells, int32_t width, int32_t height);

/* The correlation of two such contrasts, with `b` read so many cells further on. */
float sr_correlate_cells(const float *a, const float *b, int32_t width, int32_t height, int32_t dx,
                         int32_t dy);

/* The likeness from which they show one scene. */
#define SR_ALIKE 0.5f

#endif
