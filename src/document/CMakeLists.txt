# The tests compare the blocks of Markdown with those that cmark-gfm finds.
ibid_library(cmark libcmark-gfm)
ibid_floor(document ON base USES PkgConfig::archive PkgConfig::xml PkgConfig::yaml
           TEST_USES PkgConfig::cmark)
