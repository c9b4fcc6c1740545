/* Every number that was found by trial, with its unit and meaning. All are positive floats, one to
 * a line. scripts/tune.py searches for better ones and rewrites them here: a build with
 * SUPERRES_TUNING makes each a variable that the environment can set, as in SR_SLACK=0.05. */
#ifndef SR_KERNELS_TUNING_H
#define SR_KERNELS_TUNING_H

/* clang-format off */
/* Alignment */
#define SR_BLOCK_FREEDOM      16.0f    /* pixels: of a block's 64, those that the pyramid's blur leaves independent */
#define SR_ALIAS_FROM         3.5f     /* curvature over slope, both squared, from which detail may be an alias */
#define SR_ALIAS_SURE         6.0f     /* the same, at which it no longer counts */
#define SR_BLOCK_SLACK        2e-4f    /* level pixels squared: the least variance of a block's shift */
#define SR_AGREEMENT          0.15f    /* share of its texture that an agreeing block leaves unexplained */
#define SR_COARSE_BEND        48.0f    /* chi-squared times knot spacing at which a bend is half believed */
#define SR_FINE_BEND          16.0f    /* the same on the finest level */
#define SR_GAIN_BEND          20.0f    /* chi-squared at which a local change of brightness is half believed */
#define SR_CHANCE_PEAK        0.11f    /* correlation that two unrelated thumbnails reach */

/* Noise */
#define SR_BLOTCH_NOISE       1.7f     /* noise of developed frames, over the median of their flat blocks */

/* Rejection */
#define SR_GAIN_SLACK         1e-4f    /* variance of a frame's gain */
#define SR_NOISE_TEXTURE      0.65f    /* share of the noise's variance that shows as texture */
#define SR_NEAR_ALIAS         0.01f    /* share of the texture that aliasing leaves in a patch's mean */
#define SR_WIDE_ALIAS         0.0027f  /* the same in the mean of nine patches */
#define SR_TINT_ALIAS         0.035f   /* the same in their colour */
#define SR_ROUGH_ALIAS        0.16f    /* the same in single samples */
#define SR_REJECT_SPREAD      0.85f    /* share of a patch's surprise that its neighbours take on */
#define SR_REJECT_FROM        10.0f    /* chi-squared from which a patch loses weight */
#define SR_REJECT_SURE        30.0f    /* chi-squared at which it has none */

/* Cells */
#define SR_SLACK              0.045f   /* pixels: how well a sample's place is known at best */
#define SR_CELL_MISFIT        7e-7f    /* variance of reading a cell at its centroid, even on flat ground */
#define SR_TAP_SLOPE          0.575f   /* of the taps that read between cells; a parabola's is 0.5 */

/* The prior; energy is the mean squared gradient of the roots */
#define SR_TWIST_ACROSS       2.2f     /* charge for a twist, over that for a gradient across an edge */
#define SR_TWIST_ALONG        0.3f     /* the same, over the extra charge along it */
#define SR_TINT_STEERS        0.28f    /* share with which colour differences steer */
#define SR_EDGE_WINDOW        0.56f    /* weight of the next cell in the mean of the structure tensor */
#define SR_TINT_WINDOW        0.8f     /* the same in that of the colour differences' energy */
#define SR_CALM_ENERGY        0.011f   /* typical energies below which the prior grows no stronger */
#define SR_EDGE_ROUNDNESS     0.03f    /* the least ratio of the tensor's eigenvalues */
#define SR_BRIGHT_FLOOR       6.5e-5f  /* energy of brightness that flat ground is taken to have */
#define SR_TINT_FLOOR         9e-6f    /* the same of colour differences */
#define SR_LEAST_TINT         0.002f   /* share of the energy that is always allowed to be colour */
#define SR_GREYNESS_POWER     0.7f     /* power of the greyness by which colours are tied together */
#define SR_DARK_FROM          2.5f     /* octaves of variance above fair light from which a burst is dark */
#define SR_DARK_SURE          5.5f     /* the same, at which it wholly is */
#define SR_DENSITY            0.4f     /* strength for one frame; it grows to 1 with the root of their number */
#define SR_DARK_STRENGTH      0.3f     /* share of the strength that is given up in the dark */
#define SR_DARK_YIELDING      0.35f    /* the same of the yielding */
#define SR_NOISE_POWER        0.18f    /* power of the variance by which the strength falls */
#define SR_EDGE_FLOOR         6.4e-6f  /* energy below which a direction is noise, in fair light */
#define SR_EDGE_FLOOR_POWER   0.7f     /* power of the variance by which that grows */
#define SR_EDGE_POWER         1.14f    /* power of the eigenvalues' ratio by which an edge steers */
#define SR_FIRST_EDGE_POWER   0.76f    /* the same in the first round */
#define SR_FIRST_STRENGTH     0.53f    /* factor of the strength in the first round */
#define SR_FIRST_YIELDING     0.95f    /* the same of the yielding */
#define SR_FIRST_CHROMA       1.3f     /* the same of the chroma */

/* The solve; sr_steering explains strength, yielding and chroma */
#define SR_START_DOUBT        0.005f   /* samples' worth at which cells correct the start by half */
#define SR_OUTLIER            50.0f    /* chi-squared at which a cell counts half */
#define SR_FIRST_OUTLIER      150.0f   /* the same in the first round */
#define SR_PEDESTAL           5e-4f    /* value that is added before the root is taken */
#define SR_PEDESTAL_NOISE     1.2f     /* standard deviations of black that are added to that */
#define SR_FAST_LOWEST        0.05f    /* least eigenvalue that the sweeps aim at, for fast quality */
#define SR_FAST_STRENGTH      720.0f   /* charge for energy at the typical energy, for fast quality */
#define SR_FAST_YIELDING      0.8f     /* power by which that falls with the energy, for fast quality */
#define SR_FAST_CHROMA        17.0f    /* charge for colour over that for brightness, for fast quality */
#define SR_NORMAL_LOWEST      0.024f   /* least eigenvalue that the sweeps aim at, for normal quality */
#define SR_NORMAL_STRENGTH    370.0f   /* charge for energy at the typical energy, for normal quality */
#define SR_NORMAL_YIELDING    0.875f   /* power by which that falls with the energy, for normal quality */
#define SR_NORMAL_CHROMA      17.0f    /* charge for colour over that for brightness, for normal quality */
#define SR_BEST_LOWEST        0.018f   /* least eigenvalue that the sweeps aim at, for best quality */
#define SR_BEST_STRENGTH      320.0f   /* charge for energy at the typical energy, for best quality */
#define SR_BEST_YIELDING      0.77f    /* power by which that falls with the energy, for best quality */
#define SR_BEST_CHROMA        15.5f    /* charge for colour over that for brightness, for best quality */

/* Finishing */
#define SR_SHARPEN_AMOUNT     2.2f     /* times the detail that the lens's blur would take */
/* clang-format on */

#ifdef SR_TUNING_VARIABLES
#include SR_TUNING_VARIABLES
#endif

#endif
