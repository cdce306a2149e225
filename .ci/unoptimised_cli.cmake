# For CMAKE_PROJECT_INCLUDE. The header-only libraries of the command line are the slowest code to optimise.
function(dovetail_unoptimise_cli)
  target_compile_options(dovetail_cli PRIVATE -O0)
endfunction()
cmake_language(DEFER CALL dovetail_unoptimise_cli)
