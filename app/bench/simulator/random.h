/* Random numbers as functions of a key, so that no result depends on the order of the work. */
#ifndef SIM_RANDOM_H
#define SIM_RANDOM_H

#include <stdint.h>

/* Derives a key from another and an index, with the finaliser of SplitMix64. */
static inline uint64_t sim_key(uint64_t parent, int64_t index)
{
    uint64_t bits = parent + ((uint64_t)index + 1) * 0x9e3779b97f4a7c15U;
    bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9U;
    bits = (bits ^ (bits >> 27)) * 0x94d049bb133111ebU;
    return bits ^ (bits >> 31);
}

/* From 0 to below 1. */
static inline float sim_uniform(uint64_t parent, int64_t index)
{
    return (float)(int32_t)(sim_key(parent, index) >> 40) * 0x1p-24F;
}

/* Mean 0 and variance 1: the sum of eight random bytes, which is bell-shaped out to 4.9. */
static inline float sim_normal(uint64_t parent, int64_t index)
{
    const uint64_t bytes = sim_key(parent, index), alternate = 0x00ff00ff00ff00ffU;
    const uint64_t pairs = (bytes & alternate) + ((bytes >> 8) & alternate);
    return (float)((int32_t)((pairs * 0x0001000100010001U) >> 48) - 1020) * (1 / 209.0215F);
}

#endif
