include(Ptx)
set(gpu "${PROJECT_SOURCE_DIR}/kernels/gpu")
superres_embed_ptx(superres_static sr_tensor_ptx "${gpu}/tensor.cu" 80 70)

# A module for each group of kernels, and the tables of ptx.h that lead to them.
set(occasional modes shake shifting tracking)
file(GLOB groups CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/kernels/groups/*.h")
set(count 0)
foreach(header ${groups})
  cmake_path(GET header STEM group)
  string(TOUPPER "SR_${group}_KERNELS" kernels)
  superres_embed_ptx(superres_static sr_${group}_ptx "${gpu}/entry.cu" 50 60
                     -DSR_GROUP=${kernels} "-DSR_GROUP_HEADER=\"kernels/groups/${group}.h\"")
  string(APPEND texts "extern const char sr_${group}_ptx[];\n")
  string(APPEND modules "    {sr_${group}_ptx, $<IN_LIST:${group},${occasional}>},\n")
  string(APPEND members "    ${kernels}(IN, IN, IN, IN, ${count})\n")
  math(EXPR count "${count} + 1")
  set(any sr_${group}_ptx)
endforeach()
file(GENERATE OUTPUT modules.c CONTENT "#include \"backend/cuda/ptx.h\"
#include \"kernels/list.h\"\n
${texts}
const char *const sr_ptx = ${any};
const int sr_module_count = ${count};
_Static_assert(${count} <= SR_MOST_MODULES, \"too many groups\");
const sr_module sr_modules[] = {\n${modules}};\n
#define IN(module, name) [SR_KERNEL_##name] = module,
const unsigned char sr_module_of[] = {\n${members}};\n")

target_sources(superres_static PRIVATE "${CMAKE_CURRENT_BINARY_DIR}/modules.c"
  cufft.c diagnosis.c diagnosis_windows.c driver.c fft.c gpu.c
  memory.c module.c places.c ptx.c queues.c startup.c)
