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

# Hardening that costs nothing measurable. _FORTIFY_SOURCE would hide calls from a sanitizer.
add_compile_options(-fstack-protector-strong -fstack-clash-protection -fno-plt -fPIE)
add_link_options(-pie LINKER:-z,relro,-z,now,--as-needed)
if(NOT CRAWLTOP_SANITIZE)
  add_compile_options("$<$<NOT:$<CONFIG:Debug>>:-U_FORTIFY_SOURCE;-D_FORTIFY_SOURCE=2>")
endif()

# Objects hold both machine code and GCC's own form. Only a program with the property
# OPTIMISED_AT_LINK links the second, so each test still links at once.
if(CRAWLTOP_LTO AND CMAKE_C_COMPILER_ID STREQUAL "GNU" AND CMAKE_BUILD_TYPE MATCHES "^Rel"
   AND NOT CRAWLTOP_SANITIZE)
  add_compile_options(-flto -ffat-lto-objects)
  add_link_options($<IF:$<BOOL:$<TARGET_PROPERTY:OPTIMISED_AT_LINK>>,-flto=auto,-fno-lto>)
endif()
