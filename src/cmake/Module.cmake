add_compile_definitions(_GNU_SOURCE CRAWLTOP_VERSION="${PROJECT_VERSION}")
add_compile_options(-Wall -Wextra -Wconversion -Wshadow -Wstrict-prototypes -Wmissing-prototypes
                    -Wformat=2 -Wno-format-nonliteral -Wvla)
if(CRAWLTOP_WERROR)
  add_compile_options(-Werror)
endif()
if(CRAWLTOP_SANITIZE)
  add_compile_options(-fsanitize=${CRAWLTOP_SANITIZE} -fno-sanitize-recover=all
                      -fno-omit-frame-pointer)
  add_link_options(-fsanitize=${CRAWLTOP_SANITIZE})
endif()

# crawltop_module(NAME [USES target...] [EXCLUDE regex]) builds this folder as a library.
# Its headers are "NAME/...", through a link that only its users have on their include path:
# an include against the arrows in docs/architecture.md does not compile.
function(crawltop_module name)
  cmake_parse_arguments(ARG "" "EXCLUDE" "USES" ${ARGN})
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
  if(ARG_EXCLUDE)
    list(FILTER sources EXCLUDE REGEX ${ARG_EXCLUDE})
  endif()
  set(headers ${PROJECT_BINARY_DIR}/modules/${name})
  file(MAKE_DIRECTORY ${headers})
  file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR} ${headers}/${name} SYMBOLIC)
  if(sources)
    add_library(${name} STATIC ${sources})
    set(reach PUBLIC)
  else()
    add_library(${name} INTERFACE)
    set(reach INTERFACE)
  endif()
  target_include_directories(${name} ${reach} ${headers})
  target_link_libraries(${name} ${reach} ${ARG_USES})
endfunction()
