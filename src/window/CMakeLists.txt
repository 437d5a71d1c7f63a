keel_module(window keel_session keel_render keel_audio)
