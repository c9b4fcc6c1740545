superres_test(os_layer SOURCES test_layer.c)
