find_file(KEEL_FONT DejaVuSans.ttf PATHS /usr/share/fonts /usr/local/share/fonts
  PATH_SUFFIXES truetype/dejavu dejavu dejavu-sans-fonts TTF DOC "The TrueType font for text on screen")
if(NOT KEEL_FONT)
  message(FATAL_ERROR "DejaVuSans.ttf is missing. On Debian, install fonts-dejavu-core; or set KEEL_FONT.")
endif()
get_filename_component(font_folder ${KEEL_FONT} DIRECTORY)
set(KEEL_BOLD_FONT ${font_folder}/DejaVuSans-Bold.ttf CACHE FILEPATH "The font for titles; optional")

keel_module(render keel_gfx keel_camera)
target_compile_definitions(keel_render PRIVATE KEEL_FONT="${KEEL_FONT}" KEEL_BOLD_FONT="${KEEL_BOLD_FONT}")
keel_embed(keel_render render_shaders shaders/*)
keel_embed(keel_render render_kernels kernels/render/* kernels/animation/matrix.cl)
