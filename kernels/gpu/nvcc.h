/* The built-in functions of clang that the kernels use, for nvcc. The build includes this first. */
#ifndef SR_KERNELS_GPU_NVCC_H
#define SR_KERNELS_GPU_NVCC_H

#define __nvvm_read_ptx_sreg_tid_x() ((int)threadIdx.x)
#define __nvvm_read_ptx_sreg_tid_y() ((int)threadIdx.y)
#define __nvvm_read_ptx_sreg_ntid_x() ((int)blockDim.x)
#define __nvvm_read_ptx_sreg_ntid_y() ((int)blockDim.y)
#define __nvvm_read_ptx_sreg_ctaid_x() ((int)blockIdx.x)
#define __nvvm_read_ptx_sreg_ctaid_y() ((int)blockIdx.y)
#define __nvvm_read_ptx_sreg_ctaid_z() ((int)blockIdx.z)
#define __nvvm_read_ptx_sreg_nctaid_y() ((int)gridDim.y)

#endif
