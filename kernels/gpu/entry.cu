/* The GPU's entry points: the one translation unit that becomes PTX. */
#include "kernels/list.h"

extern "C" __attribute__((global)) void sr_copy_entry(sr_copy_args args, sr_range range)
{
    const int x = range.x0 + __nvvm_read_ptx_sreg_ctaid_x() * 256 + __nvvm_read_ptx_sreg_tid_x();
    if (x < range.x1)
        sr_copy(&args, x, range.y0 + __nvvm_read_ptx_sreg_ctaid_y(), 0);
}
