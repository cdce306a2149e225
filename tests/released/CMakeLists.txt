# dovetail.h in this folder is the first release's. It never changes.
foreach(header released current)
  add_executable(${header}_client client.c)
  dovetail_set_defaults(${header}_client)
  target_link_libraries(${header}_client PRIVATE dovetail::dovetail)
  add_dependencies(cli_test_object ${header}_client)
endforeach()
target_include_directories(released_client BEFORE PRIVATE .)
target_compile_definitions(cli_test_object PRIVATE DOVETAIL_RELEASED_CLIENT="$<TARGET_FILE:released_client>"
                                                            DOVETAIL_CURRENT_CLIENT="$<TARGET_FILE:current_client>")
