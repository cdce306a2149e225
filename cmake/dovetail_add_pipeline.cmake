# Adds a target that runs spirv2dxil on one pipeline, as a build step with exact inputs and outputs.
#
#   dovetail_add_pipeline(<target> [ALL] MODULES <file>... [STAGES <stage>...] [ENTRY_POINTS <name>...]
#                         [LIBRARIES <file>...] [LAYOUT <file>] [OPTIONS <argument>...]
#                         [OUTPUT_DIRECTORY <folder>] [OUTPUTS <file>...] [ADDED_STAGE <file>]
#                         [ROOT_SIGNATURE <file>] [REFLECT <file>] [HEADER <file>] [GRAPH <file>])
#
# docs/building.md explains each argument.
function(dovetail_add_pipeline target)
  set(output_keywords ADDED_STAGE ROOT_SIGNATURE REFLECT HEADER GRAPH)
  cmake_parse_arguments(PARSE_ARGV 1 ARG "ALL" "LAYOUT;OUTPUT_DIRECTORY;${output_keywords}"
                        "MODULES;STAGES;ENTRY_POINTS;OUTPUTS;LIBRARIES;OPTIONS")
  list(LENGTH ARG_MODULES count)
  if(count EQUAL 0 OR DEFINED ARG_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "dovetail_add_pipeline(${target}): expected MODULES, and a keyword before every argument")
  endif()
  foreach(keyword STAGES ENTRY_POINTS OUTPUTS)
    list(LENGTH ARG_${keyword} length)
    if(NOT length EQUAL 0 AND NOT length EQUAL count)
      message(FATAL_ERROR "dovetail_add_pipeline(${target}): ${length} ${keyword} for ${count} MODULES")
    endif()
  endforeach()

  if(DOVETAIL_SPIRV2DXIL)
    set(program "${DOVETAIL_SPIRV2DXIL}")
  elseif(TARGET dovetail::spirv2dxil)
    set(program dovetail::spirv2dxil)
  else()
    message(FATAL_ERROR "dovetail_add_pipeline needs spirv2dxil: turn DOVETAIL_BUILD_CLI on or set DOVETAIL_SPIRV2DXIL")
  endif()

  # A shader's DXIL depends on its neighbours, so each pipeline has a folder of its own.
  if(NOT DEFINED ARG_OUTPUT_DIRECTORY)
    set(ARG_OUTPUT_DIRECTORY "${target}")
  endif()
  get_filename_component(folder "${ARG_OUTPUT_DIRECTORY}" ABSOLUTE BASE_DIR "${CMAKE_CURRENT_BINARY_DIR}")

  set(arguments ${ARG_OPTIONS})
  set(inputs "")
  set(outputs "")
  set(output_folders "")
  foreach(library IN LISTS ARG_LIBRARIES)
    _dovetail_add_input("${library}" --library)
  endforeach()
  if(DEFINED ARG_LAYOUT)
    _dovetail_add_input("${ARG_LAYOUT}" --layout)
  endif()
  foreach(keyword IN LISTS output_keywords)
    if(DEFINED ARG_${keyword})
      string(TOLOWER "--${keyword}" option)
      string(REPLACE _ - option "${option}")
      _dovetail_add_output("${ARG_${keyword}}" ${option})
    endif()
  endforeach()
  foreach(module stage entry_point output IN ZIP_LISTS ARG_MODULES ARG_STAGES ARG_ENTRY_POINTS ARG_OUTPUTS)
    if(NOT DEFINED ARG_OUTPUTS)
      get_filename_component(output "${module}" NAME_WLE)
      string(JOIN . output "${output}" ${stage} dxil)
    endif()
    if(DEFINED ARG_STAGES)
      list(APPEND arguments -s "${stage}")
    endif()
    if(DEFINED ARG_ENTRY_POINTS)
      list(APPEND arguments -e "${entry_point}")
    endif()
    _dovetail_add_output("${output}" -o)
    _dovetail_add_input("${module}")
  endforeach()

  list(REMOVE_DUPLICATES output_folders)
  add_custom_command(
    OUTPUT ${outputs}
    COMMAND "${CMAKE_COMMAND}" -E make_directory ${output_folders}
    COMMAND "${program}" ${arguments}
    DEPENDS "${program}" ${inputs}
    COMMENT "Linking pipeline ${target}"
    VERBATIM)
  if(ARG_ALL)
    add_custom_target(${target} ALL DEPENDS ${outputs})
  else()
    add_custom_target(${target} DEPENDS ${outputs})
  endif()
  set_target_properties(${target} PROPERTIES DOVETAIL_OUTPUTS "${outputs}")
endfunction()

# Both take a file and the option that goes before it.
macro(_dovetail_add_input file)
  get_filename_component(path "${file}" ABSOLUTE)
  list(APPEND inputs "${path}")
  list(APPEND arguments ${ARGN} "${path}")
endmacro()

macro(_dovetail_add_output file option)
  get_filename_component(path "${file}" ABSOLUTE BASE_DIR "${folder}")
  get_filename_component(parent "${path}" DIRECTORY)
  list(APPEND outputs "${path}")
  list(APPEND output_folders "${parent}")
  list(APPEND arguments ${option} "${path}")
endmacro()
