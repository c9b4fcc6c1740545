/* What the status bar says of each button. */
#include "viewer/state/actions.h"

static const char *const hints[SR_ACTION_COUNT] = {
    [SR_ACTION_FIT] = "Show the whole picture (F)",
    [SR_ACTION_ACTUAL_SIZE] = "One pixel of the result on one of the display (1)",
    [SR_ACTION_INSPECT] = "See what is clipped, what moved, and how the frames were merged (L)",
    [SR_ACTION_SHOW_MERGE] = "Look at the merge (M)",
    [SR_ACTION_SHOW_FRAME] = "Look at the selected frame (comma, full stop)",
    [SR_ACTION_ALIGN] = "Show frames moved onto the reference (A)",
    [SR_ACTION_PLAY] = "Play the burst (Space)",
    [SR_ACTION_SWITCH_FRAME] = "Leave the selected frame out, or take it back (X)",
    [SR_ACTION_MAKE_REFERENCE] = "Align to the selected frame instead of the sharpest (R)",
    [SR_ACTION_PICK_GREY] = "Set the white balance with a click on something grey (W)",
    [SR_ACTION_UNCROP] = "Keep the whole picture (Shift+C)",
    [SR_ACTION_TURN_CROP] = "Change between landscape and portrait",
    [SR_ACTION_BEST_MOMENT] = "Leave it to superres: the sharpest, steadiest stretch",
    [SR_ACTION_AUTO] = "Finish the picture; the sliders adjust from there (U)",
    [SR_ACTION_COPY] = "Copy the settings, without the crop and the frames (Ctrl+Shift+C)",
    [SR_ACTION_PASTE] = "Paste the settings that were copied (Ctrl+Shift+V)",
    [SR_ACTION_ASK_PRESET] = "Keep these settings under a name, or use such a preset (P)",
    [SR_ACTION_EDITOR] = "Save a 16-bit TIFF, and open it in your photo editor (Ctrl+E)",
    [SR_ACTION_DEVICE] = "What does the work; click for the reason",
    [SR_ACTION_UNDO] = "Undo (Ctrl+Z)",
    [SR_ACTION_REDO] = "Redo (Ctrl+Shift+Z)",
    [SR_ACTION_RESET] = "Default settings and all frames (Ctrl+R)",
    [SR_ACTION_DARK] = "Choose frames shot like the burst, with the lens covered (Shift+D)",
    [SR_ACTION_FLAT] = "Choose frames of even light, to undo vignetting and dust (Shift+F)",
    [SR_ACTION_BIAS] = "Choose covered frames of the shortest time (Shift+B)",
    [SR_ACTION_ADVICE] = "Why the burst or a frame gave little, and what to try (I)",
    [SR_ACTION_STOP] = "Stop the work (Esc)",
    [SR_ACTION_RESUME] = "Go on with the merge (Enter)",
    [SR_ACTION_COMMAND] = "Show and copy the command that makes this picture (Ctrl+C)",
    [SR_ACTION_ASK_SAVE] = "Save the picture (Ctrl+S)",
    [SR_ACTION_SHOW_CARD] = "Back to the card; the burst keeps its edits (G)",
    [SR_ACTION_OPEN_BURST] = "Look at this burst, and adjust it (Enter, or a double click)",
    [SR_ACTION_SPLIT_GROUP] = "Begin a new group at the frame selected below (S)",
    [SR_ACTION_JOIN_GROUPS] = "Make one burst of the groups chosen with Ctrl or Shift (J)",
    [SR_ACTION_ASK_MERGE_CHOSEN] =
        "Merge and save the chosen bursts, each as it is edited (Ctrl+S)",
    [SR_ACTION_ASK_MERGE_ALL] = "Merge and save every burst, each as it is edited (Ctrl+Shift+S)",
    [SR_ACTION_STOP_CARD] = "Stop the merges, or else the search for bursts",
    [SR_ACTION_ASK_OPEN] = "Open frames, a burst's folder or a whole card (Ctrl+O)",
    [SR_ACTION_ASK_FOLDER] = "Choose the folder (Ctrl+O)",
    [SR_ACTION_GO_UP] = "To the folder above (Ctrl+Up)",
    [SR_ACTION_KEYS] = "List the keys (?)"};

const char *sr_action_hint(sr_action action)
{
    return hints[action];
}
