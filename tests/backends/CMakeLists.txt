# On this machine's NVIDIA GPU, if it has one. The folders cuda and opencl run it on other drivers.
superres_test(contract SOURCES test_contract.c)
