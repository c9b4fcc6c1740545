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
#define SR_COARSE_SLACK       0.0034f  /* level pixels squared: the least variance of a block's shift on the coarser levels */
#define SR_AGREEMENT          0.15f    /* share of its texture that an agreeing block leaves unexplained */
#define SR_COARSE_BEND        48.0f    /* chi-squared times knot spacing at which a bend is half believed */
#define SR_FINE_BEND          17.0f    /* the same on the finest level, and the chi-squared itself for a change of brightness */
#define SR_CHANCE_PEAK        0.11f    /* correlation that two unrelated thumbnails reach */
#define SR_FEIGNED_SHIFT      0.03f    /* pixels: the shift of a block that aliasing may feign */
#define SR_GREY_ALIAS         0.18f    /* share of a block's squared slope that aliasing may leave unexplained */
#define SR_RESTLESS_STRAIN    2.5f     /* chi-squared a block from which the smooth flow does not fit */
#define SR_RESTLESS_MISFIT    9.0f     /* the same for a block's residual, over the frame's usual one */
#define SR_COARSE_KNOTS       167.0f   /* pixels: the least spacing of a spline's knots on the coarser levels */
#define SR_THUMB_FLOOR        0.001f   /* contrast in a thumbnail below which it counts for less */
#define SR_LONE_SPREAD        8.0f     /* thumbnail pixels within which a lone subject's contrast lies */
#define SR_GROUND_PEAK        1.5f     /* times a chance peak from which there is a ground behind it */
#define SR_RIGIDITY           0.004f   /* share of all blocks' weight that holds an affine motion to a shift and a roll */
#define SR_STRANGE_AGREEMENT  0.2f     /* share of the blocks that agree at most in a frame of another scene */
#define SR_LOUDEST_NOISE      0.04f    /* the largest difference of two grey pictures that noise makes */
#define SR_NOISE_FADING       0.84f    /* the most of that which is left on the next level */

/* Tracks */
#define SR_TRACK_NOISE        3.0f     /* times its noise that a block may differ and count as explained */
#define SR_TRACK_MARGIN       0.07f    /* share by which a track must do better to be taken */
#define SR_SECOND_DOUBT       2.2f     /* factor on the second track's errors, against chance */
#define SR_MISMATCH_SLOPE     0.83f    /* times its slope that a block differs from something else */
#define SR_FIRST_EXPLAINS     0.45f    /* share of that which a first track must explain */
#define SR_PLAIN_TEXTURE      4.0f     /* times its noise's variance from which a block plainly has texture */
#define SR_CLEAR_VOTE         0.7f     /* sum of a block's votes from which it has chosen */
#define SR_PATCH_DISSENT      0.25f    /* mean vote by which a patch leaves its block's layer */
#define SR_LAYER_SLACK        0.3f     /* octaves by which the residual of sky and ground may grow from frame to frame */
#define SR_LEAST_STARS        0.002f   /* share of the blocks that show a star, from which a sky is looked for */

/* A flow for each patch; a misfit is a mean chi-squared of samples against the guide */
#define SR_GUIDE_ALIAS        0.14f    /* share of the squared slope and curvature by which the seed errs */
#define SR_MISFIT_CAP         4.5f     /* the most chi-squared that one sample counts */
#define SR_OUTSIDE_MISFIT     1.4f     /* misfit of a shift that leaves the frame */
#define SR_CHOICE_APART       0.4f     /* pixels by which a shift must differ to be tried */
#define SR_CHOICE_MARGIN      0.1f     /* misfit that it must gain to be taken */
#define SR_CHOICE_CONTENT     0.8f     /* misfit under which a patch keeps its shift: noise would choose */
#define SR_LK_OUTLIER         33.0f    /* chi-squared at which a sample counts half in refining */
#define SR_LK_MISFIT          3.0f     /* misfit at which a patch does */
#define SR_SURFACE            3.0f     /* pixels by which shifts of one surface differ at most */
#define SR_SHIFT_WINDOW       1.3f     /* patches: sigma of the window in which shifts agree */
#define SR_LAST_EVENING       0.13f    /* how far that evens out the shifts too, 0 to 1 */
#define SR_LEAN_MEAN          18.0f    /* per pixel squared: pull of the neighbours' mean */
#define SR_LEAN_SMOOTH        600.0f   /* the same of the smooth flow */
#define SR_SMOOTH_NEAR        0.1f     /* pixels from it at which that falls to a quarter */
#define SR_JUMP               1.3f     /* pixels by which shifts differ across an outline */
#define SR_SPLIT_WINDOW       0.55f    /* weight of the next pixel's misfit when a pixel chooses sides */
#define SR_SPLIT_SIDE         0.22f    /* misfit for each pixel and patch toward the rival's side */
#define SR_SPLIT_MARGIN       0.6f     /* misfit that a pixel must gain by the rival */
#define SR_FREE_FROM          0.09f    /* pixels from the smooth flow at which a patch is half free */
#define SR_SEED_JUMP          2.0f     /* pixels between nodes from which a track replaces the smooth flow */
#define SR_SOLVED_ERROR       0.15f    /* squared error of a solved model, over that of the seed */
#define SR_SOLVED_WINDOW      0.72f    /* factor of that window against a solved model */

/* Corrections */
#define SR_CLEAR_MAJORITY     0.5f     /* of the witnesses' votes, from which a correction is applied whole */
#define SR_FOCUS_RATIO        3.0f     /* of the power of detail in every direction, from which two frames differ in focus */
#define SR_FAINT_BAND         0.01f    /* share of the brightness below which a band, or any change of light, cannot be told */
#define SR_LEAST_FRINGE       0.1f     /* pixels of fringe below which it is left */

/* Noise */
#define SR_PROFILE_LEAST      0.6f     /* measured variance over the file's, below which the file is wrong */
#define SR_PROFILE_MOST       3.0f     /* the same above; texture can only inflate a measurement */

/* Developed frames */
#define SR_REPEATED_SLOPE     0.002f   /* share of the squared slope by which compression errs alike in all frames */
#define SR_REPEATED_LEVEL     3e-5f    /* the same, as a share of the level */
#define SR_DEVELOPED_STRAIN   4.0f     /* STRAIN_DOUBLES for these */
#define SR_DEVELOPED_SHARPEN  0.28f    /* share of the sharpening that they get */
#define SR_BLOTCH_NOISE       1.7f     /* noise of developed frames, over the median of their flat blocks */
#define SR_LEAST_BLOTCH       0.15f    /* share of a flat block's blotches that is noise, whatever its slope would explain */

/* Demosaicing; sr_polishing explains the last three */
#define SR_SLOPE_PULL         0.1f     /* weight with which a colour's slope against green is drawn to 1 */
#define SR_MOST_SLOPE         1.5f     /* the most that such a slope may be */
#define SR_GREEN_OVERSHOOT    0.3f     /* share of the greens' contrast by which one may leave their range */
#define SR_POLISH_BRIGHT      0.33f    /* how much a step of brightness parts neighbours, against one of colour */
#define SR_POLISH_APART       0.15f    /* share of the energy in colour at which the colours are half apart */
#define SR_POLISH_CURVE       0.45f    /* how far their prediction then follows their curvature; a cubic's is 1/3 */
#define SR_POLISH_OWN         0.14f    /* share of the energy that is then assumed in the site's colour alone */
#define SR_LAST_POLISH_GREY   0.6f     /* share of the energy, in the last polishing */
#define SR_LAST_POLISH_EVEN   0.55f    /* share of the opposite neighbour, in the last polishing */
#define SR_LAST_POLISH_SHARE  0.85f    /* share of the new prediction, in the last polishing */

/* Rejection */
#define SR_GAIN_SLACK         0.0001f  /* variance of a frame's gain */
#define SR_NOISE_TEXTURE      0.65f    /* share of the noise's variance that shows as texture */
#define SR_NEAR_ALIAS         0.016f   /* share of the texture that aliasing leaves in a patch's mean */
#define SR_WIDE_ALIAS         0.004f   /* the same in the mean of nine patches */
#define SR_TINT_ALIAS         0.035f   /* the same in their colour */
#define SR_ROUGH_ALIAS        0.16f    /* the same in single samples */
#define SR_REJECT_SPREAD      0.85f    /* share of a patch's surprise that its neighbours take on */
#define SR_REJECT_FROM        10.0f    /* chi-squared from which a patch loses weight; at three times that it has none */
#define SR_DENSE_SLACK        0.0085f  /* pixels squared: further variance of a place where the flow is dense */
#define SR_MISFIT_NOISE       2.6f     /* times its noise that a frame's squared excess is expected to be */
#define SR_MISFIT_ALIAS       0.05f    /* and share of the texture besides */
#define SR_MISFIT_SHARE       0.07f    /* share of what is more that counts as its variance */
#define SR_RGB_STRICTNESS     3.0f     /* factor on the chi-squared of RGB frames, which alias less; twice that where they are restless */
#define SR_RESTLESS_ALIAS     0.2f     /* factor of NEAR_ALIAS and WIDE_ALIAS where the smooth flow is restless */
#define SR_RESTLESS_FROM      3.8f     /* REJECT_FROM where the smooth flow is restless */
#define SR_RESTLESS_SURE      59.0f    /* chi-squared at which a patch has no weight there */

/* Brackets */
#define SR_SAME_EXPOSURE      1.35f    /* ratio within which exposures are one group, and tags are believed */
#define SR_DARK_SHORTFALL     2.6f     /* times darker than its tags say that a frame was not meant; a power of it where they are in doubt */
#define SR_COMPOSITE_SLACK    0.1f     /* share of its value by which a moved frame's pixel may be off */
#define SR_COMPOSITE_NOISE    0.25f    /* share of a sample's variance allowed in the mean of 5 x 5 pixels; ample, as a false alarm leaves a blot */
#define SR_COMPOSITE_WIDE     0.2f     /* factor of that in the mean of 13 x 13 pixels */
#define SR_SUITED_LEVEL       0.04f    /* share of white below which the composite is a longer frame's */
#define SR_DEEP_SHADOW        0.03f    /* value below which a bracket's cells have less misfit */

/* Cells */
#define SR_SLACK              0.048f   /* pixels: how well a sample's place is known at best */
#define SR_CELL_MISFIT        7e-7f    /* variance of reading a cell at its centroid, even on flat ground */
#define SR_GUESS_WORTH        0.25f    /* samples that a missing colour's demosaiced value is worth in a lone frame */
#define SR_GUESS_ERROR        0.005f   /* its squared error, over its squared slope */
#define SR_VIVID_WORTH        10.0f    /* samples that it is worth besides, in a vivid point that was sampled at one place */
#define SR_VIVID_FROM         0.08f    /* share of the squared steps that is colour, from which a point is vivid */
#define SR_VIVID_NOISE        150.0f   /* times the noise's variance that is added to those steps */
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
#define SR_DARK_FROM          2.7f     /* octaves of variance above fair light from which a burst is dark; wholly from twice that */
#define SR_DENSITY            0.4f     /* strength for one frame; it grows to 1 with the root of their number */
#define SR_LEAST_SOFTNESS     0.8f     /* the least factor of the strength, for a sharp lens */
#define SR_MOST_SOFTNESS      1.5f     /* the greatest, for a soft one */
#define SR_DARK_EASING        0.33f    /* share of the strength and of the yielding that is given up in the dark */
#define SR_NOISE_POWER        0.18f    /* power of the variance by which the strength falls */
#define SR_EDGE_FLOOR         6.4e-6f  /* energy below which a direction is noise, in fair light */
#define SR_EDGE_FLOOR_POWER   0.7f     /* power of the variance by which that grows */
#define SR_EDGE_POWER         1.14f    /* power of the eigenvalues' ratio by which an edge steers */
#define SR_FIRST_EDGE_POWER   0.76f    /* the same in the first round */
#define SR_FIRST_STRENGTH     0.53f    /* factor of the strength in the first round */
#define SR_STRAIN_DOUBLES     25.0f    /* chi-squared of the cells around at which the prior is doubled */

/* The solve; sr_steering explains strength, yielding and chroma */
#define SR_START_DOUBT        0.005f   /* samples' worth at which cells correct the start by half */
#define SR_OUTLIER            50.0f    /* chi-squared at which a cell counts half */
#define SR_FIRST_OUTLIER      150.0f   /* the same before the picture has formed */
#define SR_PEDESTAL           5e-4f    /* value that is added before the root is taken */
#define SR_PEDESTAL_NOISE     1.2f     /* standard deviations of black that are added to that */
#define SR_FAST_LOWEST        0.05f    /* least eigenvalue that the sweeps aim at, for fast quality */
#define SR_FAST_STRENGTH      720.0f   /* charge for energy at the typical energy, for fast quality */
#define SR_FAST_YIELDING      0.8f     /* power by which that falls with the energy, for fast quality */
#define SR_NORMAL_LOWEST      0.022f   /* least eigenvalue that the sweeps aim at, for normal and best quality */
#define SR_NORMAL_STRENGTH    395.0f   /* charge for energy at the typical energy, for normal quality */
#define SR_NORMAL_YIELDING    0.875f   /* power by which that falls with the energy, for normal quality */
#define SR_CHROMA             17.0f    /* charge for colour over that for brightness */
#define SR_BEST_STRENGTH      300.0f   /* charge for energy at the typical energy, for best quality */
#define SR_BEST_YIELDING      0.84f    /* power by which that falls with the energy, for best quality */

/* Mean, maximum and median */
#define SR_STIFF_KNOTS       4.0f     /* the most knots across the picture, for a long exposure's flow */
#define SR_PIN_LIKENESS      0.6f     /* correlation of a block's slopes in two frames, from which it may have stayed put */
#define SR_PIN_SHIFT         0.1f     /* grey pixels that such a block may have moved */
#define SR_PIN_QUORUM        0.7f     /* share of the frames in which it must have stayed put */
#define SR_PIN_SHARE         0.015f   /* share of the blocks that must, on a tripod */
#define SR_PIN_ROUNDNESS     0.04f    /* determinant of their slopes' directions, 0.25 at most */
#define SR_STEADY_DRIFT      0.75f    /* distance from the first frame to the last over the path, for a sky */
#define SR_NEAR_SHIFT        0.07f    /* share of the longer side by which a hand moves most frames at most */
#define SR_FLASH_RATIO       1.2f     /* of brightness, beyond which a frame's light is no flicker */
#define SR_ALIASED_DETAIL    3.0f     /* the most by which demosaicing is taken to have lowered the texture */
#define SR_WARP_CLIP_FROM    0.8f     /* share of its white from which a frame may be clipped */
#define SR_WARP_NOISE        0.2f     /* share of the noise's variance that is left in a smoothed frame, or in a patch */
#define SR_UNREST_ALIAS      0.045f   /* share of the texture that aliasing leaves in a smoothed frame */
#define SR_UNREST_COLOR      0.35f    /* weight of a change of colour, against one of brightness */
#define SR_STEADY_ERROR      0.8f     /* share of what all frames depart by that is put down to demosaicing */
#define SR_WARP_ALIAS        0.02f    /* share of the texture by which demosaiced frames err, in the mean, at a peak or in a patch */
#define SR_PEAK_NOISE        0.06f    /* variance of a smoothed frame's brightness, over that of the colours' sum */
#define SR_PEAK_SURE         1.2f     /* times the usual peak of noise from which a peak is taken whole */
#define SR_DISSENT_FROM      2.0f     /* mean chi-squared from which two frames disagree in a patch */
#define SR_DECISIVE_SUPPORT  0.3f     /* agreeing frames, times their distance in frames, that decide a vote */

/* Shake */
#define SR_EQUALLY_SHARP      0.81f    /* share of the sharpest frame's curvature that a streak of about 1.7 pixels leaves */
#define SR_SURE_CURVATURE     50.0f    /* curvature, over that of the noise, from which that can be relied on */
#define SR_SHAKE_BAND         0.34f    /* cycles a pixel up to which crops tell blur */
#define SR_SHAKE_TEXTURE_FLOOR 0.03f    /* share of a crop's texture that counts as misfit in any case */
#define SR_SHAKE_BOOST        1.5f     /* the most that a transfer is raised toward what its power says */
#define SR_SHAKE_MISFIT       0.003f   /* the least variance of a transfer */
#define SR_UNREST             0.022f   /* share of the texture, differing otherwise than by blur, from which streaks follow power rather than phase */
#define SR_SHORT_COMPACT      2.0f     /* charge for a short streak's mean square, in taps */
#define SR_LONG_COMPACT       0.3f     /* the same for a long one */
#define SR_SHORT_SMOOTH       100.0f   /* charge for a short streak's squared slopes, where all frames are shaken */
#define SR_LONG_SMOOTH        12000.0f /* the same for a long one */
#define SR_FAINT_TAP          0.03f    /* share of the strongest tap below which one is dropped */
#define SR_SHAKE_EVIDENCE     30.0f    /* summed precision below which a zone tells nothing */
#define SR_SHAKE_UNEXPLAINED  0.6f     /* share of the frames' differences, or of one frame's power, that streaks may leave */
#define SR_NARROW_TEXTURE     0.35f    /* share of the band below which a texture is lines or a pattern */
#define SR_NARROW_SURPLUS     5.0f     /* what other frames must there show beyond a blurred reference, over what the streaks leave */
#define SR_SHAKEN_FROM        1.4f     /* pixels by which a streak exceeds the shortest, in squares, to count as blur */
#define SR_SHAKEN_NOISE       0.5f     /* noise of a wholly shaken burst, over the least misfit of its crops */
#define SR_RESTORE_FROM       1.5f     /* pixels of the reference's streak from which the model descends; wholly from twice that */
#define SR_RESTORE_STIFFNESS  0.45f    /* charge for a squared slope, over that for a squared residual */
#define SR_RESTORE_EDGE       15.0f    /* squared slope over the noise's variance at which that is halved */
#define SR_RESTORE_DARKEST    0.85f    /* share of the least value nearby that a step must leave */
#define SR_RESTORE_BAND       2.9f     /* times the frames' bandwidth at which the restored picture is cut off */
#define SR_RESTORE_TOLERANCE  0.03f    /* squared change of the scene, over the squared contrast nearby, at which a frame counts half */
#define SR_RESTORE_NOISE      0.22f    /* the same over the variance of the frame and the reference */
#define SR_RESTORED_DOUBT     0.12f    /* factor of CHANGE_DOUBT: no frame is sharp there, and the prior would take over */
#define SR_RESTORED_SHARPEN   0.3f     /* share by which it is sharpened more, and may overshoot */
#define SR_CHANGE_NOISE       0.04f    /* share of the reference's variance that a change of brightness must exceed */
#define SR_CHANGE_TINT_NOISE  0.5f     /* the same of colour */
#define SR_CHANGE_DOUBT       0.5f     /* share of a change's square that is its error */
#define SR_FINER_MODEL_FROM   1.0f     /* pixels of median streak from which the normal quality solves twice */
#define SR_SHALLOW_DOUBT      0.3f     /* share of the texture that is error in a frame of less depth of field */

/* Grain */
#define SR_GRAIN              1.05f    /* times the coarser grain that the solve smoothed away, which brightness gets back in the murk */
#define SR_SKY_GRAIN          0.2f     /* the same in a nightscape */
#define SR_GRAIN_UNEVEN       1.15f     /* times the usual noise of the merge up to which a pixel gets its whole share */
#define SR_GRAIN_MURK         0.12f    /* a merged pixel's noise over its value, at which it gets all; less in proportion */
#define SR_GRAIN_DARK         24.0f    /* merged variance, over that in fair light, at which a burst may get all */

/* Finishing */
#define SR_SHARPEN_AMOUNT     2.2f     /* times the detail that the lens's blur would take */
/* clang-format on */

#ifdef SR_TUNING_VARIABLES
#include SR_TUNING_VARIABLES
#endif

#endif
