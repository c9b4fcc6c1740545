/* Turns the driver's error codes into a cause, on the first line, and a remedy. */
#ifndef SR_BACKEND_CUDA_DIAGNOSIS_H
#define SR_BACKEND_CUDA_DIAGNOSIS_H

#include "backend/cuda/gpu.h"

typedef struct {
    const sr_driver *driver;
    const sr_gpu *gpu; /* NULL until one is chosen */
    int result;
    const char *call;    /* NULL when a check of ours foresaw the result */
    const char *kernel;  /* may be NULL */
    const char *stage;   /* NULL during start-up */
    const char *jit_log; /* may be NULL */
} sr_cuda_failure;

typedef enum { SR_NODE_MISSING, SR_NODE_DENIED, SR_NODE_WRITABLE } sr_node_state;

/* What tells apart the causes that share a code. */
typedef struct {
    bool is_windows, is_wsl;
    const char *visible_devices; /* CUDA_VISIBLE_DEVICES, or NULL */
    char module_version[32];     /* of the kernel module; empty when that is not loaded */
    sr_node_state control_node, uvm_node;
} sr_system_facts;

sr_system_facts sr_gather_system_facts(void);

/* Both give MEMORY or DEVICE. The first looks at this machine. */
superres_status sr_diagnose(const sr_cuda_failure *failure, superres_error *error);
superres_status sr_diagnose_on(const sr_system_facts *system, const sr_cuda_failure *failure,
                               superres_error *error);

void sr_diagnose_missing_driver(const sr_system_facts *system, const char *loader_message,
                                const char *other_path, superres_error *error);

/* For a code that has one cause, with no figures to it. */
typedef struct {
    int result;
    const char *cause, *remedy;
} sr_plain_diagnosis;

/* NULL where Windows has no cause or remedy of its own. */
const sr_plain_diagnosis *sr_diagnosis_on_windows(const sr_system_facts *system,
                                                  const sr_cuda_failure *failure);
extern const char sr_missing_driver_on_windows[];

#endif
