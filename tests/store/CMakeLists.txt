crawltop_tests(USES store)

# These run again on the other back end.
foreach(name rules reading model)
  add_test(NAME store_${name}_postgres COMMAND store_${name})
  set_tests_properties(store_${name}_postgres PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT 300
                       ENVIRONMENT "G_SLICE=always-malloc;STORE_BACKEND=postgres")
endforeach()

add_executable(store_scale EXCLUDE_FROM_ALL ../bench/store_scale.c)
target_link_libraries(store_scale PRIVATE store)
