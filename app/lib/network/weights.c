#include "network/weights.h"

/* The assembler reads the files; as C arrays they would take a minute to compile. */
#define EMBED(name)                                                                                \
    __asm__(".section .rodata\n.balign 64\nsr_" #name ":\n"                                        \
            ".incbin \"" SR_WEIGHTS_FOLDER "/" #name ".bin\"\n.text");                             \
    extern const sr_network sr_##name

#pragma GCC visibility push(hidden)
EMBED(raw_small);
EMBED(raw_large);
EMBED(developed_small);
EMBED(developed_large);
#pragma GCC visibility pop

const sr_network *sr_network_for(bool developed, bool large)
{
    if (developed)
        return large ? &sr_developed_large : &sr_developed_small;
    return large ? &sr_raw_large : &sr_raw_small;
}
