keel_test(mover LANES LINK keel_scenery)
keel_test(play LANES LINK keel_scenery)
keel_test(crowd LANES OCLGRIND LINK keel_scenery)
foreach(lanes 1 8)
  foreach(size 1 32 256)
    keel_run(character.crowd.group${size}.lanes${lanes} SLOW ENVIRONMENT KEEL_LANES=${lanes} KEEL_GROUP_SIZE=${size}
             COMMAND test_crowd)
  endforeach()
endforeach()
