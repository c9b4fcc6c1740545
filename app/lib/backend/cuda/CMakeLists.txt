include(Ptx)
superres_embed_ptx(superres_static sr_ptx "${PROJECT_SOURCE_DIR}/kernels/gpu/entry.cu" 50 60)
superres_embed_ptx(superres_static sr_tensor_ptx "${PROJECT_SOURCE_DIR}/kernels/gpu/tensor.cu" 80 70)

target_sources(superres_static PRIVATE
  cufft.c diagnosis.c diagnosis_windows.c driver.c fft.c gpu.c
  memory.c module.c places.c ptx.c queues.c startup.c)
