# `cmake --install`, and `cpack` for a .deb. The themes and the manual install from their folders.
install(TARGETS crawltop)
install(FILES README.md DESTINATION ${CMAKE_INSTALL_DOCDIR} OPTIONAL)
install(FILES LICENSE DESTINATION ${CMAKE_INSTALL_DOCDIR} RENAME copyright)
install(DIRECTORY docs DESTINATION ${CMAKE_INSTALL_DOCDIR})

set(CPACK_GENERATOR DEB)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_CONTACT "The crawltop project")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION web)
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION
    "Fetches URLs concurrently, extracts fields by CSS, XPath or JSON path, and
shows every request live in the terminal. A crawl lives in one SQLite file,
and can be resumed, refreshed and exported.")
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_DEPENDS "ca-certificates, ncurses-base")
# libmongoc is loaded only when used, so dpkg-shlibdeps cannot see it.
if(TARGET PkgConfig::MONGOC AND MONGOC_VERSION VERSION_LESS 2)
  set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "libmongoc-1.0-0 | libmongoc-1.0-0t64")
endif()
include(CPack)
