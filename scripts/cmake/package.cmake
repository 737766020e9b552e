# Installation, and the .deb and .tar.gz that hold the same files.
include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

set(data_directory "${CMAKE_INSTALL_DATADIR}/primtune")
# Not under lib/, whose name on Debian depends on the prefix at configure time.
set(config_directory "${CMAKE_INSTALL_DATADIR}/cmake/primtune")

install(TARGETS primtune)
if(TARGET primtune_record)
  # The program looks for it here, whatever the system calls its directory of libraries.
  install(TARGETS primtune_record LIBRARY DESTINATION lib/primtune)
endif()
install(PROGRAMS scripts/slurm-tune TYPE BIN RENAME primtune-slurm)
# Not under include/: compilers treat /usr/include as a system directory, which cannot come ahead of the toolkit's.
install(DIRECTORY generated db/results DESTINATION "${data_directory}")
install(FILES "${PROJECT_BINARY_DIR}/completion.bash"
  DESTINATION "${CMAKE_INSTALL_DATADIR}/bash-completion/completions" RENAME primtune)
if(SKBUILD)
  # scripts/build-wheel copies libmagic into the wheel, and each release of it reads only its own database.
  find_file(MAGIC_DATABASE magic.mgc PATH_SUFFIXES share/misc share/file/misc REQUIRED)
  file(REAL_PATH "${MAGIC_DATABASE}" magic_database)
  install(FILES "${magic_database}" DESTINATION "${data_directory}" RENAME magic.mgc)
endif()
install(DIRECTORY docs TYPE DOC PATTERN __pycache__ EXCLUDE)
install(FILES README.md CHANGELOG.md CONTRIBUTING.md TYPE DOC OPTIONAL)

# Not in the build directory's root, where find_package() would take them for an installed package.
set(staging "${PROJECT_BINARY_DIR}/package")
configure_package_config_file(scripts/cmake/primtune-config.cmake.in "${staging}/primtune-config.cmake"
  INSTALL_DESTINATION "${config_directory}" PATH_VARS data_directory CMAKE_INSTALL_BINDIR)
write_basic_package_version_file("${staging}/primtune-config-version.cmake"
  COMPATIBILITY SameMinorVersion ARCH_INDEPENDENT)
install(FILES "${staging}/primtune-config.cmake" "${staging}/primtune-config-version.cmake" scripts/cmake/tunings.cmake
  DESTINATION "${config_directory}")

set(CPACK_GENERATOR DEB TGZ)
set(CPACK_PACKAGE_CONTACT "The primtune authors")
set(CPACK_PACKAGE_DESCRIPTION "Tunes CUB's kernels for a GPU, and writes headers that make CUB use the result.")
set(CPACK_PACKAGE_DIRECTORY "${PROJECT_BINARY_DIR}")
set(CPACK_PACKAGE_FILE_NAME "primtune-${PROJECT_VERSION}-linux-${CMAKE_SYSTEM_PROCESSOR}")
set(CPACK_STRIP_FILES ON)
set(CPACK_VERBATIM_VARIABLES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# That finds the libraries, and this is libmagic's database.
set(CPACK_DEBIAN_PACKAGE_DEPENDS libmagic-mgc)
include(CPack)
