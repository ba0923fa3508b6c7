cmake_minimum_required(VERSION 3.21)
project(latch-client VERSION 0.1.0 LANGUAGES C
        DESCRIPTION "A client of the Latch service, for any engine")

include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS src/*.c)
add_library(latch-client STATIC ${sources})
add_library(latch::client ALIAS latch-client)
set_target_properties(latch-client PROPERTIES
    C_STANDARD 11 C_STANDARD_REQUIRED ON C_EXTENSIONS OFF
    POSITION_INDEPENDENT_CODE ON EXPORT_NAME client)
target_include_directories(latch-client PUBLIC
    $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>
    $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
if(UNIX)
    target_link_libraries(latch-client PRIVATE m)
    set(system_libraries -lm)
endif()

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/latch-client)
install(TARGETS latch-client EXPORT latch-client)
install(FILES include/latch.h TYPE INCLUDE)
install(EXPORT latch-client NAMESPACE latch:: FILE latch-client-config.cmake
        DESTINATION ${package_folder})
write_basic_package_version_file(latch-client-config-version.cmake COMPATIBILITY SameMajorVersion)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/latch-client-config-version.cmake
        DESTINATION ${package_folder})

# The paths are relative to the .pc file, so that `cmake --install --prefix` and moving it both work.
file(RELATIVE_PATH headers_from_pc
     ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig ${CMAKE_INSTALL_FULL_INCLUDEDIR})
configure_file(latch-client.pc.in latch-client.pc @ONLY)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/latch-client.pc
        DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
