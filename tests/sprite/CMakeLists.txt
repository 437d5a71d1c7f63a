foreach(name atlas pack tasks tile_map)
  keel_test(${name} SOURCES art.c LINK keel_sprite)
endforeach()
keel_test(drawing SOURCES art.c LINK keel_render)
