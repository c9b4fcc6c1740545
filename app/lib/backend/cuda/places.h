/* Where NVIDIA's software keeps its files on this system. */
#ifndef SR_BACKEND_CUDA_PLACES_H
#define SR_BACKEND_CUDA_PLACES_H

typedef struct {
    const char *driver, *other_driver;            /* the second may be NULL */
    const char *cufft_head, *cufft_tail;          /* around its major version */
    const char *toolkits[3], *library_folders[3]; /* each ends with NULL */
    const char *cache_variable, *cache; /* the JIT cache, below the folder in that variable */
    const char *cache_in_words;
} sr_places;

const sr_places *sr_nvidia_places(void);

#endif
