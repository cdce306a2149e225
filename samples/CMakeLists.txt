find_program(DOVETAIL_GLSLANG NAMES glslangValidator glslang REQUIRED)

# Pipelines share shaders, so one target compiles them all.
file(GLOB shaders RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" CONFIGURE_DEPENDS
     */*.vert */*.tesc */*.tese */*.geom */*.frag */*.comp */*.task */*.mesh */*.rgen */*.rmiss */*.rchit */*.rint)
list(FILTER shaders EXCLUDE REGEX "^layer/")
set(modules "")
foreach(shader IN LISTS shaders)
  get_filename_component(name "${shader}" NAME)
  add_custom_command(
    OUTPUT ${name}.spv
    COMMAND "${DOVETAIL_GLSLANG}" --quiet --target-env vulkan1.2 -o ${name}.spv "${CMAKE_CURRENT_SOURCE_DIR}/${shader}"
    DEPENDS "${shader}" paths/surface.glsl
    VERBATIM)
  list(APPEND modules ${name}.spv)
endforeach()
add_custom_target(sample_modules DEPENDS ${modules})
add_custom_target(samples ALL)

set(rows "name\ttier\tfiles\n")
function(add_sample name)
  cmake_parse_arguments(PARSE_ARGV 1 SAMPLE "" "" "OPTIONS")
  list(TRANSFORM SAMPLE_UNPARSED_ARGUMENTS APPEND .spv OUTPUT_VARIABLE files)
  list(TRANSFORM files PREPEND "${CMAKE_CURRENT_BINARY_DIR}/" OUTPUT_VARIABLE paths)
  dovetail_add_pipeline(sample_${name} MODULES ${paths} OUTPUT_DIRECTORY ${name} OPTIONS ${SAMPLE_OPTIONS}
                        ROOT_SIGNATURE root_signature.bin REFLECT reflection.json GRAPH graph.dot)
  add_dependencies(sample_${name} sample_modules)
  add_dependencies(samples sample_${name})

  # For scripts/demo, and for the benchmark's default list.
  string(JOIN " " arguments ${SAMPLE_OPTIONS} ${files})
  file(CONFIGURE OUTPUT ${name}.arguments CONTENT "${arguments}\n")
  list(JOIN files " " files)
  set(rows "${rows}${name}\tsamples\t${files}\n" PARENT_SCOPE)
endfunction()

add_sample(unlit model.vert unlit.frag)
add_sample(lit model.vert lit.frag)
add_sample(terrain terrain.vert terrain.tesc terrain.tese terrain.frag OPTIONS --patch-size 4)
add_sample(wireframe model.vert wireframe.geom wireframe.frag)
add_sample(grass grass.task grass.mesh grass.frag)
add_sample(shadows shadows.comp)
add_sample(paths paths.rgen sky.rmiss shadow.rmiss tiles.rchit metal.rchit sphere.rint)
add_sample(sprites sprite.vert sprite.frag OPTIONS --bindless)
add_sample(particles particles.comp)
add_sample(overlay model.vert overlay.frag)

file(CONFIGURE OUTPUT pipelines.tsv CONTENT "${rows}")

add_subdirectory(layer)
