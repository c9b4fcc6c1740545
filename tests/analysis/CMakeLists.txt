superres_test(analysis_zones SOURCES test_zones.c)
